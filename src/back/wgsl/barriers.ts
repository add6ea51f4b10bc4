// Every barrier of WGSL makes the workgroup wait, so a memory barrier cannot stand alone. What the
// module's memory barriers cover is added to its control barriers.
import { unsupported } from "../../base/diagnostics.js";
import { hasDecoration } from "../../ir/annotations.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import { Effect } from "../../ir/traits.js";
import { VOID } from "../../ir/types.js";
import { rewriteModule, walkModule } from "../../ir/walk.js";
import {
  Decoration,
  MemorySemantics,
  Op,
  Scope,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import type { WgslContext } from "./context.js";

const semanticsOf = ({ operands }: Instruction): MemorySemantics =>
  numberOf(operands[operands.length - 1]) || 0;

export function lowerBarriers({ module }: WgslContext): void {
  let fenced = MemorySemantics.Relaxed;
  walkModule(module, (instruction) => {
    if (instruction.op === Op.MemoryBarrier) fenced |= semanticsOf(instruction);
  });

  const writable = module.globals.filter((each) => !hasDecoration(each, Decoration.NonWritable));
  const hasBuffers = writable.some(({ type }) => type.storage === StorageClass.StorageBuffer);
  const hasTextures = writable.some(({ type }) => type.element.image?.access === "read-write");
  rewriteModule(module, (instruction, builder) => {
    const { op, operands, position } = instruction;
    if (op !== Op.ControlBarrier) return op === Op.MemoryBarrier ? null : undefined;
    if (numberOf(operands[0]) === Scope.Subgroup)
      unsupported("WebGPU has no subgroup barriers", position);
    const semantics = semanticsOf(instruction) | fenced;
    const names: string[] = [];
    if (semantics & MemorySemantics.UniformMemory && hasBuffers) names.push("storageBarrier");
    if (semantics & MemorySemantics.ImageMemory && hasTextures) names.push("textureBarrier");
    if (semantics & MemorySemantics.WorkgroupMemory || names.length === 0)
      names.push("workgroupBarrier");
    for (const name of names) intrinsic(builder, name, VOID, [], Effect.Anything);
    return null;
  });
}
