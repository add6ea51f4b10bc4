// A specialization constant has a `value` too, but it is only a default. These never give it.
import type { Instruction, Scalar, Value } from "../../ir/instruction.js";
import { childCount, isBasic, type Type } from "../../ir/types.js";
import { uniformValue } from "../../ir/values.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

export function constantValue({ op, type, value }: Instruction): Value | undefined {
  if (op === Op.Constant) return value;
  return op === Op.ConstantNull && isBasic(type) ? uniformValue(type, 0) : undefined;
}

/** The value of a constant scalar, or of a constant vector whose components are all the same. */
export function uniformScalar(instruction: Instruction): Scalar | undefined {
  const value = constantValue(instruction);
  if (typeof value !== "object") return value;
  const [first] = value;
  return typeof first !== "object" && value.every((x) => Object.is(x, first)) ? first : undefined;
}

/** The part of `composite` that an index names, or -1 if it is not constant or is out of range. */
export function constantIndex(index: Instruction, composite: Type): number {
  const number = Number(constantValue(index) ?? -1);
  return number >= 0 && number < childCount(composite) && !composite.countValue ? number : -1;
}
