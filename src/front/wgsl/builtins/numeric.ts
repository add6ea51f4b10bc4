// The built-in functions that compute. Those that SPIR-V lacks are made of its operations, which
// also makes them const-expressions for nothing.
import { fail } from "../../../base/diagnostics.js";
import { zip } from "../../../ir/evaluate/rule.js";
import type { Value } from "../../../ir/instruction.js";
import type { Opcode } from "../../../ir/opcodes.js";
import {
  BOOL,
  F16,
  isScalarOrVector,
  type Type,
  TypeKind,
  U32,
  vectorOf,
  withScalar,
} from "../../../ir/types.js";
import { scalarsOf } from "../../../ir/values.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import {
  ADD,
  AND,
  type ByScalar,
  componentWise,
  convert,
  MULTIPLY,
  OR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SUBTRACT,
} from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Checker } from "../state/index.js";
import { ABSTRACT_FLOAT, ABSTRACT_INT, fits, isAbstract } from "../types/abstract.js";
import { typeName } from "../types/index.js";
import { converted } from "../values/index.js";
import {
  type Build,
  type Call,
  type Facts,
  inOrder,
  noOverload,
  operation,
  overloaded,
  type Row,
  type Template,
} from "./builtin.js";

const CONST: Facts = { isConst: true };
const PACKED: Facts = { isConst: true, feature: "packed_4x8_integer_dot_product" };

const MIN: ByScalar = [Std.FMin, Std.SMin, Std.UMin];
const CLAMP: ByScalar = [Std.FClamp, Std.SClamp, Std.UClamp];

const FLOAT_FUNCTIONS: Record<string, Opcode> = {
  acos: Std.Acos,
  acosh: Std.Acosh,
  asin: Std.Asin,
  asinh: Std.Asinh,
  atan: Std.Atan,
  atanh: Std.Atanh,
  ceil: Std.Ceil,
  cos: Std.Cos,
  cosh: Std.Cosh,
  exp: Std.Exp,
  exp2: Std.Exp2,
  floor: Std.Floor,
  fract: Std.Fract,
  inverseSqrt: Std.InverseSqrt,
  log: Std.Log,
  log2: Std.Log2,
  round: Std.RoundEven,
  sin: Std.Sin,
  sinh: Std.Sinh,
  sqrt: Std.Sqrt,
  tan: Std.Tan,
  tanh: Std.Tanh,
  trunc: Std.Trunc,
};

/** Fails if the arguments at two indices are known, and a pair of their components is wrong. */
function checkPairs(
  { cx, name, args, position }: Call,
  nodes: readonly Expression[],
  [first, second]: readonly [number, number],
  problem: (a: number, b: number) => string | false,
): void {
  const a = nodes[first].value;
  const b = nodes[second].value;
  if (a === undefined || b === undefined) return;
  const phase = Math.max(args[first].phase, args[second].phase);
  zip([a, b], ([x, y]) => {
    const message = problem(x as number, y as number);
    if (message) cx.evaluationError(`in '${name}', ${message}`, position, phase);
    return 0;
  });
}

/** Of one bool, `all` and `any` are that bool. */
const vote =
  (op: Op): Build =>
  (tree, args, result) =>
    args[0].type === BOOL ? args[0] : tree.operation(op, result, args);

/** The most negative integer is its own absolute value, even where it is abstract. */
const abs: Build = (tree, [x], result, call) => {
  if (!result.scalar.signed) return x;
  if (result.scalar !== ABSTRACT_INT)
    return operation([Std.FAbs, Std.SAbs, Op.Nop])(tree, [x], result, call);
  const value = zip([x.value as Value], ([n]) =>
    BigInt.asIntN(64, BigInt(n) < 0n ? -BigInt(n) : BigInt(n)),
  );
  return tree.constant(result, value);
};

const clamp: Build = (tree, args, result, call) => {
  checkPairs(
    call,
    args,
    [1, 2],
    (low, high) => low > high && `the low end ${low} is above the high end ${high}`,
  );
  return operation(CLAMP)(tree, args, result, call);
};

