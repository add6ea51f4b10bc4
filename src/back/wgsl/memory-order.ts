// WGSL's atomics are relaxed, and it orders memory only at a barrier, and only within the workgroup.
// This finds where a shader may count on more.
import { type Block, bodyOf, type Instruction, numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { rootOf } from "../../ir/pointers.js";
import { Effect, effectOf, has, OpTrait } from "../../ir/traits.js";
import { walkModule } from "../../ir/walk.js";
import { MemorySemantics, Op, Scope, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { isCoherent } from "../text/passes/memory-qualifiers.js";
import type { WgslContext } from "./context.js";

/** What the module does with one kind of memory. */
interface Traffic {
  readonly kind: MemorySemantics;
  accesses: number;
  isWritten: boolean;
  hasAtomics: boolean;
  /** Of the part whose plain accesses other invocations may watch. */
  isWatchedRead: boolean;
  isWatchedWritten: boolean;
}

const KINDS: Partial<Record<StorageClass, MemorySemantics>> = {
  [StorageClass.StorageBuffer]: MemorySemantics.UniformMemory,
  [StorageClass.Image]: MemorySemantics.ImageMemory,
  [StorageClass.Workgroup]: MemorySemantics.WorkgroupMemory,
};

const ORDERS =
  MemorySemantics.Acquire |
  MemorySemantics.Release |
  MemorySemantics.AcquireRelease |
  MemorySemantics.SequentiallyConsistent;

/** The kind of shared memory that an instruction reads or writes, if any. Handles are names by now. */
function kindOf({ op, operands }: Instruction): MemorySemantics | undefined {
  if (op === Op.ImageRead || op === Op.ImageWrite) return MemorySemantics.ImageMemory;
  const isAccess =
    op === Op.Load || op === Op.Store || op === Ir.StoreSwizzle || has(op, OpTrait.Atomic);
  return isAccess ? KINDS[operands[0].type.storage] : undefined;
}

function trafficOf(module: Module): Traffic[] {
  const all = new Map<MemorySemantics, Traffic>();
  walkModule(module, (access) => {
    const kind = kindOf(access);
    if (!kind) return;
    const traffic = all.get(kind) ?? {
      kind,
      accesses: 0,
      isWritten: false,
      hasAtomics: false,
      isWatchedRead: false,
      isWatchedWritten: false,
    };
    all.set(kind, traffic);
    const root = rootOf(access.operands[0]);
    const isAtomic = has(access.op, OpTrait.Atomic);
    const writes = (effectOf(access.op) & Effect.Writes) !== 0;
    traffic.accesses++;
    traffic.isWritten ||= writes;
    traffic.hasAtomics ||= isAtomic;
    const isWatched =
      kind === MemorySemantics.WorkgroupMemory ||
      [root, ...root.type.element.members].some(isCoherent);
    if (isWatched && !isAtomic) traffic[writes ? "isWatchedWritten" : "isWatchedRead"] = true;
  });
  return [...all.values()];
}

const isExchanged = ({ isWatchedRead, isWatchedWritten }: Traffic): boolean =>
  isWatchedRead && isWatchedWritten;

/** Whether no access to shared memory, and no control flow, stands between it and a control barrier. */
function isBesideBarrier(block: Block, at: number): boolean {
  return [-1, 1].some((step) => {
    for (let i = at + step; i >= 0 && i < block.length; i += step) {
      const { op } = block[i];
      if (op === Op.ControlBarrier) return true;
      if (kindOf(block[i]) || op === Op.FunctionCall || has(op, OpTrait.Structure)) break;
    }
    return false;
  });
}

export function checkMemoryOrder({ module, diagnostics }: WgslContext): false {
  const traffic = trafficOf(module);
  const hasAtomics = traffic.some((each) => each.hasAtomics);
  const signalsAcross = traffic.some(
    (each) => each.hasAtomics && each.kind !== MemorySemantics.WorkgroupMemory,
  );
  const accesses = traffic.reduce((sum, each) => sum + each.accesses, 0);

  /** Whether another invocation could tell that the order is missing. */
  const matters = (semantics: number): boolean =>
    accesses > 1 &&
    traffic.some(
      (each) => each.kind & semantics && each.isWritten && (hasAtomics || isExchanged(each)),
    );

  function differenceAt(block: Block, at: number): string | false {
    const { op, operands } = block[at];
    if (has(op, OpTrait.Atomic)) {
      const semantics = numberOf(operands[2]);
      return (
        (semantics & ORDERS) !== 0 &&
        matters(semantics) &&
        "WebGPU's atomics are relaxed, and order no other access"
      );
    }
    if (op !== Op.MemoryBarrier && op !== Op.ControlBarrier) return false;
    const [scope, semantics] = operands.slice(-2).map(numberOf);
    if (op === Op.MemoryBarrier && !isBesideBarrier(block, at) && matters(semantics))
      return "WebGPU orders memory only at a barrier that the whole workgroup waits at";
    const reachesOthers = scope === Scope.Device || scope === Scope.QueueFamily;
    const isPublished = (each: Traffic): boolean =>
      (each.kind & semantics & ~MemorySemantics.WorkgroupMemory) !== 0 && isExchanged(each);
    return (
      reachesOthers &&
      signalsAcross &&
      traffic.some(isPublished) &&
      "WebGPU's barriers order memory only within a workgroup"
    );
  }

  const reported = new Set<string>();
  function check(block: Block): void {
    block.forEach(({ blocks, position }, at) => {
      const difference = differenceAt(block, at);
      if (difference && !reported.has(difference))
        diagnostics.inexact("memory-order", difference, position);
      if (difference) reported.add(difference);
      blocks.forEach(check);
    });
  }
  for (const fn of module.functions) check(bodyOf(fn));
  return false;
}
