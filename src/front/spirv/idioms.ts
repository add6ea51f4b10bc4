// Compilers spell `&&`, `||`, `?:` and `for` in ways of their own. For text output, these
// get back the shapes that lowering a source language gives.
import { Builder } from "../../ir/builder.js";
import { breakingArm, isTargetOf } from "../../ir/flow.js";
import { type Block, bodyOf, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { isFloating } from "../../ir/traits.js";
import { BOOL, VOID } from "../../ir/types.js";
import { rewrite, walk } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";

const STEPS: readonly Opcode[] = [Op.IAdd, Op.ISub, Op.FAdd, Op.FSub];

const yieldsOnly = (arm: Block, value: Instruction): boolean =>
  arm.length === 1 && arm[0].op === Ir.Yield && arm[0].operands[0] === value;

/** `a && b` comes as `a ? b : a`, and `a || b` as `!a ? b : a`. */
function recoverShortCircuit(module: Module, { operands, blocks }: Instruction): void {
  const [condition] = operands;
  const always = module.constant(BOOL, true);
  const negated = condition.op === Op.LogicalNot ? condition.operands[0] : undefined;
  if (negated && (yieldsOnly(blocks[1], negated) || yieldsOnly(blocks[1], always))) {
    operands[0] = negated;
    blocks.reverse();
  }
  blocks.forEach((arm, i) => {
    if (yieldsOnly(arm, operands[0])) arm[0].operands[0] = module.constant(BOOL, i === 0);
  });
}

const isStoreTo = (variable: Instruction, store: Instruction | undefined): store is Instruction =>
  store?.op === Op.Store && store.operands[0] === variable;

/** `?:` comes as a temporary that each arm of an `If` ends by setting, and that is then read. */
function readsChoice({ op, operands }: Instruction, before: Instruction | undefined): boolean {
  if (op !== Op.Load || before?.op !== Ir.If || before.type !== VOID) return false;
  return before.blocks.every((arm) => isStoreTo(operands[0], arm.at(-1)));
}

function recoverConditional(load: Instruction, construct: Instruction): Instruction {
  for (const arm of construct.blocks) {
    const store = arm[arm.length - 1];
    store.op = Ir.Yield;
    store.operands = [store.operands[1]];
  }
  construct.type = load.type;
  construct.flags = load.flags;
  construct.name = load.name;
  return construct;
}

/** How often each value is an operand, and how often a variable is read as a choice. */
class Uses {
  private readonly counts = new Map<Instruction, number>();
  private readonly choices = new Map<Instruction, number>();

  count(block: Block): this {
    block.forEach((instruction, i) => {
      const { operands, blocks } = instruction;
      for (const operand of operands) this.counts.set(operand, this.of(operand) + 1);
      if (readsChoice(instruction, block[i - 1])) {
        this.choices.set(operands[0], (this.choices.get(operands[0]) ?? 0) + 1);
      }
      for (const nested of blocks) this.count(nested);
    });
    return this;
  }

  of(value: Instruction): number {
    return this.counts.get(value) ?? 0;
  }

  /** Whether it is a compiler's own local, used for nothing but two stores and a load a choice. */
  isOnlyForChoices(variable: Instruction): boolean {
    const { op, type, name } = variable;
    if (op !== Op.Variable || type.storage !== StorageClass.Function || name !== "") return false;
    return (
      this.choices.has(variable) && this.of(variable) === 3 * (this.choices.get(variable) ?? 0)
    );
  }
}

/** The local that a loop's first test compares, if nothing in the loop sets it but one store. */
function counterOf(body: Block): Instruction | undefined {
  const test = body.find(({ blocks }) => blocks.length > 0);
  if (!test || breakingArm(test) < 0) return undefined;
  const load = test.operands[0].operands.at(0);
  const counter = load?.op === Op.Load ? load.operands[0] : undefined;
  if (counter?.op !== Op.Variable || counter.type.storage !== StorageClass.Function)
    return undefined;
  let changes = 0;
  walk(
    body,
    ({ op, operands }) => (changes += Number(op !== Op.Load && operands.includes(counter))),
  );
  return changes === 1 && !body.includes(counter) ? counter : undefined;
}

/** Slang and optimizers step a counter at the end of the body. A `for` does so in `continuing`. */
function recoverStep(module: Module, loop: Instruction, uses: Uses): void {
  const [body, continuing] = loop.blocks;
  const counter = continuing.length === 0 && counterOf(body);
  if (!counter || isTargetOf(loop, Ir.Continue)) return;
  let at = body.length - 1;
  while (body[at].op === Op.Store && !isStoreTo(counter, body[at])) at--;
  const store = body[at];
  if (!isStoreTo(counter, store)) return;
  const step = store.operands[1];
  const [current, amount] = step.operands;
  const isStep =
    STEPS.includes(step.op) &&
    current.op === Op.Load &&
    current.operands[0] === counter &&
    isFloating(amount.op);
  if (!isStep || uses.of(step) > 1 || !body.includes(step) || !body.includes(current)) return;

  const isMoved = (each: Instruction): boolean =>
    each === store || each === step || (each === current && uses.of(current) === 1);
  const builder = new Builder(module, continuing);
  builder.position = step.position;
  step.operands[0] = builder.load(counter);
  step.name = "";
  continuing.push(step, store);
  loop.blocks[0] = body.filter((each) => !isMoved(each));
}

export function recoverIdioms(module: Module, fn: Instruction): void {
  const uses = new Uses().count(bodyOf(fn));
  rewrite(module, fn, (instruction, { block }) => {
    if (uses.isOnlyForChoices(instruction)) return null;
    const isChoice = instruction.op === Op.Load && uses.isOnlyForChoices(instruction.operands[0]);
    return isChoice ? recoverConditional(instruction, block[block.length - 1]) : undefined;
  });
  walk(bodyOf(fn), (instruction) => {
    const { op, type } = instruction;
    if (op === Ir.If && type === BOOL) recoverShortCircuit(module, instruction);
    else if (op === Ir.Loop) recoverStep(module, instruction, uses);
  });
}
