// Where the target needs a constant, as for the size of an array, a specialization constant is fixed
// at its default.

import { unsupported } from "../../../base/diagnostics.js";
import { decorationValue } from "../../../ir/annotations.js";
import { Instruction, type Value } from "../../../ir/instruction.js";
import { isSpecialization } from "../../../ir/traits.js";
import { containsType, isComposite, Type } from "../../../ir/types.js";
import { walkModule } from "../../../ir/walk.js";
import { Decoration, Op } from "../../../spirv/grammar/enums.generated.js";
import { TextContext } from "../context.js";
import { isSpecializedExpression } from "./specializations.js";

/** The host can then give no value at all, as the output has no such override. */
export function fixSpecialization(
  context: TextContext,
  expression: Instruction,
  why: string,
): void {
  const parts = new Set([expression]);
  for (const part of parts) {
    if (isSpecializedExpression(part)) for (const operand of part.operands) parts.add(operand);
    if (part.op !== Op.SpecConstant) continue;
    part.op = Op.Constant;
    const id = decorationValue(part, Decoration.SpecId);
    for (const other of context.module.specializations)
      if (id !== undefined && decorationValue(other, Decoration.SpecId) === id) parts.add(other);
    const message = `'${part.name || "a specialization constant"}' is no override, because ${context.target.name} needs a constant for ${why}`;
    const hint = `it is ${String(part.value)}, unless the option specializations gives another value`;
    context.diagnostics.warning("fixed-specialization", message, part.position, { hint });
  }
}

/** Fixes an expression, and gives its value. */
export function fixedValue(context: TextContext, value: Instruction, why: string): Instruction {
  fixSpecialization(context, value, why);
  return context.module.constant(value.type, value.value as Value);
}

/** Of the sizes of arrays, only the own size of a global that `isFree` stays an override. */
export function fixWhereNeeded(
  context: TextContext,
  isFree: (global: Instruction) => boolean,
): void {
  const seen = new Set<Type>();
  const fixIn = (type: Type): void => {
    if (!isComposite(type)) return;
    const visit = ({ count, countValue }: Type): false => {
      if (!countValue) return false;
      if (count < 1)
        unsupported(
          `${context.target.name} needs a constant for this array's size, and its default is ${count}`,
          countValue.position,
        );
      fixSpecialization(context, countValue, "this array's size");
      return false;
    };
    containsType(type, visit, seen);
  };
  for (const global of context.usedGlobals()) {
    const { element } = global.type;
    fixIn(isFree(global) ? element.element : element);
  }
  walkModule(context.module, ({ op, type, operands }) => {
    fixIn(op === Op.Variable ? type.element : type);
    for (const operand of operands) fixIn(operand.type);
    if (op === Op.ImageGather && isSpecialization(operands[2].op))
      operands[2] = fixedValue(context, operands[2], "the component to gather");
  });
}
