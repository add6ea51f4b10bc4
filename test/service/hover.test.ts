// What the service says of a name, and where it leads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { methods } from "../../src/front/hlsl/intrinsics/methods.js";
import { unsupported } from "../../src/front/hlsl/intrinsics/call.js";
import { findIntrinsic, intrinsicNames } from "../../src/front/hlsl/intrinsics/index.js";
import { OBJECT_KINDS } from "../../src/front/hlsl/syntax/objects.js";
import { builtins } from "../../src/front/wgsl/builtins/index.js";
import { intrinsicForms, methodForms } from "../../src/service/languages/hlsl-signatures.js";
import { wgslForms } from "../../src/service/languages/wgsl-signatures.js";
import { glsl, hlsl, Project, wgsl } from "./support.js";

test("GLSL shows types, values, places in a block and bindings", () => {
  const project = glsl(`
    struct Light { vec3 color; float ^range; };
    layout(set = 1, binding = 2) uniform Scene { float time; mat3 ^turn; Light lights[2]; } ^scene;
    layout(binding = 0) buffer Data { uint count; vec2 points[]; };
    layout(constant_id = 3) const int STEPS = 8;
    layout(location = 4) out vec4 color;
    const vec2 HALF = vec2(1, 0.2) / 2.0;
    void main() { ^color.^xy = ^HALF * scene.^lights[^STEPS].range + ^points[0] + ^gl_FragCoord.xy; }`);
  assert.deepEqual(project.hovers(), [
    "float range | offset 12, size 4 bytes",
    "mat3 turn | offset 16, size 48 bytes",
    "uniform Scene scene | set 1, binding 2, size 96 bytes",
    "out vec4 color | location 4",
    "vec2",
    "const vec2 HALF = vec2(0.5, 0.1)",
    "Light lights[2] | offset 64, size 32 bytes, stride 16",
    "const int STEPS = 8 | specialization constant",
    "buffer vec2 points[] | offset 8, stride 8",
    "in vec4 gl_FragCoord",
  ]);
});

test("a struct in buffers of two layouts has an offset in each", () => {
  const project = glsl(`struct S { float a[2]; float ^b; };
    layout(binding = 0) uniform U { S s; } u;
    layout(binding = 1) buffer B { S s; } b;`);
  assert.deepEqual(project.hovers(), [
    "float b | offset 32, size 4 bytes in u | offset 8, size 4 bytes in b",
  ]);
});

test("HLSL shows types, values, places in a buffer and bindings", () => {
  const project = hlsl(`
    cbuffer Frame : register(b1) { float3 eye; float ^time; float4x4 ^view; };
    struct Particle { float2 at; float4 ^tint : COLOR; };
    StructuredBuffer<Particle> particles : register(t2, space3);
    static const float3 UP = float3(0, 1, 0) * 2;
    enum Mode { Off, ^On };
    typedef float2 Pair[2];
    [shader("pixel")] float4 main(uint ^id : ID) : SV_Target { ^Pair p; return ^particles[id].tint * ^UP.y * time; }`);
  assert.deepEqual(project.hovers(), [
    "float time | offset 12, size 4 bytes",
    "float4x4 view | offset 16, size 64 bytes",
    "float4 tint : COLOR | offset 16, size 16 bytes",
    "const Mode On = 1",
    "uint id | location 0",
    "typedef float2 Pair[2]",
    "StructuredBuffer<Particle> particles | set 3, binding 2",
    "const float3 UP = float3(0.0, 2.0, 0.0)",
  ]);
});

test("WGSL shows types, values, places in a struct and bindings", () => {
  const project = wgsl(`
    fn f(^k: f32) -> f32 { let ^sum = ^frame.^eye * k; return sum.x * ^TAU * ^gain; }
    struct ^Frame { time: f32, eye: vec3f }
    @group(1) @binding(2) var<uniform> frame: Frame;
    const TAU = 3.125 * 2;
    override gain = 0.5;`);
  assert.deepEqual(project.hovers(), [
    "k: f32",
    "let sum: vec3<f32>",
    "var<uniform> frame: Frame | group 1, binding 2, size 32 bytes",
    "eye: vec3<f32> | offset 16, size 12 bytes",
    "const TAU: abstract-float = 6.25",
    "override gain: f32 = 0.5",
    "struct Frame {\n  time: f32,\n  eye: vec3<f32>,\n} | size 32 bytes, alignment 16",
  ]);
});

test("a macro shows its definition and what this use becomes", () => {
  const project = glsl(`#define TWO 2.0
#define TWICE(x) ((x) * TWO)
float f(float a) { return ^TWICE(a + 1.0) + ^TWO; }`);
  assert.deepEqual(project.hovers(), [
    "#define TWICE(x) ((x) * TWO)\n// Expands to\n((a + 1.0) * 2.0)",
    "#define TWO 2.0",
  ]);
});

