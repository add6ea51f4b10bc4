// Spells what the languages of the C family spell alike: operators, selections and numbers.
import type { Position } from "../../../base/sources.js";
import { splatted } from "../../../ir/emit/lanes.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { has, OpTrait } from "../../../ir/traits.js";
import { childType, isScalar, type Type, TypeKind } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { Analysis } from "./analysis.js";
import { floatText } from "./float-text.js";
import { armValue, shortCircuitOf } from "./inlining.js";
import {
  needsParentheses,
  type Operator,
  operatorOf,
  oppositeComparison,
  Precedence,
} from "./operators.js";
import type { Marker } from "./source-map.js";
import type { Condition, Form, StatementOf } from "./statements.js";

export const COMPONENTS = "xyzw";

/** An array with more scalars than this takes several lines. */
const SCALARS_PER_LINE = 8;

/** What a target spells in its own way. */
export interface Speller {
  /** The expression that computes a value. It may hand any that is common to `operation`. */
  definition(value: Instruction): string;
  member(struct: Type, index: number): string;
  /** What follows an index into this array. */
  afterIndex?(array: Type): string;
}

/** Masks, and numbers too large to be counts, read better in hexadecimal. */
function unsignedText(value: number): string {
  const hex = value.toString(16);
  const isBits = value > 0xffffff ? value % 1000 !== 0 : value > 0xfff && /^[137f]f+0*$/.test(hex);
  return isBits ? `0x${hex}u` : `${value}u`;
}

function isFilledWith(value: Instruction, number: number): boolean {
  const scalar = splatted(value) ?? value;
  return scalar.op === Op.Constant && scalar.name === "" && Object.is(scalar.value, number);
}

/** Whether a `Select` only turns bools into ones and zeros. */
export const isConversionOfBool = ({
  type,
  operands: [condition, yes, no],
}: Instruction): boolean =>
  condition.type.count === type.count && isFilledWith(yes, 1) && isFilledWith(no, 0);

/** The arguments of a composite constant's constructor. */
export const partsOfConstant = ({ type, operands }: Instruction): readonly Instruction[] =>
  type.kind === TypeKind.Vector && operands.every((part) => part === operands[0])
    ? [operands[0]]
    : operands;

export class Expressions {
  /** Of the statement that is being printed. */
  indent = "";
  /** Of the expression that was printed last. */
  precedence = Precedence.Primary;

  constructor(
    private readonly analysis: Analysis,
    private readonly mark: Marker,
    private readonly speller: Speller,
  ) {}

  /** A use of a value: its name, or its expression if it has none. */
  value(value: Instruction): string {
    const name = this.analysis.names.of(value);
    return name === undefined ? this.speller.definition(value) : this.primary(name);
  }

  condition({ value, isNegated }: Condition): string {
    if (!isNegated) return this.value(value);
    if (value.op === Op.Constant && value.name === "") return String(!value.value);
    return this.negation(value);
  }

  /** The right side of `=`, or of `+=` and its kin. */
  assigned({ operator, value }: StatementOf<Form.Assign>): string {
    return this.value(
      operator && "+-*/%".includes(operator) ? (this.scalarOf(value) ?? value) : value,
    );
  }

