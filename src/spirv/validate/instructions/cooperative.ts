// Cooperative matrices, in their KHR and NV forms.
import {
  Capability,
  CooperativeMatrixUse,
  Op,
  Scope,
  StorageClass,
} from "../../grammar/enums.generated.js";
import { requireCapability } from "../capabilities.js";
import type { Instruction } from "../module.js";
import { hasTrait, Trait } from "../opcodes.js";
import { countsAgree, Form, Holds, Kind, type Type } from "../type.js";
import { reject, rejectInVulkan, rejectOperand } from "../violation.js";
import { checkMemoryOperands, Direction } from "./memory.js";
import type { Rules } from "./rules.js";
import { checkScope } from "./synchronization.js";
import { declareNumeric } from "./types.js";

/** The words of the type. */
const enum Extent {
  Scope = 1,
  Rows,
  Columns,
  Use,
}

export const SHARED_STORAGE: readonly StorageClass[] = [
  StorageClass.Workgroup,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
];

/** Of a row of an A matrix, or a column of a B matrix, that is converted from or to an array. */
const FACTOR_LINE_BITS = 256;

const extentOf = (type: Type, extent: Extent): number | undefined =>
  type.declaration.operand(extent).integer;

function agree(a: Type, ofA: Extent, b: Type, ofB = ofA): boolean {
  const [first, second] = [extentOf(a, ofA), extentOf(b, ofB)];
  return first === undefined || second === undefined || first === second;
}

export const haveSameExtent = (a: Type, b: Type): boolean =>
  a.op === b.op &&
  agree(a, Extent.Scope, b) &&
  agree(a, Extent.Rows, b) &&
  agree(a, Extent.Columns, b);

function checkType(instruction: Instruction): void {
  const type = declareNumeric(instruction, Form.CooperativeMatrix, 0);
  type.holds |= Holds.CooperativeMatrix;
  if (!type.element.isScalar(Kind.Number)) {
    reject(instruction, `the component type must be a number, not ${type.element}`);
  }
  if (type.holds & Holds.EncodedFloat) {
    const needed =
      type.width === 8
        ? Capability.Float8CooperativeMatrixEXT
        : Capability.BFloat16CooperativeMatrixKHR;
    requireCapability(instruction, `a cooperative matrix of ${type.element}`, needed);
  }
  for (let i = Extent.Scope; i < instruction.length; i++) {
    const extent = instruction.operand(i);
    if (!hasTrait(extent, Trait.Constant) || !extent.type.isScalar(Kind.Int)) {
      reject(instruction, `${extent} must be an integer constant`);
    }
  }
  const scope = checkScope(instruction, instruction.operand(Extent.Scope)) ?? Scope.Subgroup;
  if (instruction.module.isVulkan && scope !== Scope.Subgroup && scope !== Scope.Workgroup) {
    rejectInVulkan(
      instruction,
      "Scope-12243",
      "a cooperative matrix has Subgroup or Workgroup scope",
    );
  }
}

function checkTransfer(instruction: Instruction): void {
  const { op } = instruction;
  const pointer = instruction.typeOf(0);
  if (!SHARED_STORAGE.includes(pointer.storage)) {
    const expected = "into Workgroup, StorageBuffer or PhysicalStorageBuffer storage";
    rejectOperand(instruction, 0, "pointer", expected);
  }
  if (pointer.op === Op.TypePointer && !pointer.element.unarrayed.isScalarOrVector(Kind.Number)) {
    rejectOperand(instruction, 0, "pointer", "to a scalar or vector of numbers");
  }
  const isLoad = op === Op.CooperativeMatrixLoadKHR || op === Op.CooperativeMatrixLoadNV;
  const direction = isLoad ? Direction.Read : Direction.Write;
  checkMemoryOperands(instruction, isLoad ? 3 : 4, pointer, direction);
}

