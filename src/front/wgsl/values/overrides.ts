// Overrides. One becomes a constant if an option gives its value, and otherwise a specialization
// constant. SPIR-V cannot give one of those a default that depends on another, so such an override
// follows its initializer and has no id of its own.
import { fail } from "../../../base/diagnostics.js";
import { NOWHERE } from "../../../base/sources.js";
import { didYouMean } from "../../../base/suggest.js";
import { decorate, hasDecoration } from "../../../ir/annotations.js";
import { Flag, type Instruction, type Scalar, type Value } from "../../../ir/instruction.js";
import { BOOL, isScalar, type Type, TypeKind } from "../../../ir/types.js";
import { fitScalar } from "../../../ir/values.js";
import { Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { type Expression, Role, Variable } from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import { type Binding, Meaning, type Operand } from "../state/model.js";
import { fits } from "../types/abstract.js";
import { typeName } from "../types/index.js";
import { constantVariable } from "./index.js";
import { specialize } from "./specializing.js";

function suppliedValue(
  cx: Checker,
  { name, type, position }: Binding,
  id: number | undefined,
): Scalar | undefined {
  const { overrides } = cx.settings;
  const key =
    overrides && [String(id ?? name), name].find((each) => Object.hasOwn(overrides, each));
  if (!key) return undefined;
  const number = Number(overrides[key]);
  if (
    type === BOOL ||
    (fits(number, type) && (type.kind === TypeKind.Float || Number.isInteger(number)))
  ) {
    return fitScalar(number, type);
  }
  const message = `the option 'specializations' gives '${name}' the value ${number}, which ${typeName(type)} cannot hold`;
  return fail("bad-specialization", message, position);
}

function specialization(
  cx: Checker,
  binding: Binding,
  op: Op,
  operands: Instruction[],
  value: Value | undefined,
): Instruction {
  const { name, type, position } = binding;
  const constant = cx.module.create(op, type, operands, position);
  constant.name = name;
  constant.value = value;
  cx.module.specializations.push(constant);
  (binding.variable as Variable).lowered = constant;
  return constant;
}

/** For an override whose initializer uses others. It gives what an `@id` can go on, if anything. */
function derive(cx: Checker, binding: Binding, initializer: Expression): Instruction | undefined {
  const { module, settings } = cx;
  const { name, type, position } = binding;
  const lowered = specialize(cx, initializer);
  if (!lowered) {
    binding.variable = new Variable(Role.Global, name, type, StorageClass.Private, position);
    binding.variable.initializer = initializer;
    cx.computedOverrides.push(binding);
    return undefined;
  }
  if (!settings.staysWgsl) {
    (binding.variable as Variable).lowered = lowered;
    return undefined;
  }
  const operands = lowered.name ? [module.literal(Op.CopyObject), lowered] : lowered.operands;
  return specialization(cx, binding, Op.SpecConstantOp, operands, lowered.value);
}

export function declareOverride(
  cx: Checker,
  binding: Binding,
  id: number | undefined,
  type: Type,
  initializer: Operand | undefined,
): void {
  const { name, position } = binding;
  if (!isScalar(type)) {
    fail("invalid-type", `an 'override' must be a scalar, not ${typeName(type)}`, position);
  }
  binding.type = type;
  binding.variable = constantVariable(binding, type, suppliedValue(cx, binding, id));
  binding.meaning = Meaning.Override;
  if (binding.variable.value !== undefined) {
    // Its initializer is not evaluated.
    binding.named = undefined;
    cx.postponed.delete(binding);
    return;
  }
  if (cx.postponed.has(binding)) initializer = undefined;
  if (cx.settings.freezesOverrides)
    binding.variable.value ??= initializer?.node.value ?? fitScalar(0, type);
  if (binding.variable.value !== undefined) return;

  const constant =
    initializer && initializer.node.value === undefined
      ? derive(cx, binding, initializer.node)
      : specialization(
          cx,
          binding,
          Op.SpecConstant,
          [],
          initializer?.node.value ?? fitScalar(0, type),
        );
  if (constant && !initializer) constant.flags |= Flag.NoDefault;
  if (id === undefined) return;
  if (constant) return decorate(constant, Decoration.SpecId, id);
  const difference = `only WGSL can compute the default of '${name}', so it follows its initializer and ignores the id ${id}`;
  const exactWay = "give it a value with the option specializations";
  cx.postpone(() => cx.diagnostics.inexact("dependent-override", difference, position, exactWay));
}

/** As WebGPU does, this refuses a value for an override that the module does not have. */
export function checkSuppliedNames(cx: Checker): void {
  const { overrides } = cx.settings;
  if (!overrides) return;
  const names = [...cx.globals.values()]
    .filter(({ meaning }) => meaning === Meaning.Override)
    .map(({ name }) => name);
  const known = [...names, ...[...cx.overrideIds.keys()].map(String)];
  for (const key of Object.keys(overrides)) {
    if (known.includes(key)) continue;
    const message = `the option 'specializations' names '${key}', which is no override of this module`;
    cx.diagnostics.error("bad-specialization", message, NOWHERE, { hint: didYouMean(key, names) });
  }
}

/** Puts the specialization constants in source order, and gives free ids to those without one. */
export function numberOverrides({ module, overrideIds, settings }: Checker): void {
  module.specializations.sort((a, b) => a.position - b.position);
  if (settings.staysWgsl) return;
  let id = 0;
  for (const constant of module.specializations) {
    if (hasDecoration(constant, Decoration.SpecId)) continue;
    while (overrideIds.has(id)) id++;
    decorate(constant, Decoration.SpecId, id++);
  }
}
