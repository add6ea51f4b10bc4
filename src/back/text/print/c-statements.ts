// Spells the statements of one function, in a language that has those of C.

import type { Position } from "../../../base/sources.js";
import { Instruction } from "../../../ir/instruction.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { isTerminator } from "../../../ir/traits.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { Expressions } from "./expressions.js";
import { Inlining } from "./inlining.js";
import { hasCompoundForm, operatorOf } from "./operators.js";
import type { Marker } from "./source-map.js";
import {
  type Condition,
  Form,
  isSimple,
  negated,
  type Statement,
  type StatementOf,
} from "./statements.js";

const isRun = (statement: Statement | undefined, test: (op: Opcode) => boolean): boolean =>
  statement?.form === Form.Run && test(statement.instruction.op);

/** The counter of a loop whose step is no expression. Nothing else may have this name. */
export const FIRST_TRIP = "isFirstTrip";

/** What a target spells in its own way. */
export interface StatementSpeller {
  readonly common: Expressions;
  /** Is told of each statement before it is spelled. */
  moveTo(position: Position): void;
  /** The type and the name of a variable or a value. */
  declaration(declared: Instruction): string;
  /** What follows the `=` of a value's declaration. */
  definition(value: Instruction): string;
  /** A call, a jump, or any other instruction that stands alone. */
  run(instruction: Instruction): string;
  /** What follows the `=` of a variable's declaration, if that is not the plain value. */
  initializer?(value: Instruction): string;
  /** A switch's selector or one of its constants, if that is not the plain value. */
  selector?(value: Instruction): string;
  /** Whether commas can join these steps in a loop's header. */
  canJoin?(steps: readonly Statement[]): boolean;
  /** What stands in front of an `if`, a loop or a `switch`, with a space at its end. */
  attributes?(construct: Instruction): string;
}

/** `v.xy = ...`, or `v.xy += ...` and its kin. */
export function swizzleStore(common: Expressions, inlining: Inlining, store: Instruction): string {
  const [pointer, value, ...lanes] = store.operands;
  const place = common.swizzle(common.base(pointer), store);
  const [old, step] = value.operands;
  const load = old?.op === Op.VectorShuffle && old.operands[0];
  const isCompound =
    load &&
    hasCompoundForm(value.op) &&
    load.op === Op.Load &&
    load.operands[0] === pointer &&
    old.operands[1] === load &&
    lanes.every((lane, i) => lane === old.operands[i + 2]) &&
    [value, old, load].every((each) => inlining.isInline(each));
  if (!isCompound) return `${place} = ${common.value(value)}`;
  return `${place} ${operatorOf(value.op)?.text}= ${common.value(common.scalarOf(step) ?? step)}`;
}

export class CStatementPrinter {
  private readonly common: Expressions;

  constructor(
    private readonly speller: StatementSpeller,
    private readonly mark: Marker,
  ) {
    this.common = speller.common;
  }

  /** From the opening brace to the closing one. `head` and `tail` are whole lines. */
  block(statements: readonly Statement[], indent: string, head = "", tail = ""): string {
    const lines = head + this.lines(statements, `${indent}  `) + tail;
    return lines === "" ? "{}" : `{\n${lines}${indent}}`;
  }

  private lines(statements: readonly Statement[], indent: string): string {
    let text = "";
    for (const statement of statements) {
      if (isRun(statement, (op) => op === Op.Unreachable)) continue;
      text += `${indent}${this.mark(statement.position)}${this.statement(statement, indent)}\n`;
    }
    return text;
  }

  private statement(statement: Statement, indent: string): string {
    this.common.indent = indent;
    this.speller.moveTo(statement.position);
    switch (statement.form) {
      case Form.If:
        return this.attributes(statement) + this.if(statement, indent);
      case Form.Loop:
        return this.loop(statement, indent);
      case Form.Switch:
        return this.attributes(statement) + this.switch(statement, indent);
      default:
        return `${this.simple(statement)};`;
    }
  }

  private simple(statement: Statement): string {
    const { common, speller } = this;
    switch (statement.form) {
      case Form.Variable: {
        const { declared, initializer } = statement;
        const value =
          initializer && (speller.initializer?.(initializer) ?? common.value(initializer));
        return speller.declaration(declared) + (value ? ` = ${value}` : "");
      }
      case Form.Value:
        return `${speller.declaration(statement.declared)} = ${speller.definition(statement.declared)}`;
      case Form.Assign:
        return `${common.value(statement.target)} ${statement.operator}= ${common.assigned(statement)}`;
      case Form.Step:
        return common.value(statement.target) + statement.operator;
      case Form.Return:
        return statement.value ? `return ${common.value(statement.value)}` : "return";
      default:
        return speller.run((statement as StatementOf<Form.Run>).instruction);
    }
  }

  private attributes({ construct }: StatementOf<Form.If | Form.Loop | Form.Switch>): string {
    return this.speller.attributes?.(construct) ?? "";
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
    return steps.every(isSimple) && (steps.length < 2 || (this.speller.canJoin?.(steps) ?? true));
  }

  private loop(loop: StatementOf<Form.Loop>, indent: string): string {
    const { start, firstTest, lastTest, body, continuing } = loop;
    const inner = `${indent}  `;
    const attributes = this.attributes(loop);
    if (!lastTest && this.fitHeader(continuing)) {
      const test = firstTest ? this.common.condition(firstTest) : "";
      const steps = continuing.map((step) => this.simple(step)).join(", ");
      const header = steps
        ? `for (${start ? this.simple(start) : ""};${test && ` ${test}`}; ${steps})`
        : `while (${test || "true"})`;
      return `${attributes}${header} ${this.block(body, indent)}`;
    }
    if (lastTest && continuing.length === 0) {
      return `${attributes}do ${this.block(body, indent, this.exit(firstTest, inner))} while (${this.common.condition(lastTest)});`;
    }
    // What a `continue` must still run is no expression, so it runs at the start of the next trip.
    const rest = this.block(continuing, inner, "", this.exit(lastTest, `${inner}  `));
    const head = `${inner}if (!${FIRST_TRIP}) ${rest}\n${this.exit(firstTest, inner)}`;
    const counter = start ? `${this.simple(start)};\n${indent}` : "";
    return `${counter}${attributes}for (bool ${FIRST_TRIP} = true;; ${FIRST_TRIP} = false) ${this.block(body, indent, head)}`;
  }

  private switch({ selector, cases }: StatementOf<Form.Switch>, indent: string): string {
    const spell = (value: Instruction): string =>
      this.speller.selector?.(value) ?? this.common.value(value);
    const inner = `${indent}  `;
    let text = `switch (${spell(selector)}) {\n`;
    for (const { constants, isDefault, body } of cases) {
      const labels = [
        ...constants.map((constant) => `case ${spell(constant)}:`),
        ...(isDefault ? ["default:"] : []),
      ];
      const last = body.at(-1);
      const fallsThrough = isRun(last, (op) => op === Ir.Fallthrough);
      const isClosed =
        last?.form === Form.Return ||
        isRun(last, (op) => isTerminator(op) && op !== Op.Unreachable);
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
