// The variables through which a stage talks to its neighbours.
import type { Stage } from "../base/stage.js";
import { BuiltIn, Decoration, StorageClass } from "../spirv/grammar/enums.generated.js";
import { type Annotated, decorationValue, hasDecoration } from "./annotations.js";
import type { Instruction } from "./instruction.js";
import { type Type, TypeKind, withoutArrays } from "./types.js";

export const isVarying = ({ type: { storage } }: Instruction): boolean =>
  storage === StorageClass.Input || storage === StorageClass.Output;

/** Of a variable or a block's member. */
export const builtInIn = (holder: Annotated): BuiltIn | undefined =>
  decorationValue(holder, Decoration.BuiltIn);

export const holdsBuiltIns = (variable: Instruction): boolean =>
  [variable, ...withoutArrays(variable.type.element).members].some((holder) =>
    hasDecoration(holder, Decoration.BuiltIn),
  );

export const locationOf = (holder: Annotated): number | undefined =>
  decorationValue(holder, Decoration.Location);

export const SUBGROUP_MASKS: readonly BuiltIn[] = [
  BuiltIn.SubgroupEqMask,
  BuiltIn.SubgroupGeMask,
  BuiltIn.SubgroupGtMask,
  BuiltIn.SubgroupLeMask,
  BuiltIn.SubgroupLtMask,
];

const ARRAYED_INPUTS: readonly Stage[] = ["tess-control", "tess-evaluation", "geometry"];

const ARRAYED_OUTPUTS: readonly Stage[] = ["tess-control", "mesh"];

/** Whether a varying is an array with an element for each vertex or primitive. */
export function isArrayed(variable: Instruction, stage: Stage): boolean {
  const { element, storage } = variable.type;
  const holders = [variable, ...withoutArrays(element).members];
  if (element.kind !== TypeKind.Array) return false;
  if (holders.some((holder) => hasDecoration(holder, Decoration.Patch))) return false;
  if (hasDecoration(variable, Decoration.PerVertexKHR)) return true;
  return (storage === StorageClass.Input ? ARRAYED_INPUTS : ARRAYED_OUTPUTS).includes(stage);
}

/** How many locations a stage input or output takes. */
export function locationCount(type: Type): number {
  switch (type.kind) {
    case TypeKind.Struct:
      return type.members.reduce((sum, member) => sum + locationCount(member.type), 0);
    case TypeKind.Array:
    case TypeKind.Matrix:
      return Math.max(type.count, 1) * locationCount(type.element);
    default:
      return type.scalar.width === 64 && type.count > 2 ? 2 : 1;
  }
}
