import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, link } from "../../src/api/index.js";
import { firstError, testRefusals } from "../support/diagnostics.js";

const DESKTOP = { from: "glsl", to: "glsl", glslVersion: "450", stage: "fragment" } as const;
const OLDEST = { ...DESKTOP, to: "essl", esslVersion: "100" } as const;

const unitsOf = ({ reflection }) =>
  Object.fromEntries(reflection.resources.map(({ name, unit }) => [name, unit]));

test("each language has its own version, so one set of options serves both", () => {
  const firstLine = (to) =>
    compile("#version 450\nvoid main() {}", { ...DESKTOP, esslVersion: "310", to }).code.split(
      "\n",
    )[0];
  assert.deepEqual([firstLine("glsl"), firstLine("essl")], ["#version 450", "#version 310 es"]);
});

test("the members of a block keep their offsets for transform feedback", () => {
  const source = `#version 450
    layout(location = 0, xfb_buffer = 1) out Out { layout(xfb_offset = 8) float a; float b; };
    void main() { a = b = 1.0; }`;
  const { code } = compile(source, { ...DESKTOP, stage: "vertex" });
  assert.match(
    code,
    /xfb_buffer = 1, .*xfb_offset = 8\) out float a;\nlayout\((?!.*offset).*\) out float b;/,
  );
});

test("group 0 keeps its bindings, and the stages of a program share the free ones", () => {
  const program = link(
    {
      vertex: `#version 450
        layout(set = 1, binding = 0) uniform A { vec4 at; } a; layout(set = 2, binding = 0) uniform B { vec4 by; } b;
        void main() { gl_Position = a.at + b.by; }`,
      fragment: `#version 450
        layout(set = 2, binding = 0) uniform B { vec4 by; } b; layout(binding = 0) uniform C { vec4 tint; } c;
        layout(binding = 1) uniform sampler2D row[2]; layout(binding = 2) uniform texture2D map;
        layout(binding = 3) uniform sampler near; layout(binding = 4) uniform sampler far;
        layout(location = 0) out vec4 color;
        void main() {
          color = b.by + c.tint + texture(row[1], vec2(0)) + texture(sampler2D(map, near), vec2(0)) + texture(sampler2D(map, far), vec2(0));
        }`,
    },
    { from: "glsl", to: "glsl", glslVersion: "420" },
  );
  assert.deepEqual(unitsOf(program.vertex), { A_1_0: 1, B_2_0: 2 });
  assert.deepEqual(unitsOf(program.fragment), {
    B_2_0: 2,
    C_0_0: 0,
    row: 1,
    map_near: 0,
    map_far: 3,
  });
  assert.match(program.fragment.code, /layout\(binding = 3\) uniform sampler2D map_far;/);
});

test("loose uniforms come out as they went in", () => {
  const source = `#version 330
    uniform bool isOn; uniform float levels[2] = float[](1.0, 2.0); out vec4 color;
    void main() { color = vec4(isOn ? levels[1] : 0.0); }`;
  const { code, reflection } = compile(source, {
    ...DESKTOP,
    dialect: "opengl",
    looseUniforms: true,
  });
  assert.match(code, /uniform bool isOn;\nuniform float levels\[2\] = float\[2\]\(1.0, 2.0\);/);
  assert.match(code, /vec4\(isOn \? levels\[1\] : 0.0\)/);
  assert.deepEqual(
    reflection.resources.map(({ usedBy, uniforms }) => [
      usedBy,
      uniforms.map(({ name, offset }) => [name, offset]),
    ]),
    [
      [
        ["main"],
        [
          ["isOn", 0],
          ["levels", 16],
        ],
      ],
    ],
  );
});

