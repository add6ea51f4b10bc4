// The tensors of SPV_ARM_tensors. A tensor type's `count` is its rank.
import { Op, TensorOperands } from "../../grammar/enums.generated.js";
import type { Instruction } from "../module.js";
import { hasTrait, Trait } from "../opcodes.js";
import { countsAgree, Form, Kind, type Type } from "../type.js";
import { opName, reject, rejectOperand, rejectResult } from "../violation.js";
import type { Rules } from "./rules.js";
import { checkMemoryScope } from "./synchronization.js";
import { checkOpaque, extentOperand, typeOperand } from "./types.js";

/** The words of the type. */
const enum TensorWord {
  Element,
  Rank,
  Shape,
}

/** The operands that an id follows, in their order, each with the one instruction that takes it. */
const WITH_PARAMETER: readonly (readonly [TensorOperands, Op, string])[] = [
  [TensorOperands.OutOfBoundsValueARM, Op.TensorReadARM, "OutOfBoundsValueARM"],
  [TensorOperands.MakeElementAvailableARM, Op.TensorWriteARM, "MakeElementAvailableARM"],
  [TensorOperands.MakeElementVisibleARM, Op.TensorReadARM, "MakeElementVisibleARM"],
];

function expectOneForEachDimension(
  user: Instruction,
  index: number,
  role: string,
  tensor: Type,
): void {
  const { op, element, count } = user.typeOf(index);
  if (op === Op.TypeArray && element.isScalar(Kind.Int) && countsAgree(count, tensor.count)) return;
  rejectOperand(user, index, role, `an array with an integer for each dimension of ${tensor}`);
}

function checkShape(instruction: Instruction): void {
  const shape = instruction.operand(TensorWord.Shape);
  if (!hasTrait(shape, Trait.Constant)) reject(instruction, `the shape ${shape} is not a constant`);
  expectOneForEachDimension(instruction, TensorWord.Shape, "shape", instruction.declared);
  if (shape.op !== Op.ConstantComposite) return;
  for (let i = 0; i < shape.length; i++) {
    if (shape.operand(i).integer === 0) reject(instruction, `dimension ${i} of ${shape} is empty`);
  }
}

function checkType(instruction: Instruction): void {
  checkOpaque(instruction);
  const type = instruction.declared;
  type.element = typeOperand(instruction, TensorWord.Element, "element type");
  if (type.element.form !== Form.Scalar) {
    reject(instruction, `a tensor's elements must be scalars, and ${type.element} is not one`);
  }
  if (instruction.length > TensorWord.Rank) {
    type.count = extentOperand(instruction, TensorWord.Rank, "rank");
  }
  if (instruction.length > TensorWord.Shape) checkShape(instruction);
}

function rankedTensor(user: Instruction): Type {
  const tensor = user.typeOf(0);
  if (tensor.op !== Op.TypeTensorARM || tensor.declaration.length <= TensorWord.Rank) {
    rejectOperand(user, 0, "tensor", "of a tensor type that has a rank");
  }
  return tensor;
}

/** Checks the optional mask at a word, and its parameters. */
function checkTensorOperands(access: Instruction, index: number, { element }: Type): void {
  const mask = access.word(index);
  for (const [bit, op, name] of WITH_PARAMETER) {
    if (!(mask & bit)) continue;
    if (access.op !== op) reject(access, `${name} is only for ${opName({ op })}`);
    const parameter = access.operand(++index);
    if (bit === TensorOperands.OutOfBoundsValueARM) {
      if (parameter.type === element) continue;
      rejectOperand(access, index, "value out of bounds", `of type ${element}`);
    }
    if (!(mask & TensorOperands.NonPrivateElementARM)) {
      reject(access, `${name} needs NonPrivateElementARM too`);
    }
    checkMemoryScope(access, parameter);
  }
}

function checkAccess(access: Instruction): void {
  const tensor = rankedTensor(access);
  const isRead = access.op === Op.TensorReadARM;
  expectOneForEachDimension(access, 1, "coordinates", tensor);
  const data = isRead ? access.type : access.typeOf(2);
  if ((data.op === Op.TypeArray ? data.element : data) !== tensor.element) {
    const expected = `the tensor's element type ${tensor.element}, or an array of it`;
    if (isRead) rejectResult(access, expected);
    rejectOperand(access, 2, "object", `of ${expected}`);
  }
  checkTensorOperands(access, isRead ? 2 : 3, tensor);
}

function checkQuery(query: Instruction): void {
  const rank = rankedTensor(query).count;
  const dimension = query.operand(1).integer;
  if (dimension !== undefined && rank > 0 && (dimension < 0 || dimension >= rank)) {
    reject(query, `a tensor of rank ${rank} has no dimension ${dimension}`);
  }
}

export const TENSOR_RULES: Rules = [
  [checkType, Op.TypeTensorARM],
  [checkAccess, Op.TensorReadARM, Op.TensorWriteARM],
  [checkQuery, Op.TensorQuerySizeARM],
];
