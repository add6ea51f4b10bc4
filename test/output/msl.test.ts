import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, link, type Options } from "../../src/api/index.js";
import { firstError, testRefusals } from "../support/diagnostics.js";

const FRAGMENT = { from: "glsl", to: "msl", stage: "fragment" } as const;
const COMPUTE = { ...FRAGMENT, stage: "compute" } as const;
const VERTEX = { ...FRAGMENT, stage: "vertex" } as const;

const glsl = (source: string, options: Options = FRAGMENT) =>
  compile(`#version 460\n${source}`, { ...FRAGMENT, ...options } as typeof FRAGMENT);

function assertHas(code: string, ...parts: string[]) {
  for (const part of parts) assert.ok(code.includes(part), `${part}\n${code}`);
}

const placesOf = ({ reflection }) =>
  Object.fromEntries(
    reflection.resources.map(({ name, metal }) => [name, metal && `${metal.table} ${metal.index}`]),
  );

const RESOURCES = `
  layout(set = 1, binding = 0) uniform Late { vec4 tint; } late;
  layout(set = 0, binding = 7) uniform sampler2D maps[2];
  layout(set = 0, binding = 9) uniform texture2D plain;
  layout(set = 0, binding = 1) uniform sampler linear;
  layout(set = 0, binding = 2) uniform Idle { vec4 none; } idle;
  layout(set = 0, binding = 3) readonly buffer Early { vec4 head; vec4 rest[]; } early;
  layout(push_constant) uniform Push { int which; } push;
  layout(location = 0) out vec4 color;
  vec4 look() { return texture(maps[push.which], vec2(early.rest.length())); }
  void main() { color = late.tint + early.head + look() + texture(sampler2D(plain, linear), vec2(0)); }`;

test("each table is numbered in order of group and binding, with push constants last", () => {
  const result = glsl(RESOURCES);
  assert.deepEqual(placesOf(result), {
    idle: "buffer 0",
    early: "buffer 1",
    late: "buffer 2",
    push: "buffer 3",
    maps: "texture 0",
    plain: "texture 2",
    linear: "sampler 0",
    maps_sampler: "sampler 1",
  });
  assert.deepEqual(result.reflection.entryPoints[0].metal, { version: "2.1", bufferSizes: 30 });
  assertHas(
    result.code,
    "array<texture2d<float>, 2> maps [[texture(0)]]",
    "const device Early& early [[buffer(1)]]",
    "constant uint* buffer_sizes [[buffer(30)]]",
    "(buffer_sizes[1] - 16u) / 16u",
    "maps[push.which].sample(maps_sampler[push.which], ",
  );
});

test("the options move indices, and the others take the free ones", () => {
  const mslBindings = { late: { buffer: 0 }, "7@0": { texture: 1, sampler: 4 } };
  const result = glsl(RESOURCES, { mslBindings, mslBufferSizes: 2 });
  assert.deepEqual(placesOf(result), {
    late: "buffer 0",
    idle: "buffer 1",
    early: "buffer 3",
    push: "buffer 4",
    maps: "texture 1",
    plain: "texture 0",
    linear: "sampler 0",
    maps_sampler: "sampler 4",
  });
  assertHas(result.code, "buffer_sizes [[buffer(2)]]", "buffer_sizes[3]");
  const clash = { ...FRAGMENT, mslBindings: { maps: { texture: 0 }, plain: { texture: 1 } } };
  assert.match(firstError(`#version 460\n${RESOURCES}`, clash).message, /both need texture 1/);
});

test("an argument buffer has room for all that its group declares", () => {
  const { code, reflection } = glsl(RESOURCES, { mslArgumentBuffers: true });
  assertHas(
    code,
    `struct ArgumentBuffer0 {
  sampler linear [[id(0)]];
  constant char* unused_1 [[id(1)]];
  const device Early* early [[id(2)]];
  array<texture2d<float>, 2> maps [[id(3)]];
  array<sampler, 2> maps_sampler [[id(5)]];
  texture2d<float> plain [[id(7)]];
};`,
    "constant ArgumentBuffer1& argument_buffer1 [[buffer(1)]]",
    "constant Push& push [[buffer(2)]]",
    "constant Late& late = *argument_buffer1.late;",
  );
  const { metal } = reflection.resources.find(({ name }) => name === "early");
  assert.deepEqual(metal, { table: "buffer", index: 2, argumentBuffer: 0, sizeIndex: 1 });
});

