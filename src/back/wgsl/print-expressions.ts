// Spells expressions. Whatever reaches it has an operator or a function in WGSL.
import type { Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { childType, isHandle, isScalar, type Type, TypeKind } from "../../ir/types.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { FIRST_ARGUMENT, intrinsicName } from "../text/intrinsics.js";
import type { Analysis } from "../text/print/analysis.js";
import {
  Expressions,
  isConversionOfBool,
  partsOfConstant,
  type Speller,
} from "../text/print/expressions.js";
import { Precedence } from "../text/print/operators.js";
import type { Marker } from "../text/print/source-map.js";
import type { WgslContext } from "./context.js";
import type { TypePrinter } from "./print-types.js";

export class ExpressionPrinter implements Speller {
  readonly common: Expressions;

  constructor(
    private readonly context: WgslContext,
    analysis: Analysis,
    private readonly types: TypePrinter,
    private readonly mark: Marker,
  ) {
    this.common = new Expressions(analysis, mark, this);
  }

  value(value: Instruction): string {
    return this.common.value(value);
  }

  member(struct: Type, index: number): string {
    return this.types.member(struct, index);
  }

  /** The memory that a pointer points to. */
  place(pointer: Instruction): string {
    const { common } = this;
    const { op, operands } = pointer;
    if (op === Op.AccessChain) {
      const base = this.place(operands[0]);
      if (this.context.unwrapped.has(operands[0])) {
        return common.selection(base, childType(operands[0].type.element, 0), pointer, 2);
      }
      return common.selection(
        common.precedence === Precedence.Unary ? `(${base})` : base,
        operands[0].type.element,
        pointer,
      );
    }
    const name = common.value(pointer);
    if (op !== Op.FunctionParameter) return name;
    common.precedence = Precedence.Unary;
    return `*${name}`;
  }

  definition(value: Instruction): string {
    const { common } = this;
    const { op, type, operands, position } = value;
    switch (op) {
      case Op.SpecConstant:
        return operands.length > 0 ? this.value(operands[0]) : this.constant(value);
      case Op.Constant:
        return this.constant(value);
      case Op.ConstantNull:
      case Op.Undef:
        return common.primary(`${this.types.name(type)}()`);
      case Op.Load:
        return this.place(operands[0]);
      case Op.ArrayLength: {
        const [buffer] = operands;
        const array = this.context.unwrapped.has(buffer)
          ? this.place(buffer)
          : common.selection(this.place(buffer), buffer.type.element, value);
        return common.primary(`arrayLength(&${array})`);
      }
      case Op.CompositeConstruct:
        return this.mark(position) + this.construct(type, operands);
      case Op.LogicalAnd:
      case Op.LogicalOr:
        if (type.count === 1) break;
        return common.binary(
          value,
          op === Op.LogicalAnd ? Op.BitwiseAnd : Op.BitwiseOr,
          operands[0],
          operands[1],
        );
    }
    return common.operation(value) ?? this.mark(position) + this.callOf(value);
  }

  private callOf(value: Instruction): string {
    const { op, type, operands } = value;
    const [first, second, third] = operands;
    switch (op) {
      case Op.FunctionCall:
        return this.call(this.value(first), operands.slice(1));
      case Ir.Intrinsic:
        return this.call(intrinsicName(value), operands.slice(FIRST_ARGUMENT));
      case Op.Bitcast: {
        const keepsBits =
          type.scalar.kind === TypeKind.Int && first.type.scalar.kind === TypeKind.Int;
        return this.call(
          keepsBits ? this.types.name(type) : `bitcast<${this.types.name(type)}>`,
          operands,
        );
      }
      case Op.Select:
        if (isConversionOfBool(value)) return this.call(this.types.name(type), [first]);
        return this.call("select", [third, second, this.common.scalarOf(first) ?? first]);
      case Std.FMix:
        return this.call("mix", [first, second, this.common.scalarOf(third) ?? third]);
      default:
        // What is left is a built-in function, a conversion or a splat.
        return this.call(this.context.target.functionOf(op) ?? this.types.name(type), operands);
    }
  }

  /** A pointer or a handle, as a function would be given it. */
  argument(value: Instruction): string {
    const { op, type } = value;
    if (type.kind !== TypeKind.Pointer || op === Op.FunctionParameter) return this.value(value);
    return isHandle(type.element) && op === Op.Variable
      ? this.value(value)
      : `&${this.place(value)}`;
  }

  private arguments(values: readonly Instruction[]): string[] {
    const texts: string[] = [];
    let open = -1;
    for (const value of values) {
      const text = this.argument(value);
      // In `f(a < b, c > d)` WGSL sees the template `a<b, c>`.
      if (open >= 0 && text.includes(">")) {
        for (let i = open; i < texts.length; i++)
          if (texts[i].includes("<")) texts[i] = `(${texts[i]})`;
        open = -1;
      }
      if (open < 0 && this.common.precedence <= Precedence.Relational && text.includes("<"))
        open = texts.length;
      texts.push(text);
    }
    return texts;
  }

  private call(name: string, values: readonly Instruction[]): string {
    const list = values.length === 1 ? this.argument(values[0]) : this.arguments(values).join(", ");
    return this.common.primary(`${name}(${list})`);
  }

  private construct(type: Type, parts: readonly Instruction[]): string {
    return this.common.construct(
      this.types.name(type),
      type,
      parts,
      (all) => this.arguments(all),
      ",",
    );
  }

  private constant(constant: Instruction): string {
    const { type } = constant;
    if (!isScalar(type)) return this.construct(type, partsOfConstant(constant));
    // Naming the type checks it, and enables `f16`.
    const suffix = type.width !== 32 && this.types.name(type) === "f16" ? "h" : "";
    return this.common.scalar(constant) + suffix;
  }
}
