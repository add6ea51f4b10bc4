import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble, link } from "../../src/api/index.js";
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

for (const [buffer, offsets] of [
  ["tbuffer C { float a; float c[2]; float d; };", [0, 16, 36]],
  ["cbuffer C { float a; float1x2 m; row_major float3x1 n[2]; float d; };", [0, 16, 48, 132]],
  ["cbuffer C { float a; row_major float1x2 m; float3x1 n; float d; };", [0, 4, 16, 28]],
]) {
  test(`DirectX's registers in ${buffer}`, () => {
    const source = `${buffer} float4 main() : SV_Target { return a; }`;
    const [{ type }] = compiled(source, { hlslLayout: "directx" }).reflection.resources;
    assert.deepEqual(
      type.members.map(({ offset }) => offset),
      offsets,
    );
  });
}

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

test("link matches each index of a semantic", () => {
  const vertex = `void main(out float4 p : SV_Position, out float4 m[2] : T0, out float2 b : U1, out float2 a : U0, out float3x3 v : V) {
p = m[0] = 0; m[1] = 1; a = 2; b = 3; v = 4; }`;
  const fragment = "float4 main(float4 t : T1, float2x2 u : U0) : SV_Target { return t + u._21; }";
  const { reflection } = link({ vertex, fragment }, { from: "hlsl", to: "spirv" });
  const locations = (list) => list.map(({ location }) => location).filter((at) => at !== undefined);
  assert.deepEqual(locations(reflection.entryPoints[0].outputs), [0, 1, 2, 3, 4]);
  assert.deepEqual(locations(reflection.entryPoints[1].inputs), [1, 3, 2]);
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

test("a cbuffer takes its binding after the resources in it", () => {
  const source =
    "cbuffer C { float4 x; Texture2D t; SamplerState s; }; float4 main() : SV_Target { return x + t.Sample(s, 0); }";
  assert.deepEqual(bindingsOf(compiled(source)), { t: "0.0", s: "0.1", C: "0.2" });
});

test("beside a struct of resources, an array takes a binding for each element", () => {
  const source = `struct M { Texture2D t[2]; SamplerState s; }; M m : register(t4); Texture2D many[5]; Texture2D one;
float4 main() : SV_Target { return m.t[1].Sample(m.s, 0) + many[0].Sample(m.s, 0) + one.Sample(m.s, 0); }`;
  assert.deepEqual(bindingsOf(compiled(source)), {
    m_t: "0.4",
    m_s: "0.6",
    many: "0.7",
    one: "0.0",
  });
});

test("the sampler of a combined pair is shifted as its texture is", () => {
  const source = `[[vk::combinedImageSampler]] Texture2D t : register(t1); [[vk::combinedImageSampler]] SamplerState s : register(s1);
float4 main() : SV_Target { return t.Sample(s, 0); }`;
  assert.deepEqual(bindingsOf(compiled(source, { registerShifts: { t: 10, s: 20 } })), {
    t: "0.11",
    s: "0.11",
  });
});

test("inputs that repeat a semantic stay apart", () => {
  const source =
    "float main([[vk::location(3)]] float a : UV, [[vk::location(5)]] float b : UV) : SV_Target { return a - b; }";
  const { reflection, warnings } = compiled(source);
  assert.deepEqual(
    reflection.entryPoints[0].inputs.map(({ location }) => location),
    [3, 5],
  );
  assert.match(warnings[0].message, /UV0 is used twice/);
});

const LIST = `struct Node { int n; vk::BufferPointer<Node> next; float3 v; };
struct Root { int pad; vk::BufferPointer<Node, 16> first; }; [[vk::push_constant]] Root root;`;

const OUTPUTS: [name: string, source: string, expected: RegExp[], options?: object][] = [
  [
    "GetAttributeAtVertex makes the input an array, whose first element is its plain value",
    "struct V { nointerpolation float4 c : C; int i : I; }; float2 at(V v) { return GetAttributeAtVertex(v.c.zw, v.i); } float2 main(V v) : SV_Target { return at(v) + v.c.xy; }",
    [
      /%c PerVertexKHR/,
      /OpAccessChain \S+ %c %int_0/,
      /OpBitcast %uint (%\w+)[^]*OpAccessChain \S+ %c %\d+/,
    ],
  ],
  [
    "GetAttributeAtVertex reaches integers and elements",
    "uint main(nointerpolation uint a[2] : A) : SV_Target { return GetAttributeAtVertex(a[1], 2); }",
    [/OpAccessChain \S+ %a %uint_2/],
  ],
  [
    "an element of an input is evaluated again",
    "float2 main(float2 a[2] : A) : SV_Target { return EvaluateAttributeCentroid(a[1]); }",
    [/(%\d+) = OpAccessChain \S+ %a %int_1[^]*InterpolateAtCentroid \1/],
  ],
  [
    "raw accesses have the layout of a storage buffer, and their alignment",
    "struct S { float a[3]; bool b; }; uint64_t at; void main() { vk::RawBufferStore(at, vk::RawBufferLoad<S>(at + 32, 16)); }",
    [/PhysicalStorageBuffer64/, /1 Offset 12/, /OpLoad .* Aligned 16/, /OpStore .* Aligned 4/],
  ],
  [
    "buffer pointers make a list",
    `${LIST} void main() { for (vk::BufferPointer<Node> p = root.first; (uint64_t)p != 0; p = p.Get().next) InterlockedAdd(p.Get().n, 1); root.first.Get().v.y = 2; }`,
    [/%Root\S* 1 Offset 8/, /%Node\S* 2 Offset 16/, /OpAtomicIAdd/],
  ],
  [
    "a precise member keeps its arithmetic",
    "struct S { precise float a; }; float main(float x : X) : SV_Target { S s; s.a = x * x + x; return s.a; }",
    [/NoContraction/],
  ],
  [
    "a texel of halves has a format of halves",
    "RWTexture2D<half4> t; void main() { t[int2(0, 0)] = 1; }",
    [/Rgba16f/],
  ],
  [
    "a literal has no sign in an atomic on bytes, unless it is negative",
    "RWByteAddressBuffer b; void main() { b.InterlockedMax(0, 1); b.InterlockedMin(0, -1); }",
    [/OpAtomicUMax/, /OpAtomicSMin/],
  ],
  [
    "an ordered view locks samples in a shader that runs for each",
    "RasterizerOrderedBuffer<int> b; void main(uint s : SV_SampleIndex) { b[0] = s; }",
    [/%main SampleInterlockOrderedEXT/],
  ],
  [
    "helper lanes join waves on request",
    "[WaveOpsIncludeHelperLanes] int main() : SV_Target { return WaveActiveSum(1); }",
    [/RequireFullQuadsKHR/, /MaximallyReconvergesKHR/],
  ],
  [
    "a quad is a square of threads in a group that has rows",
    "RWBuffer<int> b; [numthreads(8, 8, 1)] void main() { b[0] = QuadReadAcrossY(b[1]); }",
    [/%main DerivativeGroupQuads/],
    { stage: "compute" },
  ],
  [
    "a subpass input needs no index",
    "SubpassInput<float> depth; float main() : SV_Target { return depth.SubpassLoad(); }",
    [/SubpassData/],
  ],
  [
    "only the push constants in use count",
    "struct P { int n; }; [[vk::push_constant]] P a; [[vk::push_constant]] P b; int main() : SV_Target { return b.n; }",
    [/%b = OpVariable \S+ PushConstant/],
  ],
  [
    "a system value that is no built-in of a vertex is a plain varying there",
    "struct V { uint id : SV_PrimitiveID; }; [maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }",
    [/%id Location 0/, /BuiltIn PrimitiveId/],
    { stage: "geometry" },
  ],
  [
    "macros give the version of SPIR-V",
    "int main() : SV_Target { return __SPIRV_MAJOR_VERSION__ * 100 + __SPIRV_MINOR_VERSION__; }",
    [/%int 105/],
    { target: "vulkan1.2" },
  ],
  [
    "a read-only buffer has no counter to bind",
    "[[vk::counter_binding(1)]] StructuredBuffer<int> b; int main() : SV_Target { return b[0]; }",
    [/^(?![^]*Counter)/],
  ],
  [
    "the index of a tessellation factor picks its element",
    '[domain("tri")] float4 main(float edge : SV_TessFactor2) : SV_Position { return edge; }',
    [/OpAccessChain %\w+ %edge\w* %int_2/],
    { stage: "tess-evaluation" },
  ],
  [
    "a list takes descriptors from heaps beside a call",
    "struct M { Texture2D t; SamplerState s; }; Texture2D get() { return ResourceDescriptorHeap[3]; } float4 main() : SV_Target { M m = { get(), SamplerDescriptorHeap[5] }; return m.t.Sample(m.s, 0); }",
    [/%ResourceDescriptorHeap %uint_3/, /%SamplerDescriptorHeap %uint_5/],
    { optimize: true },
  ],
  [
    "globallycoherent applies to what is taken from a heap",
    "void main() { globallycoherent RWByteAddressBuffer b = ResourceDescriptorHeap[1]; b.Store(0, 1); }",
    [/%ResourceDescriptorHeap Coherent/],
  ],
  ["DebugBreak", "void main() { DebugBreak(); }", [/NonSemantic.DebugBreak/]],
];

for (const [name, source, expected, options] of OUTPUTS) {
  test(name, () => {
    const text = disassemble(compiled(source, options).code);
    for (const pattern of expected) assert.match(text, pattern);
  });
}

test("a template assigns a resource to its output", () => {
  const source = `Buffer<float> first, second;
template <typename T> void set(out T to, T from) { to = from; }
float main() : SV_Target { Buffer<float> chosen = first; set(chosen, second); return chosen[0]; }`;
  assert.deepEqual(bindingsOf(compiled(source)), { second: "0.1" });
});

test("sample and centroid apply to the position and the barycentrics", () => {
  const source =
    "float4 main(sample float4 p : SV_Position, centroid float3 b : SV_Barycentrics) : SV_Target { return p + b.x; }";
  const text = disassemble(compiled(source).code);
  assert.match(text, /OpCapability SampleRateShading/);
  assert.match(text, /OpDecorate %p\w* Sample/);
  assert.match(text, /OpDecorate %b\w* Centroid/);
});

for (const [factor, type] of [
  ["sqrt(2.0)", "half"],
  ["-(c ? 1.0 : 2.0)", "half"],
  ["(1 / sqrt(2) + (c ? 1 : 2))", "half"],
  ["lerp(cos(1.0), 1.0, h)", "half"],
  ["select(c, 1.0, 2.0)", "half"],
  ["sqrt(2.0f)", "float"],
  ["(float)sqrt(2.0)", "float"],
  ["(float)(c ? 1.0 : 2.0)", "float"],
]) {
  test(`a half times ${factor} is a ${type}`, () => {
    const source = `float main(half h : H, bool c : C) : SV_Target { return h * ${factor}; }`;
    const text = disassemble(compiled(source, { hlsl16BitTypes: true }).code);
    assert.equal(/OpFMul %(\w+)/.exec(text)[1], type);
  });
}

test("arithmetic on a choice of literals keeps a double's digits", () => {
  const source =
    "RWStructuredBuffer<double> d; void main(bool c : C) { d[0] = -(c ? 0.1 : 2) * 3; }";
  assert.match(disassemble(compiled(source).code), /OpConstant %double 0.10000000000000001/);
});

test("a second stream's position is a plain output, if that is allowed", () => {
  const source = `struct V { float4 p : SV_Position; };
[maxvertexcount(2)] void main(point V v[1], inout PointStream<V> a, inout PointStream<V> b) { a.Append(v[0]); b.Append(v[0]); }`;
  const { code, warnings } = compiled(source, {
    stage: "geometry",
    approximate: ["stream-system-value"],
  });
  assert.throws(() => compiled(source, { stage: "geometry" }), /allow "stream-system-value"/);
  assert.match(disassemble(code), /OpDecorate (%\w+) Stream 1\s+OpDecorate \1 Location 0/);
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ["inexact-translation"],
  );
});

test("a choice between elements of a heap is a choice of index", () => {
  const { code, reflection } = compiled(`SamplerState s;
float4 main(nointerpolation uint i : I) : SV_Target {
  Texture2D t = i > 4 ? ResourceDescriptorHeap[NonUniformResourceIndex(i)] : i ? ResourceDescriptorHeap[1] : ResourceDescriptorHeap[2];
  return t.Sample(s, 0);
}`);
  assert.deepEqual(reflection.resources.map(({ name }) => name).sort(), [
    "ResourceDescriptorHeap",
    "s",
  ]);
  const text = disassemble(code);
  const [, image] = /OpImageSampleImplicitLod \S+ (\S+)/.exec(text);
  assert.match(text, new RegExp(`OpDecorate ${image} NonUniform`));
});

test("an index stays non-uniform through a choice, a result and a local", () => {
  const { code } = compiled(`Texture2D t[]; SamplerState s;
uint pick(uint i) { return NonUniformResourceIndex(i + 1); }
float4 main(uint i : I, float2 uv : UV) : SV_Target {
  float4 sum = t[uv.x > 0 ? NonUniformResourceIndex(i) : 0].Sample(s, uv) + t[pick(i)].Sample(s, uv);
  for (uint j = 0, k = 0; j < 2; j++, k = NonUniformResourceIndex(i)) sum += t[k].Sample(s, uv);
  return sum + t[i].Sample(s, uv);
}`);
  const text = disassemble(code);
  const images = [...text.matchAll(/OpImageSampleImplicitLod \S+ (\S+)/g)];
  assert.deepEqual(
    images.map(([, image]) => text.includes(`OpDecorate ${image} NonUniform`)),
    [true, true, true, false],
  );
});

test("a shift that changes a literal's sign gets a warning", () => {
  const warnings = (value: string) =>
    compiled(`uint u; int main() : SV_Target { return ${value}; }`).warnings.map(
      ({ code }) => code,
    );
  assert.deepEqual(warnings("-8 >> u"), ["literal-shift"]);
  assert.deepEqual(warnings("(8 >> u) + (~0 << u)"), []);
});

test("_Pragma stands for #pragma", () => {
  const { reflection } = compiled(`#define QUIET _Pragma("dxc diagnostic push")
#pragma pack_matrix(column_major)
QUIET _Pragma("pack_matrix (row_major)")
cbuffer C { float2x4 m; float after; };
float main() : SV_Target { QUIET return after; QUIET }`);
  assert.equal(reflection.resources[0].type.members[1].offset, 32);
});

test("discard demotes, except in SPIR-V before 1.6", () => {
  const source = `float4 main(float x : X) : SV_Target { clip(x); if (x > 9) discard; return ddx(x); }`;
  const text = (to) => compile(source, { from: "hlsl", to, stage: "fragment" }).code;
  assert.match(disassemble(compiled(source).code), /OpKill/);
  assert.doesNotMatch(disassemble(compiled(source, { target: "vulkan1.3" }).code), /OpKill/);
  assert.match(text("glsl"), /demote;/);
  assert.match(text("essl"), /isDiscarded = true;/);
  assert.doesNotMatch(text("wgsl"), /discard;\s*return/);
});

test("a size of waves is left to the pipeline, which WebGPU cannot ask", () => {
  const source = (value) =>
    `RWStructuredBuffer<uint> a; [WaveSize(32)] [numthreads(32, 1, 1)] void main() { a[0] = ${value}; }`;
  const toWgsl = (value) => compile(source(value), { from: "hlsl", to: "wgsl", stage: "compute" });
  const { warnings } = compiled(source("WaveActiveSum(1)"), { stage: "compute" });
  assert.equal(warnings[0].code, "wave-size");
  assert.throws(() => toWgsl("WaveActiveSum(1)"), /allow "subgroup-size"/);
  assert.deepEqual(toWgsl("1").warnings, []);
});

test("a size of waves stays in HLSL, and is no exact translation where nothing can ask for it", () => {
  const translate = (size, to) =>
    compile(
      `RWStructuredBuffer<uint> a; [WaveSize(${size})] [numthreads(32, 1, 1)]
      void main() { a[0] = WaveActiveSum(a[1]); }`,
      { from: "hlsl", to, stage: "compute" },
    );
  const { code, warnings } = translate("2 * 8", "hlsl");
  assert.match(code, /\[WaveSize\(16\)\]/);
  assert.deepEqual(warnings, []);
  assert.throws(() => translate("16, 64", "hlsl"), /allow "subgroup-size"/);
  assert.throws(() => translate("16", "msl"), /allow "subgroup-size"/);

  const wgsl = `enable subgroups, subgroup_size_control;
    @compute @workgroup_size(32) @subgroup_size(16) fn main() {}`;
  assert.match(compile(wgsl, { from: "wgsl", to: "hlsl" }).code, /\[WaveSize\(16\)\]/);
});

test("clip planes become clip distances", () => {
  const source = `float4 planes[2];
[clipplanes(planes[0], planes[1])] float4 main(float4 p : P) : SV_Position { return p; }`;
  const text = disassemble(compiled(source, { stage: "vertex" }).code);
  assert.match(text, /BuiltIn ClipDistance/);
  assert.equal(text.match(/OpDot/g).length, 2);
});

test("an input may have fewer components than the stage before writes", () => {
  const vertex =
    "struct O { float4 p : SV_Position; float4 uv : T0; float3 v[2] : V; }; O main() { return (O)0; }";
  const fragment =
    "float4 main(float2 uv : T0, float v[2] : V) : SV_Target { return uv.y + v[1]; }";
  const program = link({ vertex, fragment }, { from: "hlsl", to: "spirv" });
  const shapes = (list) =>
    list.flatMap(({ location, type }) => (location >= 0 ? [[location, type]] : []));
  valid(program.fragment.code);
  assert.deepEqual(
    shapes(program.fragment.reflection.entryPoints[0].inputs),
    shapes(program.vertex.reflection.entryPoints[0].outputs),
  );
});

test("Direct3D's position has the reciprocal for its w, which keepConventions implies", () => {
  const source = "float4 main(float4 p : SV_Position) : SV_Target { return p.w; }";
  const text = (options) =>
    compile(source, { from: "hlsl", to: "wgsl", stage: "fragment", ...options }).code;
  assert.doesNotMatch(text({}), / \/ /);
  assert.match(text({ directxPositionW: true }), /1\.0f? \/ \w+\.w/);
  assert.match(text({ keepConventions: "canvas" }), /1\.0f? \/ \w+\.w/);
});

test("the patch constant function is the last overload that gives factors", () => {
  const source = `struct P { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; };
struct V { float4 p : P; }; struct W { V v; };
P constants() { return (P)5; } P constants(OutputPatch<V, 3> v) { return (P)(7 * v[0].p.x); } int constants(int x) { return x; }
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("constants")]
W main(InputPatch<W, 3> w) { return w[0]; }`;
  const text = disassemble(compiled(source, { stage: "tess-control" }).code);
  assert.match(text, /%float_7 /);
  assert.doesNotMatch(text, /%float_5 /);
});

test("derivatives are refused in another stage only where they can run", () => {
  const source = (flag) => `Texture2D t; SamplerState s;
float4 read(bool hasLevels) { if (hasLevels) return t.Sample(s, 0); return t.SampleLevel(s, 0, 0); }
float4 main() : SV_Position { return read(${flag}); }`;
  assert.doesNotMatch(disassemble(compiled(source(false), { stage: "vertex" }).code), /Implicit/);
  assert.throws(() => compiled(source(true), { stage: "vertex" }), /:2:.*in a vertex shader/);
});

test("atomics of 64 bits see a buffer of bytes through a second variable at its binding", () => {
  const source = `RWByteAddressBuffer b : register(u3); [numthreads(1, 1, 1)] void main() {
uint64_t old; float f; b.InterlockedMax64(8, 5ull, old); b.InterlockedExchangeFloat(0, old, f); Barrier(b, DEVICE_SCOPE); }`;
  const text = disassemble(compiled(source, { stage: "compute" }).code);
  assert.equal(text.match(/Binding 3/g).length, 2);
  assert.match(text, /OpAccessChain %\w+ %bLongs %int_0 %uint_1\n.*OpAtomicUMax %ulong/);
  assert.match(text, /OpAtomicExchange %uint[^]*OpMemoryBarrier/);
});

test("discard, group memory and undefined functions may stand where they cannot run", () => {
  const source = (flag) => `groupshared float g; float later();
float f(bool isOther) { if (!isOther) return 1; GroupMemoryBarrierWithGroupSync(); clip(g); return g; }
float4 main() : SV_Position { return false ? later() : f(${flag}); }`;
  assert.doesNotMatch(disassemble(compiled(source(false), { stage: "vertex" }).code), /Workgroup/);
  assert.throws(() => compiled(source(true), { stage: "vertex" }), /:2:.*a group's barrier/);
});

test("a mesh shader's payload is read in place, and copied only to be changed", () => {
  const source = (change) => `struct P { uint ids[64]; }; struct V { float4 p : SV_Position; };
uint pick(P p, uint i) { ${change} return p.ids[i]; }
[outputtopology("line")] [numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex, in payload P p, out vertices V v[2], out indices uint2 l[1]) {
  SetMeshOutputCounts(2, 1); v[i].p = pick(p, i); l[0] = uint2(0, 1); }`;
  const text = (change) => disassemble(compiled(source(change), { stage: "mesh" }).code);
  assert.doesNotMatch(text(""), /OpLoad %P /);
  assert.match(text("p.ids[0] = 1;"), /OpLoad %P /);
});
