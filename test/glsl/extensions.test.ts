// The extensions of the catalog. Each shader in ./extensions says after `//:` what its module holds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile as toSpirv } from "../../src/api/glsl-to-spirv.js";
import { compile as toWgsl } from "../../src/api/glsl-to-wgsl.js";
import { compile, optimize, preprocess } from "../../src/api/index.js";
import { extensionShaders } from "../sturdiness/mutations.js";
import { errorsOf, firstError, testRefusals } from "../support/diagnostics.js";
import { assertHolds, instructionsOf } from "../support/instructions.js";
import { computed } from "../support/ir.js";
import { seeded } from "../support/random.js";
import { valid } from "../support/spirv.js";

const target = "vulkan1.3";
const COMPUTE = { from: "glsl", stage: "compute", to: "spirv", target } as const;

const shader = (extensions: string, rest: string) =>
  [
    "#version 460",
    ...extensions.split(" ").map((name) => `#extension GL_${name} : require`),
    rest,
  ].join("\n");

const instructions = (source: string, options = {}) =>
  instructionsOf(valid(compile(source, { ...COMPUTE, ...options }).code));

/** The instructions that only an extension has. */
const extended = (words: Uint32Array) =>
  new Set(instructionsOf(words).flatMap((line) => line.match(/^\w+(KHR|EXT|NV|AMD)\b/)?.[0] ?? []));

for (const { input, options } of extensionShaders()) {
  const compiled = (more = {}) => valid(compile(input, { ...options, ...more, to: "spirv" }).code);

  test(`${options.fileName} has the instructions that it names`, () => {
    const lines = instructionsOf(compiled());
    const expectations = [...input.matchAll(/\/\/: (.*)/g)];
    assert.ok(expectations.length > 0);
    for (const [, expected] of expectations) assertHolds(lines, expected);
    assert.deepEqual(compile(input, { ...options, to: "spirv" }).warnings, []);
  });

  test(`${options.fileName} survives the optimizer, SPIR-V input and debug information`, () => {
    const words = compiled();
    const again = valid(compile(words, { from: "spirv", to: "spirv", target }).code);
    assert.deepEqual(extended(again), extended(words));
    assert.deepEqual(
      extended(valid(optimize(words, { target }))),
      extended(compiled({ optimize: true })),
    );
    compiled({ optimize: true, freezeSpecializations: true });
    compiled({ optimize: true, debug: "source" });
  });

  test(`${options.fileName} is whole in one small import, and refused by name in the other`, () => {
    assert.deepEqual(toSpirv(input, { ...options, to: "spirv" }).code, compiled());
    const [error] = errorsOf(() =>
      toWgsl(input, { from: "glsl", to: "wgsl", fileName: options.fileName }),
    );
    assert.match(error.message, /extension not supported: GL_\w+|WebGPU has no [\w-]+ shaders/);
    // The whole import computes four-bit floats in integers.
    if (options.fileName !== "sub-byte-floats.comp")
      assert.ok(firstError(input, { ...options, to: "wgsl" }).line > 0);
  });
}

test("a result does not depend on the shaders before it", () => {
  const plain = `#version 460
    layout(binding = 0) buffer B { float x; };
    float min3(float a, float b, float c) { return a; }
    void main() { float coopmat = 1.0, vector = 2.0, bfloat16_t = 3.0; x = min3(coopmat, vector, bfloat16_t); }`;
  const all = [...extensionShaders(), { input: plain, options: COMPUTE }];
  const results = (order: typeof all) =>
    new Map(
      order.map(({ input, options }) => [input, compile(input, { ...options, to: "spirv" }).code]),
    );
  assert.deepEqual(results(all.toReversed()), results(all));
  assertHolds(instructions(plain), "FunctionCall min3");
});

