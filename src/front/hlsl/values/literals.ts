// Numbers. One without a suffix is exact: a bigint for an integer, and a double otherwise.
import { lazy } from "../../../base/lazy.js";
import { F32, intType } from "../../../ir/types.js";
import { fitScalar } from "../../../ir/values.js";
import { Token } from "../../preprocess/tokens.js";
import type { Context } from "../state/context.js";
import { Typed } from "../state/typed.js";
import type { HlslType } from "../state/types.js";
import { HEX_FLOAT } from "../syntax/expressions.js";

type Exact = number | bigint;

const INTEGER = /^(?:(0[0-7]*)|(0x[\da-f]+|0b[01]+|[1-9]\d*))(u?l{0,2}|l{1,2}u)$/i;
const FLOAT = /^((?:\d+\.\d*|\.\d+)(?:e[-+]?\d+)?|\d+e[-+]?\d+|\d+(?=[fh]))([fhl]?|lf)$/i;

const ZERO = 48;
const DOT = 46;
const LOWER_F = 102;
const LOWER_U = 117;
/** Up to here, the digits and their power of ten are exact doubles, so their quotient is right. */
const MAX_PLAIN_LENGTH = 15;

/** Making a bigint is slow, and most integers are small. */
const SMALL = 64;
const smallIntegers = lazy(() => Array.from({ length: SMALL }, (_, i) => BigInt(i)));

const constantOf = (c: Context, type: HlslType, value: Exact): Typed =>
  new Typed(type, c.tree.constant(type.ir, fitScalar(value, type.ir)));

export function literalOf(c: Context, value: Exact): Typed {
  const { types } = c;
  let literal: Typed;
  if (typeof value === "number") literal = constantOf(c, types.float, value);
  else if (value >= -0x80000000n && value <= 0xffffffffn) {
    literal = constantOf(c, value > 0x7fffffffn ? types.uint : types.int, Number(value));
  } else {
    literal = constantOf(c, types.named(value >> 63n > 0n ? "uint64_t" : "int64_t"), value);
  }
  literal.literal = value;
  return literal;
}

/** The result of a bitwise operator, which is no wider than its operands: `~0x80000000` is a uint. */
export function maskOf(c: Context, value: Exact, operands: readonly Typed[]): Typed {
  const literal = literalOf(c, value);
  if (literal.type.ir.width < 64 || operands.some(({ type }) => type.ir.width === 64))
    return literal;
  const mask = constantOf(c, c.types.uint, value);
  mask.literal = value;
  return mask;
}

/** Most numbers are a few decimal digits, perhaps with a point, and an `f` or a `u`. */
function plainNumber({ tree, types }: Context, text: string): Typed | undefined {
  const last = text.charCodeAt(text.length - 1);
  const hasSuffix = last === LOWER_F || last === LOWER_U;
  const length = hasSuffix ? text.length - 1 : text.length;
  if (length > MAX_PLAIN_LENGTH) return undefined;
  let digits = 0;
  let scale = 0;
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    if (code === DOT && scale === 0) {
      scale = 1;
      continue;
    }
    if (code < ZERO || code > ZERO + 9) return undefined;
    digits = digits * 10 + (code - ZERO);
    scale *= 10;
  }
  const isOctal = length > 1 && text.charCodeAt(0) === ZERO;
  if (last === LOWER_U)
    return scale > 0 || isOctal || digits > 0x7fffffff
      ? undefined
      : new Typed(types.uint, tree.uint(digits | 0));
  if (scale > 0) {
    const float = new Typed(types.float, tree.constant(F32, Math.fround(digits / scale)));
    if (!hasSuffix) float.literal = digits / scale;
    return float;
  }
  if (hasSuffix || isOctal || digits > 0x7fffffff) return undefined;
  const integer = new Typed(types.int, tree.int(digits | 0));
  integer.literal = digits < SMALL ? smallIntegers()[digits] : BigInt(digits);
  return integer;
}

