// Arithmetic for lowerings, written as one would write the formula: `x.shr(16).and(0xff).plus(y)`.
// The operands' types choose the opcodes, and a number or a scalar is spread to fit a vector.
import { mapped } from "../../base/lists.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import type { Builder } from "../builder.js";
import { evaluate } from "../evaluate/index.js";
import type { Instruction } from "../instruction.js";
import type { Opcode } from "../opcodes.js";
import { isFloating } from "../traits.js";
import { BOOL, type Type, TypeKind, U32, vectorOf, withScalar } from "../types.js";
import { castTo, converted } from "./casts.js";
import { slice } from "./lanes.js";

export type Operand = Term | Instruction | number;

/** For floats, signed integers, unsigned integers and bools. */
type Family = readonly [Opcode, Opcode, Opcode, Opcode?];

export class Term {
  constructor(
    readonly builder: Builder,
    readonly value: Instruction,
  ) {}

  get type(): Type {
    return this.value.type;
  }

  plus(other: Operand): Term {
    return isNumber(other, 0) ? this : this.binary([Op.FAdd, Op.IAdd, Op.IAdd], other);
  }

  minus(other: Operand): Term {
    return isNumber(other, 0) ? this : this.binary([Op.FSub, Op.ISub, Op.ISub], other);
  }

  times(other: Operand): Term {
    return isNumber(other, 1) ? this : this.binary([Op.FMul, Op.IMul, Op.IMul], other);
  }

  over(other: Operand): Term {
    return isNumber(other, 1) ? this : this.binary([Op.FDiv, Op.SDiv, Op.UDiv], other);
  }

  /** With the sign of this. */
  rem(other: Operand): Term {
    return this.binary([Op.FRem, Op.SRem, Op.UMod], other);
  }

  min(other: Operand): Term {
    return this.binary([Std.FMin, Std.SMin, Std.UMin], other);
  }

  max(other: Operand): Term {
    return this.binary([Std.FMax, Std.SMax, Std.UMax], other);
  }

  clamp(low: Operand, high: Operand): Term {
    return this.call(this.choose([Std.FClamp, Std.SClamp, Std.UClamp]), low, high);
  }

  negated(): Term {
    return this.call(this.choose([Op.FNegate, Op.SNegate, Op.SNegate]));
  }

  and(other: Operand): Term {
    return this.call(this.isBool ? Op.LogicalAnd : Op.BitwiseAnd, other);
  }

  or(other: Operand): Term {
    return this.call(this.isBool ? Op.LogicalOr : Op.BitwiseOr, other);
  }

  xor(other: Operand): Term {
    return this.call(this.isBool ? Op.LogicalNotEqual : Op.BitwiseXor, other);
  }

  not(): Term {
    return this.call(this.isBool ? Op.LogicalNot : Op.Not);
  }

  shl(count: Operand): Term {
    return this.shift(Op.ShiftLeftLogical, count);
  }

  shr(count: Operand): Term {
    return this.shift(
      this.type.scalar.signed ? Op.ShiftRightArithmetic : Op.ShiftRightLogical,
      count,
    );
  }

  eq(other: Operand): Term {
    return this.compare([Op.FOrdEqual, Op.IEqual, Op.IEqual, Op.LogicalEqual], other);
  }

  ne(other: Operand): Term {
    return this.compare([Op.FUnordNotEqual, Op.INotEqual, Op.INotEqual, Op.LogicalNotEqual], other);
  }

  lt(other: Operand): Term {
    return this.compare([Op.FOrdLessThan, Op.SLessThan, Op.ULessThan], other);
  }

  gt(other: Operand): Term {
    return this.compare([Op.FOrdGreaterThan, Op.SGreaterThan, Op.UGreaterThan], other);
  }

  ge(other: Operand): Term {
    return this.compare(
      [Op.FOrdGreaterThanEqual, Op.SGreaterThanEqual, Op.UGreaterThanEqual],
      other,
    );
  }

  /** This where the condition holds, and else the other. */
  where(condition: Term, otherwise: Operand): Term {
    return condition.emit(Op.Select, this.type, this, this.fit(otherwise, this.type));
  }

  all(): Term {
    return this.type === BOOL ? this : this.emit(Op.All, BOOL);
  }

