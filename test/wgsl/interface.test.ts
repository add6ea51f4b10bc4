// What reflection and WGSL output keep of a WGSL shader's interface.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble, reflect } from "../../src/api/index.js";
import { valid } from "../support/spirv.js";

test("a resource that is only named is used", () => {
  const source = `struct S { x: f32 }
    @group(0) @binding(0) var<uniform> addressed: S;
    @group(0) @binding(1) var<storage> pointed: array<f32>;
    @group(0) @binding(2) var renamed: sampler;
    @group(0) @binding(3) var idle: sampler;
    @fragment fn main() { _ = &addressed; let p = &pointed; let s = renamed; }`;
  assert.deepEqual(
    reflect(source, { from: "wgsl" }).resources.map(({ usedBy }) => usedBy),
    [["main"], ["main"], ["main"], []],
  );
});

test("bgra8unorm stays itself, but in SPIR-V, which swizzles it", () => {
  const source = `@group(0) @binding(0) var image: texture_storage_2d<bgra8unorm, write>;
    @fragment fn main(@location(0) color: vec4f) { textureStore(image, vec2(0), color); }`;
  assert.equal(reflect(source, { from: "wgsl" }).resources[0].type.format, "bgra8unorm");
  assert.match(
    compile(source, { from: "wgsl", to: "wgsl" }).code,
    /<bgra8unorm, write>.*, color\);/s,
  );
  const text = disassemble(compile(source, { from: "wgsl", to: "spirv" }).code);
  assert.match(text, /Rgba8.*OpVectorShuffle \S+ \S+ \S+ 2 1 0 3/s);
});

test("the length of an array is found through a pointer to it", () => {
  const source = `struct S { head: u32, tail: array<u32> }
    @group(0) @binding(0) var<storage, read_write> s: S;
    fn size(p: ptr<storage, array<u32>, read_write>) -> u32 { return arrayLength(p); }
    @fragment fn main() { s.head = size(&s.tail); }`;
  const words = valid(compile(source, { from: "wgsl", to: "spirv" }).code);
  assert.match(disassemble(words), /OpArrayLength %uint %s 1/);
  assert.match(compile(source, { from: "wgsl", to: "wgsl" }).code, /arrayLength\(&s\.tail\)/);
});

test("an external texture stays one, but in SPIR-V, which clamps its coordinates", () => {
  const source = `@group(0) @binding(0) var video: texture_external;
    @group(0) @binding(1) var s: sampler;
    @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
      return textureSampleBaseClampToEdge(video, s, uv) + textureLoad(video, textureDimensions(video) / 2);
    }`;
  assert.equal(reflect(source, { from: "wgsl" }).resources[0].type.external, true);
  const { code } = compile(source, { from: "wgsl", to: "wgsl" });
  assert.match(code, /video: texture_external;.*textureSampleBaseClampToEdge\(video, s, uv\)/s);
  const words = valid(compile(code, { from: "wgsl", to: "spirv" }).code);
  assert.match(disassemble(words), /FMin.*OpImageSampleExplicitLod/s);
});
