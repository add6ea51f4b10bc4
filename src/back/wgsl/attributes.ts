// Spells what WGSL says of an entry point's parameters and results, and of padded members.
import { hasDecoration, Note } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import type { EntryPoint } from "../../ir/module.js";
import type { Member } from "../../ir/types.js";
import { builtInIn, locationOf } from "../../ir/varyings.js";
import { BuiltIn, Decoration, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { isInterpolated } from "../text/passes/varying-parts.js";
import { builtInValues } from "./built-in-values.js";
import type { WgslContext } from "./context.js";
import { depthModeOf, isSecondSource } from "./stages.js";

function interpolationOf(slot: Instruction): string {
  if (hasDecoration(slot, Decoration.Flat))
    return `@interpolate(flat${hasDecoration(slot, Note.EitherVertex) ? ", either" : ""}) `;
  const isLinear = hasDecoration(slot, Decoration.NoPerspective);
  const sampling = hasDecoration(slot, Decoration.Sample)
    ? ", sample"
    : hasDecoration(slot, Decoration.Centroid)
      ? ", centroid"
      : "";
  return isLinear || sampling
    ? `@interpolate(${isLinear ? "linear" : "perspective"}${sampling}) `
    : "";
}

function varyingAttributes(context: WgslContext, slot: Instruction): string {
  const entry = context.module.entryPoints.find(({ varyings }) =>
    varyings.includes(slot),
  ) as EntryPoint;
  const { stage, varyings } = entry;
  const builtIn = builtInIn(slot);
  if (builtIn !== undefined) {
    const isInvariant = builtIn === BuiltIn.Position && hasDecoration(slot, Decoration.Invariant);
    const mode = builtIn === BuiltIn.FragDepth && depthModeOf(context, entry);
    return `@builtin(${builtInValues().get(builtIn)?.name}${mode ? `, ${mode}` : ""}) ${isInvariant ? "@invariant " : ""}`;
  }
  const { storage } = slot.type;
  const location = `@location(${locationOf(slot) ?? 0}) `;
  if (isInterpolated(stage, storage)) return location + interpolationOf(slot);
  if (storage === StorageClass.Input || !varyings.some(isSecondSource)) return location;
  return `${location}@blend_src(${Number(isSecondSource(slot))}) `;
}

/** Each attribute ends in a space. */
export function attributesOf(context: WgslContext, holder: Instruction | Member): string {
  const slot = context.carried.get(holder);
  if (slot) return varyingAttributes(context, slot);
  const { alignment, size } = context.paddings.get(holder as Member) ?? {};
  return (alignment ? `@align(${alignment}) ` : "") + (size ? `@size(${size}) ` : "");
}
