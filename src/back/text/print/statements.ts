// Recovers the statements that a person writes: `for`, `while`, `else if`, `+=` and `++`.
// Expressions stay instructions, of which `Inlining` says which print inside others.
import type { Position } from "../../../base/sources.js";
import { isTargetOf } from "../../../ir/flow.js";
import { type Block, bodyOf, Flag, type Instruction } from "../../../ir/instruction.js";
import { Ir } from "../../../ir/opcodes.js";
import { isTerminator } from "../../../ir/traits.js";
import { isScalar, TypeKind, VOID } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextTarget } from "../target.js";
import type { Inlining } from "./inlining.js";
import { type Operator, operatorOf } from "./operators.js";
import type { Usage } from "./usage.js";

export const enum Form {
  /** A variable, or an `If` whose arms assign its result. */
  Variable,
  /** A value that does not print inline. */
  Value,
  Assign,
  /** `++` or `--`. */
  Step,
  /** A call or any other instruction that gives no value to keep, jumps included. */
  Run,
  Return,
  If,
  Loop,
  Switch,
}

export interface Condition {
  readonly value: Instruction;
  readonly isNegated: boolean;
}

export interface CaseClause {
  readonly constants: readonly Instruction[];
  readonly isDefault: boolean;
  readonly body: Statement[];
}

type Shapes =
  | { form: Form.Variable; declared: Instruction; initializer: Instruction | undefined }
  | { form: Form.Value; declared: Instruction }
  /** `operator` is "" for a plain assignment. The target is a pointer, or an `If`'s result. */
  | { form: Form.Assign; target: Instruction; operator: string; value: Instruction }
  | { form: Form.Step; target: Instruction; operator: string }
  | { form: Form.Run; instruction: Instruction }
  | { form: Form.Return; value: Instruction | undefined }
  /** An `otherwise` that is one `If` is an `else if`. */
  | {
      form: Form.If;
      construct: Instruction;
      condition: Condition;
      then: Statement[];
      otherwise: Statement[];
    }
  | {
      form: Form.Loop;
      construct: Instruction;
      /** A variable that only the loop uses. It is set only if `isCounted` holds. */
      start: Statement | undefined;
      /** The loop goes on while these hold: one before each trip, and one after `continuing`. */
      firstTest: Condition | undefined;
      lastTest: Condition | undefined;
      body: Statement[];
      /** Empty where it could join the body and is no `for` loop's step. */
      continuing: Statement[];
    }
  | { form: Form.Switch; construct: Instruction; selector: Instruction; cases: CaseClause[] };

export type Statement = Shapes & { position: Position };
export type StatementOf<F extends Form> = Extract<Statement, { form: F }>;

/** Whether it can stand in a loop's header. */
export const isSimple = (step: Statement): boolean =>
  step.form === Form.Run
    ? step.instruction.op !== Op.DemoteToHelperInvocation && !isTerminator(step.instruction.op)
    : step.form === Form.Assign || step.form === Form.Step;

/** Whether a loop prints as `for (start; firstTest; step)`. */
export const isCounted = ({ continuing, lastTest }: StatementOf<Form.Loop>): boolean =>
  continuing.length === 1 && isSimple(continuing[0]) && !lastTest;

const isBreak = (statement: Statement | undefined): boolean =>
  statement?.form === Form.Run && statement.instruction.op === Ir.Break;

export const negated = ({ value, isNegated }: Condition): Condition => ({
  value,
  isNegated: !isNegated,
});

/** For `if (c) break;`: the condition under which the loop goes on. */
function loopTest(statement: Statement | undefined): Condition | undefined {
  if (statement?.form !== Form.If || statement.otherwise.length > 0) return undefined;
  const { then, condition } = statement;
  return then.length === 1 && isBreak(then[0]) ? negated(condition) : undefined;
}

/** What becomes of the value that an arm yields. */
type Sink = (value: Instruction, position: Position) => Statement;

const assignTo =
  (target: Instruction): Sink =>
  (value, position) => ({ form: Form.Assign, position, target, operator: "", value });

const returning: Sink = (value, position) => ({ form: Form.Return, position, value });

export class StatementRecovery {
  constructor(
    private readonly usage: Usage,
    private readonly inlining: Inlining,
    private readonly target: TextTarget,
  ) {}

  function(fn: Instruction): Statement[] {
    const body = this.block(bodyOf(fn));
    const last = body.at(-1);
    if (last?.form === Form.Return && !last.value) body.pop();
    return body;
  }

  private block(block: Block, sink?: Sink): Statement[] {
    const list: Statement[] = [];
    for (let i = 0; i < block.length; i++) {
      const instruction = block[i];
      if (this.inlining.isInline(instruction) || this.usage.isDead(instruction)) continue;
      const { op, type, operands, position } = instruction;
      if (op === Ir.Yield) {
        if (sink) list.push(sink(operands[0], position));
      } else if (op === Ir.If && type !== VOID && this.usage.counts[instruction.index] > 0) {
        if (this.yieldingIf(instruction, block[i + 1], list, sink)) i++;
      } else if (op === Ir.Loop) {
        list.push(this.loop(instruction, list));
      } else {
        list.push(this.statement(instruction));
      }
    }
    return list;
  }

