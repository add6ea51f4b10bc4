// Makes each of WGSL's buffers an array of words, and each access through a view accesses of those.
// A view arrives as `buffer.member[window]`: see front/wgsl/types/buffers.ts.
import type { Builder } from "../../ir/builder.js";
import { descend, type Place, redirectAccesses } from "../../ir/emit/places.js";
import { term } from "../../ir/emit/term.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import type { Layout } from "../../ir/layout.js";
import type { Module } from "../../ir/module.js";
import { fixedIndex } from "../../ir/pointers.js";
import { childType, pointerTo, type Type, TypeKind, U32 } from "../../ir/types.js";
import { Address, arranged, Words } from "../shared/words.js";
import { below } from "./indices.js";

/** `path` leads into the view. */
function descendClamped(builder: Builder, view: Place, path: Instruction[]): Place {
  return path.reduce((place, index) => {
    const { type, length } = place;
    const known = type.kind === TypeKind.Struct ? Infinity : type.count || 1;
    if (fixedIndex(index, known) !== undefined) return place.child(index);
    return place.child(below(builder, index, length?.() ?? builder.module.uint(type.count)));
  }, view);
}

/** `buffers` gives each its type in memory. Every pointer must lead back to its variable. */
export function flattenBufferViews(
  module: Module,
  buffers: ReadonlyMap<Instruction, Type>,
  layout: Layout,
  clampsIndices: boolean,
): void {
  const [first] = buffers.keys();
  const union = first.type.element;
  for (const [buffer, words] of buffers) buffer.type = pointerTo(words, buffer.type.storage);
  const placeAt = (builder: Builder, buffer: Instruction, indices: Instruction[]): Place => {
    const [member, window, ...path] = indices;
    const { element } = buffer.type;
    const array = element.isBlock ? [module.int(0)] : [];
    const start = new Address(builder);
    if (!member) return new Words(builder, buffer, array).place(element, arranged(element), start);
    const viewed = childType(union, numberOf(member)).element;
    const laid = layout.place(viewed);
    // A window is an offset, which is a multiple of the alignment, and perhaps a length.
    const offset = term(builder, window.type === U32 ? window : builder.extract(window, 0));
    const unit = Math.min(laid.alignment, 4);
    const words = new Words(builder, buffer, array, () => builder.extract(window, 1));
    const view = words.place(
      viewed,
      { ...laid, rowMajor: false },
      start.plusSteps(offset.over(unit).value, unit),
    );
    return clampsIndices ? descendClamped(builder, view, path) : descend(view, path);
  };
  redirectAccesses(module, (variable) => buffers.has(variable), placeAt);
}
