// What the signatures cannot say of SPV_NV_cooperative_vector's instructions.
import { ComponentType, Op } from "../../grammar/enums.generated.js";
import type { Instruction } from "../module.js";
import { countsAgree } from "../type.js";
import { rejectOperand, rejectResult } from "../violation.js";
import { checkMemoryOperands, Direction } from "./memory.js";
import type { Rules } from "./rules.js";

const PACKED: readonly (ComponentType | undefined)[] = [
  ComponentType.SignedInt8PackedNV,
  ComponentType.UnsignedInt8PackedNV,
];

function checkTransfer(instruction: Instruction): void {
  const isLoad = instruction.op === Op.CooperativeVectorLoadNV;
  const direction = isLoad ? Direction.Read : Direction.Write;
  checkMemoryOperands(instruction, isLoad ? 2 : 3, instruction.typeOf(0), direction);
}

function checkMultiply(instruction: Instruction): void {
  const sizes = instruction.op === Op.CooperativeVectorMatrixMulNV ? 5 : 8;
  const rows = instruction.operand(sizes).integer ?? 0;
  const columns = instruction.operand(sizes + 1).integer ?? 0;
  if (!countsAgree(instruction.type.count, rows)) {
    rejectResult(instruction, `of ${rows} components, one for each row of the matrix`);
  }
  const interpretation = instruction.operand(1).integer;
  if (interpretation === undefined || PACKED.includes(interpretation)) return;
  if (!countsAgree(instruction.typeOf(0).count, columns)) {
    rejectOperand(instruction, 0, "input", `of ${columns} components, one for each column`);
  }
}

function checkOuterProduct(instruction: Instruction): void {
  const { scalar } = instruction.typeOf(2);
  if (instruction.typeOf(3).scalar !== scalar) {
    rejectOperand(instruction, 3, "second vector", `of ${scalar}, like the first`);
  }
}

export const COOPERATIVE_VECTOR_RULES: Rules = [
  [checkTransfer, Op.CooperativeVectorLoadNV, Op.CooperativeVectorStoreNV],
  [checkMultiply, Op.CooperativeVectorMatrixMulNV, Op.CooperativeVectorMatrixMulAddNV],
  [checkOuterProduct, Op.CooperativeVectorOuterProductAccumulateNV],
];