test("a built-in shows its overloads, the chosen one first", () => {
  const [mix, texture] = glsl(`layout(binding = 0) uniform samplerCube sky;
    vec3 f(vec3 a) { return ^mix(a, ^texture(sky, a).rgb, 0.5); }`).hovers();
  assert.match(mix, /^vec3 mix\(vec3, vec3, float\)\nfloat mix\(float, float, float\)\n/);
  assert.match(texture, /^vec4 texture\(samplerCube, vec3\)\n[^]*more overloads$/);
  assert.deepEqual(
    hlsl(
      "Texture2D<float2> t; SamplerState s; float f() { return ^lerp(0, 1, t.^SampleLevel(s, 0, 0).x); }",
    ).hovers(),
    [
      "T lerp(T x, T y, T s)",
      "float2 SampleLevel(SamplerState s, float2 location, float level)\nfloat2 SampleLevel(SamplerState s, float2 location, float level, int2 offset)",
    ],
  );
  assert.match(
    wgsl("const a = ^cross(vec3f(), vec3f());").hovers()[0],
    /^fn cross\(vec3<f32>, vec3<f32>\) -> vec3<f32>\n/,
  );
});

test("the tables of signatures have the compiler's built-ins, and no others", () => {
  const supported = intrinsicNames().filter((name) => findIntrinsic(name) !== unsupported);
  assert.deepEqual([...intrinsicForms().keys()].sort(), supported.sort());
  const irregular = [...builtins()].filter(([, { overloads }]) => !overloads).map(([name]) => name);
  assert.deepEqual([...wgslForms().keys()].sort(), irregular.sort());
  for (const kind of OBJECT_KINDS().values())
    for (const name of methodForms(kind).keys())
      assert.ok(methods()[kind.family].has(name), `${kind.name}.${name}`);
});

test("a declaration's comment comes with it", () => {
  const project = glsl(`// Not this.

/**
 * Squares.
 */
float ^square(float x) { return x * x; }
// One,
// two.
float ^a;
float ^b; // Beside it.
float ^c;`);
  assert.deepEqual(
    project.marks.map((mark) => project.service.hover(...mark).comment),
    ["Squares.", "One,\ntwo.", "Beside it.", undefined],
  );
});

test("a name leads to its definition, through includes, macros, overloads and #line", () => {
  const project = new Project({
    "lib/light.glsl": `#line 500 "other"\nfloat lit(float x);\nfloat lit(vec2 x) { return 0.0; }\nfloat lit(float x) { return x; }\n#define DECLARE(n) float n; float n##_old;`,
    "a.frag": `#version 450\n#include "lib/^light.glsl"\n^DECLARE(heat)\nvoid main() { float x = ^lit(^heat) + ^lit(vec2(^heat_old));\n{ float x; ^x = ^sin(1.0); } }`,
  });
  assert.deepEqual(project.definitions(), [
    "lib/light.glsl:1",
    "lib/light.glsl:5 DECLARE",
    "lib/light.glsl:4 lit",
    "a.frag:3 heat",
    "lib/light.glsl:3 lit",
    "a.frag:3",
    "a.frag:5 x",
    undefined,
  ]);
});

test("HLSL's namespaces, methods, bases and templates lead to theirs", () => {
  const project = hlsl(`namespace n { float f(float x) { return x; }
    float f(int2 x) { return 0; } }
    struct Base { float size; };
    struct Box : Base { float area(); };
    float Box::area() { return ^size; }
    template <typename T> T twice(^T v) { return ^v + v; }
    float g(Box b) { return ^n::^f(int2(1, 2)) + b.^area() + ^twice(b.^size); }`);
  assert.deepEqual(project.definitions(), [
    "a.hlsl:3 size",
    "a.hlsl:6 T",
    "a.hlsl:6 v",
    "a.hlsl:1 n",
    "a.hlsl:2 f",
    "a.hlsl:5 area",
    "a.hlsl:6 twice",
    "a.hlsl:3 size",
  ]);
});

test("names are known in a line that does not parse, and in an inactive one", () => {
  const body = (type: string) =>
    `struct S { float m; };\nvoid f(S s) {\n ${type} a = ^s.^m +;\n#if 0\n S t;\n ^t.^m = ^a;\n#endif\n}`;
  assert.deepEqual(hlsl(body("float")).definitions(), [
    "a.hlsl:2 s",
    "a.hlsl:1 m",
    "a.hlsl:5 t",
    "a.hlsl:1 m",
    "a.hlsl:3 a",
  ]);
});