test("a build can probe for an extension by the message, or by its macro", () => {
  for (const name of ["GL_ARM_tensors", "GL_QCOM_image_processing", "GL_EXT_unheard_of"]) {
    const source = `#version 460\n#extension ${name} : require\nvoid main() {}`;
    assert.ok(firstError(source, COMPUTE).message.includes(`extension not supported: ${name}`));
  }
  const probe = "#version 460\nint a = GL_KHR_cooperative_matrix, b = GL_ARM_tensors;";
  assert.match(preprocess(probe, { from: "glsl", stage: "compute" }), /a = 1, b = GL_ARM_tensors/);
});

test("AMD's half floats and 16-bit integers are in the import for WGSL", () => {
  const source = shader(
    "AMD_gpu_shader_half_float AMD_gpu_shader_int16",
    `layout(binding = 0) buffer B { f16vec2 pair; uint bits; } b;
    void main() { b.pair *= 1.5hf; b.bits = packFloat2x16(b.pair); }`,
  );
  const { code } = toWgsl(source, { from: "glsl", to: "wgsl", stage: "compute" });
  assert.match(code, /^enable f16;/);
  assert.match(code, /b\.pair \*= 1\.5h;\s+b\.bits = bitcast<u32>\(b\.pair\);/);
  const short = shader(
    "AMD_gpu_shader_int16",
    "layout(binding = 0) buffer B { int a[2]; }; void main() { a[1] = int16_t(a[0]) + 1s; }",
  );
  assert.deepEqual(computed(short, { from: "glsl" }, [32767, 0]), [32767, -32768]);
});

const SUB_BYTE_FORMATS = [
  { name: "e2m1", exponentBits: 2, fractionBits: 1, packed: "uint(a[0])", lanes: 8 },
  {
    name: "e2m3",
    exponentBits: 2,
    fractionBits: 3,
    packed: "u8vec3(a[0], a[0] >> 8, a[0] >> 16)",
    lanes: 4,
  },
  {
    name: "e3m2",
    exponentBits: 3,
    fractionBits: 2,
    packed: "u8vec3(a[0], a[0] >> 8, a[0] >> 16)",
    lanes: 4,
  },
];

for (const { name, exponentBits, fractionBits, packed, lanes } of SUB_BYTE_FORMATS) {
  const width = 1 + exponentBits + fractionBits;

  /** As the Open Compute Project's microscaling formats define it. */
  function bitsOfFloat(code: number): number {
    const fraction = (code % 2 ** fractionBits) / 2 ** fractionBits;
    const exponent = (code >> fractionBits) % 2 ** exponentBits;
    const size =
      (exponent ? 1 + fraction : fraction) *
      2 ** (Math.max(exponent, 1) - 2 ** (exponentBits - 1) + 1);
    return new Int32Array(Float32Array.of(code >> (width - 1) ? -size : size).buffer)[0];
  }

  test(`every code of ${name} has its exact value, and is packed as it was`, () => {
    const source = shader(
      `EXT_float_${name} EXT_long_vector EXT_shader_explicit_arithmetic_types`,
      `layout(binding = 0) buffer B { int a[${lanes + 2}]; };
      void main() {
        vector<float${name}_t, ${lanes}> all = unpackFloat${lanes}xf${name}EXT(${packed});
        for (int i = 0; i < all.length(); i++) a[i + 2] = floatBitsToInt(float(all[i]));
        a[1] = int(packFloat${lanes}xf${name}EXT(all) == ${packed});
      }`,
    );
    const below = seeded(width);
    for (let code = 0; code < 2 ** width; code++) {
      const codes = Array.from({ length: lanes }, (_, i) =>
        i === code % lanes ? code : below(2 ** width),
      );
      const word = codes.reduce((bits, each, i) => bits | (each << (i * width)), 0);
      const given = [word, 0, ...codes];
      const options = { from: "glsl", target, optimize: code % 2 === 1 } as const;
      assert.deepEqual(computed(source, options, given), [word, 1, ...codes.map(bitsOfFloat)]);
    }
  });
}

test("a constant of four bits is the nearest, with ties to even and no infinity", () => {
  const source = shader(
    "EXT_float_e2m1",
    `layout(binding = 0) buffer B { int a[4]; };
    void main() {
      ivec4 halves = ivec4(vec4(fe2m1vec4(0.75, 2.5, -100.0, 0.25)) * 2.0);
      for (int i = 0; i < 4; i++) a[i] = halves[i];
    }`,
  );
  assert.deepEqual(computed(source, { from: "glsl" }, [9, 9, 9, 9]), [2, 4, -12, 0]);
});