const smoothstep: Build = (tree, args, result, call) => {
  checkPairs(call, args, [0, 1], (low, high) => low === high && `both edges are ${low}`);
  return tree.operation(Std.SmoothStep, result, args);
};

const pow: Build = (tree, args, result, call) => {
  checkPairs(call, args, [0, 1], (base, exponent) =>
    base < 0
      ? `the base ${base} is negative`
      : base === 0 && exponent === 0 && "both the base and the exponent are 0",
  );
  return tree.operation(Std.Pow, result, args);
};

const ldexp: Build = (tree, args, result, call) => {
  const { width } = result.scalar;
  const limit = width === 16 ? 16 : width === 32 ? 128 : 1024;
  checkPairs(
    call,
    args,
    [1, 1],
    (exponent) => exponent > limit && `the exponent ${exponent} is above ${limit}`,
  );
  return tree.operation(Std.Ldexp, result, args);
};

// The shared evaluator takes the next three by ways that can overflow a double where the result
// does not. Only an abstract float is large enough for that.

const scaling =
  (op: Opcode, factor: number): Build =>
  (tree, [x], result) =>
    result.scalar === ABSTRACT_FLOAT
      ? componentWise(tree, MULTIPLY, x, tree.constant(ABSTRACT_FLOAT, factor))
      : tree.operation(op, result, [x]);

const length: Build = (tree, [x], result) =>
  tree.operation(x.type === ABSTRACT_FLOAT ? Std.FAbs : Std.Length, result, [x]);

const distance: Build = (tree, [a, b], result, call) =>
  a.type === ABSTRACT_FLOAT
    ? length(tree, [componentWise(tree, SUBTRACT, a, b)], result, call)
    : tree.operation(Std.Distance, result, [a, b]);

const bitField =
  (opcodes: Opcode | ByScalar): Build =>
  (tree, args, result, call) => {
    checkPairs(
      call,
      args,
      [args.length - 2, args.length - 1],
      (at, size) => at + size > 32 && `${size} bits from bit ${at} on do not fit in 32`,
    );
    return operation(opcodes)(tree, args, result, call);
  };

const packHalves: Build = (tree, [halves], result, call) => {
  for (const half of halves.value === undefined ? [] : scalarsOf(halves.value)) {
    if (!fits(half as number, F16))
      call.cx.evaluationError(`${half} is out of the range of f16`, call.position, call.phase);
  }
  return tree.operation(Std.PackHalf2x16, result, [halves]);
};

const select: Build = (tree, args, result) =>
  inOrder(tree, args, ([no, yes, condition]) =>
    tree.operation(Op.Select, result, [condition, yes, no]),
  );

const mix: Build = (tree, [a, b, t], result) =>
  tree.operation(Std.FMix, result, [a, b, t.type === result ? t : tree.splat(t, result.count)]);

const saturate: Build = (tree, [x], result) =>
  tree.operation(Std.FClamp, result, [x, tree.filled(result, 0), tree.filled(result, 1)]);

const splitting =
  (name: "frexp" | "modf", op: Opcode): Build =>
  (tree, args, result, { cx }) =>
    tree.operation(op, cx.types.resultStruct(name, result), args);

/** Combines a vector's components from left to right. */
const reduce = (tree: TreeBuilder, operator: ByScalar, vector: Expression): Expression =>
  tree.bind(vector, (bound) => {
    let result = tree.part(bound, 0);
    for (let i = 1; i < vector.type.count; i++)
      result = componentWise(tree, operator, result, tree.part(bound, i));
    return result;
  });

const dot: Build = (tree, [a, b], result) =>
  result.kind === TypeKind.Float
    ? tree.operation(Op.Dot, result, [a, b])
    : reduce(tree, ADD, componentWise(tree, MULTIPLY, a, b));

/** The search gives -1 for zero, which makes this 32. */
const countLeadingZeros: Build = (tree, [x], result) => {
  const unsigned = withScalar(result, U32);
  const highest = tree.operation(Std.FindUMsb, unsigned, [convert(tree, x, U32)]);
  return convert(
    tree,
    componentWise(tree, SUBTRACT, tree.filled(unsigned, 31), highest),
    result.scalar,
  );
};

