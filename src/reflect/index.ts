// Reflection works from the IR, and so has one shape for every language.
import { decorationValue } from "../ir/annotations.js";
import { type Instruction, numberOf } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { isSpecialization } from "../ir/opcodes.js";
import { Changes } from "../lower/changes.js";
import { Decoration, Op, StorageClass } from "../spirv/grammar/enums.generated.js";
import { TypeDescriber } from "./data-types.js";
import type { EntryPointInfo, Override, Reflection } from "./reflection.js";
import { asTranslated, reflectResource, resourceKind } from "./resources.js";
import { Usage } from "./usage.js";
import { reflectVaryings } from "./varyings.js";

function namesOf(name: string, outputName = name): { name: string; sourceName?: string } {
  return outputName === name ? { name } : { name: outputName, sourceName: name };
}

function reflectEntryPoint(usage: Usage, types: TypeDescriber, changes?: Changes): EntryPointInfo {
  const { entry } = usage;
  const { stage, workgroupSize } = entry;
  const inputs = reflectVaryings(usage, StorageClass.Input, types, changes);
  const outputs = reflectVaryings(usage, StorageClass.Output, types, changes);
  const info: EntryPointInfo = { ...namesOf(entry.name, usage.name), stage, inputs, outputs };
  if (workgroupSize) info.workgroupSize = workgroupSize.map((size) => numberOf(size) || 0);
  if (workgroupSize?.some(({ op }) => isSpecialization(op))) {
    info.workgroupSizeOverrides = workgroupSize.map((size) =>
      size.op === Op.SpecConstant ? (changes?.outputNames.get(size) ?? size.name) : null,
    );
  }
  return info;
}

function reflectOverride(
  constant: Instruction,
  usages: Usage[],
  types: TypeDescriber,
  changes?: Changes,
): Override {
  const id = decorationValue(constant, Decoration.SpecId);
  const value = typeof constant.value === "boolean" ? constant.value : numberOf(constant);
  const users = usages.filter((usage) => usage.uses(constant));
  return {
    ...namesOf(constant.name, changes?.outputNames.get(constant)),
    ...(id === undefined ? {} : { id }),
    type: types.describe(constant.type),
    // JSON has no infinity, no NaN and no -0.
    ...(Number.isFinite(Number(value)) ? { default: value === 0 ? 0 : value } : {}),
    usedBy: [...new Set(users.map(({ name }) => name))],
  };
}

/** `changes` are those of the text back end that has lowered the module, if one has. */
export function reflectModule(module: Module, changes?: Changes): Reflection {
  const types = new TypeDescriber();
  const usages = module.entryPoints.map(
    (entry) => new Usage(module, entry, changes?.outputNames.get(entry.fn)),
  );
  return {
    version: 1,
    entryPoints: usages.map((usage) => reflectEntryPoint(usage, types, changes)),
    resources: module.globals.flatMap((variable) => {
      const kind = resourceKind(variable.type);
      if (!kind) return [];
      const resource = reflectResource(
        variable,
        kind,
        usages,
        types,
        changes?.declaredTypes.get(variable),
      );
      return changes ? asTranslated(resource, variable, changes) : resource;
    }),
    overrides: module.specializations
      .filter(({ op }) => op === Op.SpecConstant)
      .map((constant) => reflectOverride(constant, usages, types, changes)),
  };
}
