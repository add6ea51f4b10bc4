// Declarations that SPIR-V allows in more forms than GLSL does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble } from "../../src/api/index.js";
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

const CAPTURING = `layout(location = 0, xfb_buffer = 1, xfb_stride = 32, xfb_offset = 0) out vec4 a;
layout(location = 1, xfb_buffer = 1, xfb_stride = 32, xfb_offset = 16) out vec3 b;
void main() { a = vec4(1); b = vec3(2); }`;

test("transform feedback that does not add up is refused", () => {
  const text = assemblyOf("vertex", CAPTURING);
  assert.match(glslOf(text), /xfb_buffer = 1, xfb_stride = 32, xfb_offset = 16\) out vec3 b/);
  for (const [from, to, message] of [
    ["Offset 16", "Offset 12", /overlap at offset 12/],
    ["Offset 16", "Offset 18", /offset 18 of 4-byte numbers/],
    ["Offset 16", "Offset 24", /36 bytes with a stride of 32/],
    [/XfbStride 32/, "XfbStride 48", /more than one stride/],
    [/XfbStride 32/g, "XfbStride 30", /stride of 30 for 4-byte numbers/],
    [/XfbBuffer 1/g, "XfbBuffer 4", /feedback buffer 4/],
  ] as const)
    assert.match(refusalOf(text.replace(from, to)), message);
});

test("without the Xfb mode nothing is captured", () => {
  const text = assemblyOf("vertex", CAPTURING).replace(/OpExecutionMode.*Xfb/, "");
  assert.doesNotMatch(glslOf(text), /xfb_/);
});

const PAIR = `layout(location = 2) in Data { vec2 first; vec2 second; } data;
layout(location = 4) flat in int other;
layout(location = 0) out vec4 color;
void main() { color = vec4(data.first, data.second) * other; }`;

test("every input and output gets a location", () => {
  const text = assemblyOf("fragment", PAIR);
  const without = (name: string) => text.replace(new RegExp(`OpDecorate %${name} Location.*`), "");
  assert.match(glslOf(without("color")), /layout\(location = 0\) out vec4 color;/);
  assert.match(
    glslOf(decorated(without("data"), "OpMemberDecorate %Data 0 Location 7")),
    /location = 7\) vec2 first;\n.*location = 8\) vec2 second;/,
  );
});

test("what shares a location must fit together", () => {
  const text = assemblyOf("fragment", PAIR).replace(/OpDecorate %data Location.*/, "");
  const placed = (more: string) => decorated(text, `OpMemberDecorate %Data 0 Location ${more}`);
  assert.match(refusalOf(placed("3")), /overlap at location 4/);
  assert.match(
    refusalOf(placed("4 OpMemberDecorate %Data 0 Component 2")),
    /mix kinds of number or interpolation at location 4/,
  );
});

const IMAGE = `layout(binding = 0) buffer Data { uvec4 texel; };
layout(binding = 5, r32ui) uniform uimage2D picture;
void main() { imageStore(picture, ivec2(0), texel); }`;

test("an image's format must suit its texels", () => {
  const text = assemblyOf("compute", IMAGE);
  assert.match(refusalOf(text.replace("R32ui", "R32i")), /image of uint with the format r32i/);
  assert.match(refusalOf(text.replace("R32ui", "Rgba8")), /image of uint with the format rgba8/);
});

test("a resource without a binding takes a free one", () => {
  const text = assemblyOf("compute", IMAGE).replace(/OpDecorate %picture Binding.*/, "");
  assert.match(glslOf(text), /binding = 1\) uniform uimage2D picture/);
});

test("a computed index that is out of range gets a variable", () => {
  const indexedBy = (operation: string) =>
    glslOf(
      computeModule(`%index2 = ${operation}
        %at = OpAccessChain %toInt %ints %zero %index2 OpStore %at %one`),
    );
  assert.match(indexedBy("OpISub %int %two %one"), /\[2 - 1\] = 1/);
  assert.match(indexedBy("OpISub %int %one %two"), /int (index\w*) = 1 - 2;\n.*\[\1\] = 1/);
  assert.match(indexedBy("OpSDiv %int %one %zero"), /int (index\w*) = .*;\n.*\[\1\] = 1/);
});

test("a size may be the end of a long chain of specialization constants", () => {
  const links = Array.from(
    { length: 5000 },
    (_, i) => `%c${i + 1} = OpSpecConstantOp %int IAdd %c${i} %one`,
  );
  const module = computeModule(
    "%cell = OpAccessChain %toCell %cells %one %value = OpLoad %int %cell OpStore %at0 %value",
    "OpDecorate %c0 SpecId 0",
    `%c0 = OpSpecConstant %int 1 ${links.join("\n")}
    %array = OpTypeArray %int %c5000 %toArray = OpTypePointer Private %array
    %toCell = OpTypePointer Private %int %cells = OpVariable %toArray Private`,
  );
  const frozen = compile(glslOf(module), {
    from: "glsl",
    to: "glsl",
    stage: "compute",
    specializations: { 0: 7 },
  });
  assert.match(frozen.code, /\[5007\]/);
  assert.match(compile(module, { ...TO_GLSL, specializations: { 0: 7 } }).code, /\[5007\]/);
  const written = disassemble(compile(module, { from: "spirv", to: "spirv" }).code);
  assert.equal(written.match(/OpSpecConstantOp/g)?.length, 5000);
});

test("a call is no constant index", () => {
  const source = `@group(0) @binding(0) var<storage, read_write> cells: array<u32, 4>;
fn place() -> u32 { return 1; }
@compute @workgroup_size(1) fn main() { cells[place()] = 2; }`;
  assert.match(compile(source, { from: "wgsl", to: "glsl" }).code, /\[min\(place\(\), 3u\)\]/);
});

test("an Index keeps no inputs apart", () => {
  const text = assemblyOf("fragment", PAIR).replace("Location 4", "Location 2");
  assert.match(refusalOf(decorated(text, "OpDecorate %other Index 1")), /overlap at location 2/);
});

test("an image with atomics has one wide channel", () => {
  const text = assemblyOf(
    "compute",
    IMAGE.replace(/imageStore.*;/, "imageAtomicOr(picture, ivec2(0), 1u);"),
  );
  assert.match(glslOf(text), /imageAtomicOr/);
  assert.match(refusalOf(text.replace("R32ui", "Rgba8ui")), /atomics on an image without/);
});

test("a patch has vertices", () => {
  const text = assemblyOf("tess-control", CONTROL).replace("OutputVertices 3", "OutputVertices 0");
  assert.match(refusalOf(text), /with 0 vertices/);
});

test("a name on a call without a result declares nothing", () => {
  const text = assemblyOf("compute", "void rest() {} void main() { rest(); }");
  const call = /(%\w+) = OpFunctionCall/.exec(text)?.[1];
  const named = text.replace("OpName", `OpName ${call} "nothing" OpName`);
  assert.match(glslOf(named), /^ {2}rest\(\);/m);
});