export const number = (c: Context, text: string): Typed =>
  plainNumber(c, text) ?? anyNumber(c, text);

function floatOf(c: Context, value: number, suffix: string): Typed {
  if (suffix === "") return literalOf(c, value);
  const name = /^f/i.test(suffix) ? "float" : /^h/i.test(suffix) ? "half" : "double";
  return constantOf(c, c.types.named(name), value);
}

function anyNumber(c: Context, text: string): Typed {
  const { types } = c;
  const float = FLOAT.exec(text);
  if (float) return floatOf(c, Number(float[1]), float[2]);
  const hex = HEX_FLOAT.exec(text);
  if (hex) {
    const [, whole, fraction, exponent, suffix] = hex;
    const power = Number(exponent) - 4 * fraction.length;
    // In two steps, since the power alone may be out of range where the number is not.
    const value = Number(`0x${whole}${fraction}`) * 2 ** (power >> 1) * 2 ** (power - (power >> 1));
    return floatOf(c, value || 0, suffix);
  }
  const integer = INTEGER.exec(text) ?? c.fail("invalid-literal", `'${text}' is not a number`);
  const value = BigInt(integer[2] ?? `0o${integer[1]}`);
  if (value >> 64n) c.fail("invalid-literal", `${text} does not fit in 64 bits`);
  const suffix = integer[3].toLowerCase();
  if (suffix === "") return literalOf(c, value);
  const width = suffix.includes("ll") ? 64 : 32;
  if (width === 32 && value >> 32n)
    c.warn("literal-truncated", `as in DXC, ${text} has only 32 bits: give it the suffix ull`);
  const isMask = width === 32 && text[0] === "0" && value > 0x7fffffffn;
  return constantOf(c, types.scalarFor(intType(width, !suffix.includes("u") && !isMask)), value);
}

function foldIntegers(operator: Token, a: bigint, b: bigint): bigint | undefined {
  switch (operator) {
    case Token.Plus:
      return a + b;
    case Token.Minus:
      return a - b;
    case Token.Star:
      return a * b;
    case Token.Slash:
      return b === 0n ? undefined : a / b;
    case Token.Percent:
      return b === 0n ? undefined : a % b;
    case Token.ShiftLeft:
      return a << (b & 63n);
    case Token.ShiftRight:
      return a >> (b & 63n);
    case Token.Ampersand:
      return a & b;
    case Token.Caret:
      return a ^ b;
    case Token.Bar:
      return a | b;
    default:
      return undefined;
  }
}

const COMPARISONS: Partial<Record<Token, (a: bigint, b: bigint) => boolean>> = {
  [Token.Less]: (a, b) => a < b,
  [Token.Greater]: (a, b) => a > b,
  [Token.LessEqual]: (a, b) => a <= b,
  [Token.GreaterEqual]: (a, b) => a >= b,
  [Token.EqualEqual]: (a, b) => a === b,
  [Token.BangEqual]: (a, b) => a !== b,
};

/** Two integer literals compare by value, even if no type of 32 bits holds both. */
export const compareLiterals = (operator: Token, a?: Exact, b?: Exact): boolean | undefined =>
  typeof a === "bigint" && typeof b === "bigint" ? COMPARISONS[operator]?.(a, b) : undefined;

/** Arithmetic on two literals gives a literal. */
export function foldLiterals(operator: Token, a?: Exact, b?: Exact): Exact | undefined {
  if (a === undefined || b === undefined) return undefined;
  if (typeof a === "bigint" && typeof b === "bigint") {
    const exact = foldIntegers(operator, a, b);
    return exact === undefined || exact >> 64n === 0n ? exact : BigInt.asIntN(64, exact);
  }
  const [x, y] = [Number(a), Number(b)];
  switch (operator) {
    case Token.Plus:
      return x + y;
    case Token.Minus:
      return x - y;
    case Token.Star:
      return x * y;
    case Token.Slash:
      return x / y;
    default:
      return undefined;
  }
}
