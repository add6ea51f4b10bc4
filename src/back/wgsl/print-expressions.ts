// Spells expressions. Whatever reaches it has an operator or a function in WGSL.
import { type Instruction, numberOf } from "../../ir/instruction.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { childType, isHandle, isScalar, type Type, TypeKind } from "../../ir/types.js";
import { splatted } from "../../lower/lanes.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import type { Analysis } from "../shared/analysis.js";
import { floatText } from "../shared/float-text.js";
import { armValue, shortCircuitOf } from "../shared/inlining.js";
import { FIRST_ARGUMENT, intrinsicName } from "../shared/intrinsics.js";
import {
  needsParentheses,
  type Operator,
  operatorOf,
  oppositeComparison,
  Precedence,
} from "../shared/operators.js";
import type { Marker } from "../shared/source-map.js";
import type { Condition } from "../shared/statements.js";
import type { TypePrinter } from "./print-types.js";
import { isAtomic } from "./types.js";
import { builtInOf } from "./vocabulary.js";

const COMPONENTS = "xyzw";
/** An array with more scalars than this takes several lines. */
const SCALARS_PER_LINE = 8;

/** Masks, and numbers too large to be counts, read better in hexadecimal. */
function unsignedText(value: number): string {
  const hex = value.toString(16);
  const isBits = value > 0xffffff ? value % 1000 !== 0 : value > 0xfff && /^[137f]f+0*$/.test(hex);
  return isBits ? `0x${hex}u` : `${value}u`;
}

const isFilledWith = (value: Instruction, number: number): boolean => {
  const scalar = splatted(value) ?? value;
  return scalar.op === Op.Constant && scalar.name === "" && Object.is(scalar.value, number);
};

export class ExpressionPrinter {
  /** Of the statement that is being printed. */
  indent = "";
  /** Of the expression that was printed last. */
  private precedence = Precedence.Primary;

  constructor(
    private readonly analysis: Analysis,
    private readonly types: TypePrinter,
    private readonly mark: Marker,
  ) {}

  /** A use of a value: its name, or its expression if it has none. */
  value(value: Instruction): string {
    const name = this.analysis.names.of(value);
    if (name === undefined) return this.definition(value);
    this.precedence = Precedence.Primary;
    return name;
  }

  /** The memory that a pointer points to. */
  place(pointer: Instruction): string {
    const { op, operands } = pointer;
    if (op === Op.AccessChain) {
      const base = this.place(operands[0]);
      return this.selection(
        this.precedence === Precedence.Unary ? `(${base})` : base,
        operands[0].type.element,
        operands,
      );
    }
    const name = this.value(pointer);
    if (op !== Op.FunctionParameter) return name;
    this.precedence = Precedence.Unary;
    return `*${name}`;
  }

  condition({ value, isNegated }: Condition): string {
    if (!isNegated) return this.value(value);
    if (value.op === Op.Constant && value.name === "") return String(!value.value);
    return this.negation(value);
  }

  /** The right side of `+=` and its kin. */
  compoundOperand(value: Instruction, operator: string): string {
    return this.value("+-*/%".includes(operator) ? (this.scalarOf(value) ?? value) : value);
  }