test("a long vector computes as a short one does", () => {
  const source = shader(
    "EXT_long_vector",
    `layout(binding = 0) buffer B { int a[3]; };
    void main() {
      vector<int, 6> v = vector<int, 6>(ivec3(a[0], a[1], a[2]), 4, ivec2(5, 6));
      v = max(v * v - 10, 0);
      v[a[0]] += 7;
      a[0] = v[1]; a[1] = v[5]; a[2] = v.length();
    }`,
  );
  for (const optimize of [false, true])
    assert.deepEqual(computed(source, { from: "glsl", target, optimize }, [1, 2, 3]), [7, 26, 6]);
});

test("a function can take its argument by reference", () => {
  const source = shader(
    "EXT_spirv_intrinsics",
    `layout(binding = 0) buffer B { int a[2]; };
    void twice(spirv_by_reference int x) { x *= 2; a[1] = a[0]; }
    void main() { twice(a[0]); }`,
  );
  assert.deepEqual(computed(source, { from: "glsl" }, [3, 0]), [6, 6]);
});

test("the optimizer keeps a saturated conversion apart from a plain one", () => {
  const source = shader(
    "EXT_float_e4m3",
    `layout(binding = 0) buffer B { float wide; floate4m3_t plain, saturated, known; } b;
    void main() {
      float x = b.wide;
      b.plain = floate4m3_t(x);
      saturatedConvertEXT(b.saturated, x);
      saturatedConvertEXT(b.known, 1e9);
    }`,
  );
  const lines = instructions(source, { optimize: true });
  assert.equal(lines.filter((line) => line.startsWith("FConvert")).length, 3);
  assert.equal(lines.filter((line) => line.includes("SaturatedToLargest")).length, 2);
});

test("a function that decodes vectors is checked, and the one for scalars does the work", () => {
  const source = shader(
    `KHR_cooperative_matrix NV_cooperative_matrix2 NV_cooperative_matrix_decode_vector KHR_memory_scope_semantics EXT_buffer_reference`,
    `layout(binding = 0) buffer B { float numbers[]; } b;
    layout(buffer_reference) buffer Packed { vec4 four; };
    float one(const in Packed p, const in uint at[2], const in uint within[2]) { return p.four[within[1]]; }
    vec4 four(const in Packed p, const in uint at[2], const in uint within[2]) { return p.four; }
    void main() {
      coopmat<float, gl_ScopeWorkgroup, 32, 32, gl_MatrixUseA> m;
      coopMatLoadTensorNV(m, b.numbers, 0, createTensorLayoutNV(2), one, four);
    }`,
  );
  assert.match(
    instructions(source).find((line) => line.startsWith("CooperativeMatrixLoadTensorNV")),
    /DecodeFunc one\w*$/,
  );
});

test("a split barrier releases where it arrives, and meets and acquires where it waits", () => {
  const lines = instructions(
    shader("EXT_split_barrier", "void main() { controlBarrierArrive(); controlBarrierWait(); }"),
  );
  assert.deepEqual(
    lines.filter((line) => /^\w+Barrier/.test(line)),
    ["MemoryBarrier 2 260", "ControlBarrier 2 2 258"],
  );
});

test("subgroupuniformEXT marks the value", () => {
  const source = shader(
    "EXT_subgroupuniform_qualifier",
    "layout(binding = 0) buffer B { int a[2]; } b; void main() { b.a[0] = subgroupuniformEXT(b.a[1] + 1); }",
  );
  assertHolds(instructions(source), "Decorate (IAdd b[0][1] 1) Uniform");
});

