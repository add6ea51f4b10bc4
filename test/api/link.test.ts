import assert from "node:assert/strict";
import { test } from "node:test";
import { link } from "spirant";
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