test("a version of OpenGL has OpenGL's conventions", () => {
  const source =
    "@vertex fn main(@location(0) at: vec4f) -> @builtin(position) vec4f { return at; }";
  const options = {
    from: "wgsl",
    to: "glsl",
    glslVersion: "330",
    keepConventions: "canvas",
  } as const;
  assert.match(
    compile(source, options).code,
    /gl_Position.z = gl_Position.z \* 2.0 - gl_Position.w;/,
  );
  const flat =
    "#version 450\nlayout(location = 0) flat out int id; void main() { id = gl_VertexIndex; }";
  assert.equal(firstError(flat, { ...DESKTOP, stage: "vertex" }).code, "inexact-translation");
});

test("OpenGL's own origin at the upper left stays", () => {
  const source =
    "#version 330\nlayout(origin_upper_left) in vec4 gl_FragCoord; out vec4 c; void main() { c = gl_FragCoord; }";
  assert.match(
    compile(source, { ...DESKTOP, dialect: "opengl" }).code,
    /layout\(origin_upper_left\) in vec4 gl_FragCoord;/,
  );
});

test("an index that is not uniform chooses its texture by a switch", () => {
  const source = (index) => `#version 450
    #extension GL_EXT_nonuniform_qualifier : enable
    layout(binding = 0) uniform sampler2D maps[2]; layout(location = 0) flat in int i; layout(location = 0) out vec4 c;
    void main() { c = textureLod(maps[${index}], vec2(0), 0.0); }`;
  assert.match(compile(source("i"), DESKTOP).code, /maps\[i\]/);
  assert.match(
    compile(source("nonuniformEXT(i)"), DESKTOP).code,
    /binding = 1\) uniform sampler2D maps_1;[^]*switch/,
  );
});

test("a loop that WebGL 1 allows stays as it is", () => {
  const source =
    "precision highp float; uniform vec4 v[4]; void main() { for (int i = 0; i < 3; i++) gl_FragColor += v[i + 1]; }";
  assert.match(
    compile(source, OLDEST).code,
    /for \(int i = 0; i < 3; i\+\+\) {\n {4}gl_FragColor \+= v\[i \+ 1\];/,
  );
});

const shader = (declarations, body) =>
  `#version 450\nlayout(location = 0) in vec4 v; layout(location = 0) out vec4 c; ${declarations}\nvoid main() { ${body} } //!`;

testRefusals(OLDEST, [
  [shader("", "c = vec4(uint(v.x));"), /WebGL 1 has no unsigned integers/],
  [shader("", "c = vec4(int(v.x) & 3);"), /no operations on bits/],
  [shader("", "c.xy = mat3x2(v.xy, v.zw, v.xx) * v.xyz;"), /no matrices that are not square/],
  [
    shader("layout(binding = 0) uniform sampler2D t;", "c = texelFetch(t, ivec2(v), 0);"),
    /no texel offsets, fetches or sizes/,
  ],
]);

testRefusals(DESKTOP, [
  [
    shader("", "c = vec4(double(v.x) * 2.0lf);"),
    /GLSL 3.30 has no 64-bit floats/,
    { glslVersion: "330" },
  ],
  [
    "#version 450\nvoid main() {} //!",
    /GLSL 4.20 has no compute stage/,
    { glslVersion: "420", stage: "compute" },
  ],
  [
    "#version 450\nlayout(binding = 0, rgba8) uniform image2D t; //!\nvoid main() { imageStore(t, ivec2(0), imageLoad(t, ivec2(1))); }",
    /ESSL 3.10 has no images of the format rgba8 that are both read and written/,
    { to: "essl", esslVersion: "310" },
  ],
]);

test("what only later or desktop versions can say is refused", () => {
  const votes = "#version 460\nvoid main() { gl_FragDepth = float(anyInvocation(true)); }";
  assert.match(firstError(votes, DESKTOP).message, /no votes without a subgroup/);
  const early =
    "#version 450\nlayout(early_fragment_tests) in; void main() { gl_FragDepth = 0.5; }";
  assert.match(compile(early, DESKTOP).code, /gl_FragDepth = 0.5/);
  const { message, line } = firstError(early, { ...OLDEST, esslVersion: "310" });
  assert.deepEqual([message, line], ["ESSL 3.10 has no depth output after early tests", 2]);
});