  definition(value: Instruction): string {
    const { op, type, operands, position } = value;
    switch (op) {
      case Op.Constant:
      case Op.SpecConstant:
        return this.constant(value);
      case Op.ConstantNull:
      case Op.Undef:
        return this.primary(`${this.types.name(type)}()`);
      case Op.Load:
        return this.place(operands[0]);
      case Op.CopyObject:
        return this.value(operands[0]);
      case Op.CompositeExtract:
      case Op.VectorExtractDynamic:
      case Ir.ExtractDynamic:
        return this.selection(this.base(operands[0]), operands[0].type, operands);
      case Op.VectorShuffle: {
        let text = `${this.base(operands[0])}.`;
        for (let i = 2; i < operands.length; i++) text += COMPONENTS[numberOf(operands[i])];
        return this.primary(text);
      }
      case Op.CompositeConstruct:
        return this.mark(position) + this.construct(type, operands);
      case Ir.If: {
        const operator = shortCircuitOf(value) as Op;
        return this.binary(
          value,
          operator,
          operands[0],
          armValue(value, operator === Op.LogicalAnd ? 0 : 1),
        );
      }
      case Op.LogicalNot:
        return this.negation(operands[0]);
    }
    const operator = operatorOf(op);
    if (!operator) return this.mark(position) + this.callOf(value);
    if (operator.precedence !== Precedence.Unary)
      return this.binary(value, op, operands[0], operands[1]);
    return this.unary(operator.text, operands[0]);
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
      case Op.Select: {
        const isConversion =
          first.type.count === type.count && isFilledWith(second, 1) && isFilledWith(third, 0);
        if (isConversion) return this.call(this.types.name(type), [first]);
        return this.call("select", [third, second, this.scalarOf(first) ?? first]);
      }
      case Std.FMix:
        return this.call("mix", [first, second, this.scalarOf(third) ?? third]);
      default:
        // What is left is a built-in function, a conversion or a splat.
        return this.call(builtInOf(op) ?? this.types.name(type), operands);
    }
  }

  private primary(text: string): string {
    this.precedence = Precedence.Primary;
    return text;
  }

  private operand(value: Instruction, parent: Precedence, isLeft: boolean): string {
    const text = this.value(value);
    return needsParentheses(parent, this.precedence, isLeft) ? `(${text})` : text;
  }

  private base(value: Instruction): string {
    const text = this.value(value);
    return this.precedence === Precedence.Primary ? text : `(${text})`;
  }

  private selection(text: string, type: Type, operands: readonly Instruction[]): string {
    for (let i = 1; i < operands.length; i++) {
      const index = operands[i];
      const isLiteral = index.op === Ir.Literal || (index.op === Op.Constant && index.name === "");
      const number = isLiteral || type.kind === TypeKind.Struct ? numberOf(index) : 0;
      if (type.kind === TypeKind.Struct) text += `.${this.types.member(type, number)}`;
      else if (!isLiteral) text += `[${this.value(index)}]`;
      else text += type.kind === TypeKind.Vector ? `.${COMPONENTS[number]}` : `[${number}]`;
      type = childType(type, number);
    }
    return this.primary(text);
  }

  private unary(operator: string, operand: Instruction): string {
    const text = operator + this.operand(operand, Precedence.Unary, false);
    this.precedence = Precedence.Unary;
    return text;
  }

  private negation(value: Instruction): string {
    const { op, operands } = value;
    if (!this.analysis.inlining.isInline(value)) return this.unary("!", value);
    if (op === Op.LogicalNot) return this.value(operands[0]);
    const opposite = oppositeComparison(op);
    return opposite
      ? this.binary(value, opposite, operands[0], operands[1])
      : this.unary("!", value);
  }

  /** The scalar of a splat that prints here, for where WGSL takes a scalar with a vector. */
  private scalarOf(value: Instruction): Instruction | undefined {
    return value.op === Op.Constant || this.analysis.inlining.isInline(value)
      ? splatted(value)
      : undefined;
  }

  private binary(source: Instruction, op: Opcode, left: Instruction, right: Instruction): string {
    const isVector = source.type.kind === TypeKind.Vector;
    if (isVector && op === Op.LogicalAnd) op = Op.BitwiseAnd;
    if (isVector && op === Op.LogicalOr) op = Op.BitwiseOr;
    const { text, precedence } = operatorOf(op) as Operator;
    if (op === Op.VectorTimesScalar || op === Op.MatrixTimesScalar) {
      // `a * b * v` comes here as `v * (a * b)`.
      if (this.isProduct(right) && !this.isProduct(left)) [left, right] = [right, left];
    } else if (isVector && precedence >= Precedence.Additive && left.type === right.type) {
      const scalar = this.scalarOf(right);
      if (scalar) right = scalar;
      else left = this.scalarOf(left) ?? left;
    }
    const first = this.operand(left, precedence, true);
    const second = this.operand(right, precedence, false);
    this.precedence = precedence;
    return `${first} ${this.mark(source.position)}${text} ${second}`;
  }

  private isProduct(value: Instruction): boolean {
    return (
      this.analysis.inlining.isInline(value) &&
      operatorOf(value.op)?.precedence === Precedence.Multiplicative
    );
  }

  private argument(value: Instruction): string {
    const { op, type } = value;
    if (type.kind !== TypeKind.Pointer || op === Op.FunctionParameter) return this.value(value);
    return isHandle(type.element) && op === Op.Variable && !isAtomic(type.element)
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
      if (open < 0 && this.precedence <= Precedence.Relational && text.includes("<"))
        open = texts.length;
      texts.push(text);
    }
    return texts;
  }

  private call(name: string, values: readonly Instruction[]): string {
    return this.primary(
      `${name}(${values.length === 1 ? this.argument(values[0]) : this.arguments(values).join(", ")})`,
    );
  }

  private construct(type: Type, parts: readonly Instruction[]): string {
    const name = this.types.name(type);
    const perLine = isScalar(type.element) ? SCALARS_PER_LINE : 1;
    const isTable =
      type.kind === TypeKind.Array
        ? parts.length > Math.max(perLine, 2)
        : type.kind === TypeKind.Matrix &&
          parts.every(({ op }) => op === Op.Constant || op === Op.CompositeConstruct) &&
          type.count > 2;
    if (!isTable) return this.call(name, parts);
    const outer = this.indent;
    this.indent += "  ";
    let text = `${name}(`;
    this.arguments(parts).forEach(
      (part, i) => (text += `${i % perLine === 0 ? `\n${this.indent}` : " "}${part},`),
    );
    this.indent = outer;
    return this.primary(`${text}\n${outer})`);
  }

  private constant(constant: Instruction): string {
    const { type, value, operands } = constant;
    if (!isScalar(type)) {
      const isSplat =
        type.kind === TypeKind.Vector && operands.every((part) => part === operands[0]);
      return this.construct(type, isSplat ? [operands[0]] : operands);
    }
    let text = String(value);
    if (type.kind === TypeKind.Float) text = floatText(value as number, type.width);
    else if (type.kind === TypeKind.Int && !type.signed) text = unsignedText(value as number);
    // Naming the type checks it, and enables `f16`.
    if (type.width !== 32 && this.types.name(type) === "f16") text += "h";
    this.precedence = text.startsWith("-") ? Precedence.Unary : Precedence.Primary;
    return text;
  }
}
