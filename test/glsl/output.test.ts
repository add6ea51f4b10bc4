// What a shader means, where only the instructions show it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, type CompileOptions, disassemble } from "../../src/api/index.js";
import { valid } from "../support/spirv.js";

const assembly = (source: string, options: Partial<CompileOptions> = {}) =>
  disassemble(
    valid(compile(source, { from: "glsl", stage: "fragment", ...options, to: "spirv" }).code),
  );

test("outside a fragment shader, only derivative groups give a lookup its level", () => {
  const source = (layout: string) => `#version 450
    #extension GL_KHR_compute_shader_derivatives : require
    layout(binding = 0) uniform sampler2D t;
    void main() { vec4 v = texture(t, vec2(0)); }
    ${layout}`;
  const groups = "layout(local_size_x = 4, derivative_group_linearKHR) in;";
  assert.match(assembly(source(groups), { stage: "compute" }), /SampleImplicitLod/);
  assert.match(assembly(source(""), { stage: "compute" }), /SampleExplicitLod/);
  assert.match(assembly(source(""), { stage: "vertex" }), /SampleExplicitLod/);
});

test("precision means something for Vulkan, and nothing for desktop OpenGL", () => {
  const source =
    "#version 330\nprecision mediump float; in lowp vec4 i; out vec4 o; void main() { o = i; }";
  assert.match(assembly(source, { dialect: "vulkan" }), /RelaxedPrecision/);
  assert.doesNotMatch(assembly(source, { dialect: "opengl" }), /RelaxedPrecision/);
});

test("in WebGL a variable is zero where a switch jumps over its declaration", () => {
  const source = `#version 300 es
    flat in int i; out int o;
    void main() { switch (i) { case 0: int x = 5; case 1: o = x; } }`;
  assert.match(
    assembly(source),
    /(%\d+) = OpConstantNull %int\n[^]*%x = OpVariable %\w+ Function \1\n/,
  );
});

test("a loop can index gl_FragData, which then has every draw buffer", () => {
  const source = `#extension GL_EXT_draw_buffers : require
    void main() { for (int i = 0; i < 4; i++) gl_FragData[i] = vec4(1); }`;
  assert.match(assembly(source), /OpTypeArray %v4float %uint_8/);
});

test("a resource stays one inside nonuniformEXT", () => {
  const text = assembly(`#version 450
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) uniform sampler2D maps[];
    layout(binding = 1) buffer B { vec2 tail[]; } blocks[];
    flat in int i; out vec4 o;
    vec4 f(sampler2D map, vec2 p) { return texture(map, p); }
    void main() { o = f(nonuniformEXT(maps[i]), nonuniformEXT(blocks[i]).tail[1]); }`);
  for (const use of [/(%\w+) = OpLoad %\w+ %map\n/, /(%\w+) = OpAccessChain %\w+ %blocks /]) {
    assert.match(text, new RegExp(`OpDecorate ${use.exec(text)[1]} NonUniform`));
  }
});

test("a compare-and-swap finds its place before its values", () => {
  const source = `#version 450
    layout(binding = 0) buffer B { int a[4]; };
    int index() { return 1; }
    int comparand() { return 2; }
    void main() { atomicCompSwap(a[index()], comparand(), 3); }`;
  assert.match(
    assembly(source),
    /OpFunctionCall %int %index\n[^]*OpFunctionCall %int %comparand\n/,
  );
});

test("each image format is SPIR-V's of that name", () => {
  const formats = {
    rgba32f: "Rgba32f",
    r11f_g11f_b10f: "R11fG11fB10f",
    r8_snorm: "R8Snorm",
    r8i: "R8i",
    r8ui: "R8ui",
  };
  for (const [name, format] of Object.entries(formats)) {
    const prefix = /u?i$/.exec(name)?.[0][0] ?? "";
    const source = `#version 450\nlayout(${name}) uniform ${prefix}image2D m; void main() { imageLoad(m, ivec2(0)); }`;
    assert.match(assembly(source), new RegExp(`OpTypeImage .* ${format}\n`));
  }
});

test("a texture is chosen before its coordinate, and combined after it", () => {
  const source = `#version 450
    layout(binding = 0) uniform texture2D t[2];
    layout(binding = 1) uniform sampler s;
    int index() { return 1; }
    vec2 place() { return vec2(0); }
    void main() { texture(sampler2D(t[index()], s), place()); }`;
  assert.match(assembly(source), /Call %int %index\n[^]*Call %v2float %place\n.*OpSampledImage/);
});
