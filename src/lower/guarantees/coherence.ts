// WGSL's barriers make a workgroup's writes to buffers and textures visible to all its invocations.
// In SPIR-V and GLSL they do so only for memory that is declared coherent.
import { decorate, hasDecoration } from "../../ir/annotations.js";
import type { Module } from "../../ir/module.js";
import { Decoration, MemorySemantics, StorageClass } from "../../spirv/grammar/enums.generated.js";

export function makeSynchronizedCoherent(module: Module, semantics: MemorySemantics): void {
  for (const variable of module.globals) {
    const { storage, element } = variable.type;
    const kind =
      storage === StorageClass.StorageBuffer
        ? MemorySemantics.UniformMemory
        : element.image?.storage
          ? MemorySemantics.ImageMemory
          : 0;
    const isOneWay =
      hasDecoration(variable, Decoration.NonWritable) ||
      hasDecoration(variable, Decoration.NonReadable);
    if (kind & semantics && !isOneWay) decorate(variable, Decoration.Coherent);
  }
}
