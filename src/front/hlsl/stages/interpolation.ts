// Vulkan interpolates only an input itself, and an HLSL function sees a copy. Once calls are inlined
// and locals are gone, the copy leads back to the input.

import { fail } from "../../../base/diagnostics.js";
import { Instruction } from "../../../ir/instruction.js";
import { Module } from "../../../ir/module.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { rewriteModule } from "../../../ir/walk.js";
import { Op, Std, StorageClass } from "../../../spirv/grammar/enums.generated.js";

const isInterpolation = ({ op }: Instruction): boolean =>
  op >= Std.InterpolateAtCentroid && op <= Std.InterpolateAtOffset;

const SELECTIONS: readonly Opcode[] = [
  Op.CompositeExtract,
  Op.VectorShuffle,
  Op.CompositeConstruct,
  Ir.Splat,
];

export function interpolateInputs(module: Module): void {
  rewriteModule(module, (call, builder) => {
    if (!isInterpolation(call)) return undefined;
    const [copy, ...rest] = call.operands;
    const interpolated = ({ op, type, operands }: Instruction): Instruction => {
      if (op === Op.Load && operands[0].type.storage === StorageClass.Input)
        return builder.emit(call.op, type, [operands[0], ...rest]);
      if (!SELECTIONS.includes(op))
        fail("bad-argument", "only an input of the shader can be evaluated again", call.position);
      return builder.emit(
        op,
        type,
        operands.map((operand) => (operand.op === Ir.Literal ? operand : interpolated(operand))),
      );
    };
    return interpolated(copy);
  });
}
