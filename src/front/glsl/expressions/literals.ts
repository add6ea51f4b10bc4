import { fail } from "../../../base/diagnostics.js";
import { F16, F32, F64, I32, intType, type Type, U32 } from "../../../ir/types.js";
import { fitScalar } from "../../../ir/values.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Expression, Kind } from "../../shared/tree.js";
import { MODERN } from "../language/features.js";
import { arithmeticAvailability } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";

const INTEGER = /^(0x[\da-f]+|\d+)(u?)([ls]?)$/i;
const WORD = /^(?:0x[\da-f]{1,8}|0|[1-9]\d{0,8})u?$/i;
const FLOAT = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)([lh]?f)?$/i;

const FLOAT_SUFFIXES: Record<string, Type> = { f: F32, lf: F64, hf: F16 };
const INTEGER_WIDTHS: Record<string, number> = { "": 32, l: 64, s: 16 };

const SUFFIXES = "120 300es";

const ZERO = 48;
const DOT = 46;
const LOWER_F = 102;
const LOWER_U = 117;
const LOWER_CASE = 32;
/** Up to here, the digits and their power of ten are exact doubles, so their quotient is right. */
const MAX_PLAIN_LENGTH = 15;

/** It keeps the number as it was written, for `literalAsDouble`. */
function singleLiteral(tree: TreeBuilder, written: number): Expression {
  const literal = tree.constant(F32, Math.fround(written));
  if (literal.value !== written) literal.detail = written;
  return literal;
}

/** A constant may be evaluated with more precision than it has, and glslang keeps all its digits. */
export function literalAsDouble(tree: TreeBuilder, value: Expression): Expression | undefined {
  const isNegated = value.op === Op.FNegate;
  const { kind, detail } = isNegated ? value.operands[0] : value;
  if (kind !== Kind.Constant || !detail) return undefined;
  return tree.constant(F64, isNegated ? -(detail as number) : (detail as number));
}

/** Most numbers are a few decimal digits, perhaps with a point and an `f`. */
function plainNumber({ tree, language }: Unit, text: string): Expression | undefined {
  if (text.length > MAX_PLAIN_LENGTH) return undefined;
  let digits = 0;
  let scale = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code >= ZERO && code <= ZERO + 9) {
      digits = digits * 10 + (code - ZERO);
      scale *= 10;
    } else if (code === DOT && scale === 0) {
      scale = 1;
    } else if (code !== LOWER_F || i < text.length - 1 || !scale || !language.allows(SUFFIXES)) {
      return undefined;
    }
  }
  if (scale > 0) return singleLiteral(tree, digits / scale);
  const isOctal = text.length > 1 && text.charCodeAt(0) === ZERO;
  return isOctal || digits > 0x7fffffff ? undefined : tree.constant(I32, digits | 0);
}

/** Tables and masks are hexadecimal or unsigned, and need no bigint. */
function plainWord({ tree, language }: Unit, text: string): Expression | undefined {
  if (!WORD.test(text)) return undefined;
  const isUnsigned = (text.charCodeAt(text.length - 1) | LOWER_CASE) === LOWER_U;
  if (!isUnsigned) return tree.constant(I32, parseInt(text) | 0);
  return language.allows(MODERN) ? tree.constant(U32, parseInt(text)) : undefined;
}

function integer(unit: Unit, [text, digits, unsigned, size]: RegExpExecArray): Expression {
  const { tree, language } = unit;
  const type = intType(INTEGER_WIDTHS[size.toLowerCase()], !unsigned);
  if (unsigned) language.require(MODERN, "an unsigned literal", tree.position);
  language.require(arithmeticAvailability(type), `the literal ${text}`, tree.position);
  const isOctal = /^0\d/.test(digits);
  if (isOctal && /[89]/.test(digits)) {
    fail("bad-number", `${text} starts with 0, so it must be octal`, tree.position);
  }
  const value = BigInt(isOctal ? `0o${digits}` : digits);
  if (value >> BigInt(type.width)) {
    fail("bad-number", `${text} does not fit in ${type.width} bits`, tree.position);
  }
  return tree.constant(type, fitScalar(value, type));
}

export function parseNumber(unit: Unit): Expression {
  const { cursor, tree, language } = unit;
  const { text } = cursor;
  tree.position = cursor.advance();
  const plain = plainNumber(unit, text) ?? plainWord(unit, text);
  if (plain) return plain;

  const float = FLOAT.exec(text);
  if (float) {
    const [, digits, suffix] = float;
    const type = FLOAT_SUFFIXES[suffix?.toLowerCase() ?? "f"];
    if (suffix) language.require(SUFFIXES, "a suffix on a float", tree.position);
    if (type === F32) return singleLiteral(tree, Number(digits));
    language.require(arithmeticAvailability(type), `the literal ${text}`, tree.position);
    return tree.constant(type, fitScalar(Number(digits), type));
  }
  const match = INTEGER.exec(text);
  if (match) return integer(unit, match);
  return fail("bad-number", `'${text}' is not a number`, tree.position, { length: text.length });
}
