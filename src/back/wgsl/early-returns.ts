// Many compute shaders let surplus invocations return before a barrier, which WGSL forbids. Here
// those run on to the barriers instead, and write nothing. If all of a workgroup's invocations have
// returned, they leave together before any loop, as the return may be what guards its bounds.
import { Builder } from "../../ir/builder.js";
import { choose } from "../../ir/emit/control.js";
import { canComplete } from "../../ir/flow.js";
import { type Block, bodyOf, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { Effect } from "../../ir/traits.js";
import { BOOL, VOID } from "../../ir/types.js";
import { contains, reachableFrom, rewrite, walkModule } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { effectOfInstruction, intrinsic, intrinsicName } from "../text/intrinsics.js";
import type { WgslContext } from "./context.js";

export const isBarrier = (instruction: Instruction): boolean =>
  instruction.op === Ir.Intrinsic &&
  /Barrier$|^workgroupUniformLoad/.test(intrinsicName(instruction));

function writesSharedMemory(instruction: Instruction): boolean {
  const { op, operands } = instruction;
  if (op === Ir.Intrinsic)
    return (effectOfInstruction(instruction) & Effect.Writes) !== 0 && !isBarrier(instruction);
  const storage = op === Op.Store && operands[0].type.storage;
  return storage === StorageClass.StorageBuffer || storage === StorageClass.Workgroup;
}

/** The returns that only `If`s enclose. */
const plainReturns = (block: Block): Instruction[] =>
  block.flatMap((each) =>
    each.op === Op.Return ? each : each.op === Ir.If ? each.blocks.flatMap(plainReturns) : [],
  );

/** The function whose return ends the invocation. An entry point may only wrap it, as for HLSL. */
export function mainOf(module: Module, entry: Instruction): Instruction {
  const last = bodyOf(entry)
    .filter(({ op }) => op !== Op.Return)
    .at(-1);
  if (last?.op !== Op.FunctionCall || plainReturns(bodyOf(entry).slice(0, -1)).length > 0)
    return entry;
  let calls = 0;
  walkModule(module, ({ operands }) => (calls += Number(operands[0] === last.operands[0])));
  return calls === 1 ? last.operands[0] : entry;
}

function returnIfAllHave(builder: Builder, isActive: Instruction): void {
  const { module, position } = builder;
  const anyActive = module.addGlobal("isAnyActive", BOOL, StorageClass.Workgroup, position);
  builder.within(builder.if(builder.load(isActive)).blocks[0], () =>
    builder.store(anyActive, module.constant(BOOL, true)),
  );
  const isAny = intrinsic(builder, "workgroupUniformLoad", BOOL, [anyActive], Effect.Anything);
  builder.within(builder.if(isAny).blocks[1], () => builder.emit(Op.Return, VOID, []));
}

/** Tells whether there were any. */
export function postponeEarlyReturns({ module, enables }: WgslContext): boolean {
  // A subgroup operation would see the invocations that run on.
  if (enables.has("subgroups")) return false;
  const waiting = new Set<Instruction>();
  const waits = (instruction: Instruction): boolean => waiting.has(instruction);
  const entries = module.entryPoints.filter(({ stage }) => stage === "compute").map(({ fn }) => fn);
  const { functions } = reachableFrom(module, entries);
  const mark = (each: Instruction): boolean => {
    const holdsOne = each.blocks.flat().filter(mark).length > 0;
    if (holdsOne || isBarrier(each) || (each.op === Op.FunctionCall && waits(each.operands[0])))
      waiting.add(each);
    return waits(each);
  };
  functions.forEach(mark);
  const mains = entries.map((fn) => mainOf(module, fn)).filter(({ type }) => type === VOID);
  const waitingPart = (fn: Instruction): Block =>
    bodyOf(fn).slice(0, bodyOf(fn).map(waits).lastIndexOf(true) + 1);
  const returns = new Set(mains.flatMap((fn) => plainReturns(waitingPart(fn))));
  if (returns.size === 0) return false;

  const flag = module.addGlobal("isActive", BOOL, StorageClass.Private, entries[0].position);
  flag.operands = [module.constant(BOOL, true)];
  const looping = new Set<Instruction>();
  const loops = (each: Instruction): boolean =>
    (each.op === Ir.Loop && waits(each)) ||
    (each.op === Op.FunctionCall && looping.has(each.operands[0]));
  for (const fn of functions) if (contains(bodyOf(fn), loops)) looping.add(fn);
  let mayHaveReturned = false;

  /** `isOutermost` is for the parts of a main function that only `If`s enclose. */
  const guard = (block: Block, isOutermost: boolean): Block => {
    const builder = new Builder(module);
    for (const instruction of block) {
      const { op, type, blocks } = instruction;

      builder.position = instruction.position;
      // With the data that such an invocation reads, a loop might not end.
      const isSkipped =
        writesSharedMemory(instruction) ||
        (op === Ir.Loop && !waits(instruction) && canComplete(instruction));
      if (isOutermost && mayHaveReturned && op !== Ir.If && contains([instruction], loops))
        returnIfAllHave(builder, flag);
      if (returns.has(instruction)) {
        mayHaveReturned = true;
        builder.store(flag, module.constant(BOOL, false));
      } else if (!isSkipped) {
        instruction.blocks = blocks.map((nested) => guard(nested, isOutermost && op === Ir.If));
        builder.block.push(instruction);
      } else if (type === VOID) {
        builder.if(builder.load(flag)).blocks[0].push(instruction);
      } else {
        const run = (): Instruction => builder.emit(op, type, instruction.operands);
        instruction.forward = choose(builder, builder.load(flag), type, [
          run,
          () => module.filled(type, 0),
        ]);
      }
    }
    return builder.block;
  };
  for (const fn of functions) {
    const guarded = mains.includes(fn) ? waitingPart(fn) : bodyOf(fn);
    const rest = bodyOf(fn).slice(guarded.length);
    const builder = new Builder(module, guard(guarded, mains.includes(fn)));
    if (rest.length > 0)
      builder.within(builder.if(builder.load(flag)).blocks[1], () =>
        builder.emit(Op.Return, VOID, []),
      );
    fn.blocks[0] = [...builder.block, ...rest];
    rewrite(module, fn, () => undefined); // It follows the results that were replaced.
  }
  return true;
}
