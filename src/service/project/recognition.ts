// What a file's name and text say of it, where no option does.
import type { Dialect } from "../../api/compile-options.js";
import type { ShadertoyPass } from "../../api/shadertoy-passes.js";
import { stageOfFileName } from "../../base/stage.js";
import type { SourceLanguage } from "../interface.js";

const SUFFIXES: readonly (readonly [SourceLanguage, RegExp])[] = [
  ["wgsl", /\.wgsl$/i],
  ["hlsl", /\.(?:hlsl[ih]?|fxh?|us[fh]|cginc)$/i],
  ["glsl", /\.(?:glsl[ihfv]?|essl|[vf]sh?)$/i],
];

/** Files that are only ever included. Those that are named as C's may be of any language. */
const HEADER = /\.(?:[gh]lsl[ih]|fxh|ush|cginc|h|inc|inl)$/i;

export function languageOfName(fileName: string): SourceLanguage | undefined {
  return (
    SUFFIXES.find(([, suffix]) => suffix.test(fileName))?.[0] ??
    (stageOfFileName(fileName) && "glsl")
  );
}

/** Whether a file that has no language by its name may be included by a shader. */
export const isHeaderName = (fileName: string): boolean => HEADER.test(fileName);

const ENTRY_POINT =
  /\bmain(?:Image|Sound|Cubemap)?\s*\(|\[\s*(?:shader|numthreads)\s*\(|@(?:vertex|fragment|compute)\b/;

/** Whether a file is a shader by itself, whatever includes it. */
export const standsAlone = (fileName: string, text: string): boolean =>
  !isHeaderName(fileName) && ENTRY_POINT.test(text);

const PASSES: readonly (readonly [ShadertoyPass, RegExp])[] = [
  ["image", /\bvoid\s+mainImage\s*\(/],
  ["sound", /\bvec2\s+mainSound\s*\(/],
  ["cubemap", /\bvoid\s+mainCubemap\s*\(/],
];

/** A tab of Shadertoy has one of its functions, and neither a version nor a `main`. */
export function shadertoyPassOf(text: string): ShadertoyPass | undefined {
  const pass = PASSES.find(([, sign]) => sign.test(text))?.[0];
  return pass && !/^[ \t]*#[ \t]*version\b|\bvoid\s+main\s*\(/m.test(text) ? pass : undefined;
}

const OLD_WEBGL =
  /^[ \t]*(?:attribute|varying|precision)\s|\b(?:gl_FragColor\b|gl_FragData\b|texture(?:2D|Cube)\s*\()/m;
const LOOSE_UNIFORM =
  /^[ \t]*(?:layout\s*\([^)\n]*\)\s*)?uniform\s+(?:\w+p\s+)?(?:float|u?int|bool|[biu]?vec\d|mat\d)/m;
/** From this version on, GLSL is far more often written for Vulkan than for OpenGL. */
const VULKAN_VERSION = 450;

/** Nothing where the compiler's own default fits. */
export function dialectOf(text: string): Dialect | undefined {
  const [, number, profile] = /^[ \t]*#[ \t]*version[ \t]+(\d+)[ \t]*(es)?/m.exec(text) ?? [];
  if (!number) {
    if (OLD_WEBGL.test(text)) return "webgl";
    // A header alone is read as modern GLSL, which has nearly all that the others have.
    return LOOSE_UNIFORM.test(text) ? (ENTRY_POINT.test(text) ? "webgl" : "opengl") : "vulkan";
  }
  const version = Number(number);
  if (profile || version === 100 || version >= VULKAN_VERSION) return undefined;
  return version < 140 || LOOSE_UNIFORM.test(text) || /\bgl_(?:Vertex|Instance)ID\b/.test(text)
    ? "opengl"
    : undefined;
}
