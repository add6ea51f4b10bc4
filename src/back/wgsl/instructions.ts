// WGSL's part in the lowering of instructions. Atomics wait for the pass that lays memory out.
import { unsupported } from "../../base/diagnostics.js";
import type { Stage } from "../../base/stage.js";
import type { Builder } from "../../ir/builder.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { has, OpTrait, traitsOf } from "../../ir/traits.js";
import { reachedBy, rewrite } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { instructionLowering } from "../text/passes/instructions.js";
import { lowerArithmetic } from "./arithmetic.js";
import type { WgslContext } from "./context.js";
import { lowerImageAccess } from "./images.js";
import { lowerSubgroupOperation } from "./subgroups.js";
import { checkScalar } from "./types.js";

function lowerCall(
  context: WgslContext,
  builder: Builder,
  instruction: Instruction,
  stage: Stage,
): Instruction | undefined {
  const { op, type, operands, position } = instruction;
  checkScalar(type.scalar, position);
  if (operands.length > 0) checkScalar(operands[0].type.scalar, position);
  if (type.storage === StorageClass.PhysicalStorageBuffer)
    context.refuse("buffer addresses", position);
  const traits = traitsOf(op);
  if (traits & OpTrait.Derivative && stage !== "fragment")
    unsupported("WebGPU has derivatives only in fragment shaders", position);
  if (traits & OpTrait.Subgroup) {
    if (stage === "vertex") context.refuse("subgroups in vertex shaders", position);
    return lowerSubgroupOperation(context, builder, instruction);
  }
  if (!(traits & OpTrait.Image)) return undefined;
  if (stage === "vertex" && op === Op.ImageWrite)
    unsupported("WebGPU lets no vertex shader write to a texture", position);
  return lowerImageAccess(context, builder, instruction, stage === "fragment");
}

export function lowerFunction(context: WgslContext, fn: Instruction, stage: Stage): void {
  const lowering = instructionLowering(context, {
    lowerCall: (instruction, builder) => lowerCall(context, builder, instruction, stage),
    lowerOperation: (instruction, builder) => lowerArithmetic(context, instruction, builder),
  });
  rewrite(context.module, fn, (each, builder) =>
    has(each.op, OpTrait.Atomic) ? undefined : lowering(each, builder),
  );
}

/** Of the stages that reach a function, the one that allows the least. */
function stagesOf(module: Module): Map<Instruction, Stage> | undefined {
  if (module.entryPoints.length === 1) return undefined;
  const stages = new Map<Instruction, Stage>();
  for (const stage of ["fragment", "compute", "vertex"] as const)
    for (const fn of reachedBy(module, stage).functions) stages.set(fn, stage);
  return stages;
}

export function lowerInstructions(context: WgslContext): void {
  const { module } = context;
  const stages = stagesOf(module);
  // A helper is lowered as it is added.
  for (const fn of [...module.functions])
    lowerFunction(context, fn, stages?.get(fn) ?? module.entryPoints[0].stage);
}
