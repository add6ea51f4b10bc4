// Atomic operations, barriers and coherent memory. Metal's atomics are all relaxed, so any order
// comes from fences.

import type { Position } from "../../base/sources.js";
import { hasDecoration } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { castTo } from "../../ir/emit/casts.js";
import { keepingNames } from "../../ir/emit/names.js";
import { composed, type Place } from "../../ir/emit/places.js";
import { type Block, bodyOf, Instruction, numberOf } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { indicesOf, rootOf } from "../../ir/pointers.js";
import { Effect, has, OpTrait } from "../../ir/traits.js";
import { F32, intType, isComposite, Type, TypeKind, vectorOf, VOID } from "../../ir/types.js";
import { rewriteModule } from "../../ir/walk.js";
import {
  Decoration,
  MemorySemantics,
  Op,
  Scope,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { isCoherent } from "../text/passes/memory-qualifiers.js";
import { method } from "./calls.js";
import { MslContext } from "./context.js";
import { texelAddress } from "./images.js";
import { needSimdGroups } from "./simd-groups.js";
import { isSharedMemory, mslTypeName, writableSpaceOf } from "./types.js";

const RELAXED = "memory_order_relaxed";
const FENCES = 3.2;

const ATOMICS: Partial<Record<Opcode, readonly [name: string, signed?: boolean]>> = {
  [Op.AtomicLoad]: ["load"],
  [Op.AtomicStore]: ["store"],
  [Op.AtomicExchange]: ["exchange"],
  [Op.AtomicCompareExchange]: ["compare_exchange"],
  [Op.AtomicIAdd]: ["fetch_add"],
  [Op.AtomicFAddEXT]: ["fetch_add"],
  [Op.AtomicISub]: ["fetch_sub"],
  [Op.AtomicSMin]: ["fetch_min", true],
  [Op.AtomicUMin]: ["fetch_min", false],
  [Op.AtomicSMax]: ["fetch_max", true],
  [Op.AtomicUMax]: ["fetch_max", false],
  [Op.AtomicAnd]: ["fetch_and"],
  [Op.AtomicOr]: ["fetch_or"],
  [Op.AtomicXor]: ["fetch_xor"],
};

const FLAGS: readonly (readonly [MemorySemantics, string])[] = [
  [MemorySemantics.UniformMemory, "device"],
  [MemorySemantics.WorkgroupMemory, "threadgroup"],
  [MemorySemantics.ImageMemory, "texture"],
];

const DEVICE_MEMORY = MemorySemantics.UniformMemory | MemorySemantics.ImageMemory;
const BOTH_ORDERS = MemorySemantics.AcquireRelease | MemorySemantics.SequentiallyConsistent;

function flagsOf(semantics: number): string {
  const flags = FLAGS.filter(([bit]) => semantics & bit).map(
    ([, name]) => `mem_flags::mem_${name}`,
  );
  return flags.join(" | ") || "mem_flags::mem_none";
}

function fence(context: MslContext, builder: Builder, scope: Scope, semantics: number): void {
  if (scope === Scope.Invocation || !FLAGS.some(([bit]) => semantics & bit)) return;
  if (!context.mayUse(FENCES)) {
    const difference = `Metal ${context.options.mslVersion} orders memory only at a barrier, and only in a threadgroup`;
    return context.diagnostics.inexact(
      "memory-order",
      difference,
      builder.position,
      "use an mslVersion of 3.2",
    );
  }
  const reach =
    scope === Scope.Workgroup ? "threadgroup" : scope === Scope.Subgroup ? "simdgroup" : "device";
  const args = `${flagsOf(semantics)}, memory_order_seq_cst, thread_scope_${reach}`;
  intrinsic(builder, `atomic_thread_fence(${args})`, VOID, [], Effect.Anything);
}

const isBarrier = ({ op }: Instruction): boolean =>
  op === Op.ControlBarrier || op === Op.MemoryBarrier;
const semanticsOf = ({ operands }: Instruction): number =>
  numberOf(operands[operands.length - 1]) || 0;
const scopeOf = ({ operands }: Instruction): Scope => numberOf(operands[operands.length - 2]) || 0;

/** A memory barrier beside a control barrier becomes a part of it. */
export function lowerMslBarriers(context: MslContext): void {
  const { module } = context;
  const runs = new Map<Instruction, Instruction[]>();
  let fenced = 0;
  // Only through these could another threadgroup learn that it is time to read.
  let signals = false;
  const findRuns = (block: Block): void => {
    let run: Instruction[] = [];
    for (const instruction of block) {
      const { op, operands, blocks } = instruction;
      blocks.forEach(findRuns);
      signals ||= has(op, OpTrait.Atomic) && operands[0].type.storage !== StorageClass.Workgroup;
      if (op === Op.MemoryBarrier) fenced |= semanticsOf(instruction);
      if (isBarrier(instruction)) runs.set(instruction, run).get(instruction)?.push(instruction);
      else if (run.length > 0) run = [];
    }
  };
  for (const fn of module.functions) findRuns(bodyOf(fn));
  const hasFences = Number(context.options.mslVersion ?? FENCES) >= FENCES;

  rewriteModule(module, (barrier, builder) => {
    const run = runs.get(barrier);
    if (!run) return undefined;
    const [scope, semantics] = [scopeOf(barrier), semanticsOf(barrier)];
    const waits = run
      .filter(({ op }) => op === Op.ControlBarrier)
      .map(({ operands }) => numberOf(operands[0]));
    const reachesOthers =
      signals && semantics & DEVICE_MEMORY && scope !== Scope.Workgroup && scope !== Scope.Subgroup;
    const isCovered = waits.some((wait) => wait !== Scope.Subgroup || scope === Scope.Subgroup);
    if (reachesOthers || !isCovered) fence(context, builder, scope, semantics);
    if (barrier.op === Op.MemoryBarrier) return null;
    const isSubgroup = numberOf(barrier.operands[0]) === Scope.Subgroup;
    if (isSubgroup) needSimdGroups(context, barrier.position);
    const memory = run.reduce((all, each) => all | semanticsOf(each), hasFences ? 0 : fenced);
    const call = `${isSubgroup ? "simdgroup" : "threadgroup"}_barrier(${flagsOf(memory)})`;
    intrinsic(builder, call, VOID, [], Effect.Anything);
    return null;
  });
}

/** Metal's exchange may fail for no reason, and a helper invocation's always does. */
function retrying(
  context: MslContext,
  attempt: string,
  unchanged: string,
  position: Position,
): string {
  const isFragment = context.entry.stage === "fragment";
  if (isFragment) context.need(2.3, "compare-exchange in fragment shaders", position);
  return `while (!${attempt} && ${unchanged}${isFragment ? " && !simd_is_helper_thread()" : ""}) {}`;
}

function inMemory(
  context: MslContext,
  builder: Builder,
  name: string,
  stored: Type,
  args: Instruction[],
): Instruction {
  const object = `(${writableSpaceOf(args[0].type)} atomic_${mslTypeName(stored)}*)&$0`;
  const type = name === "store" ? VOID : stored;
  const effect = Effect.Reads | Effect.Writes;
  if (name !== "compare_exchange") {
    const call = `atomic_${name}_explicit(${object}, ${args.length > 1 ? "$1, " : ""}${RELAXED})`;
    return intrinsic(builder, call, type, args, effect);
  }
  const attempt = `atomic_compare_exchange_weak_explicit(object, &seen, value, ${RELAXED}, ${RELAXED})`;
  context.prelude.add(`template <typename Pointer, typename T>
T compare_exchange(Pointer object, T value, T expected) {
  T seen = expected;
  ${retrying(context, attempt, "seen == expected", builder.position)}
  return seen;
}`);
  return intrinsic(builder, `compare_exchange(${object}, $1, $2)`, type, args, effect);
}

function inTexture(
  context: MslContext,
  builder: Builder,
  name: string,
  stored: Type,
  [pointer, ...values]: Instruction[],
): Instruction {
  const [texture, coordinate] = pointer.operands;
  context.need(3.1, "atomics on textures", builder.position);
  if (stored !== texture.type.element.element)
    context.refuse("such atomic on a texture of this type", builder.position);
  const place = texelAddress(builder, texture, coordinate);
  const texels = values.map((value) => builder.splat(value, 4));
  const effect = Effect.Reads | Effect.Writes;
  const texel = vectorOf(stored, 4);
  if (name === "store")
    return method(builder, texture, "atomic_store", VOID, [...place, ...texels], effect);
  if (name !== "compare_exchange")
    return builder.extract(
      method(builder, texture, `atomic_${name}`, texel, [...place, ...texels], effect),
      0,
    );
  const [parameters, args] = [
    place.map(({ type }, i) => `${mslTypeName(type)} at${i}`),
    place.map((_, i) => `at${i}`),
  ].map((list) => list.join(", "));
  const attempt = `image.atomic_compare_exchange_weak(${args}, &seen, value)`;
  context.prelude.add(`template <typename Image, typename T>
T atomic_exchange_texel(Image image, ${parameters}, T value, T expected) {
  T seen = expected;
  ${retrying(context, attempt, "seen.x == expected.x", builder.position)}
  return seen;
}`);
  return builder.extract(
    intrinsic(builder, "atomic_exchange_texel", texel, [texture, ...place, ...texels], effect),
    0,
  );
}

/** It is the cast of the pointer that makes memory atomic, and gives it its sign. */
export function lowerMslAtomic(
  context: MslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction {
  const { op, type, operands, position } = instruction;
  const [pointer, scope, semantics] = operands;
  const held = pointer.type.element;
  const [name, signed] =
    ATOMICS[op] ?? context.refuse("atomic minimum or maximum of floats", position);
  if (held.width !== 32) context.refuse("atomics but on 32 bits", position);
  const isTexel = pointer.op === Op.ImageTexelPointer;
  if (!isTexel && !isSharedMemory(pointer.type))
    context.refuse("atomics but in buffers, textures and threadgroup memory", position);
  if (op === Op.AtomicFAddEXT) {
    if (pointer.type.storage !== StorageClass.StorageBuffer)
      context.refuse("atomic sums of floats but in buffers", position);
    context.need(3, "atomic sums of floats", position);
  }
  const stored =
    op === Op.AtomicFAddEXT
      ? F32
      : intType(32, signed ?? (held.kind === TypeKind.Int && held.signed));
  const values = operands
    .slice(op === Op.AtomicCompareExchange ? 4 : 3)
    .map((value) => castTo(builder, value, stored));

  const order = numberOf(semantics) || 0;
  if (order & (MemorySemantics.Release | BOTH_ORDERS))
    fence(context, builder, numberOf(scope), order);
  const result = (isTexel ? inTexture : inMemory)(context, builder, name, stored, [
    pointer,
    ...values,
  ]);
  if (order & (MemorySemantics.Acquire | BOTH_ORDERS))
    fence(context, builder, numberOf(scope), order);
  return castTo(builder, result, type);
}

function isCoherentAccess(pointer: Instruction): boolean {
  const buffer = rootOf(pointer);
  const [index] = indicesOf(pointer);
  const { members } = buffer.type.element;
  const holders = [buffer, ...(index ? [members[numberOf(index)]] : members)];
  return (
    holders.some(isCoherent) && !holders.some((each) => hasDecoration(each, Decoration.NonWritable))
  );
}

export const hasCoherentBuffers = ({ scan, isFromWgsl }: MslContext): boolean =>
  !isFromWgsl &&
  scan.usedGlobals.some(
    (each) =>
      each.type.storage === StorageClass.StorageBuffer &&
      [each, ...each.type.element.members].some(isCoherent),
  );

/** Only an atomic access is sure to be made, and to see what other threadgroups write. */
export function accessCoherently({ module, diagnostics }: MslContext): void {
  const relaxed = [Scope.Device, MemorySemantics.Relaxed].map((word) => module.uint(word));
  const placeAt = (builder: Builder, pointer: Instruction): Place => {
    const type = pointer.type.element;
    const whole = composed(builder, type, (index) =>
      placeAt(builder, builder.access(pointer, [index])),
    );
    if (isComposite(type)) return whole;
    if (type.width === 32)
      return {
        ...whole,
        load: () => builder.emit(Op.AtomicLoad, type, [pointer, ...relaxed]),
        store: (value) => void builder.emit(Op.AtomicStore, VOID, [pointer, ...relaxed, value]),
      };
    const difference = `Metal cannot make ${type.width}-bit numbers coherent between threadgroups`;
    diagnostics.inexact("memory-order", difference, builder.position);
    return {
      ...whole,
      load: () => builder.load(pointer),
      store: (value) => void builder.store(pointer, value),
    };
  };
  const rewriter = keepingNames(({ op, operands: [pointer, value] }, builder) => {
    if (op !== Op.Load && op !== Op.Store) return undefined;
    if (pointer.type.storage !== StorageClass.StorageBuffer || !isCoherentAccess(pointer))
      return undefined;
    if (op === Op.Load) return placeAt(builder, pointer).load();
    placeAt(builder, pointer).store(value);
    return null;
  });
  rewriteModule(module, rewriter);
}
