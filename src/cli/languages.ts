// What file suffixes say about languages.
import { extname } from "node:path";
import type { InputLanguage, OutputLanguage } from "../api/compile-options.js";
import { allStages, type Stage, stageOfFileName } from "../base/stage.js";

const INPUTS = new Map<string, InputLanguage>([
  [".glsl", "glsl"],
  [".essl", "glsl"],
  [".hlsl", "hlsl"],
  [".wgsl", "wgsl"],
  [".spv", "spirv"],
  [".spvasm", "spirv"],
]);

export const OUTPUT_SUFFIXES: Record<OutputLanguage, string> = {
  spirv: ".spv",
  wgsl: ".wgsl",
  glsl: ".glsl",
  essl: ".essl",
  hlsl: ".hlsl",
  msl: ".metal",
};

const suffixOf = (path: string): string => extname(path).toLowerCase();

/** A bare stage suffix, as in `lit.frag`, means GLSL. */
const glslIfStaged = (path: string): "glsl" | undefined => stageOfFileName(path) && "glsl";

export const inputLanguageOf = (path: string): InputLanguage | undefined =>
  INPUTS.get(suffixOf(path)) ?? glslIfStaged(path);

export function outputLanguageOf(path: string): OutputLanguage | undefined {
  const suffix = suffixOf(path);
  const languages = Object.keys(OUTPUT_SUFFIXES) as OutputLanguage[];
  const named = languages.find((language) => OUTPUT_SUFFIXES[language] === suffix);
  return named ?? (INPUTS.has(suffix) ? undefined : glslIfStaged(path));
}

/** The web's projects use these too. Other languages share them, so the command seeks no such file. */
export const SHORT_SUFFIXES: Partial<Record<Stage, string>> = { vertex: "vs", fragment: "fs" };

/** Also understands `lit.fs` and `lit.fs.glsl`. */
export function stageOfPath(path: string): Stage | undefined {
  const suffix = suffixOf(path.replace(/\.glsl$/i, "")).slice(1);
  return stageOfFileName(path) ?? allStages().find((stage) => SHORT_SUFFIXES[stage] === suffix);
}