const countTrailingZeros: Build = (tree, [x], result, call) => {
  const unsigned = withScalar(result, U32);
  const lowest = tree.operation(Std.FindILsb, unsigned, [convert(tree, x, U32)]);
  return convert(
    tree,
    operation(MIN)(tree, [lowest, tree.filled(unsigned, 32)], unsigned, call),
    result.scalar,
  );
};

const byteShifts = (tree: TreeBuilder, shifts: Value): Expression =>
  tree.constant(vectorOf(U32, 4), shifts);

/** Each byte goes to the top and comes down again, with its sign if `scalar` has one. */
function unpackBytes(tree: TreeBuilder, word: Expression, scalar: Type): Expression {
  const raised = componentWise(tree, SHIFT_LEFT, word, byteShifts(tree, [24, 16, 8, 0]));
  return componentWise(tree, SHIFT_RIGHT, convert(tree, raised, scalar), tree.uint(24));
}

const unpack4x8: Build = (tree, [word], result) => unpackBytes(tree, word, result.scalar);

const dotPacked: Build = (tree, words, result, call) =>
  dot(
    tree,
    words.map((word) => unpackBytes(tree, word, result)),
    result,
    call,
  );

const pack4x8: Build = (tree, [vector]) => {
  const bytes = componentWise(tree, AND, convert(tree, vector, U32), tree.uint(0xff));
  return reduce(tree, OR, componentWise(tree, SHIFT_LEFT, bytes, byteShifts(tree, [0, 8, 16, 24])));
};

const packClamped =
  (low: number, high: number): Build =>
  (tree, [vector], result, call) => {
    const { type } = vector;
    const clamped = operation(CLAMP)(
      tree,
      [vector, tree.filled(type, low), tree.filled(type, high)],
      type,
      call,
    );
    return pack4x8(tree, [clamped], result, call);
  };

const bitsIn = (type: Type): number =>
  isScalarOrVector(type) && type.scalar !== BOOL ? type.count * type.scalar.width : NaN;

/** An abstract number becomes the first concrete type that has the right size. */
function bitcastSource(cx: Checker, from: Type, to: Type): Type {
  if (to.scalar === U32 && withScalar(to, ABSTRACT_INT) === from) return to;
  const isHalves = isAbstract(from) && bitsIn(from) === 4 * bitsIn(to) && cx.enabled.has("f16");
  return isHalves ? withScalar(from, F16) : cx.types.concrete(from);
}

function bitcast(call: Call): Expression {
  const { cx, template, args, position } = call;
  const to = (template as Template).type;
  if (args.length !== 1) noOverload(call, [`a value of the size of ${typeName(to)}`]);
  const { type, node } = converted(cx, args[0], bitcastSource(cx, args[0].type, to));
  if (bitsIn(type) !== bitsIn(to)) {
    const hint = "both must be numeric scalars or vectors with the same number of bits";
    fail("no-matching-overload", `cannot bitcast ${typeName(type)} to ${typeName(to)}`, position, {
      hint,
    });
  }
  return type === to ? node : cx.at(position).operation(Op.Bitcast, to, [node]);
}

type Entry = readonly [
  name: string,
  signatures: string,
  build: Opcode | ByScalar | Build,
  facts?: Facts,
];

