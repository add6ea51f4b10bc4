// The checker and the WGSL writer each prove uniformity, on different forms of a program.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, reflect } from "../../src/api/index.js";
import { computed } from "../support/ir.js";
import { firstError } from "../support/diagnostics.js";
import { barriersAsSpirv, isUniform, uniformityProgram, written } from "./uniformity-programs.js";

const COUNT = Number(process.env.PROGRAMS ?? 40);
const SEEDS = Array.from({ length: COUNT }, (_, seed) => seed);
const SILENCER = /^diagnostic\(off.*$/m;

for (const demand of ["derivative", "subgroup"] as const) {
  test(`the writer turns ${demand}_uniformity off just where the checker would refuse`, () => {
    const verdicts = new Set();
    for (const seed of SEEDS) {
      const source = uniformityProgram(seed, demand);
      const isAccepted = isUniform(source);
      verdicts.add(isAccepted);
      const code = written(`diagnostic(off, ${demand}_uniformity);${source}`, seed % 2 === 1);
      const isSilenced = SILENCER.test(code);
      assert.equal(isUniform(code.replace(SILENCER, "")), !isSilenced, `seed ${seed}`);
      assert.ok(!(isAccepted && isSilenced), `seed ${seed}`);
    }
    assert.equal(verdicts.size, 2);
  });
}

test("the writer takes every barrier that the checker does, and writes no other", () => {
  const verdicts = new Set();
  for (const seed of SEEDS) {
    const source = uniformityProgram(seed, "barrier");
    const isAccepted = isUniform(source);
    if (isAccepted) assert.ok(isUniform(written(source, seed % 2 === 1)), `seed ${seed}`);
    const code = written(barriersAsSpirv(seed));
    assert.ok(code ? isUniform(code) : !isAccepted, `seed ${seed}`);
    verdicts.add(isAccepted ? "accepted" : code ? "repaired" : "refused");
  }
  assert.equal(verdicts.size, 3);
});

const underInput = (name: string) => `enable subgroups;
  @compute @workgroup_size(8) fn main(@builtin(${name}) x: u32) { if x > 1 { workgroupBarrier(); } }`;

test("the size and number of subgroups are uniform, and indices are not", () => {
  for (const name of ["subgroup_size", "num_subgroups"])
    assert.match(written(underInput(name)), /if x > 1u \{\s+workgroupBarrier/);
  for (const name of ["subgroup_id", "workgroup_index"]) assert.ok(!isUniform(underInput(name)));
});

const HLSL = { from: "hlsl", to: "wgsl", stage: "compute", target: "vulkan1.1" } as const;

test("the size of a subgroup stays uniform in a function that others call too", () => {
  const source = `RWStructuredBuffer<uint> data;
    uint half_() { return WaveGetLaneCount() / 2; }
    [numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {
      if (i < 3) data[i] = half_();
      for (uint k = 0; k < half_(); k++) DeviceMemoryBarrierWithGroupSync();
    }`;
  const { code } = compile(source, HLSL);
  assert.ok(isUniform(code));
  assert.doesNotMatch(code, /var<private>|var<workgroup>/);
});

const GLSL = { from: "glsl", to: "wgsl", stage: "compute" } as const;
const withGlobals = (body: string) => `#version 450
  layout(binding = 0) buffer B { int n[4]; };
  int rounds = 2; int steps[2];
  void more() { rounds += steps[1]; }
  int step_(int i) { return steps[i & 1]; }
  void main() { ${body}
    more();
    for (int i = 0; i < rounds + step_(rounds); i++) { n[0] += step_(i) + 1; barrier(); } //!
    n[1] = rounds;
  }`;

test("private variables that guard a barrier keep their values", () => {
  const { code } = compile(withGlobals("steps[1] = 3;"), GLSL);
  assert.doesNotMatch(code, /var<private>/);
  assert.deepEqual(computed(code, { from: "wgsl" }, [0, 0, 0, 0]), [20, 5, 0, 0]);
});

test("a private variable that differs between invocations cannot guard one", () => {
  const source = withGlobals("steps[1] = int(gl_LocalInvocationIndex);");
  const { message, line } = firstError(source, GLSL);
  assert.match(message, /reach a barrier/);
  assert.equal(line, 8);
});

test("a barrier may depend on the size of a texture", () => {
  const source = `#version 450
    layout(binding = 0) uniform sampler2D image;
    void main() { for (int i = 0; i < textureSize(image, 0).x; i++) barrier(); }`;
  assert.doesNotMatch(compile(source, GLSL).code, /workgroupUniformLoad/);
});

test("an early return before a barrier is taken after the optimizer too", () => {
  const source = `RWStructuredBuffer<int> n;
    [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
      if (i > 5) return;
      n[1] = 7; DeviceMemoryBarrierWithGroupSync(); n[2] = 8;
    }`;
  const { code } = compile(source, { ...HLSL, optimize: true });
  assert.ok(isUniform(code));
});

test("what a subgroup shares may guard its operations, if the language has that feature", () => {
  const source = `enable subgroups; @compute @workgroup_size(8)
    fn main(@builtin(subgroup_id) i: u32) { if subgroupAny(i > 0) { _ = subgroupAdd(1); } }`;
  assert.doesNotThrow(() => reflect(source, { from: "wgsl" }));
  assert.ok(!isUniform(source));
  assert.match(written(source), SILENCER);
});
