// What can be said about how often a loop runs.
import type { Constant } from "../ir/evaluate/index.js";
import { breakingArm, isTargetOf } from "../ir/flow.js";
import type { Block, Instruction, Value } from "../ir/instruction.js";
import { Ir, type Opcode } from "../ir/opcodes.js";
import { isLocalPointer, rootOf } from "../ir/pointers.js";
import { walk } from "../ir/walk.js";
import { Op } from "../spirv/grammar/enums.generated.js";
import { constantValue } from "./shared/constants.js";
import { isStore } from "./shared/memory.js";
import { oppositeOf } from "./simplify/algebra.js";
import { compute } from "./simplify/fold.js";

/** How far before a loop its counter's first value is looked for. */
const MAX_LOOK_BACK = 64;

/** The instructions that every whole trip runs, in order. A `Continue` can skip the others. */
function everyTrip(loop: Instruction): Block {
  const [body, continuing] = loop.blocks;
  if (!isTargetOf(loop, Ir.Continue)) return body.concat(continuing);
  const end = body.findIndex((x) => x.blocks.length > 0 && breakingArm(x) < 0);
  return (end < 0 ? body : body.slice(0, end)).concat(continuing);
}

function testOf(loop: Instruction, trip: Block): Instruction | undefined {
  return trip.find((instruction) => {
    const arm = breakingArm(instruction);
    return arm >= 0 && instruction.blocks[arm][0].operands[0] === loop;
  });
}

function storesTo(variable: Instruction, loop: Instruction): Instruction[] {
  const stores: Instruction[] = [];
  walk([loop], (instruction) => {
    const { op, operands } = instruction;
    if (isStore(op) && rootOf(operands[0]) === variable) stores.push(instruction);
  });
  return stores;
}

/** For each way of saying that a loop goes on: the step that must end it, and any bound that cannot. */
const PROGRESS: Partial<Record<Opcode, readonly [step: number, endless?: number]>> = {
  [Op.SLessThan]: [1],
  [Op.ULessThan]: [1],
  [Op.SGreaterThan]: [-1],
  [Op.UGreaterThan]: [-1],
  [Op.SLessThanEqual]: [1, 0x7fffffff],
  [Op.ULessThanEqual]: [1, -1],
  [Op.SGreaterThanEqual]: [-1, -0x80000000],
  [Op.UGreaterThanEqual]: [-1, 0],
};

/** Whether a loop that has no effects counts by one towards a fixed bound, and so must end. */
export function countsToABound(loop: Instruction): boolean {
  const trip = everyTrip(loop);
  const test = testOf(loop, trip);
  if (!test) return false;
  const [condition] = test.operands;
  const goesOn = breakingArm(test) === 1 ? condition.op : oppositeOf(condition.op);
  const progress = goesOn && PROGRESS[goesOn];
  if (!progress) return false;
  const [step, endless] = progress;
  const [counter, bound] = condition.operands;
  if (counter.op !== Op.Load || counter.type.width !== 32 || trip.includes(bound)) return false;
  if (endless !== undefined && (Number(constantValue(bound) ?? endless) | 0) === endless) {
    return false;
  }

  const [variable] = counter.operands;
  const isLoaded = (value: Instruction): boolean =>
    value.op === Op.Load && value.operands[0] === variable && trip.includes(value);
  if (variable.op !== Op.Variable || !isLocalPointer(variable) || !isLoaded(counter)) return false;
  const stores = storesTo(variable, loop);
  if (stores.length !== 1 || !trip.includes(stores[0]) || trip.includes(variable)) return false;
  const { op, operands } = stores[0].operands[1];
  if ((op !== Op.IAdd && op !== Op.ISub) || !isLoaded(operands[0])) return false;
  return (Number(constantValue(operands[1]) ?? 0) | 0) === (op === Op.IAdd ? step : -step);
}

/** The constant that a variable holds at the end of `before`. */
function valueAfter(before: Block, variable: Instruction): Value | undefined {
  for (let i = before.length - 1; i >= Math.max(before.length - MAX_LOOK_BACK, 0); i--) {
    const instruction = before[i];
    const { op, operands, blocks } = instruction;
    if (instruction === variable)
      return operands.length > 0 ? constantValue(operands[0]) : undefined;
    if (op === Op.Store && operands[0] === variable) return constantValue(operands[1]);
    if (blocks.length > 0 || (isStore(op) && rootOf(operands[0]) === variable)) break;
  }
  return undefined;
}

/** A loop whose test depends only on constants, so that it can be run at compile time. */
export class Counting {
  /** What the test depends on, and the test, in order. */
  steps: Block = [];
  private readonly values = new Map<Instruction, Constant>();

  private constructor(readonly test: Instruction) {}

  /** `before` is the code that precedes the loop in its block. */
  static of(
    loop: Instruction,
    before: Block,
    isLocal: (variable: Instruction) => boolean,
  ): Counting | undefined {
    const trip = everyTrip(loop);
    const test = testOf(loop, trip);
    if (!test) return undefined;
    const counting = new Counting(test);
    const inTrip = new Set(trip);
    // The set grows as it is read.
    const needed = new Set([test]);
    for (const instruction of needed) {
      const { op, type, operands, blocks } = instruction;
      if (op === Op.Variable) {
        const value = valueAfter(before, instruction);
        if (value === undefined || !isLocal(instruction)) return undefined;
        counting.values.set(instruction, { type: type.element, value });
        for (const store of storesTo(instruction, loop)) needed.add(store);
      } else if (op === Ir.Literal || op === Op.Constant) {
        counting.values.set(instruction, instruction);
      } else {
        if (!inTrip.has(instruction) || op === Ir.StoreSwizzle) return undefined;
        if (blocks.length > 0 && instruction !== test) return undefined;
        if ((op === Op.Load || op === Op.Store) && operands[0].op !== Op.Variable) return undefined;
        for (const operand of operands) needed.add(operand);
      }
    }
    counting.steps = trip.filter((instruction) => needed.has(instruction));
    return counting;
  }

  /** How often the test lets the loop go on, unless that is more than `limit` or is not certain. */
  countTrips(limit: number): number | undefined {
    const { values, test } = this;
    const valueOf = (operand: Instruction): Constant => values.get(operand) as Constant;
    for (let trips = 0; trips <= limit; trips++) {
      for (const step of this.steps) {
        const { op, type, operands } = step;
        if (step === test) {
          if (valueOf(operands[0]).value === (breakingArm(test) === 0)) return trips;
        } else if (op === Op.Load) {
          values.set(step, valueOf(operands[0]));
        } else if (op === Op.Store) {
          values.set(operands[0], valueOf(operands[1]));
        } else {
          const value = operands.length > 0 ? compute(op, type, operands.map(valueOf)) : undefined;
          if (value === undefined) return undefined;
          values.set(step, { type, value });
        }
      }
    }
    return undefined;
  }
}
