// Atomic operations and barriers.
import type { Builder } from "../../ir/builder.js";
import { castTo } from "../../ir/emit/casts.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Effect } from "../../ir/traits.js";
import { type Type, TypeKind, VOID } from "../../ir/types.js";
import { MemorySemantics, Op, Scope } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import type { GlslContext } from "./context.js";
import { texelArguments } from "./images.js";
import { formatName } from "./types.js";

const ATOMICS: Partial<Record<Opcode, string>> = {
  [Op.AtomicLoad]: "Load",
  [Op.AtomicStore]: "Store",
  [Op.AtomicExchange]: "Exchange",
  [Op.AtomicCompareExchange]: "CompSwap",
  [Op.AtomicIAdd]: "Add",
  [Op.AtomicISub]: "Add",
  [Op.AtomicFAddEXT]: "Add",
  [Op.AtomicSMin]: "Min",
  [Op.AtomicUMin]: "Min",
  [Op.AtomicFMinEXT]: "Min",
  [Op.AtomicSMax]: "Max",
  [Op.AtomicUMax]: "Max",
  [Op.AtomicFMaxEXT]: "Max",
  [Op.AtomicAnd]: "And",
  [Op.AtomicOr]: "Or",
  [Op.AtomicXor]: "Xor",
};

const BUFFERS = MemorySemantics.UniformMemory;
const SHARED = MemorySemantics.WorkgroupMemory;
const TEXELS = MemorySemantics.ImageMemory;
const ANY_MEMORY = BUFFERS | SHARED | TEXELS;
const ORDERS = MemorySemantics.Acquire | MemorySemantics.Release | MemorySemantics.AcquireRelease;

/** GLSL gives the storage and the order apart, and wants both or neither. */
function splitSemantics(semantics: number): number[] {
  const storage = semantics & ANY_MEMORY;
  const order =
    semantics & MemorySemantics.SequentiallyConsistent
      ? MemorySemantics.AcquireRelease
      : semantics & ORDERS;
  return storage && order ? [storage, order] : [0, 0];
}

function atomicValues(
  builder: Builder,
  { op, operands }: Instruction,
  stored: Type,
): Instruction[] {
  const values = operands
    .slice(op === Op.AtomicCompareExchange ? 4 : 3)
    .map((value) => castTo(builder, value, stored));
  return op === Op.AtomicISub ? [builder.emit(Op.SNegate, stored, values)] : values.reverse();
}

const hasAtomicFormat = ({ image }: Type): boolean =>
  image !== undefined && /^r(32|64)/.test(formatName(image.format) ?? "");

function lowerAtomicCall(
  context: GlslContext,
  builder: Builder,
  instruction: Instruction,
  name: string,
): Instruction {
  const { op, type, operands, position } = instruction;
  const [pointer, scope] = operands;
  const stored = pointer.type.element;
  const isTexel = pointer.op === Op.ImageTexelPointer;
  context.need(isTexel ? "atomics on textures" : "atomics", position);
  if (stored.kind === TypeKind.Float || stored.width === 64)
    context.need("atomics on floats or on 64 bits", position);
  if (stored.kind === TypeKind.Vector) context.refuse("atomics on vectors", position);
  if (stored.kind === TypeKind.Float) {
    context.extensions.add("EXT_shader_atomic_float");
    if (stored.width === 16 || name === "Min" || name === "Max")
      context.extensions.add("EXT_shader_atomic_float2");
  } else if (stored.width === 64) context.extensions.add("EXT_shader_atomic_int64");

  if (isTexel && !hasAtomicFormat(pointer.operands[0].type.element))
    context.refuse("atomics on an image without a format of one 32- or 64-bit channel", position);
  const target = isTexel
    ? texelArguments(builder, pointer.operands[0], pointer.operands[1], pointer.operands[2])
    : [pointer];
  const args = [...target, ...atomicValues(builder, instruction, stored)];
  const semantics = operands
    .slice(2, op === Op.AtomicCompareExchange ? 4 : 3)
    .flatMap((each) => splitSemantics(numberOf(each) || 0));
  const call = (name: string, result: Type): Instruction =>
    intrinsic(
      builder,
      `${isTexel ? "imageAtomic" : "atomic"}${name}`,
      result,
      args,
      Effect.Reads | Effect.Writes,
    );
  if (!context.has("memory scopes")) {
    // OpenGL has only relaxed operations that both read and write.
    const fence = (): unknown =>
      semantics.some(Boolean) && intrinsic(builder, "memoryBarrier", VOID, [], Effect.Anything);
    if (name === "Load") args.push(builder.module.filled(stored, 0));
    fence();
    const old = call(name === "Load" ? "Or" : name === "Store" ? "Exchange" : name, stored);
    fence();
    return type === VOID ? old : castTo(builder, old, type);
  }
  if (name === "Load" || name === "Store" || semantics.some(Boolean)) {
    context.extensions.add("KHR_memory_scope_semantics");
    const reach = numberOf(scope) === Scope.QueueFamily ? Scope.Device : numberOf(scope);
    args.push(...[reach, ...semantics].map((word) => builder.module.int(word)));
  }
  const result = call(name, type === VOID ? VOID : stored);
  return castTo(builder, result, type);
}

function fenceNames({ entry }: GlslContext, scope: number, memory: number): string[] {
  const kinds = [
    memory & BUFFERS && "Buffer",
    memory & TEXELS && "Image",
    memory & SHARED && entry.workgroupSize && "Shared",
  ].filter((kind) => typeof kind === "string");
  const stem = scope === Scope.Subgroup ? "subgroupMemoryBarrier" : "memoryBarrier";
  if (kinds.length < 2) return kinds.map((kind) => stem + kind);
  return [scope === Scope.Workgroup && entry.workgroupSize ? "groupMemoryBarrier" : stem];
}

function lowerBarrier(
  context: GlslContext,
  builder: Builder,
  { op, operands, position }: Instruction,
): null {
  const [semantics, scope, waiting] = operands.map((operand) => numberOf(operand) || 0).reverse();
  const isSubgroup = scope === Scope.Subgroup || waiting === Scope.Subgroup;
  context.need("barriers", position);
  if (isSubgroup) context.need("subgroups", position, "KHR_shader_subgroup_basic");
  let names: string[];
  if (op === Op.MemoryBarrier) names = fenceNames(context, scope, semantics);
  else if (waiting === Scope.Subgroup) names = ["subgroupBarrier"];
  // A workgroup's barrier orders its shared memory by itself.
  else names = [...fenceNames(context, scope, semantics & ~SHARED), "barrier"];
  if (names.some((name) => name !== "barrier")) context.need("memory barriers", position);
  // Those for one kind of memory came with compute shaders.
  if (!context.has("compute stage")) names = names.map((name) => name.replace(/Buffer|Image/, ""));
  for (const name of names) intrinsic(builder, name, VOID, [], Effect.Anything);
  return null;
}

/** Gives undefined for any other instruction. */
export function lowerSynchronization(
  context: GlslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction | null | undefined {
  const { op } = instruction;
  if (op === Op.ImageTexelPointer) return null;
  if (op === Op.ControlBarrier || op === Op.MemoryBarrier)
    return lowerBarrier(context, builder, instruction);
  const name = ATOMICS[op];
  return name === undefined ? undefined : lowerAtomicCall(context, builder, instruction, name);
}
