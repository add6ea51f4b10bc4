// Direct3D numbers each kind of register from 0, and WebGPU has one row of bindings for them all.
import { decorate, decorationValue, Note } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { bindingOf, slotOf } from "../../ir/resources.js";
import { reachableFrom } from "../../ir/walk.js";
import { Decoration } from "../../spirv/grammar/enums.generated.js";

/** Each is as far from the next as Direct3D 11 has registers. */
const SHIFTS: Record<string, number> = { b: 0, t: 128, s: 256, u: 384 };

function letterOf(resource: Instruction): string | undefined {
  const code = decorationValue(resource, Note.Register);
  return code === undefined ? undefined : String.fromCharCode(code);
}

function hasClash(resources: readonly Instruction[]): boolean {
  const letters = new Map<string, Set<string>>();
  for (const resource of resources) {
    const letter = letterOf(resource);
    if (letter)
      letters.set(
        slotOf(resource),
        (letters.get(slotOf(resource)) ?? new Set<string>()).add(letter),
      );
  }
  // A sampler leaves a texture's binding anyway.
  return [...letters.values()].some((here) => here.size > (here.has("t") && here.has("s") ? 2 : 1));
}

/** For one shader, or for the stages of a program. Nothing moves unless one pipeline would have a clash. */
export function separateRegisters(modules: readonly Module[]): void {
  const used = modules.flatMap((module) =>
    module.entryPoints.map(({ fn }) => reachableFrom(module, [fn]).globals),
  );
  if (!(modules.length > 1 ? [used.flat()] : used).some(hasClash)) return;
  for (const resource of modules.flatMap(({ globals }) => globals)) {
    const letter = letterOf(resource);
    if (!letter) continue;
    decorate(resource, Note.SourceBinding, bindingOf(resource));
    decorate(resource, Decoration.Binding, bindingOf(resource) + SHIFTS[letter]);
  }
}
