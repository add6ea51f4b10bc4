// Gives a declared variable its place in the typed tree.
import type { Position } from "../../../base/sources.js";
import { decorate } from "../../../ir/annotations.js";
import { Member, structOf, type Type, TypeKind } from "../../../ir/types.js";
import { Decoration } from "../../../spirv/grammar/enums.generated.js";
import type { Variable } from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import { type Binding, Meaning, type Slot } from "../state/model.js";
import { isHostShared, isStorage, Space } from "../types/spaces.js";
import { textureOf } from "../types/textures.js";
import { wordsOf } from "./buffers.js";

export function bindVariable(binding: Binding, type: Type, space: Space, variable: Variable): void {
  binding.type = type;
  binding.space = space;
  binding.variable = variable;
  binding.root = binding;
  binding.meaning = Meaning.Var;
}

const wrapped = (type: Type, position: Position): Type =>
  structOf("", [new Member("", type, position)]);

/** What the host sees is a block in the IR. What is no struct is the only member of a nameless one. */
export function makeBlock(cx: Checker, binding: Binding, variable: Variable): void {
  const { position } = binding;
  const isWrapped = variable.type.kind !== TypeKind.Struct;
  if (isWrapped) variable.type = wrapped(variable.type, position);
  variable.storedType = cx.types.block(variable.type, binding.space);
  if (isWrapped) binding.expression = cx.at(position).member(cx.tree.variable(variable), 0);
}

export function declareBuffer(cx: Checker, binding: Binding): void {
  const { type, space, position } = binding;
  const words = wordsOf(cx, type, space, position);
  const stored = isHostShared(space) ? cx.types.block(wrapped(words, position), space) : words;
  cx.bufferWords.set(binding, stored);
  cx.needsTracing = true;
}

export function bindResource(cx: Checker, binding: Binding, variable: Variable, slot: Slot): void {
  const { type, space } = binding;
  binding.slot = slot;
  decorate(variable, Decoration.DescriptorSet, slot.group);
  decorate(variable, Decoration.Binding, slot.binding);

  const texture = textureOf(type);
  if (!isStorage(space) && !texture?.shape.storage) return;
  const isWritable = texture ? texture.isWritable : space === Space.Storage;
  const isReadable = texture?.isReadable ?? true;
  if (!isWritable) decorate(variable, Decoration.NonWritable);
  if (!isReadable) decorate(variable, Decoration.NonReadable);
  // What one invocation writes before a barrier, the rest of its workgroup reads after it.
  if (isWritable && isReadable && !cx.settings.staysWgsl) decorate(variable, Decoration.Coherent);
}
