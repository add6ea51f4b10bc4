// Arithmetic, component by component.
import { NOWHERE } from "../../../base/sources.js";
import type { Opcode } from "../../../ir/opcodes.js";
import {
  BOOL,
  F32,
  F64,
  I32,
  intType,
  Member,
  structOf,
  TypeKind,
  vectorOf,
  withScalar,
} from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import {
  AND,
  type ByScalar,
  convert,
  GREATER_EQUAL,
  NOT_EQUAL,
  opcodeFor,
  OR,
} from "../../shared/operators.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Expression } from "../../shared/tree.js";
import type { Typed } from "../state/typed.js";
import { literalOf } from "../values/literals.js";
import { binary, choose } from "../values/operators.js";
import type { Call, Handler, Row } from "./call.js";
import { Domain, type Formula, formula, generic, type Maths, meet } from "./generic.js";

const UNARY: readonly (readonly [string, Opcode, Domain?])[] = [
  ["acos", Std.Acos],
  ["asin", Std.Asin],
  ["atan", Std.Atan],
  ["cos", Std.Cos],
  ["cosh", Std.Cosh],
  ["sin", Std.Sin],
  ["sinh", Std.Sinh],
  ["tan", Std.Tan],
  ["tanh", Std.Tanh],
  ["degrees", Std.Degrees],
  ["radians", Std.Radians],
  ["exp", Std.Exp],
  ["exp2", Std.Exp2],
  ["log", Std.Log],
  ["log2", Std.Log2],
  ["ceil", Std.Ceil, Domain.Float],
  ["floor", Std.Floor, Domain.Float],
  ["frac", Std.Fract, Domain.Float],
  ["round", Std.RoundEven, Domain.Float],
  ["trunc", Std.Trunc, Domain.Float],
  ["sqrt", Std.Sqrt, Domain.Float],
  ["rsqrt", Std.InverseSqrt, Domain.Float],
];

const DERIVATIVES: readonly (readonly [string, Op])[] = [
  ["ddx", Op.DPdx],
  ["ddx_coarse", Op.DPdxCoarse],
  ["ddx_fine", Op.DPdxFine],
  ["ddy", Op.DPdy],
  ["ddy_coarse", Op.DPdyCoarse],
  ["ddy_fine", Op.DPdyFine],
  ["fwidth", Op.Fwidth],
];

/** Vulkan takes derivatives of 32-bit floats alone. */
const derivative =
  (op: Op): Formula =>
  ([x], type, { c, tree }) => {
    c.stage.useDerivatives();
    const wide = convert(tree, x, F32);
    return convert(tree, tree.operation(op, wide.type, [wide]), type.scalar);
  };

const isUnsigned = ({ type: { scalar } }: Expression): boolean =>
  scalar.kind === TypeKind.Int && !scalar.signed;

function sign(m: Maths, x: Expression): Expression {
  if (isUnsigned(x)) return m.convert(m.compare(NOT_EQUAL, x, 0));
  return m.convert(m.of(opcodeFor([Std.FSign, Std.SSign, Op.Nop], x.type.scalar), x));
}

/** HLSL's exponent is a float. */
const frexp = (part: number): Formula =>
  formula((m, x) => {
    const members = [x.type, withScalar(x.type, I32)].map(
      (type, i) => new Member(i === 0 ? "fraction" : "exponent", type, NOWHERE),
    );
    const value = m.tree.member(m.to(structOf("Frexp", members), Std.FrexpStruct, x), part);
    return m.convert(value);
  });

function isNormal(m: Maths, x: Expression): Expression {
  const { width } = x.type.scalar;
  const mask = width === 16 ? 0x7c00 : 0x7f800000;
  const bits = m.to(withScalar(x.type, intType(width, false)), Op.Bitcast, x);
  return m.tree.bind(m.binary(AND, bits, mask), (exponent) =>
    m.binary(AND, m.compare(NOT_EQUAL, exponent, 0), m.compare(NOT_EQUAL, exponent, mask)),
  );
}

function lit(m: Maths, nDotL: Expression, nDotH: Expression, power: Expression): Expression {
  const one = m.tree.filled(F32, 1);
  const isLit = m.compare(GREATER_EQUAL, m.of(Std.FMin, nDotL, nDotH), 0);
  return m.tree.construct(m.result, [
    one,
    m.of(Std.FMax, nDotL, 0),
    m.select(isLit, m.of(Std.Pow, nDotH, power), 0),
    one,
  ]);
}

function distanceVector(m: Maths, a: Expression, b: Expression): Expression {
  const { tree, result } = m;
  return tree.construct(result, [
    tree.filled(result.scalar, 1),
    m.times(tree.part(a, 1), tree.part(b, 1)),
    tree.part(a, 2),
    tree.part(b, 3),
  ]);
}

/** `any` and `all` */
const reduction =
  (op: Op.Any | Op.All): Handler =>
  (call) => {
    const { c, tree } = call;
    call.expectCount(1);
    const type = c.types.withScalar(meet(call, Domain.Any), c.types.bool);
    return call.finish(c.types.bool, reduce(tree, op, call.value(0, type)));
  };

function reduce(tree: TreeBuilder, op: Op.Any | Op.All, bools: Expression): Expression {
  if (bools.type === BOOL) return bools;
  if (bools.type.kind === TypeKind.Vector) return tree.operation(op, BOOL, [bools]);
  return reduce(
    tree,
    op,
    tree.mapParts(bools, vectorOf(BOOL, bools.type.count), (row) => reduce(tree, op, row)),
  );
}

function clip(call: Call): Typed {
  const { c, tree } = call;
  call.expectCount(1);
  meet(call, Domain.Any);
  const isNegative = binary(c, Token.Less, "<", call.args[0], literalOf(c, 0));
  return c.effect(
    tree.conditional(reduce(tree, Op.Any, isNegative.node), c.stage.discard(), tree.sequence([])),
  );
}

