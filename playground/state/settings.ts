// The options of `compile` that the page offers beyond those in its bars.
import {
  ESSL_VERSIONS,
  GLSL_VERSIONS,
  MSL_VERSIONS,
  SHADER_MODELS,
} from "../../src/api/compile-options.js";
import type { Options } from "../../src/api/index.js";
import { APPROXIMATIONS } from "../../src/base/approximations.js";
import { TARGETS } from "../../src/spirv/version.js";
import type { SettingValue, State } from "./state.js";

export interface Setting {
  readonly label: string;
  readonly kind: "flag" | "choice" | "list" | "text";
  readonly appliesTo: (state: State) => boolean;
  /** The labels by value. A choice may also be left at its default. */
  readonly choices?: Readonly<Record<string, string>>;
  /** From what the control holds to what the option takes. */
  readonly parse?: (text: string) => unknown;
  readonly help?: string;
}

const named = (values: readonly string[]): Record<string, string> =>
  Object.fromEntries(values.map((value) => [value, value]));

const always = (): boolean => true;
const hasMacros = ({ from }: State): boolean => from === "glsl" || from === "hlsl";
const fromHlsl = ({ from }: State): boolean => from === "hlsl";
const toWgsl = ({ to }: State): boolean => to === "wgsl";
const toHlsl = ({ to }: State): boolean => to === "hlsl";
const toGlsl = ({ to }: State): boolean => to === "glsl" || to === "essl";
const toMsl = ({ to }: State): boolean => to === "msl";
const hasHlsl = (state: State): boolean => fromHlsl(state) || toHlsl(state);
const toSpirv = ({ to }: State): boolean => to === "spirv" || to === "listing";
const toText = (state: State): boolean => !toSpirv(state);

/** Takes `FOG LIGHTS=4`, also with `-D` before each, and a value with spaces in quotes. */
function parseMacros(text: string): Record<string, string> {
  const macros = text.matchAll(/(?:-D\s*)?([A-Za-z_]\w*)(?:\s*=\s*(?:"([^"]*)"|(\S*)))?/g);
  return Object.fromEntries(
    Array.from(macros, ([, name, quoted, bare]) => [name, quoted ?? bare ?? "1"]),
  );
}

export const SETTINGS: { readonly [Name in keyof Options]?: Setting } = {
  defines: {
    label: "Macros",
    kind: "text",
    appliesTo: hasMacros,
    parse: parseMacros,
    help: "FOG LIGHTS=4",
  },
  keepConventions: {
    label: "Keep depth and Y for",
    kind: "choice",
    appliesTo: always,
    choices: { canvas: "A canvas", texture: "A texture" },
    help: "Makes the shader draw as it did under its own API",
  },
  target: {
    label: "Target",
    kind: "choice",
    appliesTo: toSpirv,
    choices: named(Object.keys(TARGETS)),
  },
  shaderModel: {
    label: "Shader Model",
    kind: "choice",
    appliesTo: hasHlsl,
    choices: named(SHADER_MODELS),
  },
  glslVersion: {
    label: "OpenGL's version",
    kind: "choice",
    appliesTo: ({ to }) => to === "glsl",
    choices: named(GLSL_VERSIONS),
    help: "By default the output is Vulkan's GLSL",
  },
  esslVersion: {
    label: "Version",
    kind: "choice",
    appliesTo: ({ to }) => to === "essl",
    choices: named(ESSL_VERSIONS),
  },
  mslVersion: {
    label: "Metal version",
    kind: "choice",
    appliesTo: toMsl,
    choices: named(MSL_VERSIONS),
  },
  hlslVersion: {
    label: "HLSL edition",
    kind: "choice",
    appliesTo: hasHlsl,
    choices: named(["2018", "2021"]),
    parse: Number,
  },
  hlslLayout: {
    label: "Buffer layout",
    kind: "choice",
    appliesTo: fromHlsl,
    choices: { vulkan: "Vulkan", directx: "DirectX", opengl: "OpenGL", scalar: "Scalar" },
  },
  hlsl16BitTypes: { label: "16-bit types", kind: "flag", appliesTo: fromHlsl },
  hlslVulkanAttributes: { label: "Vulkan attributes", kind: "flag", appliesTo: toHlsl },
  drawsFromZero: { label: "Draws start at vertex 0", kind: "flag", appliesTo: toHlsl },
  looseUniforms: { label: "Loose uniforms", kind: "flag", appliesTo: toGlsl },
  mslArgumentBuffers: { label: "Argument buffers", kind: "flag", appliesTo: toMsl },
  comments: { label: "Keep comments", kind: "flag", appliesTo: toText },
  minify: { label: "Minify", kind: "flag", appliesTo: toText },
  points: { label: "Points as quads", kind: "flag", appliesTo: toWgsl },
  compatibility: { label: "Compatibility mode", kind: "flag", appliesTo: toWgsl },
  debug: { label: "Debug information", kind: "flag", appliesTo: toSpirv },
  strip: { label: "Strip names", kind: "flag", appliesTo: toSpirv },
  invertY: { label: "Invert Y", kind: "flag", appliesTo: always },
  approximate: {
    label: "Allow the output to differ in",
    kind: "list",
    appliesTo: always,
    choices: named(APPROXIMATIONS),
  },
};

/** A link may hold anything. */
function isValid({ kind, choices = {} }: Setting, value: SettingValue | undefined): boolean {
  if (kind === "flag") return value === true;
  if (kind === "text") return typeof value === "string" && value !== "";
  const values = [value].flat();
  const isKnown = values.every((each) => Object.hasOwn(choices, String(each)));
  return isKnown && values.length > 0 && Array.isArray(value) === (kind === "list");
}

/** Those that are set and have a meaning for this source and target. */
export function chosenOptions(state: State): Options {
  const chosen = Object.entries(SETTINGS).flatMap(([name, setting]) => {
    const value = state.settings?.[name];
    if (!setting.appliesTo(state) || !isValid(setting, value)) return [];

    return [[name, setting.parse ? setting.parse(value as string) : value]];
  });
  return Object.fromEntries(chosen);
}
