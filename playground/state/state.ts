// All that the page shows follows from a state, and a link holds one.
import type { Stage } from "../../src/api/index.js";

export const CHOICES = {
  from: { glsl: "GLSL", hlsl: "HLSL", wgsl: "WGSL", spirv: "SPIR-V" },
  to: {
    wgsl: "WGSL",
    spirv: "SPIR-V assembly",
    listing: "SPIR-V listing",
    glsl: "GLSL",
    essl: "GLSL ES",
    hlsl: "HLSL",
    msl: "Metal",
  },
  dialect: {
    auto: "Automatic",
    vulkan: "Vulkan",
    webgl: "WebGL",
    shadertoy: "Shadertoy",
    opengl: "OpenGL",
  },
  stage: {
    vertex: "Vertex",
    fragment: "Fragment",
    compute: "Compute",
    geometry: "Geometry",
    "tess-control": "Tess. control",
    "tess-evaluation": "Tess. eval.",
    task: "Task",
    mesh: "Mesh",
    "ray-generation": "Ray gen.",
    intersection: "Intersection",
    "any-hit": "Any hit",
    "closest-hit": "Closest hit",
    miss: "Miss",
    callable: "Callable",
  } satisfies Record<Stage, string>,
};

export type Choice = keyof typeof CHOICES;

export type SettingValue = string | boolean | readonly string[];

/** The fields that may be missing came later, and older links lack them. */
export type State = { readonly [Name in Choice]: keyof (typeof CHOICES)[Name] } & {
  readonly source: string;
  readonly optimize: boolean;
  /** Without it, the page chooses. */
  readonly entryPoint?: string;
  /** By the names in `settings.ts`. */
  readonly settings?: Readonly<Record<string, SettingValue>>;
  /** What the preview's controls say, by the uniform's name. */
  readonly uniforms?: Readonly<Record<string, readonly number[]>>;
  /** Of the file that the source came from. */
  readonly name?: string;
  /** The texts that `#include` finds, by name. */
  readonly files?: Readonly<Record<string, string>>;
};

export const BLANK: State = {
  source: "",
  from: "glsl",
  to: "wgsl",
  stage: "fragment",
  dialect: "auto",
  optimize: false,
};

const isString = (value: unknown): boolean => typeof value === "string";
const isListOf = (value: unknown, isItem: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.every(isItem);
const isTableOf = (value: unknown, isItem: (item: unknown) => boolean): boolean =>
  typeof value === "object" && value !== null && Object.values(value).every(isItem);

export function isState(value: unknown): value is State {
  const fields = (value ?? {}) as Record<string, unknown>;
  const {
    source,
    optimize,
    entryPoint = "",
    name = "",
    settings = {},
    uniforms = {},
    files = {},
  } = fields;
  return (
    [source, entryPoint, name].every(isString) &&
    typeof optimize === "boolean" &&
    Object.entries(CHOICES).every(([key, known]) => Object.hasOwn(known, String(fields[key]))) &&
    isTableOf(settings, (each) => typeof each === "boolean" || isListOf([each].flat(), isString)) &&
    isTableOf(uniforms, (each) => isListOf(each, Number.isFinite)) &&
    isTableOf(files, isString)
  );
}
