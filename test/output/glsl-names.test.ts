import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";

const translated = (declarations: string, body: string, to: "glsl" | "essl" = "essl") =>
  compile(
    `${declarations} @fragment fn main(@location(0) x: f32) -> @location(0) vec4f { ${body} }`,
    { from: "wgsl", to },
  ).code;

/** ESSL for a shader whose one sampler has this name. */
const withSampler = (name: string) =>
  compile(
    `#version 450
layout(binding = 0) uniform sampler2D ${name};
layout(location = 0) out vec4 color;
void main() { color = texture(${name}, vec2(0)); }`,
    { from: "glsl", to: "essl", stage: "fragment" },
  );

test("only ESSL's globals give way to built-in functions that are not called", () => {
  const globals = "var<private> step: f32; struct mix { a: f32 }";
  const body = "var distance = mix(x); distance.a += step; return vec4f(distance.a);";
  assert.match(translated(globals, body), /mix_1 distance = [^]*distance\.a \+= step_1;/);
  assert.match(translated(globals, body, "glsl"), /mix distance = [^]*distance\.a \+= step;/);
});

test("a sampler keeps its name where ESSL allows it, and the reflection has the other", () => {
  assert.match(withSampler("average").code, /sampler2D average;/);
  const { code, reflection } = withSampler("normalize");
  assert.match(code, /sampler2D normalize_1;/);
  assert.equal(reflection.resources[0].name, "normalize_1");
  assert.match(translated("var<private> average: f32;", "return vec4f(average);"), /average_1/);
});

test("ESSL has no member called length", () => {
  const body = "var s = S(x); s.length += 1; return vec4f(s.length);";
  assert.match(translated("struct S { length: f32 }", body), /s\.length_1 \+= 1/);
});

test("no function is named like one of an extension's", () => {
  const max3 = "fn max3(a: f32, b: f32, c: f32) -> f32 { return a + b + c; }";
  assert.match(translated(max3, "return vec4f(max3(x, x, x));", "glsl"), /own_max3\(x, x, x\)/);
});
