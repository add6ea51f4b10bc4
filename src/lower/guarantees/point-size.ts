// WebGPU's points are one pixel. Vulkan draws a point list only if the vertex shader gives a size.
import { decorate } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { bodyOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { F32 } from "../../ir/types.js";
import { BuiltIn, Decoration, StorageClass } from "../../spirv/grammar/enums.generated.js";

export function writePointSize(module: Module): void {
  for (const { stage, fn, varyings } of module.entryPoints) {
    if (stage !== "vertex") continue;
    const pointSize = module.addGlobal("point_size", F32, StorageClass.Output, fn.position);
    decorate(pointSize, Decoration.BuiltIn, BuiltIn.PointSize);
    varyings.push(pointSize);
    const builder = new Builder(module);
    builder.position = fn.position;
    bodyOf(fn).unshift(builder.store(pointSize, module.filled(F32, 1)));
  }
}