  private statement(instruction: Instruction): Statement {
    const { op, operands, name, index, position } = instruction;
    switch (op) {
      case Op.Variable:
        return { form: Form.Variable, position, declared: instruction, initializer: operands[0] };
      case Op.Store:
        return this.assignment(instruction);
      case Op.Return:
      case Op.ReturnValue:
        return { form: Form.Return, position, value: operands[0] };
      case Ir.If:
        return this.if(instruction);
      case Ir.Switch: {
        const cases = instruction.blocks[0].map((clause) => ({
          constants: clause.operands,
          isDefault: (clause.flags & Flag.DefaultCase) !== 0,
          body: this.block(clause.blocks[0]),
        }));
        return {
          form: Form.Switch,
          position,
          construct: instruction,
          selector: operands[0],
          cases,
        };
      }
      default:
        return name !== "" || this.usage.counts[index] > 0
          ? { form: Form.Value, position, declared: instruction }
          : { form: Form.Run, position, instruction };
    }
  }

  private assignment(store: Instruction): Statement {
    const { operands, position } = store;
    const target = operands[0];
    if (!this.inlining.isCompound(store)) return assignTo(target)(operands[1], position);
    const { op, type } = operands[1];
    const value = operands[1].operands[1];
    const operator = (operatorOf(op) as Operator).text;
    const isByOne = value.op === Op.Constant && value.value === 1 && value.name === "";
    if (isByOne && type.kind === TypeKind.Int && (op === Op.IAdd || op === Op.ISub)) {
      return { form: Form.Step, position, target, operator: operator + operator };
    }
    return { form: Form.Assign, position, target, operator, value };
  }

  private if(construct: Instruction, sink?: Sink): Statement {
    const { operands, blocks, position } = construct;
    const condition = { value: operands[0], isNegated: false };
    const then = this.block(blocks[0], sink);
    const otherwise = this.block(blocks[1], sink);
    return then.length > 0 || otherwise.length === 0
      ? { form: Form.If, position, construct, condition, then, otherwise }
      : {
          form: Form.If,
          position,
          construct,
          condition: negated(condition),
          then: otherwise,
          otherwise: then,
        };
  }

  /** Tells whether the arms took over the work of `next`, which saves a temporary. */
  private yieldingIf(
    construct: Instruction,
    next: Instruction | undefined,
    list: Statement[],
    outer: Sink | undefined,
  ): boolean {
    const declare = (declared: Instruction): Sink => {
      const { position } = declared;
      list.push({ form: Form.Variable, position, declared, initializer: undefined });
      return assignTo(declared);
    };
    let sink: Sink | undefined;
    const isHandedOn = construct.name === "" && this.usage.counts[construct.index] === 1;
    if (isHandedOn && next?.operands.at(-1) === construct) {
      const [first] = next.operands;
      if (next.op === Op.ReturnValue) sink = returning;
      else if (next.op === Ir.Yield) sink = outer;
      else if (next.op === Op.Variable) sink = declare(next);
      else if (next.op === Op.Store && first.op === Op.Variable) sink = assignTo(first);
    }
    const statement = this.if(construct, sink ?? declare(construct));
    list.push(statement);
    return sink !== undefined;
  }

  private loop(construct: Instruction, before: Statement[]): Statement {
    const body = this.block(construct.blocks[0]);
    const continuing = this.block(construct.blocks[1]);
    const last = body.at(-1);
    if (last?.form === Form.Run && last.instruction.op === Ir.Continue) body.pop();
    const firstTest = loopTest(body[0]);
    const exit = continuing.at(-1);
    const lastTest = loopTest(exit);
    if (firstTest) body.shift();
    if (lastTest) continuing.pop();

    const { position } = construct;
    const loop: Statement = {
      form: Form.Loop,
      position,
      construct,
      start: undefined,
      firstTest,
      lastTest,
      body,
      continuing,
    };
    if (isCounted(loop)) {
      loop.start = this.takeCounter(before, continuing[0], construct);
    } else if (continuing.length > 0 && !isTargetOf(construct, Ir.Continue) && !isBreak(last)) {
      body.push(...continuing.splice(0));
      if (exit && lastTest && !this.target.lastTestSeesBody) {
        body.push(exit);
        loop.lastTest = undefined;
      }
    }
    return loop;
  }

  /** Takes the declaration of the variable that the step changes, if it comes just before. */
  private takeCounter(
    before: Statement[],
    step: Statement,
    loop: Instruction,
  ): Statement | undefined {
    if (step.form !== Form.Assign && step.form !== Form.Step) return undefined;
    // A pointer into anything else could outlive the loop.
    if (!isScalar(step.target.type.element)) return undefined;
    for (let i = before.length - 1; i >= 0; i--) {
      const statement = before[i];
      if (statement.form !== Form.Variable) break;
      const { declared, initializer } = statement;
      if (declared === step.target) {
        return this.usage.isUsedAfter(declared, loop) ? undefined : before.splice(i, 1)[0];
      }
      if (initializer && initializer.op !== Op.Constant) break;
    }
    return undefined;
  }
}
