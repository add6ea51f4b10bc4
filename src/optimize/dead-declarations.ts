// Removes unused functions and globals. Types and constants need no pass: a writer declares only
// those that it meets.
import type { Instruction } from "../ir/instruction.js";
import { isLinked } from "../ir/linkage.js";
import type { Module } from "../ir/module.js";
import { isResource } from "../ir/resources.js";
import { reachableFrom } from "../ir/walk.js";
import { StorageClass } from "../spirv/grammar/enums.generated.js";

export function removeUnusedFunctions(module: Module): void {
  if (module.functions.length === 1 && module.entryPoints.length > 0) return;
  const roots = [...module.entryPoints.map(({ fn }) => fn), ...module.functions.filter(isLinked)];
  if (module.functions.every((fn) => roots.includes(fn))) return;
  const used = new Set(reachableFrom(module, roots).functions);
  module.functions = module.functions.filter((fn) => used.has(fn));
}

/** Whether nothing outside the shader can tell that a variable is declared. */
const isInternal = ({ storage }: Instruction["type"]): boolean =>
  storage === StorageClass.Private || storage === StorageClass.Workgroup;

/** The stage's inputs and outputs always stay. */
export function removeUnusedGlobals(module: Module, withBindings = false): void {
  const mayGo = (variable: Instruction): boolean =>
    (isInternal(variable.type) || (withBindings && isResource(variable))) && !isLinked(variable);
  if (!module.globals.some(mayGo)) return;
  const used = new Set(reachableFrom(module, module.functions).globals);
  // A global can name an earlier one, as its initializer or as its counter buffer.
  for (const variable of [...module.globals].reverse()) {
    if (!mayGo(variable)) used.add(variable);
    if (!used.has(variable)) continue;
    const named = variable.annotations.flatMap(({ operands }) => operands);
    for (const other of [...variable.operands, ...named]) {
      if (typeof other === "object") used.add(other);
    }
  }
  module.globals = module.globals.filter((variable) => used.has(variable));
}
