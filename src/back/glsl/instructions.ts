// Leaves only instructions that GLSL has an operator, a function or a statement for, and refuses
// the others.
import { decorate } from "../../ir/annotations.js";
import type { Builder } from "../../ir/builder.js";
import { opcodeName } from "../../ir/dump.js";
import { castTo } from "../../ir/emit/casts.js";
import { convertByParts } from "../../ir/emit/composites.js";
import { Flag, type Instruction, numberOf } from "../../ir/instruction.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { rootOf } from "../../ir/pointers.js";
import { Effect } from "../../ir/traits.js";
import { I32, VOID } from "../../ir/types.js";
import { Decoration, MemoryAccess, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { fitSigns } from "../text/passes/signs.js";
import { operatorOf } from "../text/print/operators.js";
import { lowerGlslArithmetic } from "./arithmetic.js";
import type { Context } from "./context.js";
import { lowerTextureCall } from "./images.js";
import { lowerStageCall } from "./stage-calls.js";
import { lowerSubgroupCall } from "./subgroups.js";
import { lowerSynchronization } from "./synchronization.js";
import { noteScalar } from "./types.js";
import { glslFunctionOf } from "./vocabulary.js";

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

const PRINTED: readonly Opcode[] = [
  Op.Variable,
  Op.AccessChain,
  Op.FunctionCall,
  Op.CompositeConstruct,
  Op.CompositeExtract,
  Op.VectorExtractDynamic,
  Op.VectorShuffle,
  Op.CopyObject,
  Op.SampledImage,
  Op.Select,
  Op.Bitcast,
  Op.FConvert,
  Op.ConvertFToU,
  Op.ConvertFToS,
  Op.ConvertSToF,
  Op.ConvertUToF,
  Op.ConvertUToPtr,
  Op.ConvertPtrToU,
  Op.ConvertUToAccelerationStructureKHR,
  Op.Return,
  Op.ReturnValue,
];

const isPrinted = (op: Opcode): boolean =>
  op >= Ir.If ||
  PRINTED.includes(op) ||
  (operatorOf(op) ?? glslFunctionOf(op) ?? JUMP_WORDS[op]) !== undefined;

const isShift = (op: Opcode): boolean => op >= Op.ShiftRightLogical && op <= Op.ShiftLeftLogical;

function lowerOperation(
  context: Context,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { op, type, operands, position, flags } = instruction;
  // A shift takes a count of either sign.
  const computed = fitSigns(builder, instruction, !isShift(op) || operands[1].type.scalar.signed);
  const operation =
    computed === type ? instruction : builder.module.create(op, computed, operands, position);
  const lowered = lowerGlslArithmetic(context, builder, operation);
  if (!lowered && !isPrinted(op)) context.refuse(`equivalent of Op${opcodeName(op)}`, position);
  if (flags & Flag.Precise && op !== Op.Variable && type !== VOID && !context.isEs)
    instruction.name ||= "exact";
  if (operation === instruction) return lowered;
  if (!lowered) builder.block.push(operation);
  return castTo(builder, lowered ?? operation, type);
}

/** GLSL says of a variable what the Vulkan memory model says of each access. */
function dropMemoryOperands({ op, operands }: Instruction): undefined {
  const [mask] = operands.splice(op === Op.Load ? 1 : 2);
  const root = rootOf(operands[0]);
  if (!mask || root.type.storage !== StorageClass.StorageBuffer) return;
  if (numberOf(mask) & MemoryAccess.Volatile) decorate(root, Decoration.Volatile);
  if (numberOf(mask) & MemoryAccess.NonPrivatePointer) decorate(root, Decoration.Coherent);
}

function lowerExtendedSet(
  context: Context,
  builder: Builder,
  { operands, position }: Instruction,
): null {
  const [{ name }, , ...args] = operands;
  if (!name.startsWith("NonSemantic.")) context.refuse(`equivalent of ${name}`, position);
  if (name !== "NonSemantic.DebugPrintf") return null;
  if (context.isEs) {
    context.diagnostics.warning("ignored-printf", "WebGL cannot print from a shader", position);
  } else {
    context.extensions.add("EXT_debug_printf");
    intrinsic(builder, "debugPrintfEXT", VOID, args, Effect.Anything);
  }
  return null;
}

export function lowerForGlsl(
  context: Context,
  builder: Builder,
  instruction: Instruction,
): Instruction | null | undefined {
  const { op, type, operands, position } = instruction;
  noteScalar(context, type.scalar, position);
  switch (op) {
    case Op.Load:
    case Op.Store:
      return dropMemoryOperands(instruction);
    case Op.ArrayLength:
      return castTo(builder, builder.emit(op, I32, operands), type);
    case Op.CopyLogical:
      return convertByParts(builder, operands[0], type, (a, b) => context.structs.areSame(a, b));
    case Op.Nop:
    case Op.AssumeTrueKHR:
    case Op.Unreachable:
      return null;
    case Op.ExtInst:
      return lowerExtendedSet(context, builder, instruction);
    case Op.TerminateInvocation:
    case Op.DemoteToHelperInvocation:
      if (context.isEs) instruction.op = Op.Kill;
      else
        context.extensions.add(
          op === Op.TerminateInvocation
            ? "EXT_terminate_invocation"
            : "EXT_demote_to_helper_invocation",
        );
      return undefined;
  }
  const synchronized = lowerSynchronization(context, builder, instruction);
  if (synchronized !== undefined) return synchronized;
  return (
    lowerTextureCall(context, builder, instruction) ??
    lowerSubgroupCall(context, builder, instruction) ??
    lowerStageCall(context, builder, instruction) ??
    lowerOperation(context, builder, instruction)
  );
}
