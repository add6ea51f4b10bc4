// The IR of a shader, and what a compute shader leaves in its buffer.
import { EVERYTHING } from "../../src/api/compile.js";
import { compile, type Input, type Options } from "../../src/api/index.js";
import { collecting, Diagnostics } from "../../src/base/diagnostics.js";
import { run } from "./interpreter.js";
import { valid } from "./spirv.js";

export function irOf(input: Input, options: Options) {
  const diagnostics = new Diagnostics();
  const read = EVERYTHING.frontEnds[options.from];
  return collecting(diagnostics, () =>
    read([{ input, options: { to: "spirv", ...options } }], diagnostics),
  )[0].module;
}

/** Compiles to SPIR-V, and runs one invocation of that over a buffer of these integers. */
export function computed(source: Input, options: Options, numbers: number[]): number[] {
  const { code } = compile(source, { stage: "compute", from: "glsl", ...options, to: "spirv" });
  return run(irOf(valid(code), { from: "spirv" }), numbers).at(-1);
}
