// One file often serves several entry points, so only the resources in use count, as in DXC.
import { fail } from "../../../base/diagnostics.js";
import type { Instruction } from "../../../ir/instruction.js";
import { isLinked } from "../../../ir/linkage.js";
import type { EntryPoint, Module } from "../../../ir/module.js";
import { reachableFrom } from "../../../ir/walk.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { Context } from "../state/context.js";

export function removeUnusedVariables(module: Module): void {
  const { entryPoints } = module;
  const used = reachableFrom(module, [
    ...entryPoints.map(({ fn }) => fn),
    ...module.functions.filter(isLinked),
  ]).globals;
  // Both lists are in the same order.
  let next = 0;
  module.globals = module.globals.filter((variable) => {
    const isUsed = next < used.length && used[next] === variable;
    if (isUsed) next++;
    return isUsed || entryPoints.some(({ varyings }) => varyings.includes(variable));
  });
}

const pushConstantsOf = (globals: readonly Instruction[]): Instruction[] =>
  globals.filter(({ type }) => type.storage === StorageClass.PushConstant);

function checkPushConstants(module: Module, { fn }: EntryPoint): void {
  const [first, second] = pushConstantsOf(reachableFrom(module, [fn]).globals);
  if (!second) return;
  fail("invalid-attribute", "a shader can use only one block of push constants", second.position, {
    notes: [{ message: "the other is here", position: first.position }],
  });
}

/** After `removeUnusedVariables`. */
export function checkUsedResources({ module, resources }: Context): void {
  if (pushConstantsOf(module.globals).length > 1)
    for (const entry of module.entryPoints) checkPushConstants(module, entry);
  for (const { variable, flaw } of resources.descriptors) {
    if (flaw && module.globals.includes(variable.lowered as Instruction))
      fail("invalid-attribute", flaw, variable.position);
  }
}
