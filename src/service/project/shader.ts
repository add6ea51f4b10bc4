// Everything that the front end is given for one shader, from its file's options and its text.
import { type CheckedSource, likelyStageOf } from "../../api/check.js";
import type { IncludeResolver, ShaderCache } from "../../api/compile-options.js";
import { formsOf, preludeOf } from "../../api/shadertoy-passes.js";
import type { FileOptions, SourceLanguage } from "../interface.js";
import { includeLines } from "../text/paths.js";
import { findInclude, includeFolders, type Reader } from "./files.js";
import { dialectOf, shadertoyPassOf } from "./recognition.js";

export interface Shader {
  readonly fileName: string;
  readonly language: SourceLanguage;
  readonly options: FileOptions;
  readonly cache?: ShaderCache;
}

const COMMON_TAB = "common.glsl";

/** The name of Shadertoy's Common tab, if the file is another of its tabs and does not include it. */
export function commonTabOf({ language, options }: Shader, text: string): string | undefined {
  if (language !== "glsl" || !(options.shadertoy || shadertoyPassOf(text))) return undefined;
  const name = options.shadertoy?.common ?? COMMON_TAB;
  return includeLines(text).some((line) => line.name.endsWith(name)) ? undefined : name;
}

function shadertoyPreludes(
  shader: Shader,
  text: string,
  include: IncludeResolver,
): CheckedSource["preludes"] {
  const { fileName, options } = shader;
  const name = commonTabOf(shader, text);
  const found = name === undefined ? undefined : include(name, fileName, { system: false });
  const common = found && found.fileName !== fileName ? [found] : [];
  const written = shadertoyPassOf(text);
  // The supplied `main` would call a function that has not been written yet.
  if (!written) return common;
  const { pass = written, channels = [] } = options.shadertoy ?? {};
  const forms = formsOf(pass, (text + found?.source).includes("st_assert"));
  const form = /\bmainSound\s*\(\s*(?:in\s+)?float\b/.test(text)
    ? forms[forms.length - 1]
    : forms[0];
  return [{ fileName: "<shadertoy>", source: preludeOf(form, channels) }, ...common];
}

export function sourceOf(shader: Shader, read: Reader): CheckedSource {
  const { fileName, language } = shader;
  const input = read(fileName) ?? "";
  const { includeDirs, shadertoy, ...given } = shader.options;
  const include: IncludeResolver = (name, from, { system }) =>
    findInclude(name, includeFolders(from, system, { includeDirs }), read);
  const options = {
    ...given,
    from: language,
    to: undefined,
    fileName,
    include,
    cache: shader.cache,
  };
  const likelyStage = likelyStageOf(input);
  if (language !== "glsl") return { input, options, likelyStage };
  const dialect =
    given.dialect ?? (shadertoy || shadertoyPassOf(input) ? "shadertoy" : dialectOf(input));
  const preludes = dialect === "shadertoy" ? shadertoyPreludes(shader, input, include) : undefined;
  return { input, options: { ...options, dialect }, likelyStage, preludes };
}
