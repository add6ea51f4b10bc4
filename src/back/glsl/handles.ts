// Leaves every texture and sampler a name that GLSL can pass, index and sample as the source did.
import { Flag, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { isAccessChain } from "../../ir/pointers.js";
import { isHandle } from "../../ir/types.js";
import { walkModule } from "../../ir/walk.js";
import { specializePointerParameters } from "../../lower/shared/pointer-parameters.js";
import { referToHandlesByName } from "../text/passes/handle-names.js";
import { isResourceArray, splitResourceArrays } from "../text/passes/resource-arrays.js";
import type { Survey } from "../text/passes/survey.js";
import type { Context } from "./context.js";
import { hasMistypedSamplers, typeSamplers } from "./samplers.js";

/** GLSL says so of the index. SPIR-V may say so of anything that follows from it. */
function markNonUniformIndices(module: Module): void {
  const mark = (value: Instruction): void => {
    if (isAccessChain(value)) value.flags |= Flag.NonUniform;
    for (const operand of value.operands)
      if (isAccessChain(operand) || isHandle(operand.type)) mark(operand);
  };
  walkModule(module, (instruction) => {
    const isMarked = [
      instruction,
      ...(isAccessChain(instruction) ? instruction.operands : []),
    ].some(({ flags }) => flags & Flag.NonUniform);
    if (isMarked) mark(instruction);
  });
}

export function lowerHandles(context: Context, found: Survey): void {
  const { module, isEs, changes } = context;
  markNonUniformIndices(module);
  referToHandlesByName(module);
  // Each use of such a handle must know its variable.
  const needsViews = isEs || hasMistypedSamplers(module);
  if (found.hasPointerParameters)
    specializePointerParameters(module, ({ image }) => needsViews || image?.storage === true);
  if (isEs && module.globals.some(isResourceArray))
    splitResourceArrays(module, changes, found.usedGlobals);
  typeSamplers(context);
}
