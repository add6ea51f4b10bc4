// The macros of DXC's preprocessor whose values are computed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, preprocess } from "../../src/api/index.js";
import { firstError } from "../support/diagnostics.js";

const FILES = ["here.h", "system/lib/here.h"];

const include = (name, _from, { system }) => {
  const fileName = system ? `system/${name}` : name;
  return FILES.includes(fileName) ? { fileName, source: "" } : undefined;
};
const HLSL = { from: "hlsl", stage: "compute", include } as const;
const MAIN = "[numthreads(1, 1, 1)] void main() {}";

const expanded = (source: string, options = HLSL) =>
  preprocess(source, options)
    .replace(/#line.*/g, "")
    .replace(/\s+/g, " ")
    .trim();

test("__COUNTER__ counts its expansions, and an argument is expanded once", () => {
  const source = `#define JOIN2(a, b) a##b
#define JOIN(a, b) JOIN2(a, b)
#define TWICE(x) x x
JOIN(pad, __COUNTER__) TWICE(__COUNTER__) JOIN(pad, __COUNTER__)`;
  assert.equal(expanded(source), "pad0 1 1 pad2");
  assert.equal(expanded("__COUNTER__"), "0");
});

test("__has_include looks where #include does", () => {
  const holds = (condition: string) =>
    expanded(`#define NAME "here.h"\n#define lib other\n#if ${condition}\nyes\n#endif`) === "yes";
  assert.ok(holds('defined(__has_include) && __has_include("here.h")'));
  assert.ok(holds("__has_include(NAME)"));
  assert.ok(holds("__has_include(<lib/here.h>)"));
  assert.ok(!holds("__has_include(<here.h>)"));
  assert.ok(!holds('__has_include("gone.h")'));
});

test("a file that __has_include finds is a dependency", () => {
  const source = `#if __has_include("here.h") || __has_include("gone.h")\n#endif\n${MAIN}`;
  assert.deepEqual(compile(source, { ...HLSL, to: "spirv" }).includes, ["here.h"]);
});

test("__has_include needs the name of a file", () => {
  const source = `\n#if __has_include(here.h)\n#endif\n${MAIN}`;
  const { message, line } = firstError(source, { ...HLSL, to: "spirv" });
  assert.match(message, /expected "name" or <name>/);
  assert.equal(line, 2);
});

test("a shader may replace or remove a predefined macro, as in DXC", () => {
  assert.equal(expanded("#define __COUNTER__ 7\n__COUNTER__ __COUNTER__"), "7 7");
  assert.equal(expanded('#define __has_include(x) 0\n__has_include("here.h")'), "0");
  assert.equal(expanded("#undef __spirv__\n__spirv__"), "__spirv__");
});

test("in GLSL both are plain names", () => {
  const source = "__COUNTER__ __has_include";
  assert.equal(expanded(source, { ...HLSL, from: "glsl" }), source);
});