test("a lookup's offset need not be constant with the extension", () => {
  const source = shader(
    "EXT_texture_offset_non_const",
    `layout(binding = 0) uniform sampler2D t;
    layout(binding = 1) buffer B { ivec2 by; vec4 texel; } b;
    void main() { b.texel = textureLodOffset(t, vec2(0), 0.0, b.by); }`,
  );
  const words = valid(compile(source, COMPUTE).code, { relax: ["allow-offset-texture-operand"] });
  assertHolds(instructionsOf(words), "Lod|Offset 0 b[0]");
});

test("a uniform block can end in an array without a size", () => {
  const source = shader(
    "EXT_uniform_buffer_unsized_array",
    `layout(binding = 0) uniform U { int count; vec4 items[]; } u;
    layout(binding = 1) buffer B { vec4 last; } b;
    void main() { b.last = u.items[u.count]; }`,
  );
  const lines = instructions(source);
  assertHolds(lines, "TypeStruct int (TypeRuntimeArray v4float)");
  assertHolds(lines, "Store b[0] u[1][u[0]]");
});

test("older names stand for what later versions have", () => {
  const source = `#version 100
    #extension GL_EXT_shadow_samplers : require
    uniform lowp sampler2DShadow depths;
    varying mediump vec3 at;
    void main() { gl_FragColor = vec4(shadow2DEXT(depths, at)); }`;
  assertHolds(
    instructions(source, { stage: "fragment", dialect: "opengl" }),
    "ImageSampleDrefImplicitLod depths",
  );
});

const MATRICES = "KHR_cooperative_matrix KHR_memory_scope_semantics";
const matrix = (use: string, rows = 16) =>
  `coopmat<float, gl_ScopeSubgroup, ${rows}, 16, gl_MatrixUse${use}>`;
const inMain = (extensions: string, body: string) =>
  shader(extensions, `void main() {\n${body} //!\n}`);

testRefusals(COMPUTE, [
  [inMain("KHR_memory_scope_semantics", `${matrix("A")} m;`), /GL_KHR_cooperative_matrix/],
  [inMain(MATRICES, `${matrix("A")} a; ${matrix("B")} b; a + b;`), /'\+'/],
  [
    inMain(
      MATRICES,
      `${matrix("A")} a; ${matrix("B", 8)} b; ${matrix("Accumulator")} c; coopMatMulAdd(a, b, c);`,
    ),
    /coopMatMulAdd/,
  ],
  [
    inMain(MATRICES, `${matrix("A")} a; float local[256]; coopMatLoad(a, local, 0, 16, 0);`),
    /coopMatLoad/,
  ],
  [
    shader(MATRICES, `layout(binding = 0) buffer B { ${matrix("A")} m; }; //!\nvoid main() {}`),
    /coopmat/,
  ],
  [
    inMain("EXT_bfloat16", "bfloat16_t x = bfloat16_t(1); x = x * x;"),
    /no arithmetic on bfloat16_t/,
  ],
  [
    inMain("EXT_float_e2m1", "float x = 1.0; floate2m1_t y = floate2m1_t(x);"),
    /cannot construct floate2m1_t from float/,
  ],
  [inMain("EXT_long_vector", "vector<float, 6> v; v[6] = 1.0;"), /\b6\b/],
  [
    shader(
      "EXT_spirv_intrinsics",
      "spirv_instruction(id = 129) float sum(float x);\nvoid main() {\nsum(1.0); //!\n}",
    ),
    /FAdd takes 2 operands, not 1/,
  ],
  [
    shader("EXT_ray_query", "void main() {\nuint f = gl_RayFlagsOpaqueEXT; hitObjectNV h; //!\n}"),
    /GL_NV_shader_invocation_reorder/,
  ],
  [
    inMain(MATRICES, `${matrix("A")} m; m[0] = 1.0;`),
    /only SPIR-V has the type coopmat/,
    { to: "wgsl" },
  ],
  [
    shader(
      "NV_geometry_shader_passthrough",
      "layout(triangles) in;\nlayout(location = 0, passthrough) in vec4 c[]; //!\nvoid main() {}",
    ),
    /only SPIR-V output keeps the qualifier 'passthrough'/,
    { to: "glsl", stage: "geometry" },
  ],
]);
