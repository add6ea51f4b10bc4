// The variables through which a stage talks to its neighbours.
import type { Stage } from "../base/stage.js";
import { BuiltIn, Decoration, StorageClass } from "../spirv/grammar/enums.generated.js";
import { type Annotated, decorate, decorationValue, hasDecoration } from "./annotations.js";
import type { Instruction } from "./instruction.js";
import type { EntryPoint, Module } from "./module.js";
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
      return type.members.reduce(
        (sum, member) =>
          sum +
          locationCount(
            hasDecoration(member, Decoration.PerViewNV) ? member.type.element : member.type,
          ),
        0,
      );
    case TypeKind.Array:
    case TypeKind.Matrix:
      return Math.max(type.count, 1) * locationCount(type.element);
    default:
      return type.scalar.width === 64 && type.count > 2 ? 2 : 1;
  }
}

/** The constants that stand for `gl_DepthRange`. They have the last ids that WebGPU allows. */
export const DEPTH_RANGE = [
  { name: "depthRangeNear", id: 65534, value: 0, inOpenGl: "gl_DepthRange.near" },
  { name: "depthRangeFar", id: 65535, value: 1, inOpenGl: "gl_DepthRange.far" },
];

/** An entry point's variable for a built-in input. It is added if there is none. */
export function builtInInput(
  module: Module,
  { varyings, fn, stage }: EntryPoint,
  builtIn: BuiltIn,
  type: Type,
  name = "",
): Instruction {
  let variable = varyings.find(
    (each) => builtInIn(each) === builtIn && each.type.storage === StorageClass.Input,
  );
  if (variable) return variable;
  variable = module.addGlobal(name, type, StorageClass.Input, fn.position);
  decorate(variable, Decoration.BuiltIn, builtIn);
  if (stage === "fragment" && type.kind === TypeKind.Int) decorate(variable, Decoration.Flat);
  varyings.push(variable);
  return variable;
}

/** The same for code that any entry point may run. Only those that do run it will use the variable. */
export function sharedInput(module: Module, builtIn: BuiltIn, type: Type, name = ""): Instruction {
  const isIt = (each: Instruction): boolean =>
    builtInIn(each) === builtIn && each.type.storage === StorageClass.Input;
  return (
    module.globals.find(isIt) ?? builtInInput(module, module.entryPoints[0], builtIn, type, name)
  );
}
