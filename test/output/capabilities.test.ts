// A module asks for no device feature that it can do without, and for all that it needs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble } from "../../src/api/index.js";
import { valid } from "../support/spirv.js";

function textOf(source: string, options) {
  const defaults = { from: "glsl", to: "spirv", stage: "compute", target: "vulkan1.2" };
  return disassemble(valid(compile(`#version 460\n${source}`, { ...defaults, ...options }).code));
}

const capabilitiesOf = (source: string, options = {}) =>
  [...textOf(source, options).matchAll(/OpCapability (\w+)/g)].map(([, name]) => name).sort();

test("narrow constants that are only stored need no narrow arithmetic", () => {
  const source = `#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(binding = 0) buffer B { f16vec2 pair; int16_t wide; int8_t tiny; };
void main() { pair = f16vec2(vec2(0.5, 2)); wide = int16_t(-3); tiny = int8_t(4); }`;
  for (const optimize of [false, true]) {
    assert.deepEqual(capabilitiesOf(source, { optimize }), [
      "Shader",
      "StorageBuffer16BitAccess",
      "StorageBuffer8BitAccess",
    ]);
  }
});

test("a narrow value that a branch chooses needs its arithmetic", () => {
  const source = `#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(binding = 0) buffer B { uint at; uint16_t list[]; };
void main() { uint16_t x; if (at < 9u) x = list[at]; else x = list[2]; list[0] = x; }`;
  assert.ok(capabilitiesOf(source, { optimize: true }).includes("Int16"));
});

test("a built-in that several capabilities allow takes the one that the stage has", () => {
  const source = `#extension GL_EXT_ray_tracing : require
void main() { reportIntersectionEXT(float(gl_PrimitiveID), 0u); }`;
  assert.deepEqual(capabilitiesOf(source, { stage: "intersection" }), ["RayTracingKHR", "Shader"]);
});

test("from SPIR-V 1.6 on, a discard leaves a helper invocation", () => {
  const source = "void main() { if (gl_FragCoord.x < 1.0) discard; }";
  assert.match(textOf(source, { stage: "fragment", target: "vulkan1.3" }), /OpDemoteToHelper/);
  assert.match(textOf(source, { stage: "fragment" }), /OpKill/);
});
