// Algebraic identities. Those on floats hold for every value, infinities, NaNs and -0 included.
import { lazy } from "../../base/lazy.js";
import { Flag, type Instruction, type Scalar } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { isAccessChain } from "../../ir/pointers.js";
import { BOOL, TypeKind } from "../../ir/types.js";
import { fitScalar } from "../../ir/values.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { uniformScalar } from "../shared/constants.js";
import { isCommutative } from "./common-values.js";
import { foldConstants } from "./fold.js";
import { become, type Outcome } from "./rule.js";

interface Laws {
  /** `x op identity` is `x`. */
  readonly identity?: number;
  /** `x op absorbing` is `absorbing`. */
  readonly absorbing?: number;
  /** What `x op x` is. */
  readonly withItself?: number | "itself";
  /** `(x op a) op b` is `x op (a op b)`. */
  readonly isAssociative?: boolean;
  /** `op(op(x))` is `x`. */
  readonly undoesItself?: boolean;
  /** The comparison that gives the opposite. */
  readonly opposite?: Op;
}

const rows = (): [Opcode, Laws][] => [
  [Op.IAdd, { identity: 0, isAssociative: true }],
  [Op.ISub, { identity: 0, withItself: 0 }],
  [Op.IMul, { identity: 1, absorbing: 0, isAssociative: true }],
  [Op.SDiv, { identity: 1 }],
  [Op.UDiv, { identity: 1 }],
  [Op.ShiftLeftLogical, { identity: 0 }],
  [Op.ShiftRightLogical, { identity: 0 }],
  [Op.ShiftRightArithmetic, { identity: 0 }],
  [Op.BitwiseAnd, { identity: -1, absorbing: 0, withItself: "itself", isAssociative: true }],
  [Op.BitwiseOr, { identity: 0, absorbing: -1, withItself: "itself", isAssociative: true }],
  [Op.BitwiseXor, { identity: 0, withItself: 0, isAssociative: true }],
  [Op.LogicalAnd, { identity: 1, absorbing: 0, withItself: "itself" }],
  [Op.LogicalOr, { identity: 0, absorbing: 1, withItself: "itself" }],
  [Op.LogicalEqual, { identity: 1, withItself: 1, opposite: Op.LogicalNotEqual }],
  [Op.LogicalNotEqual, { identity: 0, withItself: 0, opposite: Op.LogicalEqual }],
  [Std.SMin, { withItself: "itself" }],
  [Std.SMax, { withItself: "itself" }],
  [Std.UMin, { withItself: "itself" }],
  [Std.UMax, { withItself: "itself" }],
  [Op.FAdd, { identity: -0 }],
  [Op.FSub, { identity: 0 }],
  [Op.FMul, { identity: 1 }],
  [Op.FDiv, { identity: 1 }],
  [Op.VectorTimesScalar, { identity: 1 }],
  [Op.MatrixTimesScalar, { identity: 1 }],
  [Op.Not, { undoesItself: true }],
  [Op.LogicalNot, { undoesItself: true }],
  [Op.SNegate, { undoesItself: true }],
  [Op.FNegate, { undoesItself: true }],
  [Op.Transpose, { undoesItself: true }],
  [Op.IEqual, { withItself: 1, opposite: Op.INotEqual }],
  [Op.INotEqual, { withItself: 0, opposite: Op.IEqual }],
  [Op.SLessThan, { withItself: 0, opposite: Op.SGreaterThanEqual }],
  [Op.ULessThan, { withItself: 0, opposite: Op.UGreaterThanEqual }],
  [Op.SGreaterThan, { withItself: 0, opposite: Op.SLessThanEqual }],
  [Op.UGreaterThan, { withItself: 0, opposite: Op.ULessThanEqual }],
  [Op.SLessThanEqual, { withItself: 1, opposite: Op.SGreaterThan }],
  [Op.ULessThanEqual, { withItself: 1, opposite: Op.UGreaterThan }],
  [Op.SGreaterThanEqual, { withItself: 1, opposite: Op.SLessThan }],
  [Op.UGreaterThanEqual, { withItself: 1, opposite: Op.ULessThan }],
  [Op.FOrdEqual, { opposite: Op.FUnordNotEqual }],
  [Op.FUnordNotEqual, { opposite: Op.FOrdEqual }],
];

/** Every row gets every field, so that the code which reads them sees one shape. */
function completed(row: Laws): Laws {
  const { identity, absorbing, withItself, isAssociative, undoesItself, opposite } = row;
  return { identity, absorbing, withItself, isAssociative, undoesItself, opposite };
}

const laws = lazy(() => new Map(rows().map(([op, row]) => [op, completed(row)])));

export const oppositeOf = (comparison: Opcode): Op | undefined => laws().get(comparison)?.opposite;

function isFilledWith(constant: Instruction, number: number | undefined): boolean {
  const scalar = number === undefined ? undefined : uniformScalar(constant);
  if (scalar === undefined) return false;
  return Object.is(scalar, fitScalar(number as Scalar, constant.type.scalar));
}

