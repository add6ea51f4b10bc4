// Tells the language, the dialect and the stage of a text that the user brings.
import type { Stage } from "../../src/api/index.js";
import { stageOfFileName } from "../../src/base/stage.js";
import type { State } from "../state/state.js";
import { entryPointsOf, firstMatch, withoutComments } from "./entry-points.js";

export type Kind = Pick<State, "from" | "stage" | "dialect" | "entryPoint">;

/** The surest signs come first, since GLSL may define `float3` as a macro and HLSL `vec3`. */
const LANGUAGES: [RegExp, State["from"]][] = [
  [/^[ \t]*(?:Op)?(?:Capability \w+\s*$|MemoryModel \w+)/m, "spirv"],
  [/^[ \t]*#[ \t]*version\b|\bmainImage\s*\(\s*out\s+vec4/m, "glsl"],
  [/@(?:vertex|fragment|compute|group)\b|\bfn\s+\w+\s*\(/, "wgsl"],
  [/:\s*(?:SV_\w+|register\s*\()|\[\s*(?:numthreads|shader)\s*\(|\bcbuffer\b/i, "hlsl"],
  [/\bgl_[A-Z]\w+|\b(?:varying|attribute|precision)\s+\w+\s+\w+|\bvec[234]\b/, "glsl"],
  [/\b(?:float|half)[234]\b/, "hlsl"],
];

const SUFFIXES: [RegExp, State["from"]][] = [
  [/\.(?:hlsli?|fx)$/i, "hlsl"],
  [/\.wgsl$/i, "wgsl"],
  [/\.spv(?:asm)?$/i, "spirv"],
];

const GLSL_STAGES: [RegExp, Stage][] = [
  [/\bEmitMeshTasksEXT\b/, "task"],
  [/\bmax_primitives\b/, "mesh"],
  [/\blocal_size_[xyz]|\bgl_GlobalInvocationID\b/, "compute"],
  [/\bEmit(?:Stream)?Vertex\b/, "geometry"],
  [/\blayout\s*\(\s*vertices\s*=/, "tess-control"],
  [/\bgl_TessCoord\b/, "tess-evaluation"],
  [/\breportIntersectionEXT\b/, "intersection"],
  [/\b(?:ignoreIntersectionEXT|terminateRayEXT)\b/, "any-hit"],
  [/\bhitAttributeEXT\b/, "closest-hit"],
  [/\brayPayloadInEXT\b/, "miss"],
  [/\bcallableDataInEXT\b/, "callable"],
  [/\bgl_Launch(?:ID|Size)EXT\b/, "ray-generation"],
  [/\bgl_Position\b|\battribute\s/, "vertex"],
];

const ONLY_VULKAN =
  /\b(?:set\s*=\s*\d+\s*[,)]|push_constant|constant_id|gl_(?:Vertex|Instance)Index)/;
/** A loose uniform, the names that Vulkan dropped, or a version from before it. */
const ONLY_OPENGL =
  /\buniform\s+(?:\w+p\s+)?(?:float|u?int|bool|[biud]?vec\d|mat[\dx]+)\s|\bgl_(?:VertexID|InstanceID|FragColor)\b|#\s*version\s+(?:1[1-5]0|330|4[01]0)\b/;

export function isShadertoy(source: string): boolean {
  const code = withoutComments(source);
  return /\bmainImage\s*\(/.test(code) && !/\bvoid\s+main\s*\(/.test(code);
}

function dialectOf(code: string): State["dialect"] {
  if (isShadertoy(code)) return "shadertoy";
  const isDesktop = /#\s*version\s+(?!100|300)\d/.test(code);
  return isDesktop && ONLY_OPENGL.test(code) && !ONLY_VULKAN.test(code) ? "opengl" : "auto";
}

/** Nothing, for a text that shows no sign of any language. */
export function recognize(source: string, fileName = ""): Kind | undefined {
  const code = withoutComments(source);
  const from = firstMatch(SUFFIXES, fileName) ?? firstMatch(LANGUAGES, code);
  if (!from) return undefined;
  const named = stageOfFileName(fileName);
  if (from === "glsl") {
    const stage = named ?? firstMatch(GLSL_STAGES, code) ?? "fragment";
    return { from, stage, dialect: dialectOf(code), entryPoint: undefined };
  }
  const entries = entryPointsOf({ from, source });
  const likeliest =
    entries.find(({ name }) => name === "main" && from === "hlsl") ??
    entries.find(({ stage }) => stage === (named ?? "fragment")) ??
    entries[0];
  const stage = likeliest?.stage ?? named ?? "fragment";
  return { from, stage, dialect: "auto", entryPoint: undefined };
}
