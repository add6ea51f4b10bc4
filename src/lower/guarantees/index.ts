// What WGSL promises and SPIR-V and GLSL leave undefined. The passes here are for WGSL input that
// is on its way to another language: a browser adds the same guards to WGSL by itself. Those of
// pointers.ts and static-uses.ts serve WGSL output too.
import type { Module } from "../../ir/module.js";
import { rewriteModule } from "../../ir/walk.js";
import { defineArithmetic } from "./arithmetic.js";
import { clampIndices } from "./indices.js";
import { writePointSize } from "./point-size.js";
import { clampTexels } from "./texels.js";
import { zeroVariables, zeroWorkgroupMemory } from "./zeroing.js";

export function addGuarantees(module: Module, clampsAccesses: boolean): void {
  // Each of these changes an instruction in place, so they can share one trip.
  rewriteModule(module, (instruction, builder) => {
    if (clampsAccesses) {
      clampIndices(instruction, builder);
      clampTexels(instruction, builder);
    }
    defineArithmetic(instruction, builder);
    return undefined;
  });
  zeroVariables(module);
  zeroWorkgroupMemory(module);
  writePointSize(module);
}
