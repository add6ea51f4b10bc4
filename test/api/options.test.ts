import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import * as glslToSpirv from "spirant/glsl-to-spirv";
import * as glslToWgsl from "spirant/glsl-to-wgsl";

const SOURCE = "#version 450\nvoid main() {}";
const OPTIONS = { from: "glsl", to: "spirv", stage: "vertex" } as const;

test("an unknown key or a wrong value lists the right ones", () => {
  assert.throws(() => compile(SOURCE, { ...OPTIONS, optimise: true }), {
    name: "TypeError",
    message: /optimise.*optimize/,
  });
  assert.throws(() => compile(SOURCE, { ...OPTIONS, stage: "pixel" }), {
    name: "TypeError",
    message: /"fragment"/,
  });
});

test("the smaller imports give what the whole library gives", () => {
  assert.deepEqual(
    glslToSpirv.compile(SOURCE, { stage: "vertex" }).code,
    compile(SOURCE, OPTIONS).code,
  );
  assert.equal(
    glslToWgsl.compile(SOURCE, { stage: "vertex" }).code,
    compile(SOURCE, { ...OPTIONS, to: "wgsl" }).code,
  );
});
