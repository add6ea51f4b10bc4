// What variables and specialization constants start with.

import { decorationValue } from "../../ir/annotations.js";
import { Instruction } from "../../ir/instruction.js";
import { TypeKind } from "../../ir/types.js";
import { walkModule } from "../../ir/walk.js";
import { zeroWorkgroupMemory } from "../../lower/guarantees/zeroing.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { fixedValue, fixWhereNeeded } from "../text/passes/fixed-specializations.js";
import { moveInitializers } from "../text/passes/initializers.js";
import { computeWhereUsed, isSpecializedExpression } from "../text/passes/specializations.js";
import { HlslContext } from "./context.js";
import { modelOfScalar } from "./types.js";

/** Only a `static` variable can have an initializer. The entry point assigns any other initial value. */
export function settleGlobals(context: HlslContext): void {
  const { module, entry } = context;
  const moved: Instruction[] = [];
  let zeroesShared = false;
  for (const variable of module.globals) {
    const [value] = variable.operands;
    const { storage } = variable.type;
    if (!value) continue;
    const isBlank = value.op === Op.Undef || value.op === Op.ConstantNull;
    // A hull shader's code runs several times over.
    const isStatic = storage === StorageClass.Private && entry.stage !== "tess-control";
    if (storage === StorageClass.Workgroup) zeroesShared ||= value.op !== Op.Undef;
    if (storage === StorageClass.Workgroup || (isStatic && isBlank)) variable.operands = [];
    else if (!isStatic || value.op !== Op.Constant) moved.push(variable);
  }
  moveInitializers(module, moved);
  if (zeroesShared) zeroWorkgroupMemory(module);
}

/** Both compilers refuse some reads of what may not have been set. DXC lets arrays pass, which can be large. */
export function zeroLocals({ module, isForFxc }: HlslContext): false {
  walkModule(module, ({ op, type, operands }) => {
    if (op !== Op.Variable || operands.length > 0 || type.element.holdsHandle) return;
    if (isForFxc || type.element.kind !== TypeKind.Array) operands.push(module.null(type.element));
  });
  return false;
}

/** A specialization constant becomes a `static const` that a macro can set. */
export function declareSpecializations(context: HlslContext): void {
  const { module, entry, kept } = context;
  // For Vulkan, DXC takes no such constant as an array's size.
  fixWhereNeeded(
    context,
    ({ type }) =>
      type.storage === StorageClass.Workgroup &&
      type.element.countValue?.op === Op.SpecConstant &&
      !context.hasVulkanAttributes,
  );
  entry.workgroupSize = entry.workgroupSize?.map((size) =>
    isSpecializedExpression(size)
      ? fixedValue(context, size, "a workgroup size that is computed")
      : size,
  );
  module.specializations = module.specializations.filter(({ op }) => op === Op.SpecConstant);
  for (const constant of module.specializations)
    constant.name ||= `constant_${decorationValue(constant, Decoration.SpecId) ?? constant.index}`;
  for (const fn of module.functions) computeWhereUsed(module, fn);
  const sizes = module.arrayTypes().flatMap(({ countValue }) => countValue ?? []);
  kept.push(
    ...module.specializations.filter(({ type }) => modelOfScalar(type) <= context.model),
    ...sizes.filter(({ op, name }) => op === Op.Constant && name !== ""),
  );
}
