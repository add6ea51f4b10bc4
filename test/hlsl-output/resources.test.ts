import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, reflect } from "../../src/api/index.js";
import { seeds } from "../programs/routes.js";
import { computed } from "../support/ir.js";
import { randomLayout } from "./random-layouts.js";
import { GLSL, linkHlsl, READ_BACK, toHlsl } from "./support.js";

/** Each member's name, with its offset and its strides. */
function placesIn(type, prefix = ""): string[] {
  if (type.kind === "array") return placesIn(type.element, `${prefix} every ${type.stride}`);
  if (type.kind === "matrix") return [`${prefix} lines of ${type.stride}, ${type.rowMajor}`];
  if (type.kind !== "struct") return [prefix];
  return type.members.flatMap(({ name, offset, type }) =>
    placesIn(type, `${prefix} ${name} at ${offset}`),
  );
}

test("random constant buffers have their members where the source has them", () => {
  let compared = 0;
  for (const seed of seeds(25)) {
    const { source } = randomLayout(seed);
    const { code, reflection } = toHlsl(source, { shaderModel: seed % 2 ? "5.1" : "6.6" });
    const again = reflect(code, { ...READ_BACK, stage: "compute" }).resources;
    for (const { kind, binding, type } of reflection.resources) {
      const places = placesIn(again.find((each) => each.binding === binding).type);
      if (kind !== "uniform-buffer" || places[0].includes("words")) continue;
      assert.deepEqual(
        places.filter((place) => !place.includes("padding")),
        placesIn(type),
        `seed ${seed}`,
      );
      compared++;
    }
  }
  assert.ok(compared > 20);
});

