import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, compile, disassemble } from "../../src/api/index.js";
import { examples } from "../sturdiness/mutations.js";
import { firstError, testRefusals } from "../support/diagnostics.js";
import { computed } from "../support/ir.js";
import { valid } from "../support/spirv.js";
import { computeModule } from "./support.js";

const FRAGMENT = "@fragment fn main(@location(2) uv: vec2f) -> @location(0) vec4f";
const TEXTURE = "@group(1) @binding(0) var map: texture_2d<f32>;";

/** The ESSL, which the front end must take back as WebGL would. */
function esslOf(source: string, stage = "fragment") {
  const result = compile(source, { from: "wgsl", to: "essl", stage });
  valid(compile(result.code, { from: "glsl", to: "spirv", stage }).code);
  return result;
}

for (const { input, options } of examples()) {
  test(`${options.fileName.replace(/.*[\\/]/, "")} as GLSL compiles again, minified too`, () => {
    for (const minify of [false, true]) {
      const { code, reflection } = compile(input, { ...options, to: "glsl", minify });
      valid(
        compile(code, { from: "glsl", to: "spirv", stage: reflection.entryPoints[0].stage }).code,
      );
    }
  });
}

test("SPIR-V reads as source again", () => {
  const source = `#version 460

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  for (int i = 0; i < 4; i++) {
    if (uv.x > 1.0 && uv.y > 1.0) {
      discard;
    } else if (uv.y < 0.0) {
      color += 0.25;
    }
  }
}
`;
  const { code } = compile(source, { from: "glsl", to: "spirv", stage: "fragment" });
  assert.equal(compile(code, { from: "spirv", to: "glsl" }).code, source);
});

test("only the extensions that are needed are asked for", () => {
  const source =
    "enable subgroups; @group(0) @binding(0) var<storage, read_write> n: u32; @compute @workgroup_size(8) fn main() { n = subgroupAdd(n); }";
  assert.deepEqual(compile(source, { from: "wgsl", to: "glsl" }).code.match(/GL_\w+/g), [
    "GL_KHR_shader_subgroup_arithmetic",
  ]);
});

test("a buffer that no layout fits keeps its bytes", () => {
  const source = `struct E { @size(12) n: i32 } @group(0) @binding(0) var<storage, read_write> a: array<E, 2>;
@compute @workgroup_size(1) fn main() { a[a[0].n].n += 10; }`;
  const { code } = compile(source, { from: "wgsl", to: "glsl" });
  assert.deepEqual(computed(code, {}, [1, 2, 3, 4]), [1, 2, 3, 14]);
});

test("an atomic minimum keeps its sign in a buffer that no layout fits", () => {
  const source = `struct E { @size(12) n: atomic<i32> } @group(0) @binding(0) var<storage, read_write> a: array<E, 2>;
@compute @workgroup_size(1) fn main() { atomicMin(&a[0].n, -5); atomicMax(&a[1].n, -5); }`;
  const { code } = compile(source, { from: "wgsl", to: "glsl" });
  assert.match(code, /atomicCompSwap\(a\.words\[0\], .*uint\(min\(\w+, -5\)\)\)/);
  assert.match(code, /atomicCompSwap\(a\.words\[3\], .*uint\(max\(\w+, -5\)\)\)/);
});

/** With a stride that none of GLSL's layouts has. */
const spacedOut = (module: Uint32Array) =>
  disassemble(module).replace("ArrayStride 4", "ArrayStride 12");

test("a buffer that no layout fits keeps its members' qualifiers", () => {
  const module = computeModule(
    "%sum = OpAtomicLoad %int %at0 %one %zero\nOpStore %at1 %sum",
    "OpMemberDecorate %block 0 Coherent",
  );
  const { code } = compile(assemble(spacedOut(module)), { from: "spirv", to: "glsl" });
  assert.match(code, /coherent uint words\[\]/);
});

test("floats are not added atomically as words", () => {
  const source = `#version 460
#extension GL_EXT_shader_atomic_float : require
layout(local_size_x = 1) in; layout(binding = 0) buffer B { float sums[]; };
void main() { atomicAdd(sums[1], 1.0); }`;
  const { code } = compile(source, { from: "glsl", to: "spirv", stage: "compute" });
  assert.match(
    firstError(spacedOut(code), { from: "spirv", to: "glsl" }).message,
    /no atomics on floats in this buffer/,
  );
});

