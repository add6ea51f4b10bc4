// The parts of arithmetic, conversion and selection that relate one operand's size to another's.
import { AddressingModel, Capability, Op, StorageClass } from "../../grammar/enums.generated.js";
import { SpirvVersion } from "../../version.js";
import { requireCapability } from "../capabilities.js";
import { forbidIn, Models, needsDerivatives } from "../models.js";
import type { Instruction } from "../module.js";
import { countsAgree, Form, Holds, Kind, type Type } from "../type.js";
import { opName, reject, rejectInVulkan, rejectOperand, rejectResult } from "../violation.js";
import { haveSameExtent } from "./cooperative.js";
import type { Rules } from "./rules.js";
import { checkChosenPointer } from "./variables.js";

function checkProduct(instruction: Instruction): void {
  const columns = instruction.typeOf(0).count;
  const right = instruction.typeOf(1);
  const rows = right.form === Form.Matrix ? right.element.count : right.count;
  if (columns !== rows) {
    reject(instruction, `the left operand has ${columns} columns, but the right has ${rows} rows`);
  }
}

function checkScaledMatrix(instruction: Instruction): void {
  if (!(instruction.type.form & (Form.Matrix | Form.CooperativeMatrix))) {
    rejectResult(instruction, "a matrix");
  }
}

function checkTranspose(instruction: Instruction): void {
  const { type } = instruction;
  const matrix = instruction.typeOf(0);
  if (type.count !== matrix.element.count || type.element.count !== matrix.count) {
    rejectResult(instruction, `${matrix} with its rows and columns exchanged`);
  }
}

function checkIntegerDot(instruction: Instruction): void {
  const left = instruction.typeOf(0);
  const right = instruction.typeOf(1);
  if (left.count !== right.count || left.width !== right.width) {
    reject(instruction, "the two operands must have the same size");
  }
  const isPacked = left.form === Form.Scalar;
  const hasFormat = instruction.length > instruction.endReference - instruction.firstReference;
  if (isPacked && !hasFormat) reject(instruction, "scalar operands need a packed vector format");
  if (instruction.type.width < (isPacked ? 8 : left.width)) {
    rejectResult(instruction, "at least as wide as the components");
  }
}

function checkAddress(instruction: Instruction, pointer: Type): void {
  const { addressing } = instruction.module;
  if (addressing === AddressingModel.Logical) {
    reject(instruction, `${opName(instruction)} cannot convert a pointer in Logical addressing`);
  }
  const isPhysical = pointer.storage === StorageClass.PhysicalStorageBuffer;
  if (addressing === AddressingModel.PhysicalStorageBuffer64 && !isPhysical) {
    reject(instruction, "only a PhysicalStorageBuffer pointer has an address");
  }
}

function checkPointerConversion(instruction: Instruction): void {
  const isToPointer = instruction.op === Op.ConvertUToPtr;
  const pointer = isToPointer ? instruction.type : instruction.typeOf(0);
  const integer = isToPointer ? instruction.typeOf(0) : instruction.type;
  checkAddress(instruction, pointer);
  if (instruction.module.isVulkan && integer.width !== 64) {
    rejectInVulkan(instruction, "PhysicalStorageBuffer64-04710", "an address has 64 bits");
  }
}

function checkPointerBitcast(instruction: Instruction, pointer: Type, other: Type): void {
  const { module } = instruction;
  if (other.isPointer) {
    if (other.storage !== pointer.storage) reject(instruction, "a bitcast keeps the storage class");
    return;
  }
  const allowsVector =
    module.version >= SpirvVersion.V1_5 || module.has(Capability.PhysicalStorageBufferAddresses);
  const isVector = allowsVector && other.isVector(Kind.Int) && other.width === 32;
  if (!other.isScalar(Kind.Int) && !isVector) {
    reject(instruction, `a pointer cannot be cast to or from ${other}`);
  }
  if (pointer.holds & Holds.PhysicalPointer && other.width * other.count !== 64) {
    reject(instruction, `an address has 64 bits, and ${other} does not`);
  }
}

function checkBitcast(instruction: Instruction): void {
  const to = instruction.type;
  const from = instruction.typeOf(0);
  if (to.isPointer) return checkPointerBitcast(instruction, to, from);
  if (from.isPointer) return checkPointerBitcast(instruction, from, to);
  if ((to.form | from.form) & Form.CooperativeMatrix) {
    if (haveSameExtent(to, from) && to.width === from.width) return;
    rejectOperand(instruction, 0, "operand", "a cooperative matrix of the result's size");
  }
  const expected = "a pointer, or a scalar or vector of numbers";
  if (!to.isScalarOrVector(Kind.Number)) rejectResult(instruction, expected);
  if (!from.isScalarOrVector(Kind.Number)) rejectOperand(instruction, 0, "operand", expected);
  if (!countsAgree(to.width * to.count, from.width * from.count)) {
    rejectOperand(instruction, 0, "operand", `${to.width * to.count} bits in all, like the result`);
  }
}

function checkSelect(instruction: Instruction): void {
  const { type, module } = instruction;
  const condition = instruction.typeOf(0);
  const takesComposites = module.version >= SpirvVersion.V1_4;
  if (type.holds & Holds.Texture && type.op !== Op.TypeStruct && !type.isArray) {
    requireCapability(instruction, "selecting an image or a sampler", Capability.BindlessTextureNV);
  } else if (!type.isPointer && !(type.form & (Form.Scalar | Form.Vector))) {
    const isComposite = type.op === Op.TypeStruct || type.op === Op.TypeArray;
    if (!isComposite && type.form !== Form.Matrix) rejectResult(instruction, "a data type");
    if (!takesComposites) rejectResult(instruction, "a scalar or a vector before SPIR-V 1.4");
  }
  checkChosenPointer(instruction);
  if (condition.form === Form.Scalar && takesComposites) return;
  if (!countsAgree(condition.count, type.form === Form.Vector ? type.count : 1)) {
    rejectOperand(instruction, 0, "condition", "as many booleans as the result has components");
  }
}

function checkInterlock(instruction: Instruction): void {
  forbidIn(instruction, Models.WithoutInterlock, "a critical section");
}

export const ARITHMETIC_RULES: Rules = [
  [checkProduct, Op.VectorTimesMatrix, Op.MatrixTimesVector, Op.MatrixTimesMatrix],
  [checkScaledMatrix, Op.MatrixTimesScalar],
  [checkTranspose, Op.Transpose],
  [checkIntegerDot, Op.SDot, Op.UDot, Op.SUDot, Op.SDotAccSat, Op.UDotAccSat, Op.SUDotAccSat],
  [checkPointerConversion, Op.ConvertPtrToU, Op.ConvertUToPtr],
  [checkBitcast, Op.Bitcast],
  [checkSelect, Op.Select],
  [needsDerivatives, Op.DPdx, Op.DPdy, Op.Fwidth, Op.DPdxFine, Op.DPdyFine, Op.FwidthFine],
  [needsDerivatives, Op.DPdxCoarse, Op.DPdyCoarse, Op.FwidthCoarse],
  [checkInterlock, Op.BeginInvocationInterlockEXT, Op.EndInvocationInterlockEXT],
];
