// Spells the statements of one function.
import { fail } from "../../base/diagnostics.js";
import { Flag, type Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { isFloating } from "../../ir/traits.js";
import { Op, SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import type { Analysis } from "../text/print/analysis.js";
import type { Marker } from "../text/print/source-map.js";
import {
  Form,
  isCounted,
  negated,
  type Statement,
  type StatementOf,
} from "../text/print/statements.js";
import type { WgslContext } from "./context.js";
import type { ExpressionPrinter } from "./print-expressions.js";
import type { TypePrinter } from "./print-types.js";

const JUMPS: Partial<Record<Op | Ir, string>> = {
  [Ir.Break]: "break",
  [Ir.Continue]: "continue",
  [Op.DemoteToHelperInvocation]: "discard",
};

/** Tint stops at 127 levels, and counts two for each statement with a block and one for an `else if`. */
const MAX_LEVELS = 126;

export class StatementPrinter {
  private loopDepth = 0;
  /** Of the `else if`s around the statement, which the indent does not show. */
  private chainLength = 0;
  /** The locals that were declared with `const`. */
  private readonly constants = new Set<Instruction>();

  constructor(
    private readonly context: WgslContext,
    private readonly analysis: Analysis,
    private readonly types: TypePrinter,
    private readonly expressions: ExpressionPrinter,
    private readonly mark: Marker,
  ) {}

  /** From the opening brace to the closing one. `more` is whole lines to go after the statements. */
  block(
    statements: readonly Statement[],
    indent: string,
    more?: (indent: string) => string,
  ): string {
    if (statements.length === 0 && !more) return "{}";
    const inner = `${indent}  `;
    if (indent.length + this.chainLength > MAX_LEVELS)
      fail(
        "limit-exceeded",
        "WebGPU takes no statements that are nested this deeply",
        this.types.position,
      );
    let text = "{\n";
    for (const statement of statements) {
      text += `${inner}${this.mark(statement.position)}${this.statement(statement, inner)}\n`;
    }
    return `${text}${more?.(inner) ?? ""}${indent}}`;
  }

  private statement(statement: Statement, indent: string): string {
    this.expressions.common.indent = indent;
    this.types.position = statement.position;
    switch (statement.form) {
      case Form.If: {
        const { chainLength } = this;
        const text = this.if(statement, indent);
        this.chainLength = chainLength;
        return text;
      }
      case Form.Loop: {
        this.loopDepth++;
        const text = this.loop(statement, indent);
        this.loopDepth--;
        return text;
      }
      case Form.Switch:
        return this.switch(statement, indent);
      default:
        return `${this.simple(statement)};`;
    }
  }

  private simple(statement: Statement): string {
    const { expressions } = this;
    switch (statement.form) {
      case Form.Variable:
        return this.variable(statement);
      case Form.Value: {
        const { declared } = statement;
        this.types.checkSize(declared.type);
        const isConstant = declared.flags & Flag.Constant && this.isConstant(declared);
        if (isConstant) this.constants.add(declared);
        const name = expressions.value(declared);
        // Without a type, a constant would be abstract and computed with more precision.
        const type =
          isConstant && declared.type.count === 1 && declared.type.width === 32
            ? `: ${this.types.name(declared.type)}`
            : "";
        const keyword = isConstant ? "const" : declared.flags & Flag.Opaque ? "var" : "let";
        return `${keyword} ${name}${type} = ${expressions.definition(declared)}`;
      }
      case Form.Assign: {
        const right = expressions.common.assigned(statement);
        return `${expressions.place(statement.target)} ${statement.operator}= ${right}`;
      }
      case Form.Step: {
        const { target, operator } = statement;
        const place = expressions.place(target);
        return (target.op === Op.FunctionParameter ? `(${place})` : place) + operator;
      }
      case Form.Return:
        return statement.value ? `return ${expressions.value(statement.value)}` : "return";
      default: {
        const { instruction } = statement as StatementOf<Form.Run>;
        return JUMPS[instruction.op as Op] ?? expressions.definition(instruction);
      }
    }
  }

  private isConstant({ value, operands }: Instruction): boolean {
    const isPart = (operand: Instruction): boolean =>
      isFloating(operand.op)
        ? operand.op !== Op.SpecConstant
        : this.constants.has(operand) ||
          (this.analysis.inlining.isInline(operand) && this.isConstant(operand));
    return value !== undefined && operands.every(isPart);
  }

  private variable({ declared, initializer }: StatementOf<Form.Variable>): string {
    const name = this.expressions.value(declared);
    const type = declared.op === Op.Variable ? declared.type.element : declared.type;
    this.types.checkSize(type);
    // Some versions of Dawn zero a variable in a loop only on the first trip.
    const isImplied =
      initializer?.op === Op.Undef || (initializer?.op === Op.ConstantNull && this.loopDepth === 0);
    if (initializer && !isImplied) return `var ${name} = ${this.expressions.value(initializer)}`;
    // WebGL starts every variable at zero.
    const zero =
      this.loopDepth > 0 &&
      declared.op === Op.Variable &&
      this.context.options.language === SourceLanguage.ESSL;
    return zero
      ? `var ${name} = ${this.types.name(type)}()`
      : `var ${name}: ${this.types.name(type)}`;
  }

  private if(statement: StatementOf<Form.If>, indent: string): string {
    let text = "";
    for (let link = statement; ; this.chainLength++) {
      const { condition, then, otherwise } = link;
      this.expressions.common.indent = indent;
      text += `if ${this.expressions.common.condition(condition)} ${this.block(then, indent)}`;
      if (otherwise.length === 0) return text;
      const [next] = otherwise;
      if (otherwise.length > 1 || next.form !== Form.If)
        return `${text} else ${this.block(otherwise, indent)}`;
      text += ` else ${this.mark(next.position)}`;
      link = next;
    }
  }

  private loop(loop: StatementOf<Form.Loop>, indent: string): string {
    const { start, firstTest, lastTest, body, continuing, position } = loop;
    const { expressions } = this;
    if (isCounted(loop)) {
      const header = [
        start ? this.simple(start) : "",
        firstTest ? ` ${expressions.common.condition(firstTest)}` : "",
        ` ${this.simple(continuing[0])}`,
      ];
      return `for (${header.join(";")}) ${this.block(body, indent)}`;
    }
    const hasContinuing = continuing.length > 0 || lastTest !== undefined;
    if (firstTest && !hasContinuing)
      return `while ${expressions.common.condition(firstTest)} ${this.block(body, indent)}`;

    const exit = (inner: string): string =>
      lastTest ? `${inner}break if ${expressions.common.condition(negated(lastTest))};\n` : "";
    const tail = (inner: string): string =>
      `${inner}continuing ${this.block(continuing, inner, exit)}\n`;
    const text = this.block(body, indent, hasContinuing ? tail : undefined);
    if (!firstTest) return `loop ${text}`;
    const test = `if ${expressions.common.condition(negated(firstTest))} {\n${indent}    break;\n${indent}  }`;
    return `loop {\n${indent}  ${this.mark(position)}${test}${text.slice(1)}`;
  }

  private switch({ selector, cases }: StatementOf<Form.Switch>, indent: string): string {
    const inner = `${indent}  `;
    let text = `switch ${this.expressions.value(selector)} {\n`;
    for (const { constants, isDefault, body } of cases) {
      const labels = constants.map((constant) => this.expressions.value(constant));
      if (isDefault) labels.push("default");
      text += `${inner}${constants.length > 0 ? "case " : ""}${labels.join(", ")} ${this.block(body, inner)}\n`;
    }
    return `${text}${indent}}`;
  }
}
