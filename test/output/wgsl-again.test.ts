// WGSL that is written again fits the pipelines that its source fitted.
import assert from "node:assert/strict";
import { test } from "node:test";
import { bindGroupLayouts, compile, reflect } from "../../src/api/index.js";

const MAIN = "@compute @workgroup_size(1) fn main()";

function again(source: string) {
  const result = compile(source, { from: "wgsl", to: "wgsl" });
  assert.deepEqual(result.warnings, []);
  const layouts = (code: string) => bindGroupLayouts(reflect(code, { from: "wgsl" }));
  assert.deepEqual(layouts(result.code), layouts(source));
  assert.deepEqual(bindGroupLayouts(result.reflection), layouts(source));
  return result;
}

test("a resource that is only mentioned stays mentioned", () => {
  const { code } = again(`@group(0) @binding(0) var map: texture_2d<f32>;
@group(0) @binding(1) var<storage> list: array<f32>;
${MAIN} { _ = map; _ = list[0]; }`);
  assert.match(code, /_ = map;\s+_ = &list;/);
});

test("textures keep their declared types", () => {
  const { code } = again(`@group(0) @binding(0) var depths: texture_depth_2d;
@group(0) @binding(1) var near: sampler;
@group(0) @binding(2) var input: texture_storage_2d<r32float, read>;
@group(0) @binding(3) var output: texture_storage_2d<r32float, read_write>;
${MAIN} { textureStore(output, vec2i(), textureLoad(input, vec2i()) + textureSampleLevel(depths, near, vec2f(), 0)); }`);
  assert.match(code, /texture_depth_2d;[^]*read>;[^]*read_write>;/);
});

test("overrides keep their initializers, and sizes follow them", () => {
  const { code, reflection } = again(`override n: u32; @id(4) override twice = n * 2;
var<workgroup> cells: array<u32, (n + 3) / 4>;
@compute @workgroup_size(twice + 1) fn main() { cells[0] = 1; }`);
  assert.match(code, /override n: u32;\n@id\(4\) override twice: u32 = n \* 2u;/);
  assert.match(code, /override cells_count: u32 = \(n \+ 3u\) \/ 4u;[^]*array<u32, cells_count>/);
  assert.match(code, /override workgroup_size_x: u32 = twice \+ 1u;/);
  assert.deepEqual(
    reflection.overrides.map(({ name }) => name),
    ["n", "twice"],
  );
  assert.equal(reflection.overrides[0].default, undefined);
});

test("a barrier may depend on a uniform load of an atomic", () => {
  const { code } = again(`var<workgroup> count: atomic<u32>;
${MAIN} { if workgroupUniformLoad(&count) > 0 { workgroupBarrier(); } }`);
  assert.match(code, /workgroupUniformLoad\(&count\)/);
});
