// What glslang takes and has one clear meaning is taken, with a warning if the specification forbids it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, type CompileOptions } from "../../src/api/index.js";
import { testRefusals } from "../support/diagnostics.js";
import { assertHolds, instructionsOf } from "../support/instructions.js";
import { computed } from "../support/ir.js";
import { valid } from "../support/spirv.js";

const OPTIONS = { from: "glsl", stage: "compute", to: "spirv" } as const;
const withWriteOnly = (body: string) =>
  `#version 450\nlayout(binding = 0) writeonly buffer B { int a[2]; } b;\nvoid main() {\n${body} //!\n}`;

const CASES: [
  name: string,
  source: string,
  expected: string,
  warning?: RegExp,
  more?: Partial<CompileOptions>,
][] = [
  [
    "+= on a writeonly buffer",
    withWriteOnly("b.a[1] += 5;"),
    "Store b[0][1] (IAdd b[0][1] 5)",
    /writeonly, and is read/,
  ],
  [
    "a write through a readonly reference",
    `#version 450
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) readonly buffer Cell { int value; };
    layout(push_constant) uniform P { Cell cell; } p;
    void main() { p.cell.value = 3; }`,
    "Store p[0][0] 3",
    /readonly, and is written/,
  ],
  [
    "a derivative of a double",
    "#version 450\nlayout(location = 0) out float o;\nvoid main() { double d = o; o = float(dFdx(d)); }",
    "DPdx (FConvert",
    /takes a double as a float/,
    { stage: "fragment" },
  ],
  [
    "a variable index into the inputs of a geometry shader of GLSL 3.30",
    `#version 330
    layout(triangles) in;
    layout(points, max_vertices = 3) out;
    void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } }`,
    "gl_in[i][0]",
    undefined,
    { stage: "geometry", dialect: "opengl" },
  ],
  [
    "a literal without a suffix keeps its digits as a double",
    "#version 450\nlayout(binding = 0) buffer B { double d; } b;\nvoid main() { b.d = 0.1; }",
    "Store b[0] 0.10000000000000001",
  ],
  [
    "the macro of the stage",
    "#version 450\nlayout(binding = 0) buffer B { int i; } b;\nvoid main() { b.i = GL_COMPUTE_SHADER; }",
    "Store b[0] 1",
  ],
];

for (const [name, source, expected, warning, more] of CASES) {
  test(`takes ${name}`, () => {
    const { code, warnings } = compile(source, { ...OPTIONS, ...more, to: "spirv" });
    assertHolds(instructionsOf(valid(code)), expected);
    assert.equal(warnings.length, warning ? 1 : 0);
    if (warning) assert.match(warnings[0].message, warning);
  });
}

test("a writeonly buffer that is read no longer promises the driver otherwise", () => {
  const promises = (body: string) =>
    instructionsOf(valid(compile(withWriteOnly(body), OPTIONS).code)).some((line) =>
      line.includes("NonReadable"),
    );
  assert.deepEqual([promises("b.a[1] = 5;"), promises("b.a[1] += 5;")], [true, false]);
  assert.deepEqual(
    computed(withWriteOnly("b.a[1] += 5;"), { from: "glsl", optimize: true }, [1, 2]),
    [1, 7],
  );
});

testRefusals(OPTIONS, [[withWriteOnly("int copy = b.a[0];"), /writeonly, so it cannot be read/]]);
