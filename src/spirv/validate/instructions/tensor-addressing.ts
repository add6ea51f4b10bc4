// The layouts and views of SPV_NV_tensor_addressing. A type's `count` is its number of dimensions.
import { Op, TensorClampMode } from "../../grammar/enums.generated.js";
import type { Instruction } from "../module.js";
import { hasTrait, Trait } from "../opcodes.js";
import { expectShape } from "../shapes.js";
import { checkLimit, reject } from "../violation.js";
import { checkMemoryOperands, Direction } from "./memory.js";
import type { Rule, Rules } from "./rules.js";
import { checkUnique, extentOperand } from "./types.js";

const MAX_DIMENSIONS = 5;

function declareType(instruction: Instruction): void {
  checkUnique(instruction);
  const count = extentOperand(instruction, 0, "number of dimensions");
  checkLimit(instruction, count, MAX_DIMENSIONS, "dimensions");
  instruction.declared.count = count;
}

function checkLayoutType(instruction: Instruction): void {
  declareType(instruction);
  const mode = instruction.operand(1).integer ?? TensorClampMode.Undefined;
  if (mode >>> 0 > TensorClampMode.RepeatMirrored) {
    reject(instruction, `there is no clamp mode ${mode}`);
  }
}

/** Checks the words from `first` on, of which each of the `dimensions` has `each`. */
function checkList(user: Instruction, first: number, dimensions: number, each: number): void {
  const given = user.length - first;
  if (dimensions > 0 && given !== dimensions * each) {
    reject(user, `${dimensions} dimensions take ${dimensions * each} numbers, not ${given}`);
  }
  for (let i = first; i < user.length; i++) expectShape(user, i, "number for a dimension", "int32");
}

function checkViewType(instruction: Instruction): void {
  declareType(instruction);
  checkList(instruction, 2, instruction.declared.count, 1);
  const unused = new Set(Array(instruction.length - 2).keys());
  for (let i = 2; i < instruction.length; i++) {
    const place = instruction.operand(i);
    if (!hasTrait(place, Trait.Constant)) reject(instruction, `${place} must be a constant`);
    if (place.integer !== undefined && !unused.delete(place.integer)) {
      reject(instruction, "a view must list a permutation of its dimensions");
    }
  }
}

const perDimension =
  (each: number): Rule =>
  (instruction) =>
    checkList(instruction, 1, instruction.type.count, each);

function checkTransfer(instruction: Instruction): void {
  const isLoad = instruction.op === Op.CooperativeMatrixLoadTensorNV;
  const direction = isLoad ? Direction.Read : Direction.Write;
  checkMemoryOperands(instruction, 3, instruction.typeOf(0), direction);
}

export const tensorAddressingRules = (): Rules => [
  [checkLayoutType, Op.TypeTensorLayoutNV],
  [checkViewType, Op.TypeTensorViewNV],
  [perDimension(1), Op.TensorLayoutSetDimensionNV, Op.TensorLayoutSetStrideNV],
  [perDimension(1), Op.TensorLayoutSetBlockSizeNV],
  [perDimension(1), Op.TensorViewSetDimensionNV, Op.TensorViewSetStrideNV],
  [perDimension(2), Op.TensorLayoutSliceNV],
  [checkTransfer, Op.CooperativeMatrixLoadTensorNV, Op.CooperativeMatrixStoreTensorNV],
];
