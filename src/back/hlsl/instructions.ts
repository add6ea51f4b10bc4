// HLSL's part in the lowering of instructions.

import type { Position } from "../../base/sources.js";
import { Builder } from "../../ir/builder.js";
import { converted, withSign } from "../../ir/emit/casts.js";
import { term } from "../../ir/emit/term.js";
import { bodyOf, Flag, Instruction } from "../../ir/instruction.js";
import { Has } from "../../ir/scan.js";
import { Effect, OpTrait, traitsOf } from "../../ir/traits.js";
import { containsType, F32, I32, Type, TypeKind, U32, vectorOf } from "../../ir/types.js";
import { contains, emitRewritten, rewrite, type Rewriter } from "../../ir/walk.js";
import { Op, Std, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { emulateNumbers, findOddBuffers } from "../text/emulate/numbers.js";
import { intrinsic } from "../text/intrinsics.js";
import { callHelper, type Helper } from "../text/passes/helpers.js";
import { instructionLowering, type InstructionRules } from "../text/passes/instructions.js";
import { storeAsWords } from "../text/passes/word-buffers.js";
import { lowerHlslArithmetic, type Relowering } from "./arithmetic.js";
import { HlslContext } from "./context.js";
import { lowerRayCall } from "./rays.js";
import { lowerAtomic, lowerBarrier, usedAtomics } from "./synchronization.js";
import { lowerTextureMethod, texelPointer } from "./textures.js";
import { modelOfScalar } from "./types.js";
import { lowerWaveOperation } from "./waves.js";

export function checkScalar(context: HlslContext, scalar: Type, position: Position): void {
  const model = modelOfScalar(scalar);
  if (model <= context.model) return;
  const what = `${scalar.width}-bit ${scalar.kind === TypeKind.Float ? "floats" : "integers"}`;
  if (model === Infinity) context.refuse(what, position);
  context.need(model, what, position);
}

function evaluateAttribute(
  builder: Builder,
  { op, type, operands: [input, place] }: Instruction,
): Instruction {
  const call = (name: string, ...args: Instruction[]): Instruction =>
    intrinsic(builder, `EvaluateAttribute${name}`, type, [input, ...args], Effect.Convergent);
  if (op === Std.InterpolateAtCentroid) return call("Centroid");
  if (op === Std.InterpolateAtSample) return call("AtSample", converted(builder, place, U32));
  // An offset counts sixteenths of a pixel.
  const steps = term(builder, place).to(F32).times(16).call(Std.Floor).clamp(-8, 7);
  return call("Snapped", steps.emit(Op.ConvertFToS, vectorOf(I32, 2)).value);
}

class HlslRules implements InstructionRules, Relowering {
  readonly rewriter: Rewriter;
  private readonly usedAtomics: Set<Instruction>;

  constructor(private readonly context: HlslContext) {
    this.rewriter = instructionLowering(context, this);
    this.usedAtomics = usedAtomics(context);
  }

  lower(builder: Builder, emit: () => Instruction): Instruction {
    return emitRewritten(builder, this.rewriter, emit);
  }

  call(builder: Builder, helper: Helper, type: Type, args: readonly Instruction[]): Instruction {
    return callHelper(this.context, builder, helper, type, args, this.rewriter);
  }

  lowerOperation(instruction: Instruction, builder: Builder): Instruction | undefined {
    return lowerHlslArithmetic(this.context, builder, instruction, this);
  }

  lowerCall(instruction: Instruction, builder: Builder): Instruction | null | undefined {
    const { context } = this;
    const { op, type, operands, position, flags } = instruction;
    if (type.storage === StorageClass.PhysicalStorageBuffer)
      context.refuse("buffer addresses", position);
    if (type.scalar.width !== 32) checkScalar(context, type.scalar, position);
    if (op === Op.Load || op === Op.Store || op === Op.AccessChain) return undefined;
    const traits = traitsOf(op);
    if (traits & OpTrait.FloatArithmetic) {
      // Only a declaration can say `precise`.
      if (flags & Flag.Precise) instruction.name ||= "exact";
      return undefined;
    }
    const isImplicit = traits & Effect.Convergent && traits & (OpTrait.Image | OpTrait.Derivative);
    if (isImplicit && context.entry.stage !== "fragment")
      context.need(66, "derivatives outside pixel shaders", position);
    if (traits & OpTrait.Image) return lowerTextureMethod(context, builder, instruction, this);
    if (traits & OpTrait.Subgroup) return lowerWaveOperation(context, builder, instruction);
    if (traits & OpTrait.Interpolation) return evaluateAttribute(builder, instruction);
    if (traits & OpTrait.Atomic)
      return lowerAtomic(
        context,
        builder,
        instruction,
        [operands[0]],
        this.usedAtomics.has(instruction),
      );
    switch (op) {
      case Op.ControlBarrier:
      case Op.MemoryBarrier:
        return lowerBarrier(context, builder, instruction);
      case Op.BeginInvocationInterlockEXT:
      case Op.EndInvocationInterlockEXT:
        // It is the declarations of the resources that order the pixels.
        context.need(51, "fragment interlock", position);
        context.ordersPixels = true;
        return null;
      case Op.ImageTexelPointer:
        return texelPointer(builder, operands[0], operands[1], operands[2]);
      case Op.ImageSparseTexelsResident:
        return intrinsic(builder, "CheckAccessFullyMapped", type, [
          withSign(builder, operands[0], false),
        ]);
      case Op.IsHelperInvocationEXT:
        context.need(60, "test for helper invocations", position);
        return intrinsic(builder, "IsHelperLane", type, [], Effect.Reads);
      case Op.SetMeshOutputsEXT:
        return intrinsic(builder, "SetMeshOutputCounts", type, operands, Effect.Anything);
      default:
        return traits & Effect.Anything || op === Op.ConvertUToAccelerationStructureKHR
          ? lowerRayCall(context, builder, instruction)
          : undefined;
    }
  }
}

export function lowerHlslInstructions(context: HlslContext): void {
  const { module } = context;
  const { rewriter } = new HlslRules(context);
  // A helper is lowered as it is added.
  for (const fn of [...module.functions]) rewrite(module, fn, rewriter);
}

/** Whether the code has integers that the shader model lacks, which 32-bit ones can stand for. */
export function hasLackingIntegers({ module, model, scan }: HlslContext): boolean {
  const isLacking = ({ type: { scalar } }: Instruction): boolean =>
    scalar.kind === TypeKind.Int && modelOfScalar(scalar) > model;
  const holds = ({ type }: Instruction): boolean =>
    containsType(
      type.element,
      ({ scalar }) => scalar.kind === TypeKind.Int && modelOfScalar(scalar) > model,
    );
  if (!(scan.features & Has.OddNumber) && !scan.usedGlobals.some(holds)) return false;
  return module.functions.some((fn) =>
    contains(
      bodyOf(fn),
      (each) =>
        isLacking(each) ||
        each.operands.some(isLacking) ||
        (each.op === Op.Load && holds(each.operands[0])),
    ),
  );
}

export function emulateIntegers(context: HlslContext): void {
  const buffers = [...findOddBuffers(context.module)].map((buffer) => [buffer]);
  if (buffers.length > 0)
    storeAsWords(context, buffers, ({ type }) => type.storage !== StorageClass.StorageBuffer);
  emulateNumbers(context);
}
