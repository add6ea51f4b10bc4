// OpSpecConstantOp takes few opcodes. These are the others that a front end may give it.
import { type Instruction, numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import {
  childCount,
  childType,
  isComposite,
  isScalarOrVector,
  type Type,
  TypeKind,
  vectorOf,
} from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { SpirvVersion } from "../../spirv/version.js";

/** An equal `SpecConstantOp` or `SpecConstantComposite` that this version of SPIR-V allows. */
export function legalSpecialization(
  module: Module,
  value: Instruction,
  version: SpirvVersion,
): Instruction {
  const operation = (op: Op, type: Type, ...operands: Instruction[]): Instruction =>
    module.specialized(Op.SpecConstantOp, type, [module.literal(op), ...operands], undefined);
  const composite = (type: Type, parts: Instruction[]): Instruction =>
    module.specialized(Op.SpecConstantComposite, type, parts, undefined);
  const partsOf = (whole: Instruction): Instruction[] =>
    Array.from({ length: childCount(whole.type) }, (_, i) =>
      operation(Op.CompositeExtract, childType(whole.type, i), whole, module.literal(i)),
    );

  const { type, operands } = value;
  if (value.op === Op.SpecConstantComposite) {
    if (type.kind !== TypeKind.Vector || operands.length === type.count) return value;
    return composite(
      type,
      operands.flatMap((part) => (isComposite(part.type) ? partsOf(part) : part)),
    );
  }

  const [opcode, first, ...rest] = operands;
  const op: Op = numberOf(opcode);
  if (op === Op.Bitcast && type.scalar.kind === TypeKind.Int) {
    return operation(Op.IAdd, type, first, module.filled(type, 0));
  }
  if (version >= SpirvVersion.V1_4) return value;
  if (op === Op.Select && type.kind === TypeKind.Vector && first.type.count === 1) {
    const conditions = new Array<Instruction>(type.count).fill(first);
    return operation(op, type, composite(vectorOf(first.type, type.count), conditions), ...rest);
  }
  if (op === Op.Select && !isScalarOrVector(type) && isComposite(type)) {
    const [chosen, others] = rest.map(partsOf);
    const parts = chosen.map((part, i) => operation(op, part.type, first, part, others[i]));
    return composite(type, parts);
  }
  if (op === Op.UConvert) {
    const mask = 2 ** Math.min(first.type.scalar.width, type.scalar.width) - 1;
    const extended = operation(Op.SConvert, type, first);
    return operation(Op.BitwiseAnd, type, extended, module.filled(type, mask));
  }
  return value;
}
