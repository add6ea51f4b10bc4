// Fits a stage's own inputs and outputs to what GLSL allows there.

import { decorate, decorationValue, hasDecoration, undecorate } from "../../ir/annotations.js";
import { Instruction } from "../../ir/instruction.js";
import { containsType, Type, TypeKind, withoutArrays } from "../../ir/types.js";
import { reachableFrom } from "../../ir/walk.js";
import { splitVaryingBlocks } from "../../lower/varying-blocks.js";
import { Decoration, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { lowerBuiltIns } from "./built-ins.js";
import { Context } from "./context.js";
import { isInterpolated } from "./qualifiers.js";
import { varyingName } from "./vocabulary.js";

const needsFlat = (type: Type): boolean =>
  containsType(type, ({ scalar }) => scalar.kind === TypeKind.Int || scalar.width === 64);

function fitVarying(context: Context, variable: Instruction): void {
  const { entry, isEs, fixedNames } = context;
  const { storage, element } = variable.type;
  if (!isInterpolated(context, storage)) {
    if (isEs && storage === StorageClass.Input && element.kind === TypeKind.Array)
      context.refuse("arrays of vertex attributes", variable.position);
    return;
  }
  const block = withoutArrays(element);
  const canInterpolate =
    (isEs || entry.stage === "fragment") && !hasDecoration(variable, Decoration.PerVertexKHR);
  for (const holder of block.isBlock ? block.members : [variable]) {
    const type = holder === variable ? element : holder.type;
    if (canInterpolate && needsFlat(type) && !hasDecoration(variable, Decoration.Flat))
      decorate(holder, Decoration.Flat);
    // GLSL takes only one way to interpolate.
    if (hasDecoration(holder, Decoration.Flat)) undecorate(holder, Decoration.NoPerspective);
  }
  // WebGL matches varyings by name, and the stages may have been compiled apart.
  if (isEs)
    fixedNames.set(variable, varyingName(decorationValue(variable, Decoration.Location) ?? 0));
}

export function lowerVaryings(context: Context): void {
  const { module, entry, isEs } = context;
  lowerBuiltIns(context);
  const isKept = ({ type }: Instruction): boolean => !isEs && isInterpolated(context, type.storage);
  splitVaryingBlocks(module, isKept);
  const used = new Set(reachableFrom(module, [entry.fn]).globals);
  // WebGL refuses an input that no output matches, used or not.
  const isIdle = (variable: Instruction): boolean =>
    isEs && variable.type.storage === StorageClass.Input && !used.has(variable);
  entry.varyings = entry.varyings.filter((variable) => !isIdle(variable));
  for (const variable of entry.varyings)
    if (!context.fixedNames.has(variable)) fitVarying(context, variable);
}
