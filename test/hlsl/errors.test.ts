import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { errorsOf, firstError, testRefusals } from "../support/diagnostics.js";

const OPTIONS = { from: "hlsl", to: "spirv", stage: "fragment" } as const;
const RESOURCES =
  "Texture2D t; SamplerState s; StructuredBuffer<int> b; float4 tint; struct S { int x; };";
const inMain = (line: string) => `${RESOURCES}\nvoid main(int n : N) {\n${line} //!\n}`;
const outside = (line: string) => `${line} //!\nvoid main() {}`;

testRefusals(OPTIONS, [
  [outside("int f() { }"), /never returns its int/],
  [inMain("float x = y;"), /undeclared identifier 'y'/],
  [outside("int g(); static int x = g();"), /'g' is declared, but never defined/],
  [
    outside("int g(); int h() { return g(); } static int x = h(); int g() { return h(); }"),
    /calls itself/,
  ],
  [
    outside("int g(); static int x = g() + y; static int y; int g() { return 1; }"),
    /undeclared identifier 'y'/,
  ],
  [outside("struct B { uint x : 0; };"), /no bit field of width 0/],
  [outside("struct B { float : A; };"), /only a bit field/],
  [outside("int g(); static int x[] = { g() }; int g() { return 1; }"), /needs a size if/],
  [outside("static int : 3;"), /expected a name/],
  [outside("struct B { Texture2D t; uint x : 1; }; B b;"), /both resources and bit fields/],

  [inMain("float4 v = float2(1, 2);"), /cannot convert float2 to float4/],
  [inMain("float3 v = { 1, 2 };"), /needs 3 values, not 2/],
  [inMain("float2 v; v.z = 1;"), /no component 'z'/],
  [inMain("float2 v; v.xx = 1;"), /names a component twice/],
  [inMain("float2x2 m; m._m20 = 1;"), /no component '_m20'/],
  [inMain("S v = 0;"), /cannot convert int to S/],
  [inMain("S v; v.y = 1;"), /no member 'y' in S/],
  [inMain("tint = 1;"), /it is uniform/],
  [inMain("b[0] = 1;"), /StructuredBuffer is read-only/],
  [inMain("if (tint) {}"), /condition must be a scalar/],
  [inMain("float f[2]; f[2] = 0;"), /out of range/],
  [inMain("float f = 1.5 << 1;"), /'<<' cannot take/],
  [inMain("t.Sample(t, 0);"), /no overload of 'Sample'/],
  [inMain("t.Smaple(s, 0);"), /no method 'Smaple'/],
  [
    "Texture2D t; SamplerState s;\nfloat4 main(int n : N) : SV_Target {\nreturn t.Sample(s, 0, n); //!\n}",
    /offset must be a constant/,
  ],
  [inMain("GroupMemoryBarrierWithGroupSync();"), /cannot be used in a fragment shader/],
  [inMain("int i; InterlockedAdd(i, 1);"), /must be groupshared/],
  [inMain("continue;"), /outside any loop/],
  [inMain("switch (n) { case 1: case 1: break; }"), /already has case 1/],
  [inMain("int x; float x;"), /already declared/],
  [inMain("int x = 1"), /expected ';'/],
  [inMain("tex2D(s, 0);"), /Direct3D 9's 'tex2D'/],
  [
    '[[vk::image_format("rgba16f")]] RWBuffer<uint> t; //!\nvoid main() { t[0] = 1; }',
    /format of 't' does not hold uint/,
  ],
  [
    "struct V { float4 p : SV_Position; }; [numthreads(1, 1, 1)] void main(out vertices V v[3], out indices uint3 t[1]) {\nSetMeshOutputCounts(3, 2); } //!",
    /count of 2 is more/,
    { stage: "mesh" },
  ],
  [
    "RWTexture2D<half> t;\nvoid main() { InterlockedAdd(t[int2(0, 0)], 1); } //!",
    /of 32 or 64 bits/,
  ],

  [inMain("abort();"), /'abort' is not supported/],
  [
    "float main(float x : X) : SV_Target {\nreturn GetAttributeAtVertex(x, 1); //!\n}",
    /must be nointerpolation/,
  ],
  [inMain("GetAttributeAtVertex(n, 3);"), /vertices 0, 1 and 2/],
  [inMain("QuadReadLaneAt(n, 4);"), /must be below 4/],
  [inMain("WaveReadLaneAt(n, 128);"), /must be below 128/],
  [inMain("vk::RawBufferLoad<int>(8, 3);"), /constant power of 2/],
  [inMain("vk::Unheard v;"), /'vk::Unheard' is not supported/],
  ["struct V { float a : A;\nfloat a : B; }; //!\nvoid main(V v) {}", /'a' is already declared/],
  [
    "groupshared int n;\nvoid main() { n = 1; } //!",
    /groupshared 'n' cannot be used in a fragment/,
  ],
  ["float main() : SV_Target { Buffer<float> b;\nreturn b[0]; } //!", /never given a value/],
  ["[[vk::index(2)]] float main() : SV_Target { return 0; } //!", /vk::index is 0 or 1/],
  [
    "void main([[vk::location(0), vk::index(1)]] out float a : A,\n[[vk::location(0), vk::index(1)]] out float b : B) {} //!",
    /both take location 0/,
  ],
  [
    outside("cbuffer C { float3 a : packoffset(c0); float b : packoffset(c0.z); };"),
    /'b' at offset 8 overlaps 'a'/,
  ],
  [
    outside("struct S { [[vk::offset(6)]] float a; }; StructuredBuffer<S> b;"),
    /cannot be at offset 6/,
  ],
  [
    "struct P { int n; }; [[vk::push_constant]] P a;\n[[vk::push_constant]] P b; //!\nint main() : SV_Target { return a.n + b.n; }",
    /only one block of push constants/,
  ],
  ["[numthreads(65536, 65536, 1)] void main() {} //!", /threads/, { stage: "compute" }],
  [
    'struct V { float e[3] : SV_TessFactor; }; //!\n[domain("tri")] void main(OutputPatch<V, 3> v) {}',
    /cannot belong to a vertex/,
    { stage: "tess-evaluation" },
  ],

  [
    "float main(float x : X) : SV_Target {\nreturn EvaluateAttributeCentroid(x * x); //!\n}",
    /only an input/,
  ],
  [
    outside(
      "Texture3D<float> t; SamplerComparisonState s; float f() { return t.SampleCmp(s, 0, 0); }",
    ),
    /no method 'SampleCmp'/,
  ],
  [outside("int f() { return f(); }"), /no recursion/],
  [
    outside("void f(int a, float b) {} void f(float a, int b) {} void g() { f(1, 1); }"),
    /ambiguous/,
  ],
  [outside("interface I { void f(); }; void g(I i) {}"), /cannot be the interface I/],
  [outside("struct A {}; struct B {}; struct C : A, B {};"), /only one base/],
  [outside("struct { int x; };"), /needs a name/],
  [outside("struct D { int x; float x; }; static D d = (D)0;"), /'x' is already declared/],
  [outside("float4 f : register(t0);"), /register of resources/],
  [outside("output Vertex { float4 p; };"), /expected ';'/],
  [inMain("uniform int u;"), /cannot be uniform/],
  [inMain("int v[2]; v[2] = 1;"), /index 2 is out of range/],
  [outside('static_assert(1 > 2, "no");'), /static assertion failed: no/],
  [outside("template <int N> struct R { R<N + 1> r; }; static R<0> r;"), /nested more than/],

  ["float4 main() : SV_Position { return 0; } //!", /cannot be an output of a fragment shader/],
  [
    '[domain("tri")] void main(float2 inside : SV_InsideTessFactor1) {} //!',
    /past the end/,
    { stage: "tess-evaluation" },
  ],
  [
    "[maxvertexcount(1)] void main(point float a[1] : A, line float b[2] : B) {} //!",
    /only one kind of input primitive/,
    { stage: "geometry" },
  ],
  [
    "struct V { float x : X; }; [maxvertexcount(1)] void main(point V v[1], inout PointStream<V> a, inout LineStream<V> b) {} //!",
    /only one kind of stream/,
    { stage: "geometry" },
  ],
  [
    "[numthreads(1, 1, 1)] void main(out indices uint3 i[4], out primitives float p[2] : P) {} //!",
    /only one count of primitives/,
    { stage: "mesh" },
  ],
  [
    "struct P { int x; }; groupshared P a, b; [numthreads(1, 1, 1)] void main() { if (a.x) DispatchMesh(1, 1, 1, a);\nelse DispatchMesh(1, 1, 1, b); } //!",
    /only one payload/,
    { stage: "task" },
  ],
  [
    "struct P { int x; }; void main(inout P a, inout P b) {} //!",
    /only one parameter for a payload/,
    { stage: "miss" },
  ],
  [
    "struct A { int x; }; struct B { float x; }; void main() { ReportHit(0, 0, (A)0);\nReportHit(0, 0, (B)0); } //!",
    /only one type of attributes/,
    { stage: "intersection" },
  ],
  ["void main() {} //!", /needs \[maxvertexcount/, { stage: "geometry" }],
  [inMain("float4 v; (int3)v = 1;"), /cannot assign to this/],
  [inMain("(float3)tint = 1;"), /cannot assign to this/],
  [
    inMain("Texture2D x = n ? ResourceDescriptorHeap[0] : SamplerDescriptorHeap[0];"),
    /cannot choose between/,
  ],
  [
    "[maxvertexcount(0)] //!\nvoid main(point float a[1] : A) {}",
    /'maxvertexcount' must be at least 1/,
    { stage: "geometry" },
  ],
  [
    "[maxvertexcount(1)] [instance(0)] //!\nvoid main(point float a[1] : A) {}",
    /'instance' must be at least 1/,
    { stage: "geometry" },
  ],
  [
    '[outputtopology("line")] //!\n[numthreads(1, 1, 1)] void main(out vertices float4 v[3] : SV_Position, out indices uint3 i[1]) {}',
    /needs indices of type uint2/,
    { stage: "mesh" },
  ],
  [
    '[partitioning("pow2")] //!\nvoid main() {}',
    /pow2 partitioning is not supported/,
    { stage: "tess-control" },
  ],
  [
    'namespace N { void f() {} }\n[outputcontrolpoints(1)] [patchconstantfunc("N::f")] //!\nvoid main() {}',
    /named without its namespace/,
    { stage: "tess-control" },
  ],
  [outside("template <class T> struct S; S<int> s;"), /S<int>/],
  [outside("template <class T> template <class U> void f() {}"), /not a member of a template/],
]);

test("a missing entry point gets a suggestion", () => {
  assert.match(firstError("void Main() {}", OPTIONS).hint, /Main/);
});

test("errors come in the order of the source, also from functions that nothing calls", () => {
  const source = "void unused() { a; }\nvoid used() { b; }\nvoid main() { c; used(); }";
  assert.deepEqual(
    errorsOf(() => compile(source, OPTIONS)).map(({ line }) => line),
    [1, 2, 3],
  );
});

test("effect syntax is skipped with a warning", () => {
  const source =
    'SamplerState s { Filter = LINEAR; };\nfloat x < string ui = "x"; >;\nvoid main() {}\ntechnique T { pass P { } }';
  assert.deepEqual(
    compile(source, OPTIONS).warnings.map(({ code, line }) => `${code} ${line}`),
    ["effect-ignored 1", "effect-ignored 2", "effect-ignored 4"],
  );
});

test("code for another stage gets no warning where the entry point does not call it", () => {
  const source = "float4 f() { return ddx(1.0); } void main() {}";
  assert.deepEqual(compile(source, { ...OPTIONS, stage: "vertex" }).warnings, []);
});

test("a ray tracing subobject is skipped with a warning", () => {
  const source = 'TriangleHitGroup group = { "", "hit" }; void main() {}';
  assert.deepEqual(
    compile(source, OPTIONS).warnings.map(({ code }) => code),
    ["subobject-ignored"],
  );
});
