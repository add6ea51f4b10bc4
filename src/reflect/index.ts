// Reflection works from the IR, and so has one shape for every language.
import { decorationValue } from "../ir/annotations.js";
import { type Instruction, numberOf } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { isSpecialization } from "../ir/opcodes.js";
import { Decoration, Op, StorageClass } from "../spirv/grammar/enums.generated.js";
import { TypeDescriber } from "./data-types.js";
import type { EntryPointInfo, Override, Reflection } from "./reflection.js";
import { reflectResource, resourceKind } from "./resources.js";
import { Usage } from "./usage.js";
import { reflectVaryings } from "./varyings.js";

function reflectEntryPoint(usage: Usage, types: TypeDescriber): EntryPointInfo {
  const { name, stage, workgroupSize } = usage.entry;
  const inputs = reflectVaryings(usage, StorageClass.Input, types);
  const outputs = reflectVaryings(usage, StorageClass.Output, types);
  const info: EntryPointInfo = { name, stage, inputs, outputs };
  if (workgroupSize) info.workgroupSize = workgroupSize.map((size) => numberOf(size) || 0);
  if (workgroupSize?.some(({ op }) => isSpecialization(op))) {
    info.workgroupSizeOverrides = workgroupSize.map((size) =>
      size.op === Op.SpecConstant ? size.name : null,
    );
  }
  return info;
}

function reflectOverride(constant: Instruction, usages: Usage[], types: TypeDescriber): Override {
  const id = decorationValue(constant, Decoration.SpecId);
  const value = typeof constant.value === "boolean" ? constant.value : numberOf(constant);
  const users = usages.filter((usage) => usage.uses(constant));
  return {
    name: constant.name,
    ...(id === undefined ? {} : { id }),
    type: types.describe(constant.type),
    // JSON has no infinity, no NaN and no -0.
    ...(Number.isFinite(Number(value)) ? { default: value === 0 ? 0 : value } : {}),
    usedBy: [...new Set(users.map(({ entry }) => entry.name))],
  };
}

export function reflectModule(module: Module): Reflection {
  const types = new TypeDescriber();
  const usages = module.entryPoints.map((entry) => new Usage(module, entry));
  return {
    version: 1,
    entryPoints: usages.map((usage) => reflectEntryPoint(usage, types)),
    resources: module.globals.flatMap((variable) => {
      const kind = resourceKind(variable.type);
      return kind ? reflectResource(variable, kind, usages, types) : [];
    }),
    overrides: module.specializations
      .filter(({ op }) => op === Op.SpecConstant)
      .map((constant) => reflectOverride(constant, usages, types)),
  };
}