test("a nameless block is a cbuffer of globals, and a named one keeps its name", () => {
  const source = `layout(binding = 0) uniform Frame { float time; vec2 size; mat4 view; };
layout(binding = 1) uniform Light { float power; vec3 color; } light;
layout(binding = 2) buffer B { vec4 result; };
void main() { result = view * vec4(size, time, light.power) + light.color.x; }`;
  const { code } = toHlsl(source);
  assert.match(
    code,
    /float2 size : packoffset\(c0\.z\);\n {2}row_major float4x4 view : packoffset\(c1\);/,
  );
  assert.match(code, /float power;\n {2}uint3 padding0;\n {2}float3 color;/);
  assert.match(code, /ConstantBuffer<Light> light : register\(b1\);/);
  assert.match(code, /mul\(float4\(size, time, light\.power\), view\)/);
  assert.match(
    toHlsl(source, { shaderModel: "5.0" }).code,
    /cbuffer light_buffer : register\(b1\) \{\n {2}Light light;/,
  );
});

test("a storage buffer is structured where its layout allows, and reflection gives the stride", () => {
  const source = `struct P { vec3 at; };
layout(binding = 0) buffer A { P points[]; };
layout(binding = 1) readonly buffer B { mat4 bones[]; };
layout(binding = 2) buffer C { uint count; vec3 rest[]; };
void main() { points[1] = P((bones[count] * vec4(rest[2], 1)).xyz); }`;
  const { code, reflection } = toHlsl(source);
  assert.deepEqual(
    reflection.resources.map(({ register, structureStride }) => [register, structureStride]),
    [
      ["u0", 16],
      ["t1", 64],
      ["u2", undefined],
    ],
  );
  assert.match(code, /RWStructuredBuffer<P> points/);
  assert.match(code, /asfloat\(c\.Load3\(48u\)\)/);
  assert.doesNotMatch(toHlsl(source, { hlslByteBuffers: true }).code, /Structured/);
});

const resultsOf = (source: string, numbers: number[], options = {}) =>
  computed(toHlsl(source, options).code, READ_BACK, numbers).map((number) => number | 0);

test("a buffer of bytes keeps a row-major matrix, an array's stride and its length", () => {
  const source = `layout(binding = 0, std140) buffer B { int first; layout(row_major) mat2 m; int rest[]; };
void main() { first = floatBitsToInt(m[1][0]) * 100 + rest[1]; rest[0] = rest.length(); }`;
  const numbers = Array.from({ length: 20 }, (_, i) => i);
  assert.deepEqual(resultsOf(source, numbers), numbers.with(0, 516).with(12, 2));
});

test("views of one buffer share one register", () => {
  const source = `layout(binding = 0) buffer A { int ints[]; }; layout(binding = 0) buffer B { ivec2 pairs[]; };
void main() { ints[0] = pairs[1].y; }`;
  assert.deepEqual(resultsOf(source, [1, 2, 3, 4]), [4, 2, 3, 4]);
  assert.equal(toHlsl(source).reflection.resources.length, 1);
});

test("integers that a model lacks are made of 32-bit ones", () => {
  const source = `layout(binding = 0) buffer B { u8vec4 bytes; int sum; int64_t wide; };
void main() { sum = int(bytes.y + uint8_t(255)) + int(wide >> 33); }`;
  assert.deepEqual(
    resultsOf(source, [0x0300, 0, 0, 20], { shaderModel: "5.1" }),
    [0x0300, 12, 0, 20],
  );
});

const registersOf = ({ reflection }) =>
  Object.fromEntries(
    reflection.resources.map(({ name, register, group }) => [name, `${register} ${group}`]),
  );

const TEXTURES = `layout(set = 1, binding = 2) uniform sampler2D layers[4];
layout(set = 1, binding = 3) uniform sampler2DShadow shadow;
layout(push_constant) uniform Push { int index; } push;
layout(location = 0) out vec4 color;`;

test("an array that would run into a later binding moves to another space", () => {
  const result = toHlsl(
    `${TEXTURES} void main() { color = texture(layers[nonuniformEXT(push.index)], vec2(0)) * texture(shadow, vec3(0)); }`,
    { stage: "fragment" },
  );
  assert.deepEqual(registersOf(result), {
    layers: "t2 101",
    layers_sampler: "s2 101",
    shadow: "t3 1",
    shadow_sampler: "s3 1",
    push: "b255 0",
  });
  assert.equal(result.warnings[0].code, "moved-register");
  assert.deepEqual(result.reflection.resources[0].source, {
    name: "layers",
    kind: "combined-sampler",
    group: 1,
    binding: 2,
  });
  assert.match(
    result.code,
    /layers\[NonUniformResourceIndex\(push\.index\)\]\.Sample\(layers_sampler\[NonUniform/,
  );
  assert.match(result.code, /SamplerComparisonState shadow_sampler/);
});

test("Shader Model 5.0 has no spaces, and chooses among an array's elements", () => {
  const result = toHlsl(
    `${TEXTURES} void main() { color = texture(layers[push.index], vec2(0)) * texture(shadow, vec3(0)); }`,
    { stage: "fragment", shaderModel: "5.0" },
  );
  const { shadow, layers_0, layers_3, layers_3_sampler, push } = registersOf(result);
  assert.deepEqual(
    [shadow, layers_0, layers_3, layers_3_sampler, push],
    ["t0 0", "t1 0", "t4 0", "s4 0", "b0 0"],
  );
});

test("linked stages agree on a register that moves because of one of them", () => {
  const layers = "layout(binding = 0) uniform sampler2D layers[2];";
  const { vertex, fragment } = linkHlsl({
    vertex: `${layers} void main() { gl_Position = texture(layers[1], vec2(0)); }`,
    fragment: `${layers} layout(binding = 1) uniform sampler2D other; layout(location = 0) out vec4 color;
void main() { color = texture(layers[0], vec2(0)) + texture(other, vec2(0)); }`,
  });
  assert.deepEqual(
    [registersOf(vertex).layers, registersOf(fragment).layers],
    ["t0 100", "t0 100"],
  );
});

test("with Vulkan's attributes, it compiles to the source's interface", () => {
  const source = `${TEXTURES} layout(constant_id = 7) const float GAIN = 2.0; layout(location = 3) in vec2 uv;
layout(binding = 5, rgba8) uniform image2D target;
void main() { color = texture(layers[push.index], uv) * texture(shadow, uv.xyx) * GAIN; imageStore(target, ivec2(uv), color); }`;
  const summary = ({ resources, overrides, entryPoints: [{ inputs }] }) => [
    new Set(resources.map(({ group, binding, type }) => `${group} ${binding} ${type.format}`)),
    overrides.map(({ name, id, default: value }) => [name, id, value]),
    inputs.flatMap(({ location }) => location ?? []),
  ];
  const { code } = toHlsl(source, { stage: "fragment", hlslVulkanAttributes: true });
  const again = compile(code, { ...READ_BACK, to: "spirv", stage: "fragment" }).reflection;
  assert.deepEqual(
    summary(again),
    summary(reflect(GLSL + source, { from: "glsl", stage: "fragment" })),
  );
});

test("a macro sets a specialization constant", () => {
  const { code } = toHlsl(`layout(constant_id = 3) const int N = 4; const int TWICE = N * 2;
layout(binding = 0) buffer B { int data[]; }; void main() { data[0] = TWICE; }`);
  assert.deepEqual(computed(code, READ_BACK, [0]), [8]);
  assert.deepEqual(computed(code, { ...READ_BACK, defines: { SPEC_CONSTANT_3: 21 } }, [0]), [42]);
});

test("constants that share an id keep their own defaults", () => {
  const { code } = toHlsl(
    `layout(local_size_x_id = 0) in; layout(constant_id = 0) const uint SIZE = 32;
layout(binding = 0) buffer B { uint data[]; }; shared uint scratch[SIZE];
void main() { scratch[0] = SIZE; data[0] = scratch[0]; data[1] = gl_WorkGroupSize.x; }`,
    { shaderModel: "5.0" },
  );
  assert.deepEqual(computed(code, READ_BACK, [0, 0]), [32, 1]);
  assert.deepEqual(
    computed(code, { ...READ_BACK, defines: { SPEC_CONSTANT_0: 8 } }, [0, 0]),
    [8, 8],
  );
});

test("every way to use a texture has a method", () => {
  const { code } = toHlsl(
    `layout(binding = 0) uniform sampler2DArray map; layout(binding = 1) uniform sampler2DShadow shadow;
layout(binding = 2) uniform isampler2DMS samples; layout(binding = 3, r32ui) uniform uimage2D counts;
layout(binding = 4, rg16) uniform imageCube cube; layout(binding = 5) uniform samplerBuffer texels;
layout(location = 0) in vec4 at; layout(location = 0) out vec4 color;
void main() {
  color = textureOffset(map, at.xyz, ivec2(1, -2), 0.5) + textureGrad(map, at.xyz, at.xy, at.zw) + textureGather(map, at.xyz, 2);
  color += textureProj(shadow, at) + textureLod(shadow, at.xyz, 0.0) + textureGatherOffset(shadow, at.xy, at.z, ivec2(at.zw));
  color += texelFetch(samples, ivec2(at), 3) + texelFetchOffset(map, ivec3(at), 1, ivec2(2)) + texelFetch(texels, 7);
  color += textureSize(map, 2).z + textureSamples(samples) + textureQueryLod(map, at.xy).x + imageSize(cube).x;
  color += imageAtomicMax(counts, ivec2(at), 4u) + imageLoad(cube, ivec3(at));
}`,
    { stage: "fragment", shaderModel: "5.1" },
  );
  for (const call of [
    "map.SampleBias(map_sampler, input.at.xyz, 0.5f, int2(1, -2))",
    "map.GatherBlue(map_sampler, input.at.xyz)",
    "shadow.SampleCmp(shadow_sampler, input.at.xy / input.at.w, input.at.z / input.at.w)",
    "shadow.SampleCmpLevelZero(",
    "samples.Load(int4(input.at).xy, 3)",
    "map.Load(int4(int4(input.at).xyz, 1), (int2)2)",
    "InterlockedMax(counts[int4(input.at).xy], 4u, original)",
    "RWTexture2DArray<unorm float4> cube",
    "RWTexture2D<uint> counts",
    "output.color += ",
  ])
    assert.ok(code.includes(call), call);
});

test("an integer texture is sampled by gathers and loads, until Shader Model 6.7", () => {
  const source = `layout(binding = 0) uniform usampler2DArray ids; layout(location = 0) in vec3 at;
layout(location = 0) out uvec4 id; void main() { id = texture(ids, at); }`;
  const codeOf = (shaderModel) => toHlsl(source, { stage: "fragment", shaderModel }).code;
  assert.match(
    codeOf("5.0"),
    /map\.GatherAlpha\(wrapping, [^]*sample_nearest_uint4\(ids, ids_sampler/,
  );
  assert.match(codeOf("6.7"), /ids\.Sample\(ids_sampler, input\.at\)/);
});
