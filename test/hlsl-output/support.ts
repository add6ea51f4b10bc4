import { compile, link, type Options } from "../../src/api/index.js";
import { valid } from "../support/spirv.js";

export const GLSL = `#version 460
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_scalar_block_layout : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
`;

/** How HLSL output is meant to be compiled for Vulkan. */
export const READ_BACK = {
  from: "hlsl",
  hlslLayout: "directx",
  hlsl16BitTypes: true,
  directxPositionW: true,
} as const;

/** Whatever is written must also be HLSL that the front end takes. */
function readBack({ code, reflection }, { shaderModel = "6.6", hlslVersion }: Options) {
  const [{ name, stage }] = reflection.entryPoints;
  const edition = shaderModel < "6" ? 2018 : hlslVersion;
  const options = { ...READ_BACK, stage, entryPoint: name, hlslVersion: edition };
  valid(compile(code, { ...options, to: "spirv", target: "vulkan1.3" }).code, {
    scalarBlockLayout: true,
  });
}

/** GLSL gets a version and the usual extensions. */
export function toHlsl(source: string, options: Options = {}) {
  const { from = "glsl", stage = from === "glsl" ? "compute" : undefined } = options;
  const text = from === "glsl" && !options.dialect ? GLSL + source : source;
  const result = compile(text, { ...options, from, stage, to: "hlsl" });
  readBack(result, options);
  return result;
}

export function linkHlsl(stages: Record<string, string>, options: Options = {}) {
  const sources = Object.entries(stages).map(([stage, source]) => [stage, GLSL + source]);
  const program = link(Object.fromEntries(sources), { ...options, from: "glsl", to: "hlsl" });
  for (const stage in stages) readBack(program[stage], options);
  return program;
}

/** The members of a struct, each as its type and its semantic. */
export function signatureOf(code: string, name: string) {
  const body = new RegExp(`struct ${name} \\{\\n([^}]*)\\}`).exec(code)[1];
  return [...body.matchAll(/ {2}(.*) \w+(\[\d+\])? : (\w+);/g)].map(
    ([, type, size = "", semantic]) => `${type}${size} ${semantic}`,
  );
}