function select(call: Call): Typed {
  call.expectCount(3);
  const [condition, a, b] = call.args;
  return choose(call.c, condition, a, b, false);
}

const lesser = (a: bigint, b: bigint): bigint => (a < b ? a : b);
const greater = (a: bigint, b: bigint): bigint => (a > b ? a : b);

/** `min`, `max` and `clamp`. Among integer literals they pick by value, and give a literal. */
function picking(
  signature: string,
  opcodes: ByScalar,
  pick: (...values: bigint[]) => bigint,
): Handler {
  const handler = generic(Domain.Number, signature, opcodes);
  return (call) => {
    const { c, args } = call;
    if (args.length !== pick.length || args.some(({ literal }) => typeof literal !== "bigint"))
      return handler(call);
    return literalOf(c, pick(...args.map(({ literal }) => literal as bigint)));
  };
}

/** DXC has it only for doubles, so shaders bring their own for floats. */
function fusedMultiplyAdd(): Handler {
  const handler = generic(Domain.Float, "T (T, T, T)", Std.Fma);
  return (call) => {
    if (!call.args.some(({ type }) => type.scalar.ir === F64)) call.yieldToRival();
    return handler(call);
  };
}

export const mathRows = (): Row[] => [
  ...UNARY.map(([name, op, domain = Domain.Single]): Row => [name, generic(domain, "T (T)", op)]),
  ...DERIVATIVES.map(([name, op]): Row => [name, generic(Domain.Single, "T (T)", derivative(op))]),
  [
    "abs",
    generic(
      Domain.Number,
      "T (T)",
      formula((m, x) =>
        isUnsigned(x) ? x : m.of(opcodeFor([Std.FAbs, Std.SAbs, Op.Nop], x.type.scalar), x),
      ),
    ),
  ],
  ["sign", generic(Domain.Number, "intT (T)", formula(sign))],
  ["min", picking("T (T, T)", [Std.NMin, Std.SMin, Std.UMin], lesser)],
  ["max", picking("T (T, T)", [Std.NMax, Std.SMax, Std.UMax], greater)],
  [
    "clamp",
    picking("T (T, T, T)", [Std.FClamp, Std.SClamp, Std.UClamp], (x, low, high) =>
      lesser(greater(x, low), high),
    ),
  ],
  [
    "saturate",
    generic(
      Domain.Float,
      "T (T)",
      formula((m, x) => m.of(Std.FClamp, x, 0, 1)),
    ),
  ],
  [
    "mad",
    generic(
      Domain.Number,
      "T (T, T, T)",
      formula((m, a, b, c) => m.add(m.times(a, b), c)),
    ),
  ],
  ["fma", fusedMultiplyAdd()],
  ["atan2", generic(Domain.Single, "T (T, T)", Std.Atan2)],
  ["pow", generic(Domain.Single, "T (T, T)", Std.Pow)],
  ["fmod", generic(Domain.Float, "T (T, T)", Op.FRem)],
  ["step", generic(Domain.Float, "T (T, T)", Std.Step)],
  ["smoothstep", generic(Domain.Float, "T (T, T, T)", Std.SmoothStep)],
  ["lerp", generic(Domain.Float, "T (T, T, T)", Std.FMix)],
  [
    "rcp",
    generic(
      Domain.Float,
      "T (T)",
      formula((m, x) => m.of(Op.FDiv, m.tree.filled(x.type, 1), x)),
    ),
  ],
  [
    "log10",
    generic(
      Domain.Single,
      "T (T)",
      formula((m, x) => m.times(m.of(Std.Log2, x), Math.log10(2))),
    ),
  ],
  [
    "ldexp",
    generic(
      Domain.Single,
      "T (T, T)",
      formula((m, x, power) => m.times(x, m.of(Std.Exp2, power))),
    ),
  ],
  ["frexp", generic(Domain.Single, "T (T, out T)", frexp(0), frexp(1))],
  [
    "modf",
    generic(
      Domain.Float,
      "T (T, out T)",
      formula((m, x) => m.subtract(x, m.of(Std.Trunc, x))),
      Std.Trunc,
    ),
  ],
  ["sincos", generic(Domain.Single, "void (T, out T, out T)", undefined, Std.Sin, Std.Cos)],
  ["isnan", generic(Domain.Float, "boolT (T)", Op.IsNan)],
  ["isinf", generic(Domain.Float, "boolT (T)", Op.IsInf)],
  [
    "isfinite",
    generic(
      Domain.Float,
      "boolT (T)",
      formula((m, x) =>
        m.of(Op.LogicalNot, m.binary(OR, m.to(m.result, Op.IsNan, x), m.to(m.result, Op.IsInf, x))),
      ),
    ),
  ],
  ["isnormal", generic(Domain.Single, "boolT (T)", formula(isNormal))],
  ["and", generic(Domain.Any, "boolT (boolT, boolT)", Op.LogicalAnd)],
  ["or", generic(Domain.Any, "boolT (boolT, boolT)", Op.LogicalOr)],
  ["lit", generic(Domain.Single, "float4 (float, float, float)", formula(lit))],
  ["dst", generic(Domain.Number, "T4 (T4, T4)", formula(distanceVector))],
  [
    "D3DCOLORtoUBYTE4",
    generic(
      Domain.Single,
      "int4 (float4)",
      formula((m, x) => m.convert(m.times(m.tree.swizzle(x, [2, 1, 0, 3]), 255.001953))),
    ),
  ],
  ["any", reduction(Op.Any)],
  ["all", reduction(Op.All)],
  ["select", select],
  ["clip", clip],
];
