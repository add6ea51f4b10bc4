// OpenGL has no groups, but a row of binding points for each kind of resource. A resource of group 0
// keeps its binding there if that is free, and any other takes the first free one.

import { decorationValue, Note } from "../../ir/annotations.js";
import { Instruction } from "../../ir/instruction.js";
import { Module } from "../../ir/module.js";
import { bindingOf, groupOf, isBound, isResource, slotOf } from "../../ir/resources.js";
import { withoutArrays } from "../../ir/types.js";
import type { Origin } from "../../reflect/changes.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";
import { flatIndexOf, slotCount } from "../text/slots-of-arrays.js";
import { GlslContext } from "./context.js";

/** The stages of a program share one. */
const byProgram = /* @__PURE__ */ new WeakMap<object, Units>();

function rowOf({ type: { storage, element } }: Instruction): string {
  const { image } = withoutArrays(element);
  if (storage === StorageClass.UniformConstant)
    return image ? (image.storage ? "image" : "texture") : "";
  return storage === StorageClass.StorageBuffer ? "storage" : "uniform";
}

/** The same in every stage. */
function identityOf(source: Instruction): string {
  if (source.type.storage === StorageClass.PushConstant) return "push";
  const place = isBound(source) ? slotOf(source) : source.name;
  return `${rowOf(source)} ${decorationValue(source, Note.Register)} ${place}`;
}

class Units {
  private readonly taken = new Set<string>();
  private readonly firsts = new Map<string, number>();
  /** For each element of a texture: the pairing that has the texture's own unit. */
  private readonly pairings = new Map<string, string>();

  /** For the resources as the source declares them. */
  keepBindings(module: Module): void {
    for (const source of module.globals) {
      if (!isResource(source) || !isBound(source) || groupOf(source) !== 0) continue;
      const [row, first, count] = [
        rowOf(source),
        bindingOf(source),
        slotCount(source.type.element),
      ];
      if (!this.firsts.has(identityOf(source)) && this.isFree(row, first, count))
        this.take(identityOf(source), row, first, count);
    }
  }

  of(variable: Instruction, origin: Origin, pairing: string): number {
    const { source, element } = origin;
    const identity = identityOf(source);
    const key = `${identity} ${element}`;
    if (!this.pairings.has(key)) this.pairings.set(key, pairing);
    // A texture that has several samplers needs a unit for each.
    if (this.pairings.get(key) !== pairing) return this.first(`${key} ${pairing}`, variable);
    return this.first(identity, source) + flatIndexOf(origin);
  }

  private first(key: string, variable: Instruction): number {
    const known = this.firsts.get(key);
    if (known !== undefined) return known;
    const [row, count] = [rowOf(variable), slotCount(variable.type.element)];
    let first = 0;
    while (!this.isFree(row, first, count)) first++;
    this.take(key, row, first, count);
    return first;
  }

  private isFree(row: string, first: number, count: number): boolean {
    for (let i = 0; i < count; i++) if (this.taken.has(`${row} ${first + i}`)) return false;
    return true;
  }

  private take(key: string, row: string, first: number, count: number): void {
    this.firsts.set(key, first);
    for (let i = 0; i < count; i++) this.taken.add(`${row} ${first + i}`);
  }
}

/** Before any resource is split or replaced. */
export function reserveUnits({ module, options: { programBindings } }: GlslContext): false {
  const owner = programBindings ?? module;
  const units = byProgram.get(owner) ?? new Units();
  for (const stage of byProgram.has(owner) ? [module] : (programBindings?.modules ?? [module]))
    units.keepBindings(stage);
  byProgram.set(owner, units);
  return false;
}

export function assignUnits(context: GlslContext): false {
  const { module, options, changes, loosened } = context;
  const units = byProgram.get(options.programBindings ?? module) as Units;
  for (const variable of context.usedGlobals()) {
    if (!isResource(variable) || !rowOf(variable) || loosened.has(variable)) continue;
    const origin = changes.originOf(variable);
    const sampler = origin.sampler && changes.originOf(origin.sampler);
    const pairing = sampler ? `${identityOf(sampler.source)} ${sampler.element}` : "";
    context.units.set(
      variable,
      units.of(variable, origin, `${pairing} ${withoutArrays(variable.type.element).image?.depth}`),
    );
  }
  return false;
}
