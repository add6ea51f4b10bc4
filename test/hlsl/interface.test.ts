import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble, link } from "spirant";
import { valid } from "../support/spirv.js";

const compiled = (source: string, options = {}) => {
  const result = compile(source, { from: "hlsl", to: "spirv", stage: "fragment", ...options });
  valid(result.code, { scalarBlockLayout: true });
  return result;
};

const bindingsOf = ({ reflection }) =>
  Object.fromEntries(
    reflection.resources.map(({ name, group, binding }) => [name, `${group}.${binding}`]),
  );

const OFFSETS = {
  vulkan: [0, 4, 16, 48, 64],
  directx: [0, 4, 16, 36, 48],
  opengl: [0, 16, 32, 64, 80],
  scalar: [0, 4, 16, 24, 28],
};

for (const [hlslLayout, offsets] of Object.entries(OFFSETS)) {
  test(`the ${hlslLayout} layout of a cbuffer`, () => {
    const source =
      "cbuffer C { float a; float3 b; float c[2]; float d; float2x3 e; }; float4 main() : SV_Target { return a; }";
    const [{ type }] = compiled(source, { hlslLayout }).reflection.resources;
    assert.deepEqual(
      type.members.map(({ offset }) => offset),
      offsets,
    );
  });
}

test("packoffset places members, and the others follow", () => {
  const source =
    "cbuffer C { float a; float2 b : packoffset(c1.z); }; float4 main() : SV_Target { return a; }";
  assert.deepEqual(
    compiled(source).reflection.resources[0].type.members.map(({ offset }) => offset),
    [32, 24],
  );
});

test("vk::binding comes first, then registers with their shifts, then what is free", () => {
  const source = `Texture2D free; Texture2D t : register(t0); [[vk::binding(1)]] Texture2D given : register(t9);
SamplerState s : register(s2, space3); Texture2D unused;
float4 main() : SV_Target { return free.Sample(s, 0) + t.Sample(s, 0) + given.Sample(s, 0); }`;
  assert.deepEqual(bindingsOf(compiled(source, { registerShifts: { s: { 3: 10 } } })), {
    free: "0.2",
    t: "0.0",
    given: "0.1",
    s: "3.12",
  });
});

test("a counter gets a binding only if something counts", () => {
  const source =
    "RWStructuredBuffer<int> a, b; [numthreads(1, 1, 1)] void main() { a[b.IncrementCounter()] = b[0]; }";
  assert.deepEqual(bindingsOf(compiled(source, { stage: "compute" })), {
    a: "0.0",
    b: "0.1",
    bCounter: "0.2",
  });
});

test("a resource that is chosen at run time becomes a branch", () => {
  const source =
    "Texture2D a, b; float4 main(int n : N) : SV_Target { Texture2D t = a; if (n > 0) t = b; return t[int2(0, 0)]; }";
  assert.equal(disassemble(compiled(source).code).match(/OpImageFetch/g).length, 2);
});

test("an atomic works on a whole groupshared variable", () => {
  const source = "groupshared uint n; [numthreads(4, 1, 1)] void main() { InterlockedAdd(n, 1); }";
  assert.match(disassemble(compiled(source, { stage: "compute" }).code), /OpAtomicIAdd %uint %n /);
});

test("an offset that unrolling makes constant is one", () => {
  const source =
    "Texture2D t; SamplerState s; float4 main() : SV_Target { float4 c = 0; [unroll] for (int i = 1; i < 3; i++) c += t.Sample(s, 0, i); return c; }";
  assert.equal(disassemble(compiled(source).code).match(/ConstOffset/g).length, 2);
});

test("link matches varyings by semantic", () => {
  const vertex =
    "void main(out float4 p : SV_Position, out float a : A, out float2 b : B) { p = a = 0; b = 1; }";
  const fragment = "float4 main(float2 uv : B) : SV_Target { return uv.x; }";
  const { reflection } = link({ vertex, fragment }, { from: "hlsl", to: "spirv" });
  assert.equal(reflection.entryPoints[1].inputs[0].location, 1);
});

