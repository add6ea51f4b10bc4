import files from "examples:files";
import { BLANK, type State } from "./state/state.js";

const example = (file: string, changes: Partial<State> = {}): State => ({
  ...BLANK,
  source: files[file],
  ...changes,
});

export const EXAMPLES: Record<string, State> = {
  "GLSL: ray marching": example("raymarch.frag"),
  "GLSL: lighting": example("lit.frag", {
    uniforms: {
      "lighting.sunDirection": [-0.5, -0.6, -0.6],
      "lighting.lights[0].position": [-1.6, -0.6, 1.2],
      "lighting.lights[0].color": [1, 0.4, 0.1],
      "camera.exposure": [4],
      "material.roughness": [0.3],
      "material.metallic": [0.1],
    },
  }),
  "GLSL: skinning": example("skinned.vert", { stage: "vertex" }),
  "GLSL: particles": example("particles.comp", { stage: "compute" }),
  "GLSL: ray tracing": example("shadows.rgen", { stage: "ray-generation", to: "spirv" }),
  "WebGL: contours": example("contours.webgl.frag"),
  "Shadertoy: rings": example("rings.shadertoy.glsl", { dialect: "shadertoy" }),
  "HLSL: cells": example("cells.frag.hlsl", { from: "hlsl" }),
  "WGSL: Julia set": example("julia.wgsl", { from: "wgsl", to: "spirv" }),
  "SPIR-V: gradient": example("gradient.spvasm", { from: "spirv" }),
};
