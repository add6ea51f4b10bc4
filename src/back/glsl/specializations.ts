// GLSL has specialization constants, and takes an expression of them as an array's size only if the
// same constant stands for it everywhere. OpenGL has none, so they are fixed there.
import { NOWHERE } from "../../base/sources.js";
import { decorationValue } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { Flag, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { visitOperandsFirst } from "../../ir/operands-first.js";
import { isScalar, U32, VOID } from "../../ir/types.js";
import { DEPTH_RANGE } from "../../ir/varyings.js";
import { rewrite } from "../../ir/walk.js";
import { specialize } from "../../optimize/specialize.js";
import { Decoration, Op } from "../../spirv/grammar/enums.generated.js";
import { lowerToSourceForm } from "../text/passes/foreign-forms.js";
import {
  computeSpecialized,
  computeWhereUsed,
  isSpecializedExpression,
  mergeSharedIds,
} from "../text/passes/specializations.js";
import { COMPONENTS } from "../text/print/expressions.js";
import type { GlslContext } from "./context.js";
import { glslLowering } from "./instructions.js";
import { lowerVectorLogic } from "./vectors.js";

/** A deeper expression is cut into several declarations. */
const MAX_DEPTH = 32;

/** The computed sizes, and the scalars that they use more than once. Each follows those it uses. */
function sizesAndSharedParts(module: Module): Instruction[] {
  const depths = new Map<Instruction, number>();
  const used = new Set<Instruction>();
  const declared = new Set<Instruction>();
  const isPending = (value: Instruction): boolean =>
    isSpecializedExpression(value) && !depths.has(value);
  const visit = (value: Instruction): void => {
    let depth = 0;
    for (const operand of value.operands) {
      const below = depths.get(operand) ?? 0;
      if (isScalar(operand.type) && (used.has(operand) || below >= MAX_DEPTH))
        declared.add(operand);
      else depth = Math.max(depth, below);
      used.add(operand);
      // Constants are declared in the order of their positions.
      value.position = Math.max(value.position, operand.position);
    }
    depths.set(value, depth + 1);
  };
  for (const { countValue } of module.arrayTypes()) {
    if (!countValue) continue;
    visitOperandsFirst(countValue, isPending, visit);
    declared.add(countValue);
  }
  return [...depths.keys()].filter((value) => declared.has(value));
}

/** Makes each computed size a constant of its own, whose one operand is its expression. */
function declareSizes(context: GlslContext): Instruction[] {
  const { module } = context;
  const sizes = sizesAndSharedParts(module);
  const scratch = module.create(Op.Function, VOID, [], NOWHERE);
  const builder = new Builder(module);
  const compute = (value: Instruction): Instruction =>
    isSpecializedExpression(value) ? computeSpecialized(builder, value, compute) : value;
  const copies = sizes.map((size) => {
    const copy = builder.emit(Op.CopyObject, size.type, [compute(size)]);
    size.op = Op.SpecConstant;
    return copy;
  });
  scratch.blocks = [builder.block];
  rewrite(module, scratch, lowerToSourceForm);
  rewrite(module, scratch, glslLowering(context));
  rewrite(module, scratch, (instruction, inner) => lowerVectorLogic(context, inner, instruction));
  return sizes.map((size, i) => {
    size.name ||= "size";
    size.operands = copies[i].operands;
    return size;
  });
}

export function settleSpecializations(context: GlslContext): void {
  const { module } = context;
  if (!context.has("specialization constants")) {
    for (const { flags, name, position } of module.specializations) {
      if (flags & Flag.NoDefault)
        context.refuse(
          `overrides, and '${name}' has no default`,
          position,
          "give it a value with the option specializations",
        );
    }
    // OpenGL has the depth range itself.
    for (const constant of module.specializations) {
      const end = DEPTH_RANGE.find(
        ({ name, id }) =>
          name === constant.name && id === decorationValue(constant, Decoration.SpecId),
      );
      if (end) context.fixedNames.set(constant, end.inOpenGl);
    }
    module.specializations = module.specializations.filter((each) => !context.fixedNames.has(each));
    specialize(module, {}, true);
    for (const fn of module.functions) computeWhereUsed(module, fn);
    return;
  }
  // The workgroup's layout may repeat an id, so its own sizes take no part in the merging.
  const workgroup = new Set<Instruction>();
  context.entry.workgroupSize?.forEach((size, axis) => {
    if (size.op !== Op.SpecConstant || size.name !== "" || size.type !== U32) return;
    workgroup.add(size);
    context.fixedNames.set(size, `gl_WorkGroupSize.${COMPONENTS[axis]}`);
  });
  const unnamed = module.specializations.filter((constant) => workgroup.has(constant));
  module.specializations = module.specializations.filter((constant) => !workgroup.has(constant));
  mergeSharedIds(module);
  const plain = module.specializations.filter(({ op }) => op === Op.SpecConstant);
  const sizes = declareSizes(context);
  module.specializations = [...plain, ...unnamed];
  for (const fn of module.functions) computeWhereUsed(module, fn);

  const counts = module
    .arrayTypes()
    .flatMap(({ countValue }) => (countValue?.op === Op.SpecConstant ? countValue : []));
  const constantsIn = ({ operands }: Instruction): Instruction[] =>
    operands.flatMap((part) => (part.op === Op.SpecConstant ? part : constantsIn(part)));
  context.kept.push(...plain, ...counts, ...sizes, ...sizes.flatMap(constantsIn));
}