const VERTEX = "struct V { float4 p : SV_Position; };";
const PATCH = "struct C { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; };";
const STAGES = {
  geometry: [
    `${VERTEX} [maxvertexcount(3)] void main(triangle V v[3], inout TriangleStream<V> s) { s.Append(v[1]); }`,
    /OpEmitVertex/,
  ],
  "tess-control": [
    `${VERTEX} ${PATCH} C patch() { return (C)1; } [domain("tri")] [outputcontrolpoints(3)] [patchconstantfunc("patch")] V main(InputPatch<V, 3> v, uint i : SV_OutputControlPointID) { return v[i]; }`,
    /BuiltIn TessLevelInner/,
  ],
  "tess-evaluation": [
    `${VERTEX} ${PATCH} [domain("tri")] V main(C c, const OutputPatch<V, 3> v, float3 at : SV_DomainLocation) { V r = { v[0].p * at.x }; return r; }`,
    /BuiltIn TessCoord/,
  ],
  task: [
    "struct P { int n; }; groupshared P p; [numthreads(1, 1, 1)] void main() { DispatchMesh(1, 1, 1, p); }",
    /OpEmitMeshTasksEXT/,
  ],
  mesh: [
    `${VERTEX} [outputtopology("triangle")] [numthreads(1, 1, 1)] void main(out vertices V v[3], out indices uint3 t[1]) { SetMeshOutputCounts(3, 1); v[0].p = 1; t[0] = uint3(0, 1, 2); }`,
    /OutputTrianglesEXT/,
  ],
  "ray-generation": [
    "RaytracingAccelerationStructure scene; struct P { float t; }; void main() { P p = { 0 }; TraceRay(scene, 0, 255, 0, 0, 0, (RayDesc)1, p); }",
    /OpTraceRayKHR/,
  ],
  "any-hit": [
    "struct P { float t; }; void main(inout P p, BuiltInTriangleIntersectionAttributes a) { if (a.barycentrics.x > p.t) IgnoreHit(); }",
    /OpIgnoreIntersectionKHR/,
  ],
  compute: [
    "RaytracingAccelerationStructure scene; [numthreads(1, 1, 1)] void main() { RayQuery<0> q; q.TraceRayInline(scene, 0, 255, (RayDesc)1); while (q.Proceed()) {} }",
    /OpRayQueryProceedKHR/,
  ],
} as const;

for (const [stage, [source, expected]] of Object.entries(STAGES)) {
  test(`the ${stage} stage, also by way of GLSL`, () => {
    assert.match(disassemble(compiled(source, { stage }).code), expected);
    const glsl = compile(source, { from: "hlsl", to: "glsl", stage }).code;
    assert.match(disassemble(compiled(glsl, { from: "glsl", stage }).code), expected);
  });
}

test("an input is evaluated again through a struct and a call", () => {
  const source = `struct V { float4 uv : UV; }; float2 at(V v) { return EvaluateAttributeSnapped(v.uv.yx, int2(-8, 4)); }
float2 main(V v) : SV_Target { return at(v); }`;
  assert.match(
    compile(compiled(source).code, { from: "spirv", to: "glsl" }).code,
    /interpolateAtOffset\(uv, vec2\(-0\.5, 0\.25\)\)\.yx/,
  );
});

test("what only glslang takes gets a warning", () => {
  const source =
    "struct S { int a, b; }; layout(set = 1, binding = 2) RWStructuredBuffer<S> s; void main() { s[0] = S(1, 2); }";
  const result = compiled(source, { stage: "compute" });
  assert.deepEqual(bindingsOf(result), { s: "1.2" });
  assert.deepEqual(
    result.warnings.map(({ code }) => code),
    ["glslang-hlsl", "glslang-hlsl", "glslang-hlsl"],
  );
});
