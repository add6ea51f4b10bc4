import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble, link } from "spirant";
import { valid } from "../support/spirv.js";

const RAYS = `struct P { float x; }; RaytracingAccelerationStructure scene; RWStructuredBuffer<float> out_;
static uint2 pixel = DispatchRaysIndex().xy;
float twice(float x) { return 2 * x; }
float distanceSoFar() { return twice(RayTCurrent()); }
[shader("raygeneration")] void start() { P p = { 0 }; RayDesc r = (RayDesc)0; TraceRay(scene, 0, 255, 0, 0, 0, r, p); out_[pixel.x] = twice(p.x); }
[shader("miss")] void sky(inout P p) { p.x = distanceSoFar(); }
namespace hits { [shader("closesthit")] void wall(inout P p, BuiltInTriangleIntersectionAttributes a) { p.x = distanceSoFar() + a.barycentrics.x; } }`;

const DRAW = `cbuffer C { float4 tint; }; struct V { float4 p : SV_Position; float2 uv : UV; };
[shader("vertex")] V corner(float2 uv : UV) { V v = { tint, uv }; return v; }
[shader("pixel")] float4 paint(V v) : SV_Target { return tint * v.uv.x; }`;

function entriesOf(source, options = {}) {
  const { code, reflection } = compile(source, { from: "hlsl", to: "spirv", ...options });
  valid(code);
  return reflection.entryPoints.map(({ name, stage }) => `${stage} ${name}`);
}

test("a library gives all its entry points, or those that are named", () => {
  const all = ["ray-generation start", "miss sky", "closest-hit wall"];
  assert.deepEqual(entriesOf(RAYS), all);
  assert.deepEqual(entriesOf(RAYS, { optimize: true }), all);
  assert.deepEqual(entriesOf(RAYS, { entryPoint: ["wall", "sky"] }), [all[2], all[1]]);
  assert.deepEqual(entriesOf(RAYS, { stage: "miss" }), [all[1]]);
});

test("entry points share resources, and the functions that do not depend on their stage", () => {
  const text = disassemble(compile(RAYS, { from: "hlsl", to: "spirv" }).code);
  assert.equal(text.match(/OpName \S+ "twice"/g).length, 1);
  assert.equal(text.match(/OpName \S+ "out_"/g).length, 1);
  assert.equal(text.match(/OpEntryPoint .*%DispatchRaysIndex/g).length, 3);
});

test("each entry point has its own locations and push constants", () => {
  const source = `struct S { float x; }; [[vk::push_constant]] S a; [[vk::push_constant]] S b;
[shader("pixel")] float4 one(float x : X) : SV_Target { return a.x * x; }
[shader("pixel")] float4 two(float y : Y) : SV_Target { return b.x * y; }`;
  const { code, reflection } = compile(source, { from: "hlsl", to: "spirv" });
  valid(code);
  assert.deepEqual(
    reflection.entryPoints.map(({ inputs }) => inputs.map(({ location }) => location)),
    [[0], [0]],
  );
});

test("a library becomes one WGSL module, and link picks its stages", () => {
  const { code } = compile(DRAW, { from: "hlsl", to: "wgsl" });
  assert.match(code, /@vertex\s+fn corner[^]*@fragment\s+fn paint/);
  compile(code, { from: "wgsl", to: "spirv" });
  const program = link({ vertex: DRAW, fragment: DRAW }, { from: "hlsl", to: "wgsl" });
  assert.equal(program.fragment.reflection.entryPoints[0].name, "paint");
});

test("a static's initializer must suit every stage of a library", () => {
  const source = `static float t = RayTMin(); struct P { float x; };
[shader("miss")] void sky(inout P p) { p.x = t; } [shader("raygeneration")] void start() {}`;
  assert.throws(() => entriesOf(source), /'RayTMin' cannot be used in a ray-generation shader/);
});

test("only HLSL takes several names", () => {
  const options = { from: "glsl", to: "spirv", stage: "vertex", entryPoint: ["a", "b"] } as const;
  assert.throws(() => compile("void main() {}", options), TypeError);
});
