// The passes that leave resources as the target can declare them.
import type { Instruction } from "../../../ir/instruction.js";
import { hasFeature, type Pass } from "../../../ir/passes.js";
import { Has } from "../../../ir/scan.js";
import type { Type } from "../../../ir/types.js";
import { declareUses } from "../../../ir/uses.js";
import { dropUnreachable } from "../../../ir/walk.js";
import { specializePointerParameters } from "../../../lower/shared/pointer-parameters.js";
import { Dim, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";
import { referToHandlesByName } from "./handle-names.js";
import { isResourceArray, splitResourceArrays } from "./resource-arrays.js";

const isPlain = (variable: Instruction): boolean =>
  !isResourceArray(variable) && variable.type.element.image?.dim !== Dim.Buffer;

/** GLSL's front end leaves an instruction for every use, which no lowering of plain resources drops. */
export const interfacePasses = (): Pass<TextContext>[] => [
  { run: ({ module }) => dropUnreachable(module) },
  {
    run: ({ module }) => declareUses(module),
    when: ({ module, options }) => options.from !== "glsl" || !module.globals.every(isPlain),
  },
];

export const hasHandles = ({ module }: TextContext): boolean =>
  module.globals.some(({ type }) => type.storage === StorageClass.UniformConstant);

/**
 * They leave every resource a variable that the target can declare, and every pointer parameter one
 * to a whole local. `cannotPass` tells which handles must be named where they are used.
 */
export const resourcePasses = <Context extends TextContext>(
  cannotPass?: (context: Context) => (handle: Type) => boolean,
): Pass<Context>[] => [
  { run: referToHandlesByName, when: hasHandles },
  {
    run: (context) => specializePointerParameters(context.module, cannotPass?.(context)),
    when: hasFeature(Has.ReferenceParameter),
  },
  {
    run: splitResourceArrays,
    when: ({ target, module }) => !target.hasResourceArrays && module.globals.some(isResourceArray),
  },
];
