// Where output cannot compute what its source does, the compile fails until that is allowed by name.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, link } from "../../src/api/index.js";
import { APPROXIMATIONS } from "../../src/base/approximations.js";
import { errorsOf } from "../support/diagnostics.js";

const translate =
  (from: string, stage: string, to = "wgsl") =>
  (source: string, options) =>
    compile(from === "glsl" ? `#version 460\n${source}` : source, { from, stage, to, ...options });

const FRAGMENT = "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;";
const shadow = (call: string) =>
  `${FRAGMENT} layout(binding = 0) uniform sampler2DShadow map; void main() { color = vec4(${call}); }`;
const grouped = (layout: string) => `#extension GL_KHR_compute_shader_derivatives : require
  layout(local_size_x = 4 ${layout}) in; layout(binding = 0) buffer B { vec4 v; };
  layout(binding = 1) uniform sampler2D map; void main() { v = texture(map, v.xy); }`;
const published = (body: string) => `#extension GL_KHR_memory_scope_semantics : require
  layout(binding = 0) coherent buffer B { uint flag, message; }; void main() { ${body} }`;
const atomicStore = (order: string) =>
  `atomicStore(flag, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_Semantics${order});`;
const early = (body: string) =>
  `${FRAGMENT} layout(early_fragment_tests) in; void main() { color = uv.xyxy; ${body} }`;
const overridden = (initializer: string) => `override a = 3u; @id(1) override b = ${initializer};
  @group(0) @binding(0) var<storage, read_write> v: u32; @compute @workgroup_size(1) fn main() { v = b; }`;
const waves = (value: string) =>
  `RWStructuredBuffer<uint> v; [WaveSize(32)] [numthreads(64, 1, 1)] void main() { v[0] = ${value}; }`;
const streams = (semantic: string) => `struct A { float4 p : SV_Position; };
  struct B { float4 p : ${semantic}; };
  [maxvertexcount(2)] void main(point A a[1], inout PointStream<A> first, inout PointStream<B> second) {
    first.Append(a[0]); B b = { a[0].p }; second.Append(b); }`;
const patches = (spacing: string) => `struct P { float4 p : POSITION; };
  struct F { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
  F factors() { return (F)1; }
  [domain("tri")] ${spacing} [outputcontrolpoints(3)] [patchconstantfunc("factors")]
  P main(InputPatch<P, 3> patch, uint i : SV_OutputControlPointID) { return patch[i]; }`;

const flatPair = (body: string, options) =>
  link(
    {
      vertex: `#version 300 es\nin vec4 at; uniform int group; flat out int id; void main() { gl_Position = at; ${body} }`,
      fragment: "#version 300 es\nflat in int id; out ivec4 c; void main() { c = ivec4(id); }",
    },
    { from: "glsl", to: "wgsl", keepConventions: "canvas", ...options },
  ).vertex;

/** For each name: how to compile, sources that would differ, and similar ones that would not. */
const CASES = {
  "compute-derivatives": [
    translate("glsl", "compute"),
    [grouped(", derivative_group_linearKHR")],
    [grouped("")],
  ],
  "dependent-override": [
    translate("wgsl", "compute", "spirv"),
    [overridden("u32(sqrt(f32(a)))")],
    [overridden("7u")],
  ],
  "early-tests": [
    translate("glsl", "fragment"),
    [early("if (uv.x < 0.0) discard;"), early("gl_FragDepth = uv.x;")],
    [early("")],
  ],
  "flat-vertex": [
    flatPair,
    ["id = gl_VertexID;", "id = 0; if (at.x > 0.0) id = 1;"],
    ["id = group + gl_InstanceID;"],
  ],
  "memory-order": [
    translate("glsl", "compute"),
    [
      published(`message = 7u; ${atomicStore("Release")}`),
      published("message = 7u; memoryBarrierBuffer(); atomicAdd(flag, 1u);"),
    ],
    [
      published(atomicStore("Release")),
      published("message = 7u; memoryBarrierBuffer(); barrier(); flag = message;"),
    ],
  ],
  "point-size": [
    translate("glsl", "vertex"),
    ["void main() { gl_Position = vec4(0); gl_PointSize = 4.0; }"],
    ["void main() { gl_Position = vec4(0); gl_PointSize = 1.0; }"],
  ],
  "shadow-level": [
    translate("glsl", "fragment"),
    [shadow("textureGrad(map, vec3(uv, 0.5), vec2(1), vec2(0))")],
    [shadow("textureGrad(map, vec3(uv, 0.5), vec2(0), vec2(0))")],
  ],
  "stream-system-value": [
    translate("hlsl", "geometry", "spirv"),
    [streams("SV_Position")],
    [streams("PLACE")],
  ],
  "subgroup-size": [translate("hlsl", "compute"), [waves("WaveActiveSum(1u)")], [waves("1")]],
  "tessellation-modes": [
    translate("hlsl", "tess-control", "glsl"),
    [patches('[partitioning("fractional_odd")] [outputtopology("triangle_cw")]')],
    [],
  ],
};

for (const name of APPROXIMATIONS) {
  const [run, differing, harmless] = CASES[name];

  test(`${name} is refused until it is allowed`, () => {
    const others = APPROXIMATIONS.filter((other) => other !== name);
    for (const source of differing) {
      const [{ code, message, line }] = errorsOf(() => run(source, { approximate: others }));
      assert.equal(code, "inexact-translation");
      assert.ok(message.includes(`"${name}"`) && line > 0, message);
      for (const approximate of [[name], true]) assert.ok(run(source, { approximate }).code);
    }
    for (const source of harmless) assert.deepEqual(run(source, {}).warnings, []);
  });
}

test("accesses to coherent memory become atomic in WGSL", () => {
  const { code } = translate("glsl", "compute")(published("while (flag == 0u) {} flag = 2u;"), {});
  assert.match(code, /atomicLoad\(.*flag\)[^]*atomicStore\(.*flag, 2u?\)/);
});
