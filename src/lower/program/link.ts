// Checks that the stages of a program fit together. A front end that matches by name has given
// matching varyings one location, so from here on only locations and bindings count.
import type { Diagnostics } from "../../base/diagnostics.js";
import { didYouMean } from "../../base/suggest.js";
import { decorate, hasDecoration, Note, undecorate } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { isBound, slotOf } from "../../ir/resources.js";
import { haveSameShape, type Member, type Type, withoutArrays } from "../../ir/types.js";
import { reachedBy } from "../../ir/walk.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";
import { INTERPOLATION, slotsOf } from "./varying-slots.js";

function linkVaryings(producer: Module, consumer: Module, diagnostics: Diagnostics): void {
  const [[from], [to]] = [producer.entryPoints, consumer.entryPoints];
  const outputs = slotsOf(from, StorageClass.Output);
  const used = reachedBy(consumer).globals;
  for (const { holder } of outputs.values()) decorate(holder, Note.Unread);
  for (const [place, input] of slotsOf(to, StorageClass.Input)) {
    const output = outputs.get(place);
    if (output && used.includes(input.variable)) undecorate(output.holder, Note.Unread);
    if (!output) {
      if (!used.includes(input.variable)) continue;
      const hint = didYouMean(
        input.name,
        [...outputs.values()].map(({ name }) => name),
      );
      const message = `the ${from.stage} shader has no output for the input '${input.name}'`;
      diagnostics.error("link-mismatch", message, input.position, { hint });
    } else if (!haveSameShape(output.type, input.type)) {
      const message = `the input '${input.name}' and the ${from.stage} shader's output differ in type`;
      diagnostics.error("link-mismatch", message, input.position, {
        notes: [{ message: "the output", position: output.position }],
      });
    } else if (to.stage === "fragment") {
      // The fragment shader decides, and WebGPU wants both sides to say so.
      for (const decoration of INTERPOLATION) {
        (hasDecoration(input.holder, decoration) ? decorate : undecorate)(
          output.holder,
          decoration,
        );
      }
    }
  }
}

function checkBindings(modules: readonly Module[], diagnostics: Diagnostics): void {
  const owners = new Map<string, Instruction>();
  for (const module of modules) {
    const { globals } = reachedBy(module);
    const resources = globals.filter(isBound);
    for (const resource of resources) {
      const owner = owners.get(slotOf(resource));
      if (!owner || canShare(owner.type, resource.type)) continue;
      diagnostics.error(
        "link-mismatch",
        `another stage has another type at ${slotOf(resource)}`,
        resource.position,
        { notes: [{ message: "the other declaration", position: owner.position }] },
      );
    }
    for (const resource of resources) owners.set(slotOf(resource), resource);
  }
}

/** Stages may see one buffer in different ways, unless they call its block by one name. */
function canShare(a: Type, b: Type): boolean {
  if (a.storage !== b.storage) return false;
  const [first, second] = [withoutArrays(a.element), withoutArrays(b.element)];
  if (a.storage === StorageClass.UniformConstant)
    return !first.image || !second.image || first === second;
  const agrees = ({ name, type, offset }: Member): boolean =>
    second.members.every(
      (other) =>
        other.name !== name || (other.offset === offset && haveSameShape(other.type, type)),
    );
  return first.name !== second.name || first.members.every(agrees);
}

/** The modules have one entry point each, and are in the order of the pipeline. */
export function linkStages(modules: readonly Module[], diagnostics: Diagnostics): void {
  for (let i = 1; i < modules.length; i++) linkVaryings(modules[i - 1], modules[i], diagnostics);
  checkBindings(modules, diagnostics);
}
