// What a back end must know of the other stages of a program, for all to fit one pipeline layout.
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { bindingOf, groupOf, isBound } from "../../ir/resources.js";
import { reachedBy } from "../../ir/walk.js";
import type { PackedVaryings } from "./pack-varyings.js";

const keyOf = (resource: Instruction): string => `${groupOf(resource)} ${bindingOf(resource)}`;

const keysOf = (variables: readonly Instruction[]): Set<string> =>
  new Set(variables.filter(isBound).map(keyOf));

export class ProgramBindings {
  private readonly taken: Set<string>;
  private readonly usedByVertex: Set<string>;
  private readonly runs = new Map<string, number>();

  constructor(
    readonly modules: readonly Module[],
    readonly varyings?: PackedVaryings,
  ) {
    this.taken = keysOf(modules.flatMap(({ globals }) => globals));
    this.usedByVertex = keysOf(modules.flatMap((module) => reachedBy(module, "vertex").globals));
  }

  isUsedByVertex(resource: Instruction): boolean {
    return this.usedByVertex.has(keyOf(resource));
  }

  /** The last free binding below `end`, for a sampler that cannot have the one that it `wanted`. */
  lastFree(group: number, end: number, wanted: number, offset: number): number {
    let binding = this.runs.get(`${group} ${wanted}`);
    if (binding !== undefined) return binding;
    // A texture's sampler will lie at the offset from it, and a second sampler as far again.
    const isTaken = (at: number): boolean =>
      [0, 1, 2].some((i) => this.taken.has(`${group} ${at - i * offset}`));
    for (binding = end - 1; binding > 0 && isTaken(binding);) binding--;
    this.taken.add(`${group} ${binding}`);
    this.runs.set(`${group} ${wanted}`, binding);
    return binding;
  }

  /** The first of `count` free bindings after a given one. Every stage gets the same answer. */
  runAfter(group: number, binding: number, count: number): number {
    const key = `${group} ${binding} ${count}`;
    let start = this.runs.get(key);
    if (start !== undefined) return start;
    start = binding + 1;
    for (let at = start; at < start + count; at++)
      if (this.taken.has(`${group} ${at}`)) start = at + 1;
    for (let i = 0; i < count; i++) this.taken.add(`${group} ${start + i}`);
    this.runs.set(key, start);
    return start;
  }
}
