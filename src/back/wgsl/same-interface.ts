// WGSL that is written again must fit the pipelines that its source fitted: it keeps its overrides,
// and it mentions every resource that it did.
import { Builder } from "../../ir/builder.js";
import { bodyOf, type Instruction } from "../../ir/instruction.js";
import { isResource } from "../../ir/resources.js";
import { Effect } from "../../ir/traits.js";
import { VOID } from "../../ir/types.js";
import { reachableFrom, rewrite } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { effectOfInstruction, intrinsic } from "../text/intrinsics.js";
import { simplify } from "../text/passes/simplify.js";
import { computeSpecialized, isSpecializedExpression } from "../text/passes/specializations.js";
import { isDeclaredOutside, Usage } from "../text/print/usage.js";
import type { WgslContext } from "./context.js";
import { lowerFunction } from "./instructions.js";
import { PHONY } from "./target.js";

/** Undefined if the expression needs a statement, which no override's initializer can hold. */
function initializerOf(context: WgslContext, expression: Instruction): Instruction[] | undefined {
  const { module } = context;
  const builder = new Builder(module);
  builder.position = expression.position;
  const leaves: Instruction[] = [];
  const compute = (value: Instruction): Instruction => {
    if (value.name !== "") deriveOverride(context, value);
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

/** For the overrides that depend on others, and for the sizes that do. */
export function deriveOverrides(context: WgslContext): void {
  const { module } = context;
  for (const constant of module.specializations) deriveOverride(context, constant);
  for (const size of module.entryPoints.flatMap(({ workgroupSize }) => workgroupSize ?? []))
    deriveOverride(context, size);
  for (const { name, type } of module.globals) {
    const { countValue } = type.element;
    if (countValue?.op !== Op.SpecConstantOp) continue;
    deriveOverride(context, countValue);
    countValue.name ||= `${name}_count`;
  }
}

export function noteStaticUses(context: WgslContext): false {
  const { module } = context;
  context.staticUses = module.entryPoints.map(({ fn }) =>
    reachableFrom(module, [fn]).globals.filter(isResource),
  );
  return false;
}

/** Adds `_ = resource` for each static use that would be printed nowhere. */
export function mentionResources({ module, staticUses: uses }: WgslContext): void {
  const usage = new Usage(module, () => undefined);
  const mentions = new Map(module.functions.map((fn) => [fn, usage.count(fn).declarations]));
  module.entryPoints.forEach(({ fn }, i) => {
    const printed = new Set([fn]);
    for (const each of printed) for (const named of mentions.get(each) ?? []) printed.add(named);
    const builder = new Builder(module);
    builder.position = fn.position;
    for (const resource of uses[i])
      if (!printed.has(resource)) intrinsic(builder, PHONY, VOID, [resource]);
    fn.blocks[0] = [...builder.block, ...bodyOf(fn)];
  });
}
