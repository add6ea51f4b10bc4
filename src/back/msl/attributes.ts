// Spells what Metal says of an entry point, and of its inputs and outputs.

import { decorationValue, hasDecoration } from "../../ir/annotations.js";
import { Instruction, numberOf } from "../../ir/instruction.js";
import type { EntryPoint } from "../../ir/module.js";
import { builtInIn, locationOf } from "../../ir/varyings.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  Op,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { builtInAttributes } from "./built-ins.js";
import { MslContext } from "./context.js";
import { hasMode } from "./stages.js";

function interpolationOf(slot: Instruction): string {
  if (hasDecoration(slot, Decoration.Flat)) return ", flat";
  const isLinear = hasDecoration(slot, Decoration.NoPerspective);
  const place = hasDecoration(slot, Decoration.Sample)
    ? "sample"
    : hasDecoration(slot, Decoration.Centroid)
      ? "centroid"
      : "center";
  return isLinear || place !== "center" ? `, ${place}_${isLinear ? "no_" : ""}perspective` : "";
}

/** What follows a built-in's own attribute. */
function qualifierOf({ entry }: MslContext, slot: Instruction): string {
  switch (builtInIn(slot)) {
    case BuiltIn.Position:
      return hasDecoration(slot, Decoration.Invariant) ? ", invariant" : "";
    case BuiltIn.FragDepth:
      if (hasMode(entry, ExecutionMode.DepthGreater)) return "(greater)";
      return hasMode(entry, ExecutionMode.DepthLess) ? "(less)" : "(any)";
    case BuiltIn.SampleMask:
      return slot.type.storage === StorageClass.Input &&
        hasMode(entry, ExecutionMode.PostDepthCoverage)
        ? ", post_depth_coverage"
        : "";
    default:
      return "";
  }
}

export function attributesOfSlot(context: MslContext, slot: Instruction): string {
  const builtIn = builtInAttributes().get(builtInIn(slot));
  if (builtIn) return `[[${builtIn.attribute}${qualifierOf(context, slot)}]]`;
  const { stage } = context.entry;
  const location = locationOf(slot) ?? 0;
  const isInput = slot.type.storage === StorageClass.Input;
  if (stage === "vertex")
    return isInput ? `[[attribute(${location})]]` : `[[user(locn${location})]]`;
  if (isInput)
    return `[[user(locn${location})${context.interpolants.has(slot) ? "" : interpolationOf(slot)}]]`;
  const source = decorationValue(slot, Decoration.Index);
  return `[[color(${location})${source ? `, index(${source})` : ""}]]`;
}

/** Each line ends in a line break. */
export function attributesOfEntry(entry: EntryPoint): string {
  const { workgroupSize } = entry;
  if (hasMode(entry, ExecutionMode.EarlyFragmentTests)) return "[[early_fragment_tests]]\n";
  if (!workgroupSize?.every(({ op }) => op === Op.Constant)) return "";
  // Without it, the compiler may use so many registers that a group of this size cannot run.
  const threads = workgroupSize.reduce((count, size) => count * numberOf(size), 1);
  return `[[max_total_threads_per_threadgroup(${threads})]]\n`;
}