test("a combined sampler that both filters and compares gets both types", () => {
  const source = `Texture2D t; SamplerState s; SamplerComparisonState c;
float4 main() : SV_Target { return t.Sample(s, 0) + t.SampleCmp(c, 0, 0); }`;
  const { code } = compile(source, { from: "hlsl", to: "glsl", stage: "fragment" });
  assert.match(
    disassemble(valid(compile(code, { from: "glsl", to: "spirv", stage: "fragment" }).code)),
    /SampleImplicitLod[^]*SampleDrefImplicitLod/,
  );
});

test("several entry points need a choice", () => {
  assert.match(
    firstError("@fragment fn a() {} @fragment fn b() {}", { from: "wgsl", to: "glsl" }).hint,
    /entryPoint: a, b/,
  );
});

test("ESSL combines each texture with each of its samplers, and the reflection has the pairs", () => {
  const { reflection } =
    esslOf(`${TEXTURE} @group(1) @binding(1) var near: sampler; @group(2) @binding(5) var far: sampler;
fn look(s: sampler, uv: vec2f) -> vec4f { return textureSample(map, s, uv); }
${FRAGMENT} { return look(near, uv) + look(far, uv); }`);
  assert.deepEqual(
    reflection.resources
      .map(({ name, kind, group, binding, samplers }) => [name, kind, group, binding, samplers])
      .sort()
      .reverse(),
    [
      ["map_near", "combined-sampler", 1, 0, [{ group: 1, binding: 1 }]],
      ["map_far", "combined-sampler", 1, 0, [{ group: 2, binding: 5 }]],
    ],
  );
});

test("ESSL stages that are compiled apart agree on varyings and blocks", () => {
  const source = `struct U { v: vec4f } @group(0) @binding(0) var<uniform> a: U; @group(0) @binding(1) var<uniform> b: U;
struct Out { @builtin(position) p: vec4f, @location(2) st: vec2f }
@vertex fn vertex() -> Out { return Out(a.v, vec2f()); }
${FRAGMENT} { return b.v * uv.x; }`;
  const [vertex, fragment] = [esslOf(source, "vertex"), esslOf(source)];
  assert.match(vertex.code, /\nout vec2 varying2;/);
  assert.match(fragment.code, /\nin vec2 varying2;/);
  assert.deepEqual(
    [vertex, fragment].map(
      ({ reflection }) => reflection.resources.find(({ usedBy }) => usedBy.length > 0).name,
    ),
    ["U_0_0", "U_0_1"],
  );
});

