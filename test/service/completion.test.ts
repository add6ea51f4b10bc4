// Completion and signature help, nearly always in text that does not parse.
import assert from "node:assert/strict";
import { test } from "node:test";
import { glsl, hlsl, Project, wgsl } from "./support.js";

const has = (names: string[], ...wanted: string[]) => {
  for (const name of wanted)
    assert.ok(names.includes(name), `${name} is not among ${names.slice(0, 20)}`);
};

test("names in scope come nearest first, and no others", () => {
  const c = `float zGlobal; void other(float zOther) {}
    void f(float zParameter) { { float zClosed; } for (int zDone = 0;;) {} float zLocal;
      for (int zCounter = 0;;) { z^ } float zLater; }
    float zAfter;`;
  for (const project of [glsl(c), hlsl(c)])
    assert.deepEqual(
      project.completions().filter((name) => name.startsWith("z")),
      ["zCounter", "zLocal", "zParameter", "zGlobal"],
    );
  const names = wgsl(
    "fn f(zParameter: f32) { { let zClosed = 1; } let zLocal = 1; let a = z^ }\nconst zAfter = 1;",
  ).completions();
  assert.deepEqual(
    names.filter((name) => name.startsWith("z")),
    ["zLocal", "zParameter", "zAfter"],
  );
});

test("built-ins are those of the version and the stage", () => {
  const modern = glsl("void main() { gl_Fr^\n}").completions();
  has(modern, "gl_FragCoord", "gl_FrontFacing");
  assert.ok(!modern.includes("gl_FragColor"));
  has(
    new Project({ "a.frag": "void main() { gl_Fr^ }" }, { dialect: "webgl" }).completions(),
    "gl_FragColor",
  );
  assert.ok(!glsl("void main() { gl_Po^ }").completions().includes("gl_Position"));
  has(hlsl("void f() { smst^ }").completions(), "smoothstep");
  has(wgsl("fn f() { textureSampleL^ }").completions(), "textureSampleLevel");
});

const C_TYPES = "struct Light { float range; V3 color; };\nLight first() { Light l; return l; }\n";
const OPERANDS = [
  "lights[i + 1].",
  "first().",
  "(lights[0]).",
  "float a = max(1.0, first().",
  "if (lights[0].",
  "x = missing + lights[0].",
];

for (const operand of OPERANDS) {
  test(`members follow '${operand}'`, () => {
    for (const rest of ["\n}", "", "\n  i = 2;\n}"]) {
      const c = `${C_TYPES}void f(Light lights[2], int i) {\n  ${operand}^${rest}`;
      assert.deepEqual(glsl(c.replace("V3", "vec3")).completions(), ["range", "color"]);
      assert.deepEqual(hlsl(c.replace("V3", "float3")).completions(), ["range", "color"]);
      const types =
        "struct Light { range: f32, color: vec3f }\nfn first() -> Light { return Light(); }\n";
      const w = `${types}fn f(lights: array<Light, 2>, i: i32) {\n  ${operand.replace("float", "let")}^${rest}`;
      assert.deepEqual(wgsl(w).completions(), ["range", "color"]);
    }
  });
}

test("a swizzle fits its vector, also after a built-in", () => {
  assert.deepEqual(wgsl("fn f(v: vec3f) { let a = normalize(v.xy + 1).^ }").completions(), [
    "x",
    "y",
    "xy",
    "r",
    "g",
    "rg",
  ]);
  assert.deepEqual(glsl("void f(vec3 v) { v.zy^ }").completions(), ["zy", "zyx", "zyy", "zyz"]);
  has(
    hlsl("Texture2D t; SamplerState s; void f() { t.Sample(s, 0).^ }").completions(),
    "w",
    "rgba",
  );
});