test("where a header declares more than a table holds, only what is used is numbered", () => {
  const samplers = Array.from(
    { length: 20 },
    (_, i) => `layout(binding = ${i}) uniform sampler2D s${i};`,
  );
  const places = placesOf(
    glsl(
      `${samplers.join("\n")} layout(location = 0) out vec4 c; void main() { c = texture(s19, vec2(0)); }`,
    ),
  );
  assert.deepEqual(
    [places.s19, places.s19_sampler, places.s0_sampler],
    ["texture 19", "sampler 0", undefined],
  );
});

test("linked stages agree on indices", () => {
  const program = link(
    {
      vertex:
        "#version 460\nlayout(binding = 5) uniform B { vec4 at; } b; void main() { gl_Position = b.at; }",
      fragment:
        "#version 460\nlayout(binding = 2) uniform A { vec4 c; } a; layout(location = 0) out vec4 c; void main() { c = a.c; }",
    },
    { from: "glsl", to: "msl" },
  );
  assert.deepEqual(placesOf(program), { a: "buffer 0", b: "buffer 1" });
  assertHas(program.vertex.code, "b [[buffer(1)]]");
});

test("HLSL's registers of different letters are different resources", () => {
  const source = `StructuredBuffer<uint> a : register(t0); RWStructuredBuffer<uint> b : register(u0);
    [numthreads(8, 2, 1)] void copy() { b[0] = a[0]; }`;
  const result = compile(source, { from: "hlsl", to: "msl", stage: "compute", entryPoint: "copy" });
  assert.deepEqual(placesOf(result), { a: "buffer 0", b: "buffer 1" });
  assert.deepEqual(result.reflection.entryPoints[0].workgroupSize, [8, 2, 1]);
  assertHas(
    result.code,
    "[[max_total_threads_per_threadgroup(16)]]\nkernel void copy(",
    "device uint* b",
  );
});

test("constants of one id share a function constant, and keep their defaults", () => {
  const { code, reflection } = glsl(
    `layout(constant_id = 4) const int wide = 8; layout(local_size_x_id = 4) in;
     layout(binding = 0) buffer B { uint x; }; void main() { x = uint(wide) + gl_WorkGroupSize.x; }`,
    COMPUTE,
  );
  assert.equal(code.match(/function_constant\(4\)/g).length, 1);
  assert.match(code, /int wide = is_function_constant_defined\(\w+\) \? \S+ : 8;/);
  assert.match(code, /uint workgroup_size_x = is_function_constant_defined\(\w+\) \? \S+ : 1u;/);
  assert.deepEqual(reflection.entryPoints[0].workgroupSizeOverrides, [
    "workgroup_size_x",
    null,
    null,
  ]);
});

test("the size of an array is fixed, with a warning", () => {
  const { code, warnings, reflection } = glsl(
    "layout(constant_id = 0) const int N = 3; shared int a[N]; void main() { a[1] = N; }",
    COMPUTE,
  );
  assertHas(code, "threadgroup array<int, 3> a;");
  assert.deepEqual([warnings[0].code, reflection.overrides], ["fixed-specialization", []]);
});

test("a vertex shader has attributes, and built-ins beside them", () => {
  const { code } = glsl(
    `layout(location = 2) in mat2 m; layout(location = 1) flat out int id; invariant gl_Position;
     void main() { gl_Position = m[1].xyxy; gl_PointSize = 2.0; gl_ClipDistance[1] = 0.5; id = gl_VertexIndex; }`,
    VERTEX,
  );
  assertHas(
    code,
    "float2 m_1 [[attribute(3)]];",
    "uint vertex_id [[vertex_id]]",
    "[[position, invariant]]",
  );
  assertHas(
    code,
    "float point_size [[point_size]];",
    "float clip_distance [[clip_distance]] [2];",
    "int id [[user(locn1)]];",
  );
});

test("a fragment shader blends, reads its attachments, and interpolates where it likes", () => {
  const { code, reflection } = glsl(`
    layout(input_attachment_index = 1, binding = 0) uniform subpassInput below;
    layout(location = 0) noperspective sample in vec2 a; layout(location = 1) in vec2 b;
    layout(location = 0) out vec4 one; layout(location = 0, index = 1) out vec4 two;
    layout(depth_greater) out float gl_FragDepth;
    vec2 moved() { return interpolateAtOffset(b, vec2(0.25)); }
    void main() { one = subpassLoad(below); two = vec4(a + b, moved()); gl_FragDepth = 1.0; }`);
  assertHas(
    code,
    "float4 below [[color(1)]]",
    "out.one = below;",
    "[[color(0), index(1)]]",
    "[[depth(greater)]]",
  );
  assertHas(
    code,
    "[[user(locn0), sample_no_perspective]]",
    "b.interpolate_at_center()",
    "b.interpolate_at_offset(",
  );
  assert.deepEqual(reflection.resources[0].metal, { table: "color", index: 1 });
  assert.equal(reflection.entryPoints[0].metal.version, "2.3");
});

