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

export interface Guarantees {
  readonly clampsAccesses: boolean;
  /** False for a target that cannot count a texture's levels and samples. */
  readonly clampsLevels: boolean;
  /** False for a back end that gives the same results itself, with less text. */
  readonly guardsDivision: boolean;
}

export function addGuarantees(
  module: Module,
  { clampsAccesses, clampsLevels, guardsDivision }: Guarantees,
): void {
  // Each of these changes an instruction in place, so they can share one trip.
  rewriteModule(module, (instruction, builder) => {
    if (clampsAccesses) {
      clampIndices(instruction, builder);
      clampTexels(instruction, builder, clampsLevels);
    }
    if (guardsDivision || !has(instruction.op, OpTrait.IntegerArithmetic))
      defineArithmetic(instruction, builder);

    return undefined;
  });

  zeroVariables(module);
  zeroWorkgroupMemory(module);
  writePointSize(module);
}
