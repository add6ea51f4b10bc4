// What a source language promises, and its target leaves undefined. Each pass takes a module that
// means what the source does wherever the two agree, and adds the code that keeps the promise.
// `addGuarantees` is for WGSL on its way to another language: a browser adds the same guards to WGSL
// by itself. WebGL and Direct3D need only `zeroVariables` and `zeroTexelsOutside`.
import type { Module } from "../../ir/module.js";
import { has, OpTrait } from "../../ir/traits.js";
import { rewriteModule } from "../../ir/walk.js";
import { defineArithmetic } from "./arithmetic.js";
import { clampIndices } from "./indices.js";
import { writePointSize } from "./point-size.js";
import { clampTexels } from "./texels.js";
import { zeroVariables, zeroWorkgroupMemory } from "./zeroing.js";

/** A back end that `guardsDivision` itself gives the same results with less text. */
export function addGuarantees(
  module: Module,
  clampsAccesses: boolean,
  guardsDivision = false,
): void {
  // Each of these changes an instruction in place, so they can share one trip.
  rewriteModule(module, (instruction, builder) => {
    if (clampsAccesses) {
      clampIndices(instruction, builder);
      clampTexels(instruction, builder);
    }
    if (!guardsDivision || !has(instruction.op, OpTrait.IntegerArithmetic))
      defineArithmetic(instruction, builder);

    return undefined;
  });

  zeroVariables(module);
  zeroWorkgroupMemory(module);
  writePointSize(module);
}
