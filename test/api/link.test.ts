import assert from "node:assert/strict";
import { test } from "node:test";
import { link } from "../../src/api/index.js";
import { errorsOf } from "../support/diagnostics.js";

const OPTIONS = { from: "glsl", to: "wgsl" } as const;
const vertex =
  "uniform mat4 view; attribute vec4 at; varying vec2 first; varying vec3 second; void main() { first = at.xy; second = at.xyz; gl_Position = view * at; }";
const fragmentWith = (declarations: string) =>
  `precision highp float;\n${declarations}\nvoid main() { gl_FragColor = vec4(second.x * gain); }`;

test("varyings match by name, and loose uniforms share one block", () => {
  const { reflection } = link(
    { vertex, fragment: fragmentWith("varying vec3 second; uniform float gain;") },
    OPTIONS,
  );
  const [{ outputs }, { inputs }] = reflection.entryPoints;
  assert.equal(inputs[0].location, outputs.find(({ name }) => name === "second").location);
  assert.deepEqual(
    reflection.resources.map(({ type, stages }) => [type.members.map(({ name }) => name), stages]),
    [
      [
        ["view", "gain"],
        ["vertex", "fragment"],
      ],
    ],
  );
});

test("a varying of another type is a link error, with the other declaration", () => {
  const [error] = errorsOf(() =>
    link({ vertex, fragment: fragmentWith("varying vec4 second; uniform float gain;") }, OPTIONS),
  );
  assert.deepEqual(
    [error.code, error.file, error.line, error.notes[0].file],
    ["link-mismatch", "shader.frag", 2, "shader.vert"],
  );
});

test("a uniform of another type is a link error", () => {
  const [error] = errorsOf(() =>
    link(
      { vertex, fragment: fragmentWith("varying vec3 second; uniform float gain, view;") },
      OPTIONS,
    ),
  );
  assert.match(error.message, /view/);
});

test("a buffer that the vertex stage reads is read-only in every stage that does not write it", () => {
  const head = "#version 450\nlayout(binding = 0) buffer B { vec4 v; };";
  const { fragment } = link(
    {
      vertex: `${head} void main() { gl_Position = v; }`,
      fragment: `${head} layout(location = 0) out vec4 color; void main() { color = v; }`,
    },
    OPTIONS,
  );
  assert.match(fragment.code, /var<storage(, read)?> /);
});

const inputsOf = (code: string, side: RegExp) =>
  new Map(
    [...side.exec(code)[0].matchAll(/@location\((\d+)\)(.*?) \w+: (\w+)/g)].map(
      ([, location, how, type]) => [location, how + type],
    ),
  );

/** A program whose fragment shader reads only `read`, and lacks the varying `spare`. */
function crowded(read: string, options = {}) {
  const varyings = (way: string) =>
    `${way} vec2 a[9]; ${way} vec3 n; ${way} vec2 b[7]; flat ${way} float g; ${way} float f, h;`;
  return link(
    {
      vertex: `#version 300 es
        in vec4 p; ${varyings("out")} out float spare;
        void main() { a[8] = p.xy; b[6] = p.zw; n = p.xyz; f = 1.0; g = 2.0; h = 3.0; gl_Position = p; }`,
      fragment: `#version 300 es
        precision mediump float; ${varyings("in")} out vec4 color;
        void main() { color = vec4(${read}); }`,
    },
    { ...OPTIONS, ...options },
  );
}

test("varyings that would pass 16 locations are packed, and both stages agree on each", () => {
  for (const read of ["a[8], b[6]", "a[7].x", "b[0].x", "n.x", "f", "g", "h"]) {
    const { vertex, fragment } = crowded(read);
    const outputs = inputsOf(vertex.code, /struct [^}]*/);
    const inputs = inputsOf(fragment.code, /fn main\([^]*?->/);
    assert.ok(outputs.size <= 12);
    assert.ok(inputs.size > 0);
    for (const [location, type] of inputs) assert.equal(type, outputs.get(location), read);
  }
});

test("only WGSL's varyings are packed", () => {
  const { inputs } = crowded("f", { to: "spirv" }).fragment.reflection.entryPoints[0];
  assert.deepEqual(
    inputs.map(({ location }) => location),
    [0, 9, 10, 17, 18, 19],
  );
  assert.match(crowded("f", { to: "essl" }).fragment.code, /varying18/);
});
