// Expressions of specialization constants are lowered like any other, by a builder that makes
// module-level values where the usual one makes instructions.
import { Builder } from "../../../ir/builder.js";
import { evaluate } from "../../../ir/evaluate/index.js";
import type { Instruction } from "../../../ir/instruction.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { has, OpTrait } from "../../../ir/traits.js";
import { type Type, TypeKind } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";

/** Whether a shader's OpSpecConstantOp can compute it, which leaves out float arithmetic. */
export function canSpecialize(op: Opcode, result: Type, operand: Type): boolean {
  switch (op) {
    case Ir.Splat:
    case Op.CompositeConstruct:
    case Op.SConvert:
    case Op.UConvert:
    case Op.FConvert:
      return true;
    case Op.Bitcast:
      return (
        result.scalar.kind === TypeKind.Int &&
        operand.scalar.kind === TypeKind.Int &&
        result.count === operand.count
      );
    default:
      return (
        has(op, OpTrait.IntegerArithmetic | OpTrait.Bitwise | OpTrait.Shift) ||
        op === Op.Select ||
        (has(op, OpTrait.Logical) && operand.scalar.kind !== TypeKind.Float)
      );
  }
}

export class SpecializingBuilder extends Builder {
  override emit(op: Opcode, type: Type, operands: Instruction[]): Instruction {
    const { module } = this;
    // What only a device knows, such as the length of a cooperative matrix, has no default.
    const isKnown = operands.every(({ value }) => value !== undefined);
    const byDefault = isKnown ? evaluate(op, type, operands) : undefined;
    if (op !== Op.CompositeConstruct && op !== Ir.Splat) {
      return module.specialized(
        Op.SpecConstantOp,
        type,
        [module.literal(op), ...operands],
        byDefault,
      );
    }
    const parts = op === Ir.Splat ? new Array<Instruction>(type.count).fill(operands[0]) : operands;
    return module.specialized(Op.SpecConstantComposite, type, parts, byDefault);
  }
}
