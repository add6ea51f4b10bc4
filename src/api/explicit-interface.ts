// The option `explicitInterface`. Stages that are compiled apart fit together only if their sources
// fix every number that they share.
import { fail } from "../base/diagnostics.js";
import type { Instruction } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { isBound } from "../ir/resources.js";
import { TypeKind, withoutArrays } from "../ir/types.js";
import { reachedBy } from "../ir/walk.js";
import { PIPELINE } from "../base/stage.js";
import { StorageClass } from "../spirv/grammar/enums.generated.js";
import type { Options } from "./compile-options.js";

function refuse({ name, type, position }: Instruction, what: string, lack: string): never {
  // Loose uniforms, and a block with no instance name, go by their first member.
  const shown = /^[^$]/.test(name) ? name : withoutArrays(type.element).members[0]?.name;
  const message = `the ${what} '${shown}' ${lack}, so a stage that is compiled apart may disagree`;
  return fail("unlinked-stage", message, position, { hint: "link the stages" });
}

/** `assigned` are the variables whose location or binding the front end chose. */
export function checkExplicitInterface(
  module: Module,
  assigned: readonly Instruction[],
  { to, dialect }: Options,
): void {
  const stage = module.entryPoints.find((entry) => PIPELINE.includes(entry.stage))?.stage;
  // A Shadertoy shader has no other stage to agree with.
  if (!stage || dialect === "shadertoy") return;
  const used = new Set(reachedBy(module).globals);
  for (const variable of assigned) {
    const { storage } = variable.type;
    if (storage === StorageClass.Input && stage !== "vertex")
      refuse(variable, "input", "has no location");
    if (storage === StorageClass.Output && stage !== "fragment")
      refuse(variable, "output", "has no location");
    if (isBound(variable) && used.has(variable)) refuse(variable, "uniform", "has no binding");
  }
  // Stages that share a module have seen each other's bindings.
  if (to !== "wgsl" || module.entryPoints.length > 1) return;
  for (const variable of used) {
    const { kind, count } = variable.type.element;
    if (
      isBound(variable) &&
      kind === TypeKind.Array &&
      count > 1 &&
      variable.type.storage === StorageClass.UniformConstant
    )
      refuse(variable, "array", "takes further bindings in WGSL");
  }
}