function withConstant(
  module: Module,
  instruction: Instruction,
  law: Laws,
  x: Instruction,
  constant: Instruction,
): Outcome {
  const { op, type, position } = instruction;
  // Integer operands need not have the result's sign.
  if (x.type === type && isFilledWith(constant, law.identity)) return x;
  if (isFilledWith(constant, law.absorbing)) return module.filled(type, law.absorbing as number);
  if (!law.isAssociative || x.op !== op || x.operands[1].op !== Op.Constant) return undefined;
  const both = foldConstants(module, module.create(op, type, [x.operands[1], constant], position));
  return both && become(instruction, op, [x.operands[0], both]);
}

const isConstant = ({ op }: Instruction): boolean => op === Op.Constant || op === Op.ConstantNull;

function applyLaws(module: Module, instruction: Instruction): Outcome {
  const { op, type, operands } = instruction;
  const law = laws().get(op);
  // A cooperative matrix has no constant that a law could give.
  if (!law || type.kind === TypeKind.Foreign) return undefined;
  const a = operands[0];
  if (law.undoesItself) {
    return a.op === op && a.operands[0].type === type ? a.operands[0] : undefined;
  }
  const b = operands[1];
  if (a === b && law.withItself !== undefined) {
    if (law.withItself !== "itself") return module.filled(type, law.withItself);
    return a.type === type ? a : undefined;
  }
  if (isConstant(b)) return withConstant(module, instruction, law, a, b);
  if (isConstant(a) && isCommutative(op)) return withConstant(module, instruction, law, b, a);
  return undefined;
}

function simplifySelect(select: Instruction): Outcome {
  const [condition, a, b] = select.operands;
  const known = uniformScalar(condition);
  if (known !== undefined) return known ? a : b;
  if (a === b || b.op === Op.Undef) return a;
  if (a.op === Op.Undef) return b;
  if (condition.op === Op.LogicalNot) {
    return become(select, Op.Select, [condition.operands[0], b, a]);
  }
  if (select.type !== condition.type) return undefined;
  if (isFilledWith(b, 0) || b === condition) return become(select, Op.LogicalAnd, [condition, a]);
  if (isFilledWith(a, 1) || a === condition) return become(select, Op.LogicalOr, [condition, b]);
  if (isFilledWith(a, 0) && isFilledWith(b, 1)) return become(select, Op.LogicalNot, [condition]);
  return undefined;
}

/** A bool that was made a number, as for a buffer, and is made a bool again. */
function recoverBool({ type, operands: [number, zero] }: Instruction): Outcome {
  if (number.op !== Op.Select || !isFilledWith(zero, 0)) return undefined;
  const [condition, a, b] = number.operands;
  const isSame = condition.type === type && isFilledWith(a, 1) && isFilledWith(b, 0);
  return isSame ? condition : undefined;
}

/** A cast of a cast. */
function skipCast(cast: Instruction): Outcome {
  const [value] = cast.operands;
  if (value.type === cast.type) return value;
  if (value.op !== cast.op) return undefined;
  const [source] = value.operands;
  if (source.type === cast.type) return source;
  // Not every pair of types that an address is among can be cast directly.
  const hasAddress = source.type.kind === TypeKind.Pointer || cast.type.kind === TypeKind.Pointer;
  return hasAddress ? undefined : become(cast, cast.op, [source]);
}

function joinChains(chain: Instruction): Outcome {
  const { operands } = chain;
  const [base] = operands;
  if (operands.length === 1) return base.type === chain.type ? base : undefined;
  if (!isAccessChain(base) || base.annotations.length > 0) return undefined;
  chain.flags |= base.flags & Flag.NonUniform;
  return become(chain, Op.AccessChain, base.operands.concat(operands.slice(1)));
}

function multiplyByScalar(product: Instruction): Outcome {
  const [a, b] = product.operands;
  if (b.op === Ir.Splat) return become(product, Op.VectorTimesScalar, [a, b.operands[0]]);
  if (a.op === Ir.Splat) return become(product, Op.VectorTimesScalar, [b, a.operands[0]]);
  return undefined;
}

export function simplifyAlgebra(module: Module, instruction: Instruction): Outcome {
  const { op, type, operands } = instruction;
  const first = operands[0];
  switch (op) {
    case Op.CopyObject:
      // One that only adds the mark is there to carry it.
      return instruction.flags & ~first.flags & Flag.NonUniform && !isConstant(first)
        ? undefined
        : first;
    case Op.Bitcast:
    case Op.CopyLogical:
      return skipCast(instruction);
    case Op.AccessChain:
    case Op.InBoundsAccessChain:
      return joinChains(instruction);
    case Op.Select:
      return simplifySelect(instruction);
    case Op.Image:
      return first.op === Op.SampledImage && first.operands[0].type === type
        ? first.operands[0]
        : undefined;
    case Op.Any:
    case Op.All:
      return first.op === Ir.Splat && type === BOOL ? first.operands[0] : undefined;
    case Op.LogicalNot: {
      const opposite = first.annotations.length === 0 && oppositeOf(first.op);
      if (!opposite) return applyLaws(module, instruction);
      instruction.flags |= first.flags;
      return become(instruction, opposite, [...first.operands]);
    }
    case Op.INotEqual:
      return recoverBool(instruction) ?? applyLaws(module, instruction);
    case Op.FMul:
      return applyLaws(module, instruction) ?? multiplyByScalar(instruction);
    default:
      return applyLaws(module, instruction);
  }
}