const TEXTURE_CALLS = [
  [
    "sampler2DArray",
    "textureLod(t, v.xyz, 2.0)",
    "t.sample(t_sampler, in.v.xy, uint(rint(max(in.v.z, 0.0))), metal::level(2.0))",
  ],
  [
    "sampler2D",
    "textureProjOffset(t, v.xyz, ivec2(1, 2), 0.5)",
    "t.sample(t_sampler, in.v.xy / in.v.z, metal::bias(0.5), int2(1, 2))",
  ],
  ["samplerCube", "textureGrad(t, v.xyz, v.yzw, v.zwx)", "metal::gradientcube(in.v.yzw, in.v.zwx)"],
  ["sampler2D", "textureGather(t, v.xy, 2)", "t.gather(t_sampler, in.v.xy, int2(0), component::z)"],
  ["sampler2DShadow", "textureGather(t, v.xy, 0.5)", "t.gather_compare(t_sampler, in.v.xy, 0.5)"],
  ["sampler2DMSArray", "texelFetch(t, ivec3(1, 2, 3), 4)", "t.read(uint2(1u, 2u), 3u, 4u)"],
  ["sampler2DRect", "texture(t, v.xy)", "in.v.xy / float2(uint2(t.get_width(), t.get_height()))"],
  ["sampler2D", "textureQueryLod(t, v.xy).xyxy", "t.calculate_unclamped_lod(t_sampler, in.v.xy)"],
  ["layout(r32f) imageCubeArray", "imageLoad(t, ivec3(1, 2, 13))", "t.read(uint2(1u, 2u), 1u, 2u)"],
  [
    "layout(r32ui) uimage2D",
    "vec4(imageAtomicAdd(t, ivec2(0), 1u))",
    "t.atomic_fetch_add(uint2(0u), uint4(1u)).x",
  ],
];

for (const [type, call, expected] of TEXTURE_CALLS) {
  test(`${call} on a ${type}`, () => {
    const declarations = `layout(binding = 0) uniform ${type} t; layout(location = 0) in vec4 v; layout(location = 0) out vec4 c;`;
    assertHas(glsl(`${declarations} void main() { c = ${call}; }`).code, expected);
  });
}

test("subgroups are SIMD-groups", () => {
  const { code } = glsl(
    `#extension GL_KHR_shader_subgroup_arithmetic : enable
     #extension GL_KHR_shader_subgroup_ballot : enable
     #extension GL_KHR_shader_subgroup_quad : enable
     layout(binding = 0) buffer B { uint x; bool b; };
     void main() { x = subgroupExclusiveAdd(x) + subgroupBallot(b).y + subgroupQuadSwapVertical(x); b = subgroupAnd(b); }`,
    COMPUTE,
  );
  assertHas(
    code,
    "simd_prefix_exclusive_sum(",
    "as_type<uint2>(ulong(simd_ballot(",
    "simd_and(uint(",
  );
  assert.match(code, /quad_shuffle_xor\([^)]*, 2u\)/);
});

test("a memory barrier joins the barrier beside it, and alone it needs a fence", () => {
  const source = (body) =>
    `layout(binding = 0) buffer B { uint x; }; void main() { x = 1u; ${body} x = 2u; }`;
  const joined = glsl(source("memoryBarrierBuffer(); barrier();"), {
    ...COMPUTE,
    mslVersion: "2.1",
  }).code;
  assertHas(joined, "threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup);");
  const alone = glsl(source("memoryBarrierBuffer();"), COMPUTE);
  assertHas(
    alone.code,
    "atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst, thread_scope_device);",
  );
  assert.equal(alone.reflection.entryPoints[0].metal.version, "3.2");
  const error = firstError(`#version 460\n${source("memoryBarrierBuffer();")}`, {
    ...COMPUTE,
    mslVersion: "3.1",
  });
  assert.equal(error.code, "inexact-translation");
});

test("a component in shared memory is written alone", () => {
  const { code } = glsl("shared vec4 v; void main() { v.zy = vec2(1, 2); }", COMPUTE);
  assertHas(code, "((threadgroup float*)&v)[2] = 1.0;", "((threadgroup float*)&v)[1] = 2.0;");
});

