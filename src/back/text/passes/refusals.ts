// Refuses the types that are too large for any text.
import { fail, unsupported } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import {
  containsType,
  isRuntimeArray,
  type Type,
  TypeKind,
  withoutArrays,
} from "../../../ir/types.js";
import { walkModule } from "../../../ir/walk.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

const MAX_BUFFER_BYTES = 2 ** 32 - 1;
/** Copying between layouts takes a statement for each member, and nesting multiplies them. */
const MAX_MEMBERS = 65_536;
const LAID_OUT_STORAGE = [
  StorageClass.Uniform,
  StorageClass.PushConstant,
  StorageClass.StorageBuffer,
];
const SIZED_STORAGE = [StorageClass.Uniform, StorageClass.PushConstant];
/** With those of the structs in it. An array counts as one element. */
function countMembers(type: Type, known: Map<Type, number>): number {
  const struct = withoutArrays(type);
  let count = known.get(struct) ?? 0;
  if (count > 0 || struct.kind !== TypeKind.Struct) return count;
  for (const member of struct.members) count += 1 + countMembers(member.type, known);
  known.set(struct, count);
  return count;
}

function checkMembers(type: Type, position: Position): void {
  if (type.depth <= 2 || countMembers(type, new Map()) <= MAX_MEMBERS) return;
  const message = `this struct has more than ${MAX_MEMBERS} members, with those of the structs in it`;
  fail("limit-exceeded", message, position);
}

export function checkForText({ module, scan }: TextContext): false {
  for (const { type, position } of scan.usedGlobals) {
    const contents = withoutArrays(type.element);
    if (LAID_OUT_STORAGE.includes(type.storage)) checkMembers(contents, position);
    if (SIZED_STORAGE.includes(type.storage) && containsType(contents, isRuntimeArray))
      unsupported("text has arrays without a size only in storage buffers", position);
    if (containsType(contents, ({ count, stride }) => count * stride > MAX_BUFFER_BYTES))
      unsupported("text has no arrays of 4 GiB or more", position);
  }
  if (scan.finds(Op.CopyLogical))
    walkModule(module, ({ op, type, position }) => {
      if (op === Op.CopyLogical) checkMembers(type, position);
    });
  return false;
}
