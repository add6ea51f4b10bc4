// Diagnostics, and the context in which a file is read.
import assert from "node:assert/strict";
import { test } from "node:test";
import { glsl, hlsl, Project, wgsl } from "./support.js";

test("a diagnostic has its true place, its notes and its fix", () => {
  const project = glsl("#line 900\nfloat normal;\nfloat normal;\nvoid main() { nromal = 1.0; }");
  assert.deepEqual(project.problems("a.frag"), [
    "a.frag:4 normal: redefinition",
    "a.frag:5 nromal: undeclared-identifier",
  ]);
  const [again, slip] = project.service.diagnostics("a.frag");
  assert.equal(project.show(again.notes[0].place), "a.frag:3 normal");
  assert.deepEqual([project.show(slip.fix), slip.fix.text], ["a.frag:5 nromal", "normal"]);
});

test("each kind of 'did you mean' mends its text", () => {
  const slips = [
    glsl("#defin A 1"),
    glsl("layout(locaton = 0) in float a;"),
    glsl("#extension GL_EXT_ray_querry : require\n".replace("ray_querry", "scalar_block_layuot")),
    hlsl("struct S { float size; }; float f(S s) { return s.szie; }"),
    hlsl('[shader("pixel")] float4 main(float4 p : SV_Postion) : SV_Target { return p; }'),
    hlsl("namespace n { static float value; } float f() { return n::valeu; }"),
    wgsl("@fragmnt fn f() {}"),
  ];
  for (const { service, disk } of slips) {
    const [[name, text]] = disk;
    const { start, end, text: right } = service.diagnostics(name)[0].fix;
    service.update(name, text.slice(0, start) + right + text.slice(end));
    assert.deepEqual(service.diagnostics(name), [], text);
  }
});

const SHADER =
  '#version 450\n#define COUNT 2\nstruct Light { float range; };\n#include "lib/all.glsl"\nvoid main() {}';

test("a header is checked in a shader that includes it, and its error shows in both", () => {
  const project = new Project({
    "a.frag": SHADER,
    "lib/all.glsl": '#include "lights.inc"',
    "lib/lights.inc": "Light lights[COUNT];\nfloat f() { return lights[0].^range + missing; }",
  });
  assert.deepEqual(project.problems("lib/lights.inc"), [
    "lib/lights.inc:2 missing: undeclared-identifier",
  ]);
  assert.deepEqual(project.problems("a.frag"), ["a.frag:4 lib/all.glsl: undeclared-identifier"]);
  assert.deepEqual(project.definitions(), ["a.frag:3 range"]);
});

test("a header takes the shader that really includes it, and an open one first", () => {
  const project = new Project({
    "h.hlsli": "static const int n = ^N;",
    "never.hlsl": '#if 0\n#include "h.hlsli"\n#endif',
    "one.hlsl": '#define N 1\n#include "h.hlsli"',
    "two.hlsl": '#define N 2\n#include "h.hlsli"',
  });
  assert.deepEqual(project.hovers(), ["#define N 1"]);
  project.service.update("two.hlsl", project.disk.get("two.hlsl"));
  assert.deepEqual(project.hovers(), ["#define N 2"]);
});

test("an unsaved text wins over the disk until it is closed, and the disk is read again", () => {
  const project = new Project({
    "a.hlsl": '#include "h.hlsli"\nfloat f() { return k; }',
    "h.hlsli": "",
  });
  const isBroken = () => project.problems("a.hlsl").length > 0;
  assert.ok(isBroken());
  project.service.update("h.hlsli", "static float k;");
  assert.ok(!isBroken());
  project.service.close("h.hlsli");
  assert.ok(isBroken());
  project.disk.set("h.hlsli", "static float k;");
  assert.ok(!isBroken());
});

