// What the stages of a program must agree on. They are written one after another, in the order of
// the pipeline, and the first finds the others' modules as their front end left them.

import { type Mode, Module } from "../../ir/module.js";
import { ProgramBindings } from "../../lower/program/program-bindings.js";
import { RegisterFile } from "./registers.js";
import type { Field } from "./stages/signature.js";

export class Program {
  readonly registers: RegisterFile;
  /** Of both tessellation stages. */
  readonly tessellationModes: readonly Mode[];
  /** What the last stage so far gives: for each vertex or primitive, and for each patch. */
  outputs: { readonly vertex: readonly Field[]; readonly patch: readonly Field[] } | undefined;

  constructor(modules: readonly Module[], model: number) {
    this.registers = new RegisterFile(modules, model);
    this.tessellationModes = modules
      .flatMap(({ entryPoints }) => entryPoints)
      .flatMap(({ stage, modes }) => (stage.startsWith("tess-") ? modes : []));
  }
}

const programs = /* @__PURE__ */ new WeakMap<ProgramBindings, Program>();

export function programOf(
  module: Module,
  linked: ProgramBindings | undefined,
  model: number,
): Program {
  if (!linked) return new Program([module], model);
  const program = programs.get(linked) ?? new Program(linked.modules, model);
  programs.set(linked, program);
  return program;
}
