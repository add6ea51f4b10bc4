// Makes an override of an expression of overrides, where WGSL wants a name for it or the source had one.
import { Builder } from "../../ir/builder.js";
import { bodyOf, type Instruction } from "../../ir/instruction.js";
import { Effect } from "../../ir/traits.js";
import { VOID } from "../../ir/types.js";
import { rewrite } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { effectOfInstruction } from "../text/intrinsics.js";
import { simplify } from "../text/passes/simplify.js";
import { computeSpecialized, isSpecializedExpression } from "../text/passes/specializations.js";
import { isDeclaredOutside } from "../text/print/usage.js";
import type { WgslContext } from "./context.js";
import { lowerFunction } from "./instructions.js";

/** Undefined if the expression needs a statement, which no override's initializer can hold. */
function initializerOf(context: WgslContext, expression: Instruction): Instruction[] | undefined {
  const { module } = context;
  const builder = new Builder(module);
  builder.position = expression.position;
  const leaves: Instruction[] = [];
  const compute = (value: Instruction): Instruction => {
    if (value.name !== "" && context.options.from === "wgsl") deriveOverride(context, value);
    if (isSpecializedExpression(value)) return computeSpecialized(builder, value, compute);
    if (isDeclaredOutside(value)) leaves.push(value);
    return value;
  };
  const result = builder.emit(Op.ReturnValue, VOID, [
    computeSpecialized(builder, expression, compute),
  ]);
  const scratch = module.create(Op.Function, expression.type, [], expression.position);
  scratch.blocks = [builder.block];
  lowerFunction(context, scratch, "compute");
  rewrite(module, scratch, simplify);
  const isPlain = (step: Instruction): boolean =>
    step === result || (step.op !== Op.FunctionCall && effectOfInstruction(step) === Effect.Pure);
  return bodyOf(scratch).every(isPlain) ? [result.operands[0], ...leaves] : undefined;
}

/** Its first operand becomes its initializer, and the others are the declarations that this names. */
function deriveOverride(context: WgslContext, expression: Instruction): void {
  const operands = expression.op === Op.SpecConstantOp && initializerOf(context, expression);
  if (!operands) return;
  expression.op = Op.SpecConstant;
  expression.operands = operands;
  context.kept.push(expression, ...operands.slice(1));
}

/** Whether any part of an expression can still be specialized. */
function isOpen(expression: Instruction): boolean {
  const parts = new Set([expression]);
  for (const { operands } of parts) for (const operand of operands) parts.add(operand);
  return [...parts].some(({ op }) => op === Op.SpecConstant);
}

/** For the sizes that depend on overrides, and for the overrides of WGSL input that do. */
export function deriveOverrides(context: WgslContext): void {
  const { module, options } = context;
  if (options.from === "wgsl")
    for (const constant of module.specializations) deriveOverride(context, constant);
  for (const { workgroupSize = [], modes } of module.entryPoints)
    for (const size of [...workgroupSize, ...modes.flatMap(({ operands }) => operands)])
      if (isOpen(size)) deriveOverride(context, size);
  for (const { name, type } of context.scan.usedGlobals) {
    const { countValue } = type.element;
    if (countValue?.op !== Op.SpecConstantOp || !isOpen(countValue)) continue;
    deriveOverride(context, countValue);
    countValue.name ||= `${name}_count`;
  }
}