test("WebGL, OpenGL and Shadertoy are recognised", () => {
  const files = {
    "old.glsl":
      "precision mediump float;\nvarying vec2 uv;\nvoid main() { gl_FragColor = uv.xyxy; }",
    "old.vs": "attribute vec4 at;\nvoid main() { gl_Position = at; }",
    "two.glsl": "#version 300 es\nuniform mat4 m;\nvoid main() { gl_Position = m[gl_VertexID]; }",
    "gl.frag": "#version 330 core\nuniform vec4 tint;\nout vec4 c;\nvoid main() { c = tint; }",
    "alone.glsl": "uint hash(uint x) { return x >> 1; }",
    "toy/common.glsl": "float wave() { return sin(iTime); }",
    "toy/image.glsl":
      "void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel0, p) * wave() * ^iResolution.x; }",
    "toy/sound.glsl": "vec2 mainSound(int i, float t) { return vec2(t * iSampleRate); }",
  };
  const project = new Project(files, { to: "wgsl" });
  for (const name of Object.keys(files)) assert.deepEqual(project.problems(name, true), [], name);
  assert.deepEqual(project.hovers(), ["uniform vec3 iResolution | offset 0, size 12 bytes"]);
});

test("options give macros, entry points and targets, and a bad one is a diagnostic", () => {
  const text =
    "RaytracingAccelerationStructure scene;\nvoid run() { RayQuery<FLAGS> q; q.Proceed(); }";
  const options = {
    entryPoint: "run",
    stage: "vertex",
    defines: { FLAGS: 0 },
    to: ["spirv", "wgsl"],
  } as const;
  const project = hlsl(text, options);
  assert.deepEqual(project.problems("a.hlsl"), []);
  assert.match(project.problems("a.hlsl", true).join(), /unsupported-feature/);
  assert.deepEqual(wgsl("", { entryPoint: ["a", "b"] }).problems("a.wgsl"), [
    "a.wgsl:1: bad-option",
  ]);
});

test("the output is any target's text, or the errors", () => {
  const { service } = hlsl("float4 main() : SV_Target { return 0.25; }");
  assert.match(service.output("a.hlsl", "wgsl") as string, /vec4f\(0\.25\)[^]*@fragment/);
  assert.match(service.output("a.hlsl", "spirv") as string, /OpEntryPoint Fragment/);
  service.update("a.hlsl", "float4 main() : SV_Target { return nothing; }");
  assert.match(service.output("a.hlsl", "wgsl")["refusal"], /undeclared identifier 'nothing'/);
});

const OUTLINED = `#define N 2
struct S { float a; float get() { float local; return a; } };
cbuffer Frame { float time; };
#if N > 2
float off;
#elif N > 1
float f(S s) { return sin(s.a * N); }
#else
float off;
#endif
`;

test("symbols are a tree without locals, and inactive regions are whole lines", () => {
  const { service } = hlsl(OUTLINED);
  const shown = (symbols) =>
    symbols
      .map(
        ({ kind, name, children }) =>
          `${kind} ${name}${children.length ? ` (${shown(children)})` : ""}`,
      )
      .join(", ");
  assert.equal(
    shown(service.symbols("a.hlsl")),
    "macro N, struct S (member a, method get), struct Frame (variable time), function f",
  );
  assert.deepEqual(
    service.inactiveRegions("a.hlsl").map(({ start, end }) => OUTLINED.slice(start, end)),
    ["float off;\n", "float off;\n"],
  );
  const line = OUTLINED.indexOf("float f(");
  const tokens = service.tokens("a.hlsl").filter(({ start }) => start >= line);
  assert.equal(
    tokens
      .map(
        ({ kind, isDeclaration, isBuiltIn }) =>
          kind + (isDeclaration ? "!" : "") + (isBuiltIn ? "*" : ""),
      )
      .join(" "),
    "type* function! struct parameter! keyword* function* parameter member macro",
  );
});

test("CRLF, a byte order mark, accents and backslashes change no answer", () => {
  const answers = (change: (text: string) => string, include: string) => {
    const project = new Project({
      "A.HLSL": change(
        `#include "${include}"\n// é😀\n#define TWO \\\n 2\n#if 0\nx\n#endif\nfloat f() { return ^k * ^TWO + missing; }`,
      ),
      "lib/h.hlsli": change("// Kept.\nstatic float k;"),
    });
    const { service, marks } = project;
    const [{ start, end }] = service.inactiveRegions("A.HLSL");
    return [
      project.problems("A.HLSL"),
      project.definitions(),
      service.hover(...marks[0]).comment,
      project.disk.get("A.HLSL").slice(start, end).trim(),
    ];
  };
  assert.deepEqual(
    answers((text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`, "lib\\h.hlsli"),
    answers((text) => text, "lib/h.hlsli"),
  );
});