  dot(other: Term): Term {
    return this.emit(Op.Dot, this.type.scalar, other);
  }

  /** The same numbers, with components of another type. Bools become ones and zeros. */
  to(scalar: Type): Term {
    if (!this.isBool) return this.of(converted(this.builder, this.value, scalar));
    return this.of(this.fit(1, withScalar(this.type, scalar))).where(this, 0);
  }

  /** The same bits, with components of another type that is as wide. */
  as(scalar: Type): Term {
    return this.of(castTo(this.builder, this.value, withScalar(this.type, scalar)));
  }

  at(index: number): Term {
    return this.of(this.builder.extract(this.value, index));
  }

  slice(first: number, count: number): Term {
    return this.of(slice(this.builder, this.value, first, count));
  }

  /** A constant of this type. */
  filled(number: number): Term {
    return this.of(this.fit(number, this.type));
  }

  /** Text output declares it under this name. */
  named(name: string): Term {
    if (isFloating(this.value.op) || this.value.name) return this;
    this.value.name = name;
    return this;
  }

  /** An operation whose operands and result all have one type. */
  call(op: Opcode, ...others: Operand[]): Term {
    const type = this.widest(others);
    return this.of(this.fit(this, type)).emit(
      op,
      type,
      ...mapped(others, (each) => this.fit(each, type)),
    );
  }

  /** Any operation, with this as its first operand. One on constant integers is folded. */
  emit(op: Opcode, type: Type, ...others: (Term | Instruction)[]): Term {
    const { builder } = this;
    const operands = mapped([this, ...others], instructionOf);
    const isFoldable =
      type.scalar.kind === TypeKind.Int &&
      operands.every((each) => each.op === Op.Constant && !each.name);
    const folded = isFoldable ? evaluate(op, type, operands) : undefined;
    return this.of(
      folded === undefined
        ? builder.emit(op, type, operands)
        : builder.module.constant(type, folded),
    );
  }

  private get isBool(): boolean {
    return this.type.scalar === BOOL;
  }

  private of(value: Instruction): Term {
    return new Term(this.builder, value);
  }

  private choose([float, signed, unsigned, bool]: Family): Opcode {
    const { scalar } = this.type;
    if (scalar.kind === TypeKind.Int) return scalar.signed ? signed : unsigned;
    return scalar === BOOL ? (bool as Opcode) : float;
  }

  private widest(others: readonly Operand[]): Type {
    const counts = mapped(others, (each) => (typeof each === "number" ? 1 : each.type.count));
    return this.type.count > 1 ? this.type : vectorOf(this.type, Math.max(1, ...counts));
  }

  private fit(operand: Operand, type: Type): Instruction {
    const { builder } = this;
    if (typeof operand === "number") return builder.module.filled(type, operand);
    const value = instructionOf(operand);
    return value.type.count === type.count ? value : builder.splat(value, type.count);
  }

  private binary(family: Family, other: Operand): Term {
    return this.call(this.choose(family), other);
  }

  private compare(family: Family, other: Operand): Term {
    const { type } = this;
    return this.emit(this.choose(family), withScalar(type, BOOL), this.fit(other, type));
  }

  private shift(op: Op, count: Operand): Term {
    if (isNumber(count, 0)) return this;
    return this.call(
      op,
      typeof count === "number"
        ? this.builder.module.filled(withScalar(this.type, U32), count)
        : count,
    );
  }
}

const instructionOf = (operand: Term | Instruction): Instruction =>
  operand instanceof Term ? operand.value : operand;

/** A float constant never is: adding a zero can change a sign. */
function isNumber(operand: Operand, number: number): boolean {
  if (typeof operand === "number") return operand === number;
  const { op, type, value, name } = instructionOf(operand);
  return op === Op.Constant && type.kind === TypeKind.Int && value === number && !name;
}

export const term = (builder: Builder, value: Instruction): Term => new Term(builder, value);

export const terms = (builder: Builder, values: readonly Instruction[]): Term[] =>
  values.map((value) => new Term(builder, value));

/** A vector, matrix, array or struct of these parts. */
export const composite = (builder: Builder, type: Type, parts: readonly Term[]): Term =>
  new Term(builder, builder.construct(type, parts.map(instructionOf)));
