// The options that stand for glslang's and DXC's flags.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble, link } from "../../src/api/index.js";
import { valid } from "../support/spirv.js";

const compiled = (from, stage, source, options) =>
  compile(source, { from, to: "spirv", stage, ...options });
const text = (...args) => disassemble(valid(compiled(...args).code), { indent: false });
const places = ({ reflection }) =>
  reflection.resources.map(({ name, binding, group }) => `${name} ${binding}@${group}`).sort();

const LOOSE = `float scale;
Buffer<float> unused, first, fixed : register(t2), second;
float main() : SV_Target { return scale + first[0] + fixed[0] + second[0]; }`;

for (const [place, expected] of [
  [{ group: 1, binding: 7 }, ["$Globals 7@1", "first 1@0", "fixed 2@0", "second 3@0"]],
  [{ group: 0, binding: 1 }, ["$Globals 1@0", "first 3@0", "fixed 2@0", "second 4@0"]],
]) {
  test(`open bindings close up around a placed resource: ${expected}`, () => {
    const bindings = { $Globals: place, absent: { group: 0, binding: 0 } };
    assert.deepEqual(places(compiled("hlsl", "fragment", LOOSE, { bindings })), expected);
  });
}

test("an open binding makes way for a resource that had another", () => {
  const bindings = { fixed: { group: 0, binding: 4 } };
  const expected = ["$Globals 0@0", "first 3@0", "fixed 4@0", "second 5@0"];
  assert.deepEqual(places(compiled("hlsl", "fragment", LOOSE, { bindings })), expected);
});

test("every view of a heap or a buffer moves, and no resource that only shares its number", () => {
  const source = `RWByteAddressBuffer bytes : register(u0);
Buffer<uint> texels : register(t0);
[numthreads(1, 1, 1)] void main() {
  Buffer<uint> a = ResourceDescriptorHeap[0];
  StructuredBuffer<uint> b = ResourceDescriptorHeap[1];
  bytes.Store(8, texels[0]);
  bytes.InterlockedAdd64(0, uint64_t(a[0] + b[0]));
}`;
  const bindings = {
    bytes: { group: 2, binding: 3 },
    ResourceDescriptorHeap: { group: 1, binding: 0 },
  };
  assert.deepEqual(places(compiled("hlsl", "compute", source, { bindings })), [
    "ResourceDescriptorHeap 0@1",
    "ResourceDescriptorHeap 0@1",
    "bytes 3@2",
    "bytesLongs 3@2",
    "texels 0@0",
  ]);
});

test("linked stages agree on the bindings that close up", () => {
  const program = link(
    {
      vertex: "uniform sampler2D a, b; void main() { gl_Position = texture2D(b, vec2(0)); }",
      fragment: "uniform sampler2D c, b; void main() { gl_FragColor = texture2D(b, vec2(0)); }",
    },
    { from: "glsl", to: "spirv", bindings: { a: { group: 1, binding: 0 } } },
  );
  assert.deepEqual(places(program.vertex), ["a 0@1", "b 0@0"]);
  assert.deepEqual(places(program.fragment), ["b 0@0", "c 1@0"]);
});

test("Direct3D's indices leave out the base of the draw", () => {
  const source = `float4 main(uint v : SV_VertexID, int i : SV_InstanceID,
    int first : SV_StartVertexLocation) : SV_Position { return float4(v, i, first, 1); }`;
  const difference = (index, base) =>
    new RegExp(`OpLoad %\\w+ %${index}\n.* OpLoad %\\w+ %${base}\n(.* OpBitcast .*\n)?.* OpISub`);
  const both = text("hlsl", "vertex", source, { directxVertexId: true, directxInstanceId: true });
  assert.match(both, difference("v", "first"));
  assert.match(both, difference("i", "baseInstance"));
  const one = text("hlsl", "vertex", source, { directxInstanceId: true });
  assert.equal(one.match(/OpISub/g).length, 1);
});

test("storage images lose their formats, but for one with atomics", () => {
  const source = `RWTexture2D<uint> plain[2], counted;
void put(RWTexture2D<uint> image) { image[uint2(0, 0)] += 1; }
[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) {
  put(plain[i]);
  put(counted);
  InterlockedAdd(counted[uint2(0, 0)], 1);
}`;
  const { code, reflection } = compiled("hlsl", "compute", source, { hlslUnknownFormats: true });
  assert.match(disassemble(valid(code)), /StorageImageReadWithoutFormat/);
  const [plain, counted] = reflection.resources;
  assert.equal(plain.type.element.format, undefined);
  assert.equal(counted.type.format, "r32uint");
});

test("execution modes are declared once, with what they need", () => {
  const executionModes = ["flush-denormals", "maximal-reconvergence", "flush-denormals"];
  const listing = text("hlsl", "fragment", "void main() {}", { executionModes });
  assert.deepEqual(listing.match(/(?<=%main )(Denorm|Maximally).*|SPV_\w+/g).sort(), [
    "DenormFlushToZero 32",
    "MaximallyReconvergesKHR",
    "SPV_KHR_float_controls",
    "SPV_KHR_maximal_reconvergence",
  ]);
});

test("nanClamp changes the float forms of min, max and clamp", () => {
  const source = `#version 450
layout(binding = 0) buffer B { float x; int i; };
void main() { x = clamp(min(x, 1.0), max(x, 2.0), 3.0); i = min(i, 1); }`;
  const calls = text("glsl", "compute", source, { nanClamp: true }).match(/\w(Min|Max|Clamp)/g);
  assert.deepEqual(calls, ["NMin", "NMax", "NClamp", "SMin"]);
});

for (const [target, discard, expected] of [
  ["vulkan1.0", undefined, "OpKill"],
  ["vulkan1.0", "demote", "OpDemoteToHelperInvocation"],
  ["vulkan1.3", undefined, "OpDemoteToHelperInvocation"],
  ["vulkan1.3", "terminate", "OpTerminateInvocation"],
]) {
  test(`discard: ${discard} gives ${expected} for ${target}`, () => {
    for (const [from, head] of Object.entries({ glsl: "#version 450\n", hlsl: "" })) {
      const listing = text(from, "fragment", `${head}void main() { discard; }`, {
        target,
        discard,
      });
      assert.deepEqual(listing.match(/Op(Kill|Demote|Terminate)\w*/g), [expected]);
    }
  });
}

test("invertY mirrors each position of a mesh, and nothing else", () => {
  const options = { invertY: true, optimize: true };
  const glsl = `#version 460
#extension GL_EXT_mesh_shader : require
layout(points, max_vertices = 2, max_primitives = 1) out;
void main() {
  gl_MeshVerticesEXT[0].gl_Position = vec4(2, 3, 4, 5);
  gl_MeshVerticesEXT[1].gl_Position.x = 6;
  gl_MeshVerticesEXT[1].gl_Position.y = 7;
  gl_MeshVerticesEXT[1].gl_PointSize = 8;
}`;
  const hlsl = `struct V { float4 position : SV_Position; float4 other : OTHER; };
[outputtopology("line")] [numthreads(1, 1, 1)] void main(out vertices V v[2], out indices uint2 i[1]) {
  V first = { 2, 3, 4, 5, 8, 8, 8, 8 };
  v[0] = first;
  v[1].position.xy = float2(6, 7);
}`;
  for (const [from, source] of Object.entries({ glsl, hlsl })) {
    const floats = text(from, "mesh", source, options).match(/(?<=OpConstant %float ).*/g);
    assert.deepEqual(
      floats.map(Number).sort((a, b) => a - b),
      [-7, -3, 2, 4, 5, 6, 8],
      from,
    );
  }
});
