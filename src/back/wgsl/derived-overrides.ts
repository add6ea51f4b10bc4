// Makes an override of an expression of overrides, where WGSL wants a name for it or the source had one.
import { Builder } from "../../ir/builder.js";
import { bodyOf, type Instruction } from "../../ir/instruction.js";
import { Effect } from "../../ir/traits.js";
import { isScalar, VOID } from "../../ir/types.js";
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
function declareOverride(context: WgslContext, expression: Instruction): boolean {
  const operands = initializerOf(context, expression);
  if (!operands) return false;
  expression.op = Op.SpecConstant;
  expression.operands = operands;
  context.kept.push(expression, ...operands.slice(1));
  return true;
}

/** How often an expression names each of its parts, which come before what they are a part of. */
function partsOf(expression: Instruction, uses = new Map<Instruction, number>()): typeof uses {
  const count = uses.get(expression) ?? 0;
  if (count === 0 && isSpecializedExpression(expression))
    for (const operand of expression.operands) partsOf(operand, uses);
  return uses.set(expression, count + 1);
}

/** A part that is named twice becomes an override too, or it would be written twice. */
function deriveOverride(context: WgslContext, expression: Instruction): void {
  const keepsNames = context.options.from === "wgsl";
  for (const [part, uses] of partsOf(expression)) {
    const isDeclared = part === expression || uses > 1 || (keepsNames && part.name !== "");
    if (part.op !== Op.SpecConstantOp || !isDeclared || !isScalar(part.type)) continue;
    if (!declareOverride(context, part)) return;
  }
}

/** Whether any part of an expression can still be specialized. */
const isOpen = (expression: Instruction): boolean =>
  [...partsOf(expression).keys()].some(({ op }) => op === Op.SpecConstant);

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
