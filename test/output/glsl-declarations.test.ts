// Declarations that SPIR-V allows in more forms than GLSL does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble } from "spirant";
import { firstError } from "../support/diagnostics.js";
import { valid } from "../support/spirv.js";
import { computeModule } from "./support.js";

const TO_GLSL = { from: "spirv", to: "glsl" } as const;

const assemblyOf = (stage, source: string) =>
  disassemble(compile(`#version 460\n${source}`, { from: "glsl", to: "spirv", stage }).code);

const decorated = (text: string, decorations: string) =>
  text.replace("OpDecorate", `${decorations} OpDecorate`);

/** The GLSL, which the front end must take back. */
function glslOf(module: string | Uint32Array) {
  const { code, reflection } = compile(module, TO_GLSL);
  const { stage } = reflection.entryPoints[0];
  valid(compile(code, { from: "glsl", to: "spirv", stage }).code, { scalarBlockLayout: true });
  return code;
}

const refusalOf = (module: string | Uint32Array) => firstError(module, TO_GLSL).message;

const FRAGMENT = `layout(location = 0) in Data { vec4 tint; } data;
layout(location = 0) out vec4 color;
void main() { color = data.tint; }`;

const CONTROL = `layout(vertices = 3) out;
layout(location = 0) out float weight[];
void main() { weight[gl_InvocationID] = 1.0; }`;

test("a block's interpolation goes on its members", () => {
  const text = decorated(assemblyOf("fragment", FRAGMENT), "OpDecorate %data Flat");
  assert.match(glslOf(text), /\) in Data \{\n {2}flat vec4 tint;/);
});

test("a block of values for each primitive says so once", () => {
  const source = `#extension GL_EXT_mesh_shader : require
layout(local_size_x = 1) in;
layout(max_vertices = 3, max_primitives = 1, triangles) out;
layout(location = 0) perprimitiveEXT out Face { vec4 tint; } faces[];
void main() { faces[0].tint = vec4(1); }`;
  assert.match(glslOf(assemblyOf("mesh", source)), /perprimitiveEXT out Face \{\n {2}vec4 tint;/);
});

test("numbers that mean nothing on a variable are left out", () => {
  const stray = "OpDecorate %color Binding 1 OpDecorate %color Offset 4";
  const text = decorated(assemblyOf("fragment", FRAGMENT), stray);
  assert.match(glslOf(text), /layout\(location = 0\) out vec4 color;/);
});

test("an array of vertices takes its size from the stage", () => {
  const text = assemblyOf("tess-control", CONTROL);
  assert.match(glslOf(text.replace("OutputVertices 3", "OutputVertices 2")), /float weight\[\];/);
  assert.match(refusalOf(text.replace(/.*OutputVertices.*/, "")), /number of output vertices/);
});

test("only tessellation has patches", () => {
  const able = `OpCapability Tessellation\n${assemblyOf("fragment", FRAGMENT)}`;
  const text = decorated(able, "OpDecorate %data Patch");
  assert.match(refusalOf(text), /input of a fragment shader that is for a patch/);
});

test("shared memory starts as {} or not at all", () => {
  const startingAs = (value: string) =>
    computeModule(
      "%value = OpLoad %int %cell OpStore %at0 %value",
      "",
      `%null = OpConstantNull %int %toCell = OpTypePointer Workgroup %int
      %cell = OpVariable %toCell Workgroup ${value}`,
    );
  assert.match(glslOf(startingAs("%null")), /shared int \w+ = \{\};/);
  assert.match(refusalOf(startingAs("%one")), /anything but zeros/);
});

test("a number that lies across two words is refused, and not read from one of them", () => {
  const text = disassemble(computeModule("%value = OpLoad %int %at1 OpStore %at0 %value"));
  assert.match(glslOf(text.replace("ArrayStride 4", "ArrayStride 8")), /words\[2/);
  assert.match(refusalOf(text.replace("ArrayStride 4", "ArrayStride 6")), /layout for this buffer/);
  assert.match(refusalOf(text.replace("Offset 0", "Offset 2")), /layout for this buffer/);
});

test("a buffer of words grows with the specialization constant that sizes it", () => {
  const source = `layout(constant_id = 0) const int N = 2;
layout(binding = 0) buffer Data { int items[N]; };
void main() { items[N - 1] = 1; }`;
  const text = assemblyOf("compute", source).replace("ArrayStride 4", "ArrayStride 8");
  assert.match(glslOf(text), /uint words\[\];/);
});

test("what a size uses twice is declared once", () => {
  const source = `layout(constant_id = 0) const int a = 1;
const int b = a + a; const int c = b * b; const int d = c + c;
shared int cells[d];
void main() { cells[0] = 1; }`;
  assert.match(
    glslOf(assemblyOf("compute", source)),
    /const int b = a \+ a;\nconst int c = b \* b;\nconst int d = c \+ c;/,
  );
});
