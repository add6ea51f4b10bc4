// The ways from a source to WGSL or SPIR-V, through every front end and back end.
import { compile, type InputLanguage, type Options } from "../../src/api/index.js";
import { valid } from "../support/spirv.js";

/** Each is a list of steps before the last one. */
export const ROUTES: Record<string, Options[]> = {
  directly: [],
  "through SPIR-V": [{ to: "spirv" }],
  "through optimized SPIR-V": [{ to: "spirv", optimize: true }],
  "through SPIR-V optimized for size": [{ to: "spirv", optimize: "size" }],
  "through WGSL": [{ to: "wgsl" }],
  "through optimized WGSL": [{ to: "wgsl", optimize: true, minify: true }],
  "through GLSL": [{ to: "glsl" }],
  "through optimized GLSL": [{ to: "glsl", optimize: true, minify: true }],
  "through HLSL": [{ to: "hlsl" }],
  "through optimized HLSL for FXC": [
    { to: "hlsl", shaderModel: "5.0", optimize: true, minify: true },
  ],
  "through decompiled HLSL of bytes": [
    { to: "spirv", optimize: true },
    { to: "hlsl", hlslByteBuffers: true },
  ],
  "through decompiled GLSL": [{ to: "spirv", optimize: true }, { to: "glsl" }],
};

export function follow(source: string, language: InputLanguage, steps: Options[]) {
  let state = { code: source as string | Uint32Array, from: language };
  for (const { to, ...options } of steps) {
    const { code } = compile(state.code, { ...options, from: state.from, to, stage: "compute" });
    state = { code: typeof code === "string" ? code : valid(code), from: to as InputLanguage };
  }
  return state;
}

/** `PROGRAMS=5000` runs many more. */
export const seeds = (count: number) =>
  Array.from({ length: Number(process.env.PROGRAMS ?? count) }, (_, i) => i + 1);