  /** Undefined for an instruction that is no operator and no selection. */
  operation(value: Instruction): string | undefined {
    const { op, operands } = value;
    switch (op) {
      case Op.CopyObject:
      case Op.CopyLogical:
        return this.value(operands[0]);
      case Op.CompositeExtract:
      case Op.VectorExtractDynamic:
      case Ir.ExtractDynamic:
        return this.selection(this.base(operands[0]), operands[0].type, value);
      case Op.VectorShuffle:
        return this.swizzle(this.base(operands[0]), value);
      case Ir.If: {
        const operator = shortCircuitOf(value);
        if (!operator) return this.conditional(operands[0], armValue(value, 0), armValue(value, 1));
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
    if (!operator) return undefined;
    if (operator.precedence === Precedence.Unary) return this.unary(operator.text, operands[0]);
    return this.binary(value, op, operands[0], operands[1]);
  }

  primary(text: string): string {
    this.precedence = Precedence.Primary;
    return text;
  }

  /** A finite number or a bool, with no suffix but the `u` of an unsigned one. */
  scalar({ type, value }: Pick<Instruction, "type" | "value">): string {
    let text = String(value);
    if (type.kind === TypeKind.Float) text = floatText(value as number, type.width);
    else if (type.kind === TypeKind.Int && !type.signed)
      text = type.width === 32 ? unsignedText(value as number) : `${text}u`;
    this.precedence = text.startsWith("-") ? Precedence.Unary : Precedence.Primary;
    return text;
  }

  /** A value that a selection can follow. */
  base(value: Instruction): string {
    const text = this.value(value);
    return this.precedence === Precedence.Primary ? text : `(${text})`;
  }

  /** Appends the operands from `first` on as members and indices. */
  selection(text: string, type: Type, { operands, position }: Instruction, first = 1): string {
    for (let i = first; i < operands.length; i++) {
      const index = operands[i];
      const isLiteral = index.op === Ir.Literal || (index.op === Op.Constant && index.name === "");
      const number = isLiteral || type.kind === TypeKind.Struct ? numberOf(index) : 0;
      if (type.kind === TypeKind.Struct) text += `.${this.speller.member(type, number)}`;
      else if (!isLiteral || number >= 2 ** 31) text += `[${this.value(index)}]`;
      else
        text +=
          type.kind === TypeKind.Vector ? `.${this.lettersAt(position)[number]}` : `[${number}]`;
      if (type.kind === TypeKind.Array) text += this.speller.afterIndex?.(type) ?? "";
      type = childType(type, number);
    }
    return this.primary(text);
  }

  /** The components are the operands from the third on. */
  swizzle(vector: string, { operands, position }: Instruction): string {
    let text = `${vector}.`;
    for (let i = 2; i < operands.length; i++)
      text += this.lettersAt(position)[numberOf(operands[i])];
    return this.primary(text);
  }

  private lettersAt(position: Position): string {
    return this.analysis.colourSwizzles.has(position) ? "rgba" : COMPONENTS;
  }

  /** A constructor. One that holds a table gets a line for each row. */
  construct(
    name: string,
    type: Type,
    parts: readonly Instruction[],
    spell: (parts: readonly Instruction[]) => string[],
    lastComma: string,
  ): string {
    const perLine = isScalar(type.element) ? SCALARS_PER_LINE : 1;
    const isTable =
      type.kind === TypeKind.Array
        ? parts.length > Math.max(perLine, 2)
        : type.kind === TypeKind.Matrix &&
          type.count > 2 &&
          parts.every(({ op }) => op === Op.Constant || op === Op.CompositeConstruct);
    if (!isTable) return this.primary(`${name}(${spell(parts).join(", ")})`);
    const outer = this.indent;
    this.indent += "  ";
    const cells = spell(parts).map(
      (part, i) => (i % perLine === 0 ? `\n${this.indent}` : " ") + part,
    );
    this.indent = outer;
    return this.primary(`${name}(${cells.join(",")}${lastComma}\n${outer})`);
  }

  /** The scalar of a splat that prints here, for where a scalar may go with a vector. */
  scalarOf(value: Instruction): Instruction | undefined {
    return value.op === Op.Constant || this.analysis.inlining.isInline(value)
      ? splatted(value)
      : undefined;
  }

  binary(source: Instruction, op: Opcode, left: Instruction, right: Instruction): string {
    const { text, precedence } = operatorOf(op) as Operator;
    if (op === Op.VectorTimesScalar || op === Op.MatrixTimesScalar) {
      // `a * b * v` comes here as `v * (a * b)`.
      if (this.isProduct(right) && !this.isProduct(left)) [left, right] = [right, left];
    } else if (
      source.type.kind === TypeKind.Vector &&
      precedence >= Precedence.Additive &&
      left.type === right.type
    ) {
      const scalar = this.scalarOf(right);
      if (scalar) right = scalar;
      else left = this.scalarOf(left) ?? left;
    } else if (
      this.analysis.target.hasLooseBitOperators &&
      has(op, OpTrait.Bitwise | OpTrait.Shift)
    ) {
      right = this.scalarOf(right) ?? right;
    }
    const first = this.operand(left, precedence, true);
    const second = this.operand(right, precedence, false);
    this.precedence = precedence;
    return `${first} ${this.mark(source.position)}${text} ${second}`;
  }

  conditional(...operands: Instruction[]): string {
    const [condition, yes, no] = operands.map((each) =>
      this.operand(each, Precedence.Conditional, false),
    );
    this.precedence = Precedence.Conditional;
    return `${condition} ? ${yes} : ${no}`;
  }

  private operand(value: Instruction, parent: Precedence, isLeft: boolean): string {
    const text = this.value(value);
    return needsParentheses(parent, this.precedence, isLeft) ? `(${text})` : text;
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

  private isProduct(value: Instruction): boolean {
    return (
      this.analysis.inlining.isInline(value) &&
      operatorOf(value.op)?.precedence === Precedence.Multiplicative
    );
  }
}
