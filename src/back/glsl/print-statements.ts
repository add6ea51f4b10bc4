// Spells the statements of one function.
import { Flag, type Instruction } from "../../ir/instruction.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { isTerminator } from "../../ir/traits.js";
import { VOID } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { Expressions } from "../text/print/expressions.js";
import type { Marker } from "../text/print/source-map.js";
import {
  type Condition,
  Form,
  isSimple,
  negated,
  type Statement,
  type StatementOf,
} from "../text/print/statements.js";
import type { GlslContext } from "./context.js";
import { DISCARD_EXTENSIONS, JUMP_WORDS } from "./instructions.js";
import type { GlslExpressionPrinter } from "./print-expressions.js";
import type { GlslTypePrinter } from "./print-types.js";
import { holdsArray } from "./types.js";
import { FIRST_TRIP } from "./vocabulary.js";

const isRun = (statement: Statement | undefined, test: (op: Opcode) => boolean): boolean =>
  statement?.form === Form.Run && test(statement.instruction.op);

/** WebGL's comma takes no call without a result, and nothing that holds an array. */
function fitsWebGlComma(step: Statement): boolean {
  if (step.form === Form.Assign) return !holdsArray(step.value.type);
  if (step.form !== Form.Run) return true;
  const { op, type } = step.instruction;
  return op === Ir.StoreSwizzle || (type !== VOID && !holdsArray(type));
}

export class GlslStatementPrinter {
  private readonly common: Expressions;

  constructor(
    private readonly context: GlslContext,
    private readonly types: GlslTypePrinter,
    private readonly expressions: GlslExpressionPrinter,
    private readonly mark: Marker,
  ) {
    this.common = expressions.common;
  }

  /** From the opening brace to the closing one. `head` and `tail` are whole lines. */
  block(statements: readonly Statement[], indent: string, head = "", tail = ""): string {
    const lines = head + this.lines(statements, `${indent}  `) + tail;
    return lines === "" ? "{}" : `{\n${lines}${indent}}`;
  }

  private lines(statements: readonly Statement[], indent: string): string {
    let text = "";
    for (const statement of statements)
      text += `${indent}${this.mark(statement.position)}${this.statement(statement, indent)}\n`;
    return text;
  }

  private statement(statement: Statement, indent: string): string {
    this.common.indent = indent;
    this.types.position = statement.position;
    switch (statement.form) {
      case Form.If:
        return this.if(statement, indent);
      case Form.Loop:
        return this.loop(statement, indent);
      case Form.Switch:
        return this.switch(statement, indent);
      default:
        return `${this.simple(statement)};`;
    }
  }

  private simple(statement: Statement): string {
    const { common, expressions } = this;
    switch (statement.form) {
      case Form.Variable: {
        const { declared, initializer } = statement;
        return this.declaration(declared) + (initializer ? ` = ${common.value(initializer)}` : "");
      }
      case Form.Value:
        return `${this.declaration(statement.declared)} = ${expressions.definition(statement.declared)}`;
      case Form.Assign:
        return `${common.value(statement.target)} ${statement.operator}= ${common.assigned(statement)}`;
      case Form.Step:
        return common.value(statement.target) + statement.operator;
      case Form.Return:
        return statement.value ? `return ${common.value(statement.value)}` : "return";
      default: {
        const { instruction } = statement as StatementOf<Form.Run>;
        const word = JUMP_WORDS[instruction.op];
        if (!word) return expressions.definition(instruction);
        return DISCARD_EXTENSIONS[instruction.op] && !this.context.has("demotion")
          ? "discard"
          : word;
      }
    }
  }

  private declaration(declared: Instruction): string {
    const { op, type, flags } = declared;
    const qualifier = flags & Flag.Precise && this.context.has("precise") ? "precise " : "";
    return (
      qualifier +
      this.types.declaration(op === Op.Variable ? type.element : type, this.common.value(declared))
    );
  }

  private if({ condition, then, otherwise }: StatementOf<Form.If>, indent: string): string {
    const text = `if (${this.common.condition(condition)}) ${this.block(then, indent)}`;
    if (otherwise.length === 0) return text;
    const [next] = otherwise;
    const isChain = otherwise.length === 1 && next.form === Form.If;
    return `${text} else ${isChain ? this.mark(next.position) + this.statement(next, indent) : this.block(otherwise, indent)}`;
  }

  private exit(test: Condition | undefined, indent: string): string {
    return test
      ? `${indent}if (${this.common.condition(negated(test))}) {\n${indent}  break;\n${indent}}\n`
      : "";
  }

  private fitHeader(steps: readonly Statement[]): boolean {
    if (!this.context.has("arrays as operands") && steps.length > 1 && !steps.every(fitsWebGlComma))
      return false;
    return steps.every(isSimple);
  }

  private loop(loop: StatementOf<Form.Loop>, indent: string): string {
    const { start, firstTest, lastTest, body, continuing } = loop;
    const inner = `${indent}  `;
    if (!lastTest && this.fitHeader(continuing)) {
      const test = firstTest ? this.common.condition(firstTest) : "";
      const steps = continuing.map((step) => this.simple(step)).join(", ");
      const header = steps
        ? `for (${start ? this.simple(start) : ""};${test && ` ${test}`}; ${steps})`
        : `while (${test || "true"})`;
      return `${header} ${this.block(body, indent)}`;
    }
    if (lastTest && continuing.length === 0) {
      return `do ${this.block(body, indent, this.exit(firstTest, inner))} while (${this.common.condition(lastTest)});`;
    }
    // What a `continue` must still run is no expression, so it runs at the start of the next trip.
    const rest = this.block(continuing, inner, "", this.exit(lastTest, `${inner}  `));
    const head = `${inner}if (!${FIRST_TRIP}) ${rest}\n${this.exit(firstTest, inner)}`;
    const counter = start ? `${this.simple(start)};\n${indent}` : "";
    return `${counter}for (bool ${FIRST_TRIP} = true;; ${FIRST_TRIP} = false) ${this.block(body, indent, head)}`;
  }

  private switch({ selector, cases, position }: StatementOf<Form.Switch>, indent: string): string {
    const { width, signed } = selector.type;
    if (width > 32) this.context.refuse("switch on 64 bits", position);
    const widened = (value: Instruction): string =>
      width === 32
        ? this.common.value(value)
        : `${signed ? "int" : "uint"}(${this.common.value(value)})`;
    const inner = `${indent}  `;
    let text = `switch (${widened(selector)}) {\n`;
    for (const { constants, isDefault, body } of cases) {
      const labels = [
        ...constants.map((constant) => `case ${widened(constant)}:`),
        ...(isDefault ? ["default:"] : []),
      ];
      const last = body.at(-1);
      const fallsThrough = isRun(last, (op) => op === Ir.Fallthrough);
      const isClosed = last?.form === Form.Return || isRun(last, isTerminator);
      const statements = this.block(
        fallsThrough ? body.slice(0, -1) : body,
        inner,
        "",
        isClosed ? "" : `${inner}  break;\n`,
      );
      text += `${inner}${labels.join(`\n${inner}`)} ${statements}\n`;
    }
    return `${text}${cases.length === 0 ? `${inner}default:\n${inner}  break;\n` : ""}${indent}}`;
  }
}
