// One entry point as the user of what a reflection lists. It joins what the code uses with what the
// entry point was declared to use, through whatever a back end has made of that.
import type { Instruction } from "../ir/instruction.js";
import type { EntryPoint, Module } from "../ir/module.js";
import { Use, Uses } from "../ir/uses.js";
import type { Changes } from "./changes.js";

export class User {
  /** In the output. */
  readonly name: string;
  private readonly found: Uses;
  private readonly all: Uses[];

  constructor(
    private readonly module: Module,
    readonly entry: EntryPoint,
    private readonly changes: Changes,
  ) {
    this.name = changes.outputNames.get(entry.fn) ?? entry.name;
    this.found = new Uses(module, entry);
    this.all = entry.uses ? [this.found, entry.uses] : [this.found];
  }

  /** Of a global variable or a specialization constant. */
  uses(thing: Instruction): boolean {
    return this.found.uses(thing) || this.changes.isDeclaredUse(this.entry, thing);
  }

  /** `index` counts the source's members, and `storedIndex` the variable's own, or is -1 for one that it holds in pieces. */
  usesMember(variable: Instruction, index: number, storedIndex = index): boolean {
    const { uses } = this.entry;
    const { source } = this.changes.originOf(variable);
    if (uses?.uses(source)) return uses.usesMember(source, index);
    return storedIndex < 0 || this.found.usesMember(variable, storedIndex);
  }

  compares(handle: Instruction): boolean {
    // A back end that splits a handle gives each part its own type.
    return (
      !this.changes.origins.has(handle) &&
      this.all.some((uses) => uses.wayOf(handle) & Use.Compared)
    );
  }

  samplersOf(texture: Instruction): Instruction[] {
    const { entry, changes, module } = this;
    const declared = entry.uses?.samplers.get(changes.originOf(texture).source);
    const isPartner = (sampler: Instruction): boolean => {
      const origin = changes.originOf(sampler);
      const isPaired =
        origin.texture === texture || (!origin.texture && declared?.has(origin.source));
      return (
        this.found.samplers.get(texture)?.has(sampler) ||
        (Boolean(isPaired) && changes.isDeclaredUse(entry, sampler))
      );
    };
    return module.globals.filter(isPartner);
  }
}
