// What a shader names many times is written once, or refused at a limit.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, ShaderError } from "../../src/api/index.js";
import { DOUBLING } from "./doubling.js";

const LEVELS = 26;
const MAX_LENGTH = 300_000;

/** These take a statement or an instruction for each leaf, so they may be refused. */
const WRITTEN_OUT = /buffers|compared|coherent|zeroed/;

for (const [language, kinds] of Object.entries(DOUBLING)) {
  for (const [kind, make] of Object.entries(kinds)) {
    const name = `${language} ${kind}`;
    test(`${name} that double at each level`, () => {
      const options = { from: language, stage: "compute", target: "vulkan1.2" };
      const lengthOf = (input, more) => {
        try {
          return compile(input(), { ...options, ...more }).code.length;
        } catch (error) {
          if (!(error instanceof ShaderError && WRITTEN_OUT.test(name))) throw error;
          assert.equal(error.diagnostics[0].code, "limit-exceeded");
          return 0;
        }
      };
      const source = () => make(LEVELS);
      const stripped = () => compile(source(), { ...options, to: "spirv", strip: true }).code;
      for (const [input, more] of [
        [source, { to: "spirv" }],
        [source, { to: "wgsl" }],
        [source, { to: "wgsl", optimize: true }],
        [source, { to: "glsl" }],
        [stripped, { from: "spirv", to: "wgsl" }],
      ]) {
        assert.ok(lengthOf(input, more) < MAX_LENGTH, JSON.stringify(more));
      }
    });
  }
}

const HEAD = "#version 450\nlayout(binding = 0) buffer B { int v[]; };\n";
const occurrences = (text: string, part: string) => text.split(part).length - 1;

for (const to of ["wgsl", "glsl"]) {
  test(`${to} has one copy of a table that SPIR-V uses in many places`, () => {
    const table = Array.from({ length: 40 }, (_, i) => 9000 + i);
    const uses = Array.from({ length: 10 }, (_, i) => `v[${i}] = T[v[${i}]];`);
    const source = `${HEAD}const int T[] = int[](${table}); void main() { ${uses.join("")} }`;
    const spirv = compile(source, { from: "glsl", to: "spirv", stage: "compute", strip: true });
    assert.equal(occurrences(compile(spirv.code, { from: "spirv", to }).code, "9039"), 1);
  });
}

test("the textures of an array are chosen among once for each way that they are read", () => {
  const uses = Array.from({ length: 10 }, (_, i) => `v[${i}] = texelFetch(maps[v[0]], at, 0).x;`);
  const source = `${HEAD}layout(binding = 1) uniform isampler2D maps[6];
    void main() { ivec2 at = ivec2(v[20]); ${uses.join("")} }`;
  const { code } = compile(source, { from: "glsl", to: "wgsl", stage: "compute" });
  assert.equal(occurrences(code, "textureLoad("), 6);
});