test("HLSL's objects, scopes and methods have their own names", () => {
  const names = hlsl("RWTexture2D<float> t; void f() { t.^ }").completions();
  assert.deepEqual(names, ["GetDimensions", "Load"]);
  assert.deepEqual(
    hlsl("struct S { float a; }; ConstantBuffer<S> b[2]; void f() { b[0].^ }").completions(),
    ["a"],
  );
  assert.deepEqual(
    hlsl("namespace n { float one; float two(); } void f() { n::^ }").completions(),
    ["one", "two"],
  );
  has(
    hlsl(
      "struct A { float width; }; struct B : A { void f(); }; void B::f() { wid^ }",
    ).completions(),
    "width",
  );
  has(hlsl("void f() { vk::^ }").completions(), "RawBufferLoad");
});

test("where the grammar has fixed words, they are all that is offered", () => {
  assert.deepEqual(glsl("layout(set = 0, bind^").completions(), ["binding"]);
  has(glsl("#extension GL_EXT_ray^").completions(), "GL_EXT_ray_flags_primitive_culling");
  assert.deepEqual(glsl("#ifn^").completions(), ["ifndef"]);
  assert.deepEqual(glsl("#define QUALITY 1\nfloat quad;\n#if QUA^").completions(), ["QUALITY"]);
  assert.deepEqual(wgsl("@workg^").completions(), ["workgroup_size"]);
  assert.deepEqual(wgsl("@fragment fn f(@builtin(front^").completions(), ["front_facing"]);
  assert.deepEqual(wgsl("enable f1^").completions(), ["f16"]);
  assert.deepEqual(hlsl("float4 f() : SV_Targ^").completions().slice(0, 1), ["SV_TARGET"]);
  assert.deepEqual(hlsl("[numt^").completions(), ["numthreads"]);
  assert.deepEqual(glsl("// a comment^").completions(), []);
  assert.deepEqual(glsl("float x = 1.^").completions(), []);
});

test("include paths come from the file's folder and the option's", () => {
  const files = {
    "s/a.frag": '#include "^\n#include <noise/^>',
    "s/near.glsl": "",
    "s/photo.png": "",
    "lib/noise/perlin.glsl": "",
  };
  const project = new Project(files, { includeDirs: ["lib"] });
  assert.deepEqual(project.completions(0), ["near.glsl", "noise/"]);
  assert.deepEqual(project.completions(1), ["perlin.glsl"]);
});

test("a missing include or an open macro call leaves the other names", () => {
  has(hlsl('#include "gone.h"\nfloat kept;\nvoid f() { kep^ }').completions(), "kept");
  has(glsl("#define F(a, b) a\nvoid f(float kept) {\n F(1, kep^\n}").completions(), "kept");
});

function help(project: Project) {
  const { signatures, activeSignature, activeParameter } = project.service.signatureHelp(
    ...project.marks[0],
  );
  const { label, parameters } = signatures[activeSignature];
  const { start, end } = parameters[activeParameter];
  return `${label.slice(0, start)}<${label.slice(start, end)}>${label.slice(end)}`;
}

test("signature help finds the call, the overload and the parameter", () => {
  const overloads = "void g(float a) {}\nvoid g(int a, out float b) {}\n";
  assert.equal(
    help(glsl(`${overloads}void f() { g(max(1, 2), (^ }`)),
    "void g(int a, <out float b>)",
  );
  assert.equal(help(hlsl(`${overloads}void f() { g(^); }`)), "void g(<float a>)");
  assert.equal(
    help(glsl("layout(binding = 0) uniform sampler3D t; void f() { texture(t, ^")),
    "vec4 texture(sampler3D, <vec3>)",
  );
  assert.equal(help(glsl("#define MIX(a, b) a\nvoid f() {\nMIX(1, ^\n}")), "MIX(a, <b>)");
  assert.equal(help(wgsl("struct S { a: f32, b: u32 }\nconst s = S(1, ^")), "S(a: f32, <b: u32>)");
  assert.equal(
    help(wgsl("fn f() { atomicAdd(&a, ^")),
    "fn atomicAdd(atomic_ptr: ptr<AS, atomic<T>, read_write>, <v: T>) -> T",
  );
  assert.equal(
    help(hlsl("TextureCube t; void f() { t.Sample(s, ^")),
    "float4 Sample(SamplerState s, <float3 location>)",
  );
});
