import files from "examples:files";
import type { IncludeResolver } from "../src/api/index.js";
import type { State } from "./state.js";

const example = (file: string, changes: Partial<State> = {}): State => ({
  source: files[file],
  from: "glsl",
  to: "wgsl",
  stage: "fragment",
  dialect: "auto",
  optimize: false,
  ...changes,
});

export const EXAMPLES: Record<string, State> = {
  "GLSL: ray marching": example("raymarch.frag"),
  "GLSL: lighting": example("lit.frag"),
  "GLSL: skinning": example("skinned.vert", { stage: "vertex" }),
  "GLSL: particles": example("particles.comp", { stage: "compute" }),
  "GLSL: ray tracing": example("shadows.rgen", { stage: "ray-generation", to: "spirv" }),
  "WebGL: contours": example("contours.webgl.frag"),
  "Shadertoy: rings": example("rings.shadertoy.glsl", { dialect: "shadertoy" }),
  "HLSL: cells": example("cells.frag.hlsl", { from: "hlsl" }),
  "WGSL: Julia set": example("julia.wgsl", { from: "wgsl", to: "spirv" }),
  "SPIR-V: gradient": example("gradient.spvasm", { from: "spirv" }),
};

/** A shader may include any file of the examples. */
export const include: IncludeResolver = (fileName) =>
  Object.hasOwn(files, fileName) ? { fileName, source: files[fileName] } : undefined;
