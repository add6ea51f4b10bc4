import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, link } from "spirant";
import { firstError } from "../support/diagnostics.js";
import { FRAGMENT, VERTEX } from "../support/pairs.js";

const glsl = (head: string, body = "") => `#version 450\n${head}\nvoid main() { ${body} }`;
const hlsl = (head: string, value: string) =>
  `\n${head}\nfloat4 main(float2 uv : UV) : SV_Target { return ${value} + uv.x; }`;
const MAPS = glsl("layout(binding = 0) uniform sampler2D maps[2];", "textureSize(maps[1], 0);");

const OPEN: [RegExp, string, object][] = [
  [/input 'uv' has no location/, glsl("in vec2 uv;"), {}],
  [/output 'uv' has no location/, glsl("out vec2 uv;"), { stage: "vertex" }],
  [/output 'uv' has no location/, glsl("out Data { vec2 uv; };"), { stage: "vertex" }],
  [/uniform 'map' has no binding/, glsl("uniform sampler2D map;", "textureSize(map, 0);"), {}],
  [
    /uniform 'k' has no binding/,
    "\nuniform mediump vec4 k;\nvoid main() { gl_FragColor = k; }",
    {},
  ],
  [/uniform 'k' has no binding/, hlsl("float4 k;", "k"), { from: "hlsl" }],
  [/uniform 'map' has no binding/, hlsl("Texture2D map;", "map[uv]"), { from: "hlsl" }],
  [/array 'maps' takes further bindings/, MAPS, { to: "wgsl" }],
];

const CLOSED: [string, object][] = [
  [glsl("in vec4 corner;", "gl_Position = corner;"), { stage: "vertex" }],
  [glsl("layout(location = 3) in vec4 c; out vec4 color;", "color = c;"), {}],
  [glsl("uniform sampler2D unused;"), {}],
  [glsl("buffer Data { int n; };", "n = 1;"), { stage: "compute" }],
  [MAPS, {}],
  ["void mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }", { dialect: "shadertoy" }],
  [hlsl("Texture2D map : register(t1);", "map[uv]"), { from: "hlsl" }],
];

const BASE = { from: "glsl", to: "spirv", stage: "fragment" } as const;

test("a stage that leaves a shared number open is refused at the declaration", () => {
  for (const [message, source, options] of OPEN) {
    const error = firstError(source, { ...BASE, ...options, explicitInterface: true });
    assert.match(error.message, message);
    assert.deepEqual([error.code, error.line], ["unlinked-stage", 2]);
  }
});

test("what no other stage shares may stay open", () => {
  for (const [source, more] of CLOSED) {
    const options = { ...BASE, ...more };
    const { code } = compile(source, { ...options, explicitInterface: true });
    assert.deepEqual(code, compile(source, options).code);
  }
});

test("linked stages may leave everything open", () => {
  const options = { from: "glsl", to: "wgsl", explicitInterface: true } as const;
  const { fragment } = link({ vertex: VERTEX, fragment: FRAGMENT }, options);
  assert.match(fragment.code, /@location\(1\) far/);
});