test("only a loop that may not end is bounded, and only where the source promises safety", () => {
  const count = (from, source, options = {}) =>
    compile(source, { from, to: "msl", stage: "compute", ...options }).code.match(
      /keeps_going\(trips/g,
    )?.length ?? 0;
  const wgsl = (loop) =>
    `@group(0) @binding(0) var<uniform> n: u32; @compute @workgroup_size(1) fn main() { ${loop} }`;
  assert.equal(count("wgsl", wgsl("for (var i = 0u; i < n; i++) {}")), 0);
  assert.equal(count("wgsl", wgsl("for (var i = 0u; i <= n; i++) {}")), 1);
  assert.equal(count("wgsl", wgsl("for (var i = 0u; i < n; i += 2) {}")), 1);
  assert.equal(count("wgsl", wgsl("for (var i = 0u; i < n; i++) { i = 0; }")), 1);
  assert.equal(count("wgsl", wgsl("while n > 0 {}"), { clampAccesses: false }), 0);
  assert.equal(count("glsl", "#version 460\nshared int n; void main() { while (n > 0) {} }"), 0);
  assert.equal(count("glsl", "#version 460\nvoid main() { for (;;) {} }"), 1);
});

test("arithmetic that cannot overflow stays as it was written", () => {
  const { code } = glsl(
    "shared int a[64]; void main() { for (int i = 0; i < 8; i++) a[i * 8 + i % 3] = i / 2; }",
    COMPUTE,
  );
  assertHas(code, "for (int i = 0; i < 8; i++) {\n    a[i * 8 + i % 3] = i / 2;");
});

test("names that C++ or the library keeps get a suffix, and no others", () => {
  const { code, reflection } = glsl(`
    struct Light { float kernel; }; struct Pair { Light Light; Light other; };
    layout(binding = 0) uniform sampler2D level; layout(location = 0) out vec4 device;
    float saturate(float bias) { return bias * 2.0; }
    void main() { Pair p; p.other.kernel = saturate(1.0); device = textureLod(level, vec2(0), p.other.kernel); }`);
  assertHas(
    code,
    "float kernel_1;",
    "struct Light other;",
    "float saturate_1(float bias)",
    "level.sample(level_sampler",
  );
  assert.deepEqual(
    [reflection.entryPoints[0].name, reflection.entryPoints[0].outputs[0].name],
    ["main0", "device_1"],
  );
});

test("a name that the output needs gets a suffix that it does not need", () => {
  const names = [
    "atomic_uint",
    "atomic_load_explicit",
    "simd_ballot",
    "HUGE_VALF",
    "x_given",
    "float3",
    "FLT_MAX",
    "thread_scope_device",
  ];
  const source = `@compute @workgroup_size(1) fn main() { ${names.map((name) => `let ${name} = 1;`).join(" ")} }`;
  assertHas(
    compile(source, { from: "wgsl", to: "msl" }).code,
    ...names.map((name) => `int ${name}_1 = 1;`),
  );
});

test("a remainder of floats is a call, even where it is assigned to its operand", () => {
  const source = "float4 main(float4 v : V) : SV_Target { v %= 2; return v; }";
  assert.match(
    compile(source, { from: "hlsl", to: "msl", stage: "fragment" }).code,
    /v = fmod\(v, float4\(2.0\)\);/,
  );
});

test("keepConventions gives Metal's depth and Y", () => {
  const { code } = glsl("void main() { gl_Position = vec4(1); }", {
    ...VERTEX,
    keepConventions: "canvas",
  });
  assertHas(code, "out.position.y = -out.position.y;");
});

testRefusals(COMPUTE, [
  [
    "#version 460\nshared int n;\nvoid main() { n = int(double(n) * 2.0lf); } //!",
    /no 64-bit floats/,
  ],
  [
    "#version 460\nlayout(points) in; layout(points, max_vertices = 1) out;\nvoid main() {} //!",
    /no geometry stage/,
    { stage: "geometry" },
  ],
  [
    "#version 460\nlayout(binding = 0, r32i) uniform iimage2D t;\nvoid main() { imageAtomicAdd(t, ivec2(0), 1); } //!",
    /Metal 3.0 has no atomics on textures/,
    { mslVersion: "3.0" },
  ],
  [
    "#version 460\nlayout(binding = 0) uniform sampler2D t[17]; //!\nshared vec4 v; void main() { v = texture(t[3], v.xy); }",
    /more than 16 samplers/,
  ],
  [
    "#version 460\n#extension GL_EXT_nonuniform_qualifier : enable\nlayout(binding = 0) uniform sampler2D t[]; //!\nshared int i; void main() { i = textureSize(t[i], 0).x; }",
    /'t' needs a size/,
  ],
]);
