import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble } from "../../src/api/index.js";
import { testRefusals } from "../support/diagnostics.js";
import { valid } from "../support/spirv.js";

const OPTIONS = { from: "glsl", to: "spirv", stage: "fragment" } as const;
const declaring = (resource: string) => `#version 450\n${resource} //!\nvoid main() {}`;
const SAMPLER = declaring("layout(binding = 0) uniform sampler2DRect map;");

testRefusals(OPTIONS, [
  [SAMPLER, /Vulkan has no rectangle textures/],
  [declaring("layout(binding = 0, r32f) uniform image2DRect map;"), /no rectangle images/],
]);

testRefusals({ ...OPTIONS, target: "vulkan1.2" }, [[SAMPLER, /no rectangle textures/]]);

test("plain SPIR-V has rectangle textures, and they are carried through", () => {
  const { code } = compile(SAMPLER, { ...OPTIONS, target: "spv1.0" });
  const again = compile(valid(code, { target: "spv1.0" }), { from: "spirv", to: "spirv" }).code;
  assert.match(disassemble(again), /OpCapability SampledRect/);
});
