// Reflection. It takes a module at any point of its way, with the `Changes` that a text back end has
// noted so far, and leaves plain JSON data. It reads the IR and no language's tree, so every route has
// the same shape.
import { decorationValue } from "../ir/annotations.js";
import { Flag, type Instruction, numberOf } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { isSpecialization } from "../ir/traits.js";
import { Decoration, Op, StorageClass } from "../spirv/grammar/enums.generated.js";
import { builtInName } from "../spirv/grammar/grammar.js";
import { Changes } from "./changes.js";
import { TypeDescriber } from "./data-types.js";
import type { Describer } from "./describer.js";
import { namesOf } from "./names.js";
import type { EntryPointInfo, Override, Reflection, Resource } from "./reflection.js";
import { asTranslated, reflectResource, resourceKind } from "./resources.js";
import { User } from "./user.js";
import { reflectVaryings } from "./varyings.js";

function reflectEntryPoint(user: User, describer: Describer): EntryPointInfo {
  const { changes } = describer;
  const { entry } = user;
  const { stage, workgroupSize, verticesPerPoint: vertexCount } = entry;
  const inputs = reflectVaryings(user, StorageClass.Input, describer);
  const outputs = reflectVaryings(user, StorageClass.Output, describer);
  const info: EntryPointInfo = { ...namesOf(entry.name, user.name), stage, inputs, outputs };
  if (vertexCount) info.points = { topology: "triangle-list", vertexCount, stepMode: "instance" };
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
  users: User[],
  { types, changes }: Describer,
): Override {
  const id = decorationValue(constant, Decoration.SpecId);
  const value = typeof constant.value === "boolean" ? constant.value : numberOf(constant);
  // JSON has no infinity, no NaN and no -0.
  const hasDefault = Number.isFinite(Number(value)) && !(constant.flags & Flag.NoDefault);

  return {
    ...namesOf(constant.name, changes?.outputNames.get(constant)),
    ...(id === undefined ? {} : { id }),
    type: types.describe(constant.type),
    ...(hasDefault ? { default: value === 0 ? 0 : value } : {}),
    usedBy: [...new Set(users.filter((user) => user.uses(constant)).map(({ name }) => name))],
  };
}

function describeResource(variable: Instruction, users: User[], describer: Describer): Resource[] {
  const { types, changes } = describer;
  const kind = resourceKind(variable.type);
  if (!kind) return [];
  const declared = (each: Instruction): Resource =>
    reflectResource(each, kind, users, types, changes?.declaredTypes.get(each));
  if (!changes) return [declared(variable)];
  const resource = asTranslated(declared(variable), variable, changes);
  const { views } = changes.originOf(variable);
  if (views) resource.views = views.map(declared).map(({ name, type }) => ({ name, type }));
  return [resource];
}

/** For a back end that leaves only a few built-ins, and so can do without the grammar's names. */
export function describeModule(
  module: Module,
  builtInName: Describer["builtInName"],
  changes?: Changes,
): Reflection {
  const types = new TypeDescriber();
  const describer = { types, builtInName, changes };
  const users = module.entryPoints.map(
    (entry) => new User(module, entry, changes ?? new Changes()),
  );
  return {
    version: 1,
    entryPoints: users.map((user) => reflectEntryPoint(user, describer)),
    resources: module.globals.flatMap((variable) => describeResource(variable, users, describer)),
    overrides: module.specializations
      .filter(({ op }) => op === Op.SpecConstant)
      .map((constant) => reflectOverride(constant, users, describer)),
  };
}

export const reflectModule = (module: Module): Reflection => describeModule(module, builtInName);
