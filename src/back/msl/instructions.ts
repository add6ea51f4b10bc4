// Metal's part in the lowering of instructions.

import { unsupported } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import { Builder } from "../../ir/builder.js";
import { lowerSwizzleStore } from "../../ir/emit/composites.js";
import { Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { OpTrait, traitsOf } from "../../ir/traits.js";
import { Type, TypeKind } from "../../ir/types.js";
import { rewrite, type Rewriter } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { instructionLowering } from "../text/passes/instructions.js";
import { operatorOf } from "../text/print/operators.js";
import { lowerMslArithmetic } from "./arithmetic.js";
import { isHelperThread } from "./built-ins.js";
import { MslContext } from "./context.js";
import { lowerTextureMethod } from "./images.js";
import { lowerSimdOperation } from "./simd-groups.js";
import { lowerMslAtomic } from "./synchronization.js";
import { isSharedMemory } from "./types.js";

export function checkMslScalar(
  context: MslContext,
  { kind, width }: Type,
  position: Position,
): void {
  if (width !== 64) return;
  if (kind === TypeKind.Float) context.refuse("64-bit floats", position);
  context.need(2.3, "64-bit integers", position);
}

function lowerCall(
  context: MslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction | null | undefined {
  const { op, type, position } = instruction;
  checkMslScalar(context, type.scalar, position);
  if (op === Op.ImageTexelPointer) return null;
  if (op === Op.IsHelperInvocationEXT) return isHelperThread(context, builder);
  const traits = traitsOf(op);
  if (traits & OpTrait.Derivative && context.entry.stage !== "fragment")
    unsupported("Metal has derivatives only in fragment shaders", position);
  if (traits & OpTrait.Atomic) return lowerMslAtomic(context, builder, instruction);
  if (traits & OpTrait.Subgroup) return lowerSimdOperation(context, builder, instruction);
  return traits & OpTrait.Image ? lowerTextureMethod(context, builder, instruction) : undefined;
}

export function lowerMslInstructions(context: MslContext): void {
  const lowering = instructionLowering(context, {
    lowerCall: (instruction, builder) => lowerCall(context, builder, instruction),
    lowerOperation: (instruction, builder) => lowerMslArithmetic(context, builder, instruction),
  });
  // A vector is packed and unpacked whole.
  const rewriter: Rewriter = (each, builder) =>
    each.op === Op.CopyLogical && each.type.kind === TypeKind.Vector
      ? undefined
      : lowering(each, builder);
  // A helper is lowered as it is added.
  for (const fn of [...context.module.functions]) rewrite(context.module, fn, rewriter);
}

/** Another invocation may own the other components, and Metal would write those back too. */
export const splitSharedSwizzles: Rewriter = (instruction, builder) =>
  instruction.op === Ir.StoreSwizzle && isSharedMemory(instruction.operands[0].type)
    ? lowerSwizzleStore(builder, instruction)
    : undefined;

/** Metal lacks some of `*=` and its kin for matrices. A copy hides the operation from the printer. */
export function avoidMatrixAssignments({ op, operands }: Instruction, builder: Builder): undefined {
  const value = operands[1];
  if ((op !== Op.Store && op !== Ir.StoreSwizzle) || !operatorOf(value.op)) return;
  if (value.operands.some(({ type }) => type.kind === TypeKind.Matrix))
    operands[1] = builder.emit(Op.CopyObject, value.type, [value]);
}
