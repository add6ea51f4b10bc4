// Atomic operations and barriers.

import type { Opcode } from "../../../ir/opcodes.js";
import { type Type, VOID } from "../../../ir/types.js";
import {
  MemorySemantics,
  Op,
  Scope,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { type ByScalar, opcodeFor } from "../../shared/operators.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { baseOf, type Expression, Kind } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { WORKGROUP_STAGES } from "../state/stage.js";
import type { Typed } from "../state/typed.js";
import { type HlslType, isBool, isNumeric } from "../state/types.js";
import { requireWritable } from "../values/places.js";
import type { Call, Handler, Row } from "./call.js";

/** For floats, signed and unsigned integers. */
export const ATOMICS: Record<string, ByScalar | undefined> = {
  InterlockedAdd: [Op.AtomicFAddEXT, Op.AtomicIAdd, Op.AtomicIAdd],
  InterlockedAnd: [Op.Nop, Op.AtomicAnd, Op.AtomicAnd],
  InterlockedOr: [Op.Nop, Op.AtomicOr, Op.AtomicOr],
  InterlockedXor: [Op.Nop, Op.AtomicXor, Op.AtomicXor],
  InterlockedMin: [Op.AtomicFMinEXT, Op.AtomicSMin, Op.AtomicUMin],
  InterlockedMax: [Op.AtomicFMaxEXT, Op.AtomicSMax, Op.AtomicUMax],
  InterlockedExchange: [Op.AtomicExchange, Op.AtomicExchange, Op.AtomicExchange],
  InterlockedCompareExchange: [Op.Nop, Op.AtomicCompareExchange, Op.AtomicCompareExchange],
  InterlockedCompareStore: [Op.Nop, Op.AtomicCompareExchange, Op.AtomicCompareExchange],
};

export function atomic(
  tree: TreeBuilder,
  op: Opcode,
  type: Type,
  pointer: Expression,
  scope: Scope,
  values: readonly Expression[],
): Expression {
  const relaxed = values.map(() => tree.uint(MemorySemantics.Relaxed));
  return tree.operation(op, type, [pointer, tree.uint(scope), ...relaxed, ...values]);
}

/** The first argument has given `pointer`. `opcodeType` decides whether the numbers have a sign. */
export function finishAtomic(
  call: Call,
  pointer: Expression,
  type: HlslType,
  scope: Scope,
  opcodeType = type,
): Typed {
  const { c, tree, args } = call;
  const name = call.name.replace(/(?:64|Float(?:Bitwise)?)$/, "");
  // These take floats, and work on their bits.
  const given = call.name.includes("Float") ? c.types.float : type;
  const as = (to: HlslType, value: Expression): Expression =>
    given === type ? value : tree.operation(Op.Bitcast, to.ir, [value]);
  const op = opcodeFor(ATOMICS[name] as ByScalar, opcodeType.ir);
  if (op === Op.Nop) call.refuse("it takes integers");
  const count = name.includes("Compare") ? 2 : 1;
  call.expectCount(
    count + (name.endsWith("Exchange") ? 2 : 1),
    count + (name.endsWith("Store") ? 1 : 2),
  );
  const held = call.steps.hold(pointer);
  const values = Array.from({ length: count }, (_, i) =>
    as(type, call.value(i + 1, given)),
  ).reverse();
  const old = call.steps.hold(atomic(call.tree, op, type.ir, held, scope, values));
  if (args.length > count + 1) call.output(count + 1, given, as(given, old));
  return call.done();
}

const SCOPES: Partial<Record<StorageClass, Scope>> = {
  [StorageClass.Workgroup]: Scope.Workgroup,
  [StorageClass.TaskPayloadWorkgroupEXT]: Scope.Workgroup,
  [StorageClass.StorageBuffer]: Scope.Device,
  [StorageClass.PhysicalStorageBuffer]: Scope.Device,
};

function interlocked(call: Call): Typed {
  const { c, tree, name } = call;
  call.expectCount(2, 4);
  const [target] = call.args;
  const { type, node, ways } = target;
  if (!isNumeric(type) || type.size !== 1 || isBool(type))
    call.refuse("its target must be one number");
  requireWritable(c, target, "change");
  if (ways?.address) return finishAtomic(call, ways.address(), type.scalar, Scope.Device);
  const base = baseOf(node);
  const storage =
    base.kind === Kind.Dereference ? base.operands[0].type.storage : base.variable?.storage;
  const scope =
    (storage === undefined || ways?.open ? undefined : SCOPES[storage]) ??
    c.fail(
      "invalid-atomic",
      `the target of '${name}' must be groupshared, or in a buffer or a texture`,
    );
  return finishAtomic(call, tree.address(node), type.scalar, scope);
}

export function barrier(
  { tree }: Context,
  scope: Scope,
  memory: MemorySemantics,
  waits: boolean,
): Expression {
  const operands = [tree.uint(scope), tree.uint(memory && memory | MemorySemantics.AcquireRelease)];
  if (!waits) return tree.operation(Op.MemoryBarrier, VOID, operands);
  return tree.operation(Op.ControlBarrier, VOID, [tree.uint(Scope.Workgroup), ...operands]);
}

const DEVICE_MEMORY = MemorySemantics.UniformMemory | MemorySemantics.ImageMemory;
const BARRIERS: readonly (readonly [string, Scope, MemorySemantics])[] = [
  ["Group", Scope.Workgroup, MemorySemantics.WorkgroupMemory],
  ["Device", Scope.Device, DEVICE_MEMORY],
  ["All", Scope.Device, DEVICE_MEMORY | MemorySemantics.WorkgroupMemory],
];

const barrierHandler =
  (scope: Scope, memory: MemorySemantics): Handler =>
  (call) => {
    const { c, name } = call;
    const waits = name.endsWith("Sync");
    call.expectCount(0);
    if (waits || scope === Scope.Workgroup) c.stage.expect(WORKGROUP_STAGES);
    return c.effect(barrier(c, scope, memory, waits));
  };

/** The two kinds of flag that Shader Model 6.8's `Barrier` takes. */
export const enum MemoryFlag {
  Views = 1,
  GroupShared = 2,
  AllMemory = 15,
}

export const enum BarrierFlag {
  GroupSync = 1,
  GroupScope = 2,
  DeviceScope = 4,
}

/** Its first argument is flags for kinds of memory, or one resource. */
function flaggedBarrier(call: Call): Typed {
  const { c, args } = call;
  call.expectCount(2);
  const flagsAt = (index: number): number =>
    (call.converted(index, c.types.uint).value as number | undefined) ??
    c.fail("not-constant", "the flags of a barrier must be constants");
  const kinds = args[0].type.object?.isWritable ? MemoryFlag.Views : flagsAt(0);
  const flags = flagsAt(1);
  const hasGroups = WORKGROUP_STAGES.includes(c.stage.stage);
  const waits = (flags & BarrierFlag.GroupSync) !== 0;
  const memory =
    (kinds & MemoryFlag.Views ? DEVICE_MEMORY : 0) |
    (kinds & MemoryFlag.GroupShared && hasGroups ? MemorySemantics.WorkgroupMemory : 0);
  if (waits) c.stage.expect(WORKGROUP_STAGES);
  if (!waits && !memory) return c.effect();
  const isWide = (flags & BarrierFlag.DeviceScope) !== 0 || !hasGroups;
  return c.effect(barrier(c, isWide ? Scope.Device : Scope.Workgroup, memory, waits));
}

export const memoryRows = (): Row[] => [
  ["Barrier", flaggedBarrier],
  [Object.keys(ATOMICS).join(" "), interlocked],
  ...BARRIERS.map(([name, scope, memory]): Row => [
    `${name}MemoryBarrier ${name}MemoryBarrierWithGroupSync`,
    barrierHandler(scope, memory),
  ]),
];
