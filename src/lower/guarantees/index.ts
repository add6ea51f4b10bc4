// What a source language promises, and its target leaves undefined. Each pass takes a module that
// means what the source does wherever the two agree, and adds the code that keeps the promise.
// `addGuarantees` is for WGSL on its way to another language: a browser adds the same guards to WGSL
// by itself. WebGL and Direct3D need only `zeroVariables` and `zeroTexelsOutside`.
import { numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { rewriteModule } from "../../ir/walk.js";
import { MemorySemantics, Op } from "../../spirv/grammar/enums.generated.js";
import { defineArithmetic } from "./arithmetic.js";
import { makeSynchronizedCoherent } from "./coherence.js";
import { clampIndices } from "./indices.js";
import { writePointSize } from "./point-size.js";
import { clampTexels } from "./texels.js";
import { zeroVariables, zeroWorkgroupMemory } from "./zeroing.js";

export function addGuarantees(module: Module, clampsAccesses: boolean): void {
  let synchronized = MemorySemantics.Relaxed;
  // Each of these changes an instruction in place, so they can share one trip.
  rewriteModule(module, (instruction, builder) => {
    if (clampsAccesses) {
      clampIndices(instruction, builder);
      clampTexels(instruction, builder);
    }
    defineArithmetic(instruction, builder);
    if (instruction.op === Op.ControlBarrier) synchronized |= numberOf(instruction.operands[2]);
    return undefined;
  });
  if (synchronized) makeSynchronizedCoherent(module, synchronized);
  zeroVariables(module);
  zeroWorkgroupMemory(module);
  writePointSize(module);
}
