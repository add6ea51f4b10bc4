// 8 and 16-bit types have one capability for each kind of storage, and another for computing with
// them. Many devices have only the first, so a module that only loads and converts asks for no more.
import type { Builder } from "../../ir/builder.js";
import { converted } from "../../ir/emit/casts.js";
import { bodyOf, type Instruction, type Value } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { isFloating } from "../../ir/traits.js";
import {
  containsType,
  F32,
  intType,
  isAggregate,
  isBasic,
  isScalarOrVector,
  type Type,
  TypeKind,
  withScalar,
} from "../../ir/types.js";
import { contains } from "../../ir/walk.js";
import { Capability, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Requirements } from "./requirements.js";

/** For 8 bits, then for 16. */
const STORAGE: Partial<Record<StorageClass, readonly (Capability | undefined)[]>> = {
  [StorageClass.StorageBuffer]: [
    Capability.StorageBuffer8BitAccess,
    Capability.StorageBuffer16BitAccess,
  ],
  [StorageClass.PhysicalStorageBuffer]: [
    Capability.StorageBuffer8BitAccess,
    Capability.StorageBuffer16BitAccess,
  ],
  [StorageClass.Uniform]: [
    Capability.UniformAndStorageBuffer8BitAccess,
    Capability.UniformAndStorageBuffer16BitAccess,
  ],
  [StorageClass.PushConstant]: [Capability.StoragePushConstant8, Capability.StoragePushConstant16],
  [StorageClass.Input]: [undefined, Capability.StorageInputOutput16],
  [StorageClass.Output]: [undefined, Capability.StorageInputOutput16],
};

const WORKGROUP_BLOCK = [
  Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
  Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

function arithmeticCapability({ kind, width }: Type): Capability {
  if (kind === TypeKind.Float) return Capability.Float16;
  return width === 8 ? Capability.Int8 : Capability.Int16;
}

/** Whether the storage capabilities alone allow the instruction. */
function onlyMoves({ op, type, operands, name }: Instruction): boolean {
  // The validator counts an OpName as a use.
  if (name && type.scalar.width < 32) return false;
  if (op === Op.Load || op === Op.CopyObject) return isBasic(type);
  if (op === Op.Store) return isBasic(operands[1].type);
  return op === Op.FConvert || op === Op.SConvert || op === Op.UConvert;
}

/** `declared` is every type in the module, and `narrow` is one scalar type among them. */
export function requireNarrowType(
  needs: Requirements,
  module: Module,
  declared: Iterable<Type>,
  narrow: Type,
): void {
  const isMadeOf = ({ kind, element, scalar }: Type): boolean =>
    (kind === TypeKind.Foreign ? element : scalar) === narrow;
  const holds = (type: Type): boolean =>
    isAggregate(type) ? containsType(type, isMadeOf) : isMadeOf(type);
  let isStored = false;
  let isComputed = module.specializations.some(({ type }) => holds(type));

  for (const { kind, storage, element } of declared) {
    if (kind !== TypeKind.Pointer || !holds(element)) continue;
    const isSharedBlock = storage === StorageClass.Workgroup && element.isBlock;
    const capability = (isSharedBlock ? WORKGROUP_BLOCK : STORAGE[storage])?.[narrow.width / 8 - 1];
    if (capability) needs.capability(capability);
    if (capability) isStored = true;
    else isComputed = true;
  }
  // Its own capability allows all that can be done with it.
  if (narrow.encoding) return;
  if (isComputed || !isStored) return needs.capability(arithmeticCapability(narrow));

  const holdsNarrowConstant = (operand: Instruction): boolean =>
    isFloating(operand.op) && (holds(operand.type) || operand.operands.some(holdsNarrowConstant));
  const takes = ({ type }: Instruction): boolean => holds(type);
  const computes = (instruction: Instruction): boolean => {
    const { op, type, operands } = instruction;
    return (
      // A local's pointer type is not declared if it has become a phi.
      (op === Op.Variable && holds(type.element)) ||
      operands.some(holdsNarrowConstant) ||
      (!onlyMoves(instruction) && (holds(type) || operands.some(takes)))
    );
  };
  if (module.functions.some((fn) => contains(bodyOf(fn), computes)))
    needs.capability(arithmeticCapability(narrow));
}

/** The storage capabilities allow no narrow constant, but they allow a wide one to be converted. */
export function widenStoredConstant(builder: Builder, { operands }: Instruction): undefined {
  const [pointer, { type, value }] = operands;
  const { kind, signed } = type.scalar;
  if (!STORAGE[pointer.type.storage] || !isScalarOrVector(type) || type.scalar.encoding) return;
  const wide = withScalar(type, kind === TypeKind.Float ? F32 : intType(32, signed));
  operands[1] = converted(builder, builder.module.constant(wide, value as Value), type.scalar);
}
