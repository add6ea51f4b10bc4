// Mutates shaders that use what the examples do not: templates, libraries and stored matrices.
import assert from "node:assert/strict";
import { test } from "node:test";
import { validate } from "spirant";
import { fuzzCount, mutant, outputsOf } from "../sturdiness/mutations.js";

const TEMPLATES = `namespace N { template <typename T> struct Box { T v; T get() { return twice<2>(); }
template <int K> T twice() { return v * K; } }; enum class Kind : uint { One = 1, Two }; }
template <template <typename> class B, typename T> struct Holder : B<T> { struct { T extra; }; };
template <typename T> struct Same { static const int v = 0; };
template <typename T> struct Same<const T> { static const int v = 1; };
typedef Holder<N::Box, min16float> Held; interface I { int f(); };
struct S { int2x3 m[2]; [[vk::offset(96)]] bool2x2 b; uint low : 4; };
RWStructuredBuffer<S> items; RWByteAddressBuffer bytes; cbuffer C { float k; uint2x2 u : packoffset(c2); };
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  Held h = { 0x1.8p1, k }; auto n = (uint)N::Kind::Two + Same<const int>::v;
  S s = items[i]; s.m[1][i].xy = u[0] + h.get(); items[n].m[0]._m01_m12 = s.b[0];
  items[i + 1] = s; bytes.Store(0, bytes.Load<S>(n).m[0]); bytes.InterlockedAdd64(8, s.low);
}`;

const LIBRARY = `struct V { float4 p : SV_Position; float2 uv : UV; }; Texture2D t; SamplerState s;
static float scale = 2; groupshared float4 tile[4]; RWTexture2D<float4> target;
float4 read(float2 uv, bool hasLevels) { if (hasLevels) return t.Sample(s, uv); return t.SampleLevel(s, uv, 0) * scale; }
[shader("vertex")] V corner(float2 uv : UV) { V v = { read(uv, false), uv }; return v; }
[shader("pixel")] float4 paint(V v) : SV_Target { clip(v.p.w); return read(v.uv, true); }
[shader("compute")] [numthreads(3, 1, 1)] void copy(uint3 id : SV_DispatchThreadID) {
  tile[id.x] = read(id.xy, false); Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC); target[id.xy] = tile[0];
}`;

const SAMPLES = [
  { input: TEMPLATES, options: { from: "hlsl", stage: "compute" } },
  {
    input: TEMPLATES,
    options: { from: "hlsl", stage: "compute", hlslVersion: 2018, hlslLayout: "directx" },
  },
  { input: LIBRARY, options: { from: "hlsl", directxPositionW: true } },
];

test("mutated HLSL is refused, or gives valid SPIR-V", () => {
  for (const sample of SAMPLES) assert.ok(outputsOf(sample, true));
  const failures = new Map();
  for (let seed = 0; seed < fuzzCount(300); seed++) {
    try {
      const outputs = outputsOf(mutant(SAMPLES, seed), seed % 4 === 0);
      if (outputs)
        assert.deepEqual(
          validate(outputs.spirv, { target: "vulkan1.4", scalarBlockLayout: true }).map(
            ({ message }) => message,
          ),
          [],
        );
    } catch (error) {
      failures.set(error.message.replace(/\d+/g, ""), `seed ${seed}: ${error.stack.slice(0, 400)}`);
    }
  }
  assert.deepEqual([...failures.values()], []);
});