test("ESSL discards at the end where a derivative needs the invocation", () => {
  assert.match(
    esslOf(`${FRAGMENT} { if uv.x > 0 { discard; } return vec4f(dpdx(uv.y)); }`).code,
    /shade\(\);\s+if \(isDiscarded\) \{\s+discard;/,
  );
});

test("ESSL puts no call without a result beside a comma", () => {
  const { code } = esslOf(`var<private> sum: f32; fn bump() { sum += 1; }
${FRAGMENT} { var i = 0; loop { if i > 3 { break; } if sum > uv.x { continue; } sum *= 2;
continuing { bump(); i++; } } return vec4f(sum); }`);
  assert.match(code, /bump\(\);\s+i\+\+;/);
});

test("a name that loses an underscore does not become a built-in function's", () => {
  assert.match(
    esslOf(`fn sin_(x: f32) -> f32 { return x; } ${FRAGMENT} { return vec4f(sin_(uv.x)); }`).code,
    /own_sin\(/,
  );
});

test("no member is called length, which glslang takes for the method", () => {
  const source = `struct S { length: f32 } ${FRAGMENT} { var s = S(uv.x); s.length += 1; return vec4f(s.length); }`;
  assert.match(compile(source, { from: "wgsl", to: "glsl" }).code, /s\.length_1 \+= 1/);
});

testRefusals({ from: "wgsl", to: "essl" }, [
  ["@compute @workgroup_size(1) fn main() {} //!", /no compute stage/],
  [
    `@group(0) @binding(0) var<storage> v: vec4f; //!\n${FRAGMENT} { return v; }`,
    /no storage buffers/,
  ],
  [
    `${TEXTURE} ${FRAGMENT} {\nreturn vec4f(f32(textureNumLevels(map))); //!\n}`,
    /no count of a texture's levels/,
  ],
  [`override gain: f32; //!\n${FRAGMENT} { return vec4f(gain); }`, /'gain'/],
]);

test("a uniform block that no layout fits is read by rows of four words", () => {
  const source = `cbuffer C : register(b0) { int n; int3 v; float2x2 m; int3 list[2]; };
int3 main() : SV_Target { return v + list[n]; }`;
  const { code } = compile(source, { from: "hlsl", to: "essl", stage: "fragment" });
  assert.match(
    code,
    /ivec3\(C\.words\[0\]\.yzw\) \+ ivec3\(C\.words\[C\.words\[0\]\.x \+ 3u\]\.xyz\)/,
  );
});

test("an array of a specialized size is copied element by element", () => {
  const source = `#version 450
layout(local_size_x_id = 0) in; layout(constant_id = 0) const int N = 1; layout(constant_id = 1) const int M = 2;
layout(binding = 0) buffer B { int n[]; };
int bump(int list[M]) { list[1] += int(gl_WorkGroupSize.x) * N; return list[1]; }
void main() { int list[M]; list[1] = n[0]; n[1] = bump(list); n[2] = list[1]; }`;
  const module = compile(source, { from: "glsl", to: "spirv", stage: "compute" }).code;
  const { code } = compile(module, { from: "spirv", to: "glsl" });
  assert.doesNotMatch(code, /\[M\] =/);
  assert.equal(code.match(/constant_id = 0/g).length, 1);
  assert.deepEqual(computed(code, {}, [5, 0, 0]), [5, 6, 5]);
});

test("modes that GLSL says with attributes are kept", () => {
  const source = `#version 460
#extension GL_EXT_maximal_reconvergence : require

void main() [[maximally_reconverges]] {}
`;
  assert.equal(compile(source, { from: "glsl", to: "glsl", stage: "vertex" }).code, source);
});

test("an array of attributes becomes one for each location in ESSL", () => {
  const source =
    "float4 main(float4 rows[2] : ROWS, int i : INDEX) : SV_Position { return rows[i]; }";
  const { code } = compile(source, { from: "hlsl", to: "essl", stage: "vertex" });
  const { inputs } = compile(code, { from: "glsl", to: "spirv", stage: "vertex" }).reflection
    .entryPoints[0];
  assert.deepEqual(inputs.map(({ location, type }) => [location, type.kind]).sort(), [
    [0, "vector"],
    [1, "vector"],
    [2, "scalar"],
  ]);
});

test("a cast between two halves and a word needs no 16-bit integers", () => {
  const source = `enable f16; @group(0) @binding(0) var<storage, read_write> a: u32;
@compute @workgroup_size(1) fn main() { a = bitcast<u32>(bitcast<vec2h>(a).yx); }`;
  const { code } = compile(source, { from: "wgsl", to: "glsl" });
  assert.doesNotMatch(code, /int16/);
  valid(compile(code, { from: "glsl", to: "spirv", stage: "compute" }).code);
});

test("ESSL takes nested structs apart, and indexes its outputs only by constants", () => {
  const source = `#version 450
struct Inner { vec2 pair[2]; }; struct Outer { Inner inner; };
layout(location = 0) in Outer outer; layout(location = 2) flat in int i; layout(location = 0) out vec2 colors[2];
void main() { colors[i] = outer.inner.pair[1]; }`;
  const { code } = compile(source, { from: "glsl", to: "essl", stage: "fragment" });
  valid(compile(code, { from: "glsl", to: "spirv", stage: "fragment" }).code);
  assert.match(code, /\nin vec2 varying1;/);
  assert.match(code, /layout\(location = 1\) out vec2 colors_1;/);
});

test("a matrix fills one render target with each vector", () => {
  const source = "float2x3 main() : SV_Target1 { return float2x3(1, 2, 3, 4, 5, 6); }";
  const { code } = compile(source, { from: "hlsl", to: "glsl", stage: "fragment" });
  valid(compile(code, { from: "glsl", to: "spirv", stage: "fragment" }).code);
  assert.match(code, /location = 1\) out vec3 \w+_0;\s+layout\(location = 2\) out vec3 \w+_1;/);
});

testRefusals({ from: "hlsl", to: "glsl", stage: "fragment" }, [
  [
    "Texture1D t; SamplerState s; float4 main() : SV_Target { uint status;\nreturn t.Sample(s, 0, 0, 1, status); //!\n}",
    /no such sparse lookup/,
  ],
  [
    "Texture2D<uint4> t; SamplerComparisonState s; uint4 main() : SV_Target {\nreturn t.GatherCmp(s, 0, 0); //!\n}",
    /texture of integers/,
  ],
]);

testRefusals({ from: "glsl", to: "glsl", stage: "fragment" }, [
  [
    `#version 450
layout(constant_id = 0) const int C = 1; layout(binding = 0) uniform sampler2D map; layout(location = 0) out vec4 color;
void main() { color = textureGather(map, vec2(0), C); } //!`,
    /component that is not constant/,
  ],
]);
