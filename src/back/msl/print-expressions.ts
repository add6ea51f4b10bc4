// Spells expressions, and Metal's part of statements.

import { float32Bits } from "../../base/floats.js";
import type { Position } from "../../base/sources.js";
import { typeAt } from "../../ir/emit/places.js";
import { Flag, Instruction, type Scalar, type Value } from "../../ir/instruction.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import {
  BOOL,
  childType,
  F16,
  F32,
  isAggregate,
  isScalar,
  Type,
  TypeKind,
  VOID,
} from "../../ir/types.js";
import { scalarsOf } from "../../ir/values.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { FIRST_ARGUMENT, intrinsicName } from "../text/intrinsics.js";
import type { Analysis } from "../text/print/analysis.js";
import { type StatementSpeller, swizzleStore } from "../text/print/c-statements.js";
import {
  Expressions,
  isConversionOfBool,
  partsOfConstant,
  type Speller,
} from "../text/print/expressions.js";
import { operatorOf } from "../text/print/operators.js";
import { anyMark, type Marker } from "../text/print/source-map.js";
import { isPattern } from "./calls.js";
import { MslContext } from "./context.js";
import { MslTypePrinter } from "./print-types.js";
import { isPacked, isSharedMemory, writableSpaceOf } from "./types.js";

const JUMPS: Partial<Record<Opcode, string>> = {
  [Ir.Break]: "break",
  [Ir.Continue]: "continue",
  [Op.DemoteToHelperInvocation]: "discard_fragment()",
};

/** The functions whose later arguments may be floats beside a vector, and from which one on. */
const SCALAR_TAILS = new Map([
  ["min", 1],
  ["max", 1],
  ["clamp", 1],
  ["mix", 2],
]);

/** The members of a struct take a line each if they are longer than this together. */
const MAX_MEMBERS_WIDTH = 80;

/** Marks must not count, or the source map would be that of another text. */
export const isLongerThan = (text: string, width: number): boolean =>
  text.length > width && text.replace(anyMark(), "").length > width;

const QUIET_NAN = 0x7fc00000;

const isFilled = ({ op, name, value }: Instruction, number: number): boolean =>
  op === Op.Constant && name === "" && scalarsOf(value as Value).every((x) => Object.is(x, number));

export class MslExpressionPrinter implements Speller, StatementSpeller {
  readonly common: Expressions;

  constructor(
    private readonly context: MslContext,
    private readonly analysis: Analysis,
    private readonly types: MslTypePrinter,
    private readonly mark: Marker,
  ) {
    this.common = new Expressions(analysis, mark, this);
  }

  moveTo(position: Position): void {
    this.types.position = position;
  }

  member(struct: Type, index: number): string {
    return this.types.member(struct, index);
  }

  declaration(declared: Instruction): string {
    const { op, type, flags } = declared;
    const name = this.types.name(op === Op.Variable ? type.element : type);
    return `${flags & Flag.Constant ? "const " : ""}${name} ${this.common.value(declared)}`;
  }

  run(instruction: Instruction): string {
    const text = JUMPS[instruction.op] ?? this.definition(instruction);
    // `float3(x);` would declare x.
    const isCall = instruction.op === Op.FunctionCall || instruction.op === Ir.Intrinsic;
    return instruction.type === VOID || isCall ? text : `(void)(${text})`;
  }

  /** A declaration has said the type of what stands in braces. */
  initializer(value: Instruction): string {
    const text = this.common.value(value);
    return isAggregate(value.type) && this.isBraced(value)
      ? text.replace(this.types.name(value.type), "")
      : text;
  }

  definition(value: Instruction): string {
    const { common, types } = this;
    const { op, type, operands, position } = value;
    const [first] = operands;
    switch (op) {
      case Op.SpecConstant:
      case Op.Constant:
        return isScalar(type)
          ? this.scalar(type, value.value as Scalar)
          : this.construct(type, partsOfConstant(value));
      case Op.ConstantNull:
      case Op.Undef:
        if (isScalar(type)) return this.scalar(type, type === BOOL ? false : 0);
        return common.primary(
          isAggregate(type)
            ? `${types.name(type)}{}`
            : `${types.name(type)}(${this.scalar(type.scalar, type.scalar === BOOL ? false : 0)})`,
        );
      case Op.Load:
        return this.place(first);
      case Op.AccessChain:
        return this.target(value);
      case Ir.StoreSwizzle:
        return swizzleStore(common, this.analysis.inlining, value);
      case Op.CompositeConstruct:
        return this.mark(position) + this.construct(type, operands);
      case Op.CopyLogical:
        return isPacked(first.type) ? this.call(types.name(type), operands) : common.value(first);
      case Op.Select:
        return this.select(value);
    }
    const text = common.operation(value);
    if (text === undefined) return this.mark(position) + this.callOf(value);
    // C++ computes with narrow integers as `int`.
    const isPromoted = type.kind === TypeKind.Int && type.width < 32 && operatorOf(op);
    return isPromoted ? common.primary(`${types.name(type)}(${text})`) : text;
  }

  private isBraced(value: Instruction): boolean {
    const isLiteral =
      value.op === Op.Constant ||
      value.op === Op.ConstantNull ||
      value.op === Op.CompositeConstruct;
    return isLiteral && this.analysis.names.of(value) === undefined;
  }

