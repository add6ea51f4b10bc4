// What the passes may assume about memory: which accesses can alias, and which must stay as they are.
import { type Annotated, decorationValue, hasDecoration } from "../../ir/annotations.js";
import { decodeImageOptions } from "../../ir/images.js";
import { type Block, bodyOf, type Instruction, numberOf } from "../../ir/instruction.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { isAccessChain, isLocalPointer, rootOf } from "../../ir/pointers.js";
import { Effect, effectOf } from "../../ir/traits.js";
import { containsType, type Type, TypeKind, withoutArrays } from "../../ir/types.js";
import { SUBGROUP_MASKS } from "../../ir/varyings.js";
import {
  BuiltIn,
  Decoration,
  ImageOperands,
  MemoryAccess,
  Op,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";

/** Any two pointers into one region may alias, and pointers into different regions never do. */
export const enum Region {
  /** Two bindings, or a binding and an address, can be the same bytes. */
  Buffers,
  Workgroup,
  Outputs,
  Other,
  /** Nothing changes it while an invocation runs. It is last, and counts the others. */
  ReadOnly,
}

/** Inputs that a demotion or a call to another shader can change. */
function isChangingInput(variable: Instruction): boolean {
  const builtIn = decorationValue(variable, Decoration.BuiltIn);
  switch (builtIn) {
    case undefined:
      return false;
    case BuiltIn.HelperInvocation:
    case BuiltIn.RayTmaxKHR:
    case BuiltIn.HitTNV:
    case BuiltIn.SubgroupSize:
    case BuiltIn.SubgroupLocalInvocationId:
    case BuiltIn.WarpIDNV:
    case BuiltIn.SMIDNV:
      return true;
    default:
      return SUBGROUP_MASKS.includes(builtIn);
  }
}

export function regionOf(pointer: Instruction): Region {
  switch (pointer.type.storage) {
    case StorageClass.Input:
      return isChangingInput(rootOf(pointer)) ? Region.Other : Region.ReadOnly;
    case StorageClass.Uniform:
    case StorageClass.UniformConstant:
    case StorageClass.PushConstant:
      return Region.ReadOnly;
    case StorageClass.StorageBuffer:
    case StorageClass.PhysicalStorageBuffer:
    case StorageClass.ShaderRecordBufferKHR:
      return Region.Buffers;
    case StorageClass.Workgroup:
      return Region.Workgroup;
    case StorageClass.Output:
      return Region.Outputs;
    default:
      return Region.Other;
  }
}

export function isVolatileOrCoherent({ annotations }: Annotated): boolean {
  for (let i = 0; i < annotations.length; i++) {
    const { decoration } = annotations[i];
    if (decoration === Decoration.Volatile || decoration === Decoration.Coherent) return true;
  }
  return false;
}

/** A flat struct of up to this many members is quicker to search than to look up. */
const FEW_MEMBERS = 16;

const typesWithVolatileMembers = new WeakMap<Type, boolean>();

function hasVolatileMember(type: Type): boolean {
  const { members } = withoutArrays(type);
  if (members.length > FEW_MEMBERS) return hasVolatileMemberAtAnyDepth(type);
  for (const member of members) {
    if (isVolatileOrCoherent(member)) return true;
    if (withoutArrays(member.type).members.length > 0) return hasVolatileMemberAtAnyDepth(type);
  }
  return false;
}

function hasVolatileMemberAtAnyDepth(type: Type): boolean {
  let has = typesWithVolatileMembers.get(type);
  if (has === undefined) {
    has = containsType(type, ({ members }) => members.some(isVolatileOrCoherent));
    typesWithVolatileMembers.set(type, has);
  }
  return has;
}

/** Whether others may change or watch the memory at any time. One such member counts for all. */
function isWatched(pointer: Instruction): boolean {
  const { kind, storage } = pointer.type;
  // Nothing is known of what an untyped pointer points to.
  if (kind !== TypeKind.Pointer) return true;
  // The decorations on an image are about its texels, and not about its descriptor.
  if (storage === StorageClass.UniformConstant) return false;
  const root = rootOf(pointer);
  if (storage === StorageClass.Function || storage === StorageClass.Private) {
    return hasDecoration(root, Decoration.Volatile);
  }
  if (isVolatileOrCoherent(root) || hasVolatileMember(root.type.element)) return true;
  if (root.op === Op.Variable) return false;
  // The decorations are wherever this pointer came from, unless it is the address of a whole block.
  return !(storage === StorageClass.PhysicalStorageBuffer && root.type.element.isBlock);
}

/** Whether a load or store is more than its value: it is never merged, moved or removed. */
function isOrdered({ op, operands }: Instruction): boolean {
  const maskIndex = op === Op.Load ? 1 : 2;
  if (op !== Ir.StoreSwizzle && operands.length > maskIndex) {
    const harmless = MemoryAccess.Aligned | MemoryAccess.Nontemporal;
    if (numberOf(operands[maskIndex]) & ~harmless) return true;
  }
  return isWatched(operands[0]);
}

function readsWatchedTexel(read: Instruction): boolean {
  const [image] = read.operands;
  if ((decodeImageOptions(read).flags ?? 0) & ImageOperands.VolatileTexel) return true;
  const root = image.op === Op.Load ? rootOf(image.operands[0]) : image;
  return root.op !== Op.Variable || isVolatileOrCoherent(root);
}

export const isStore = (op: Opcode): boolean => op === Op.Store || op === Ir.StoreSwizzle;

/** Like `effectOf`, but it knows volatile and coherent memory. */
export function effectsOf(instruction: Instruction): Effect {
  const { op } = instruction;
  if (op === Op.Load) return isOrdered(instruction) ? Effect.Anything : Effect.Reads;
  if (isStore(op)) return isOrdered(instruction) ? Effect.Anything : Effect.Writes;
  if (op === Op.ImageRead || op === Op.ImageSparseRead) {
    return readsWatchedTexel(instruction) ? Effect.Anything : Effect.Reads;
  }
  return op === Op.Variable ? Effect.Pure : effectOf(op);
}

/** Whether the instruction only loads, stores or narrows the pointer that is its first operand. */
export function isPlainAccess(instruction: Instruction): boolean {
  const { op } = instruction;
  if (op === Op.Load || isStore(op)) return !isOrdered(instruction);
  return isAccessChain(instruction) || op === Op.CopyObject;
}

function gatherLocals(block: Block, declared: Instruction[], escaped: Set<Instruction>): void {
  for (let j = 0; j < block.length; j++) {
    const instruction = block[j];
    const { op, operands, blocks } = instruction;
    if (op === Op.Variable) declared.push(instruction);
    for (let i = 0; i < operands.length; i++) {
      if (!isLocalPointer(operands[i]) || (i === 0 && isPlainAccess(instruction))) continue;
      escaped.add(rootOf(operands[i]));
    }
    for (let i = 0; i < blocks.length; i++) gatherLocals(blocks[i], declared, escaped);
  }
}

/**
 * The variables of a function whose address goes nowhere, so that nothing aliases them and every
 * access to them can be seen.
 */
export function listLocals(fn: Instruction): Instruction[] {
  const declared: Instruction[] = [];
  const escaped = new Set<Instruction>();
  gatherLocals(bodyOf(fn), declared, escaped);
  return escaped.size === 0 ? declared : declared.filter((variable) => !escaped.has(variable));
}

export const findLocals = (fn: Instruction): Set<Instruction> => new Set(listLocals(fn));
