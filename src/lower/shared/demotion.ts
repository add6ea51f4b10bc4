// Makes demotions of the discards that end an invocation. A demoted invocation runs on and writes
// nothing, which differs in one way only: the shader may count on a discard to keep it from a loop
// that would take too long. So such an invocation leaves its loops after a few trips.
import { Builder } from "../../ir/builder.js";
import { term } from "../../ir/emit/term.js";
import { breakingArm, canReachEnd } from "../../ir/flow.js";
import { type Block, bodyOf, type Instruction, numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { isTerminator } from "../../ir/traits.js";
import { U32, VOID } from "../../ir/types.js";
import { contains, reachedBy, walk } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";

/** Enough for the loops of real shaders, in whose derivatives the neighbours then get its help. */
const MAX_TRIPS = 256;

/** For `for (int i = 0; i < 8; i++)` and its kin, with constants throughout and a counter that only the step changes. */
function isShort(loop: Instruction): boolean {
  const [body, step] = loop.blocks;
  const store = step.at(-1);
  const test = body.find(({ blocks }) => blocks.length > 0);
  if (store?.op !== Op.Store || !test || breakingArm(test) !== 1) return false;
  const [counter, next] = store.operands;
  const isCounter = ({ op, operands }: Instruction): boolean =>
    op === Op.Load && operands[0] === counter;
  const [condition] = test.operands;
  if (counter.op !== Op.Variable || counter.type.storage !== StorageClass.Function) return false;
  if (!LESS.includes(condition.op) || !ADD.includes(next.op)) return false;
  if (!isCounter(condition.operands[0]) || !isCounter(next.operands[0])) return false;
  const [start, end, stride] = [counter.operands[0], condition.operands[1], next.operands[1]].map(
    (each) => (each?.op === Op.Constant ? numberOf(each) : NaN),
  );
  const changes = (each: Instruction): boolean =>
    each !== store && each.op !== Op.Load && each.operands.includes(counter);
  return (
    stride > 0 &&
    end - start <= stride * MAX_TRIPS &&
    Math.abs(end) < 1024 * stride &&
    !contains([loop], changes)
  );
}

const LESS: readonly Opcode[] = [
  Op.SLessThan,
  Op.ULessThan,
  Op.FOrdLessThan,
  Op.SLessThanEqual,
  Op.ULessThanEqual,
  Op.FOrdLessThanEqual,
];
const ADD: readonly Opcode[] = [Op.IAdd, Op.FAdd];

/** The loops that a discarded invocation can be in, and that may not end for it. */
function endangeredLoops(module: Module, isDiscard: (each: Instruction) => boolean): Instruction[] {
  const { functions } = reachedBy(module, "fragment");
  const discarding = new Set<Instruction>();
  const discards = (each: Instruction): boolean =>
    isDiscard(each) || (each.op === Op.FunctionCall && discarding.has(each.operands[0]));
  for (const fn of functions) if (contains(bodyOf(fn), discards)) discarding.add(fn);

  const calledAfter = new Set<Instruction>();
  const loops: Instruction[] = [];
  for (const fn of functions.reverse()) {
    let isAfter = calledAfter.has(fn);
    walk(bodyOf(fn), (each) => {
      if (each.op === Ir.Loop) {
        isAfter ||= contains([each], discards);
        if (isAfter && !isShort(each)) loops.push(each);
      }
      if (isAfter && each.op === Op.FunctionCall) calledAfter.add(each.operands[0]);
      isAfter ||= discards(each);
    });
  }
  return loops;
}

/** Gives the variable that a discard must set to 1, from where the trips count up. */
function limitTrips(module: Module, loops: readonly Instruction[]): Instruction {
  const trips = module.addGlobal("tripsSinceDiscard", U32, StorageClass.Private, loops[0].position);
  trips.operands = [module.uint(0)];
  for (const loop of loops) {
    const builder = new Builder(module);
    builder.position = loop.position;
    const count = term(builder, builder.load(trips));
    builder.store(trips, count.plus(count.min(1)).value);
    builder.breakUnless(term(builder, builder.load(trips)).lt(MAX_TRIPS).value, loop);
    // The loop's own test stays first, where a printer looks for it.
    const [body] = loop.blocks;
    const first = body.findIndex(({ op, blocks }) => blocks.length > 0 || isTerminator(op));
    body.splice(first >= 0 && breakingArm(body[first]) >= 0 ? first + 1 : 0, 0, ...builder.block);
  }
  return trips;
}

export function demoteDiscards(module: Module, opcodes: readonly Opcode[]): void {
  const isDiscard = ({ op }: Instruction): boolean => opcodes.includes(op);
  const loops = endangeredLoops(module, isDiscard);
  const trips = loops.length > 0 ? limitTrips(module, loops) : undefined;
  for (const fn of module.functions) {
    const demote = (block: Block, owner: Instruction): void => {
      for (const each of block) for (const nested of each.blocks) demote(nested, each);
      if (block.at(-1)?.op === Op.Unreachable) block.pop();
      const last = block.at(-1);
      const builder = new Builder(module, block);
      builder.position = (last ?? owner).position;
      if (last && isDiscard(last)) {
        last.op = Op.DemoteToHelperInvocation;
        if (trips) builder.store(trips, term(builder, builder.load(trips)).max(1).value);
      }
      if (owner.type !== VOID && canReachEnd(block))
        builder.emit(owner === fn ? Op.ReturnValue : Ir.Yield, VOID, [module.null(owner.type)]);
    };
    demote(bodyOf(fn), fn);
  }
}
