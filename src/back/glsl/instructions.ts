// GLSL's part in the lowering of instructions.
import type { Builder } from "../../ir/builder.js";
import { castTo } from "../../ir/emit/casts.js";
import { Flag, type Instruction } from "../../ir/instruction.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { Effect, has, OpTrait } from "../../ir/traits.js";
import { I32, VOID } from "../../ir/types.js";
import { rewrite, type Rewriter } from "../../ir/walk.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { DEBUG_PRINTF, instructionLowering } from "../text/passes/instructions.js";
import { lowerGlslArithmetic } from "./arithmetic.js";
import type { GlslContext } from "./context.js";
import { fillInFunction } from "./es100/index.js";
import { lowerTextureCall } from "./images.js";
import { lowerStageCall } from "./stage-calls.js";
import { lowerSubgroupCall } from "./subgroups.js";
import { lowerSynchronization } from "./synchronization.js";
import { noteScalar } from "./types.js";

/** Jumps, as GLSL's statements. */
export const JUMP_WORDS: Partial<Record<Opcode, string>> = {
  [Ir.Break]: "break",
  [Ir.Continue]: "continue",
  [Op.Kill]: "discard",
  [Op.TerminateInvocation]: "terminateInvocation",
  [Op.DemoteToHelperInvocation]: "demote",
  [Op.IgnoreIntersectionKHR]: "ignoreIntersectionEXT",
  [Op.TerminateRayKHR]: "terminateRayEXT",
};

/** The forms of `discard` that Vulkan adds. Elsewhere the plain one stands for them. */
export const DISCARD_EXTENSIONS: Partial<Record<Opcode, string>> = {
  [Op.TerminateInvocation]: "EXT_terminate_invocation",
  [Op.DemoteToHelperInvocation]: "EXT_demote_to_helper_invocation",
};

const PAIR_PACKING: readonly Opcode[] = [
  ...[Std.PackHalf2x16, Std.PackSnorm2x16, Std.PackUnorm2x16],
  ...[Std.UnpackHalf2x16, Std.UnpackSnorm2x16, Std.UnpackUnorm2x16],
];

function lowerCall(
  context: GlslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction | null | undefined {
  const { op, type, operands, position, flags } = instruction;
  noteScalar(context, type.scalar, position);
  if (op === Op.Load || op === Op.Store) return undefined;
  if (has(op, OpTrait.Derivative)) context.need("derivatives", position);
  if (PAIR_PACKING.includes(op)) context.need("packing of two numbers", position);
  if (op === Op.EmitStreamVertex || op === Op.EndStreamPrimitive) context.need("streams", position);
  if (op === Op.ArrayLength) return castTo(builder, builder.emit(op, I32, operands), type);
  if (op === Op.ExtInst && operands[0].name === DEBUG_PRINTF && context.has("printing")) {
    context.extensions.add("EXT_debug_printf");
    return intrinsic(builder, "debugPrintfEXT", VOID, operands.slice(2), Effect.Anything);
  }
  if (has(op, OpTrait.Image)) return lowerTextureCall(context, builder, instruction);
  const extension = DISCARD_EXTENSIONS[op];
  if (extension && context.has("demotion")) context.extensions.add(extension);
  // Only a declaration can say `precise`.
  if (flags & Flag.Precise && has(op, OpTrait.FloatArithmetic) && context.has("precise"))
    instruction.name ||= "exact";
  const synchronized = lowerSynchronization(context, builder, instruction);
  if (synchronized !== undefined) return synchronized;
  return (
    lowerSubgroupCall(context, builder, instruction) ??
    lowerStageCall(context, builder, instruction)
  );
}

export function glslLowering(context: GlslContext): Rewriter {
  const isOldest = !context.has("rounding, matrix and integer functions");
  const lowering: Rewriter = instructionLowering(context, {
    lowerCall: (instruction, builder) => lowerCall(context, builder, instruction),
    lowerOperation: (instruction, builder) =>
      (isOldest ? fillInFunction(context, builder, instruction, lowering) : undefined) ??
      lowerGlslArithmetic(context, builder, instruction),
  });
  return lowering;
}

export function lowerInstructions(context: GlslContext): void {
  const lowering = glslLowering(context);
  // A helper is lowered as it is added.
  for (const fn of [...context.module.functions]) rewrite(context.module, fn, lowering);
}