const entries = (): Entry[] => [
  ...Object.entries(FLOAT_FUNCTIONS).map(([name, op]): Entry => [name, "F (F)", op]),
  ["degrees", "F (F)", scaling(Std.Degrees, 180 / Math.PI)],
  ["radians", "F (F)", scaling(Std.Radians, Math.PI / 180)],
  ["atan2", "F (F, F)", Std.Atan2],
  ["pow", "F (F, F)", pow],
  ["step", "F (F, F)", Std.Step],
  ["fma", "F (F, F, F)", Std.Fma],
  ["smoothstep", "F (F, F, F)", smoothstep],
  ["mix", "F (F, F, F) | Fv (Fv, Fv, f)", mix],
  ["saturate", "F (F)", saturate],
  ["frexp", "F (F)", splitting("frexp", Std.FrexpStruct)],
  ["modf", "F (F)", splitting("modf", Std.ModfStruct)],
  ["ldexp", "X (X, abstractN) | X (X, i32N) | H (H, i32N)", ldexp],
  ["quantizeToF16", "G (G)", Op.QuantizeToF16],

  ["abs", "A (A)", abs],
  ["sign", "S (S)", [Std.FSign, Std.SSign, Op.Nop]],
  ["min", "A (A, A)", MIN],
  ["max", "A (A, A)", [Std.FMax, Std.SMax, Std.UMax]],
  ["clamp", "A (A, A, A)", clamp],

  ["all", "bool (B)", vote(Op.All)],
  ["any", "bool (B)", vote(Op.Any)],
  ["select", "T (T, T, bool) | Tv (Tv, Tv, boolN)", select],

  ["length", "f (F)", length],
  ["distance", "f (F, F)", distance],
  ["dot", "a (Av, Av)", dot],
  ["cross", "F3 (F3, F3)", Std.Cross],
  ["normalize", "Fv (Fv)", Std.Normalize],
  ["faceForward", "Fv (Fv, Fv, Fv)", Std.FaceForward],
  ["reflect", "Fv (Fv, Fv)", Std.Reflect],
  ["refract", "Fv (Fv, Fv, f)", Std.Refract],
  ["determinant", "f (Fq)", Std.Determinant],
  ["transpose", "Ft (Fm)", Op.Transpose],

  ["countOneBits", "I (I)", Op.BitCount],
  ["countLeadingZeros", "I (I)", countLeadingZeros],
  ["countTrailingZeros", "I (I)", countTrailingZeros],
  ["firstLeadingBit", "I (I)", [Op.Nop, Std.FindSMsb, Std.FindUMsb]],
  ["firstTrailingBit", "I (I)", Std.FindILsb],
  ["reverseBits", "I (I)", Op.BitReverse],
  ["extractBits", "I (I, u32, u32)", bitField([Op.Nop, Op.BitFieldSExtract, Op.BitFieldUExtract])],
  ["insertBits", "I (I, I, u32, u32)", bitField(Op.BitFieldInsert)],

  ["pack4x8snorm", "u32 (vec4f)", Std.PackSnorm4x8],
  ["pack4x8unorm", "u32 (vec4f)", Std.PackUnorm4x8],
  ["pack2x16snorm", "u32 (vec2f)", Std.PackSnorm2x16],
  ["pack2x16unorm", "u32 (vec2f)", Std.PackUnorm2x16],
  ["pack2x16float", "u32 (vec2f)", packHalves],
  ["unpack4x8snorm", "vec4f (u32)", Std.UnpackSnorm4x8],
  ["unpack4x8unorm", "vec4f (u32)", Std.UnpackUnorm4x8],
  ["unpack2x16snorm", "vec2f (u32)", Std.UnpackSnorm2x16],
  ["unpack2x16unorm", "vec2f (u32)", Std.UnpackUnorm2x16],
  ["unpack2x16float", "vec2f (u32)", Std.UnpackHalf2x16],
  ["pack4xI8", "u32 (vec4i)", pack4x8, PACKED],
  ["pack4xU8", "u32 (vec4u)", pack4x8, PACKED],
  ["pack4xI8Clamp", "u32 (vec4i)", packClamped(-128, 127), PACKED],
  ["pack4xU8Clamp", "u32 (vec4u)", packClamped(0, 255), PACKED],
  ["unpack4xI8", "vec4i (u32)", unpack4x8, PACKED],
  ["unpack4xU8", "vec4u (u32)", unpack4x8, PACKED],
  ["dot4I8Packed", "i32 (u32, u32)", dotPacked, PACKED],
  ["dot4U8Packed", "u32 (u32, u32)", dotPacked, PACKED],
];

export const numericRows = (): Row[] => [
  ...entries().map(([name, signatures, build, facts = CONST]): Row => [
    name,
    overloaded(signatures, build, facts),
  ]),
  ["bitcast", { facts: { isConst: true, takesTemplate: true }, check: bitcast }],
];