function checkMultiply(instruction: Instruction): void {
  const [a, b, c] = [0, 1, 2].map((index) => instruction.typeOf(index));
  const result = instruction.type;
  const isFit =
    agree(a, Extent.Columns, b, Extent.Rows) &&
    agree(a, Extent.Rows, c) &&
    agree(b, Extent.Columns, c) &&
    agree(a, Extent.Scope, b) &&
    agree(a, Extent.Scope, c) &&
    haveSameExtent(c, result);
  if (!isFit) reject(instruction, "the matrices must be MxK, KxN, MxN and MxN, in one scope");
  const uses = [
    [a, CooperativeMatrixUse.MatrixAKHR],
    [b, CooperativeMatrixUse.MatrixBKHR],
    [c, CooperativeMatrixUse.MatrixAccumulatorKHR],
    [result, CooperativeMatrixUse.MatrixAccumulatorKHR],
  ] as const;
  for (const [type, use] of uses) {
    if ((extentOf(type, Extent.Use) ?? use) !== use) {
      reject(instruction, `${type} is declared for another use in a multiplication`);
    }
  }
}

function checkConversion(instruction: Instruction): void {
  const { type, module } = instruction;
  if (type.form !== Form.CooperativeMatrix || agree(type, Extent.Use, instruction.typeOf(0)))
    return;
  if (module.has(Capability.CooperativeMatrixConversionsNV)) return;
  rejectOperand(instruction, 0, "matrix", "declared for the same use as the result");
}

function checkLength(instruction: Instruction): void {
  const operand = instruction.operand(0);
  if (operand.declared.form !== Form.CooperativeMatrix) {
    reject(instruction, `${operand} is not a cooperative matrix type`);
  }
}

/** Each invocation of a subgroup holds a row, or a column of a B matrix, perhaps packed in words. */
function checkLines(instruction: Instruction): void {
  const sides = [instruction.type, instruction.typeOf(0)];
  const [matrix, line] =
    instruction.op === Op.CompositeConstructCoopMatQCOM ? sides : sides.reverse();
  if ((extentOf(matrix, Extent.Scope) ?? Scope.Subgroup) !== Scope.Subgroup) {
    reject(instruction, `${matrix} must have Subgroup scope`);
  }
  if (line.element !== matrix.element && !line.element.isScalar(Kind.Unsigned, 32)) {
    reject(instruction, `${line} must hold ${matrix.element} or 32-bit unsigned integers`);
  }
  const use = extentOf(matrix, Extent.Use);
  if (use === undefined) return;
  if (use > CooperativeMatrixUse.MatrixAccumulatorKHR)
    reject(instruction, `there is no use ${use}`);
  const extent = use === CooperativeMatrixUse.MatrixBKHR ? Extent.Rows : Extent.Columns;
  const bits = (extentOf(matrix, extent) ?? 0) * matrix.width;
  if (use !== CooperativeMatrixUse.MatrixAccumulatorKHR && !countsAgree(bits, FACTOR_LINE_BITS)) {
    reject(instruction, `a line of ${matrix} must have ${FACTOR_LINE_BITS} bits, not ${bits}`);
  }
  if (!countsAgree(bits, line.count * line.widest)) {
    reject(instruction, `${line} must have the ${bits} bits of a line of ${matrix}`);
  }
}

export const COOPERATIVE_RULES: Rules = [
  [checkType, Op.TypeCooperativeMatrixKHR, Op.TypeCooperativeMatrixNV],
  [checkTransfer, Op.CooperativeMatrixLoadKHR, Op.CooperativeMatrixStoreKHR],
  [checkTransfer, Op.CooperativeMatrixLoadNV, Op.CooperativeMatrixStoreNV],
  [checkMultiply, Op.CooperativeMatrixMulAddKHR, Op.CooperativeMatrixMulAddNV],
  [checkConversion, Op.ConvertFToU, Op.ConvertFToS, Op.ConvertSToF, Op.ConvertUToF],
  [checkConversion, Op.UConvert, Op.SConvert, Op.FConvert],
  [checkLines, Op.CompositeConstructCoopMatQCOM, Op.CompositeExtractCoopMatQCOM],
  [checkLength, Op.CooperativeMatrixLengthKHR, Op.CooperativeMatrixLengthNV],
];