  /** The memory that a pointer points to, up to the index that is operand number `end`. */
  private place(pointer: Instruction, end = pointer.operands.length): string {
    const { common } = this;
    if (pointer.op !== Op.AccessChain) return common.value(pointer);
    const { operands } = pointer;
    const [base] = operands;
    const chain =
      end === operands.length
        ? pointer
        : ({ ...pointer, operands: operands.slice(0, end) } as Instruction);
    return this.context.unwrapped.has(base)
      ? common.selection(this.place(base), childType(base.type.element, 0), chain, 2)
      : common.selection(this.place(base), base.type.element, chain);
  }

  /**
   * For a write or an address. A vector's component has no address, and Metal writes one by writing
   * the whole vector, so memory that others can reach is cast to its scalars.
   */
  private target(pointer: Instruction): string {
    const { type, operands } = pointer;
    const last = operands.length - 1;
    const isComponent =
      isSharedMemory(type) &&
      operands.slice(1, last).reduce(typeAt, operands[0].type.element).kind === TypeKind.Vector;
    if (!isComponent) return this.place(pointer);
    const scalars = `(${writableSpaceOf(type)} ${this.types.name(type.element)}*)&${this.place(pointer, last)}`;
    return this.common.primary(`(${scalars})[${this.common.value(operands[last])}]`);
  }

  private select(value: Instruction): string {
    const { common } = this;
    const [condition, yes, no] = value.operands;
    if (isConversionOfBool(value)) return this.call(this.types.name(value.type), [condition]);
    const scalar = common.scalarOf(condition) ?? condition;
    return scalar.type === BOOL
      ? common.conditional(scalar, yes, no)
      : this.call("select", [no, yes, condition]);
  }

  private callOf(value: Instruction): string {
    const { common, context, types } = this;
    const { op, type, operands } = value;
    const [first] = operands;
    switch (op) {
      case Op.FunctionCall:
        return this.call(common.value(first), [
          ...operands.slice(1),
          ...(context.handedOn.get(first) ?? []),
        ]);
      case Ir.Intrinsic:
        return this.intrinsic(intrinsicName(value), operands.slice(FIRST_ARGUMENT));
      case Op.Bitcast: {
        const converts =
          type.scalar.kind === TypeKind.Int &&
          first.type.scalar.kind === TypeKind.Int &&
          type.count === first.type.count;
        return this.call(converts ? types.name(type) : `as_type<${types.name(type)}>`, operands);
      }
      case Std.FClamp:
        if (isFilled(operands[1], 0) && isFilled(operands[2], 1))
          return this.call("saturate", [first]);
    }
    // What is left is a built-in function, a conversion or a splat.
    const name = context.target.functionOf(op);
    if (!name) return this.call(types.name(type), operands);
    const tail = type.scalar === F32 ? SCALAR_TAILS.get(name) : undefined;
    return this.call(
      name,
      tail ? operands.map((each, i) => (i >= tail && common.scalarOf(each)) || each) : operands,
    );
  }

  private intrinsic(name: string, args: readonly Instruction[]): string {
    if (!isPattern(name)) return this.call(name, args);
    return this.common.primary(
      name.replace(/\$(\d+)/g, (_, index: string) => this.common.value(args[Number(index)])),
    );
  }

  private call(name: string, args: readonly Instruction[]): string {
    return this.common.primary(`${name}(${args.map((arg) => this.common.value(arg)).join(", ")})`);
  }

  private construct(type: Type, parts: readonly Instruction[]): string {
    const name = this.types.name(type);
    const spell = (all: readonly Instruction[]): string[] =>
      all.map((part) => this.common.value(part));
    if (type.kind === TypeKind.Struct)
      return this.common.primary(`${name}{${this.members(spell(parts))}}`);
    const text = this.common.construct(name, type, parts, spell, "");
    return isAggregate(type) ? `${name}{${text.slice(name.length + 1, -1)}}` : text;
  }

  private members(texts: readonly string[]): string {
    const line = texts.join(", ");
    if (!isLongerThan(line, MAX_MEMBERS_WIDTH)) return line;
    const { indent } = this.common;
    return `\n${texts.map((text) => `${indent}  ${text.replaceAll("\n", "\n  ")}`).join(",\n")}\n${indent}`;
  }

  private scalar(type: Type, value: Scalar): string {
    const { common } = this;
    const name = this.types.name(type);
    if (typeof value === "number" && !Number.isFinite(value)) {
      const bits = float32Bits(value) >>> 0;
      const float = !Number.isNaN(value)
        ? `${value < 0 ? "-" : ""}INFINITY`
        : bits === QUIET_NAN
          ? "NAN"
          : `as_type<float>(0x${bits.toString(16)}u)`;
      return common.primary(type === F32 && !float.startsWith("-") ? float : `${name}(${float})`);
    }
    if (type.kind === TypeKind.Int && type.width < 32) return common.primary(`${name}(${value})`);
    // The literal would be the negation of one that is too large for its type.
    if (
      type.kind === TypeKind.Int &&
      type.signed &&
      BigInt(value) === -(1n << BigInt(type.width - 1))
    )
      return common.primary(`${name.toUpperCase()}_MIN`);
    const text = common.scalar({ type, value } as Instruction);
    return text + (type === F16 ? "h" : type.width === 64 ? "l" : "");
  }
}
