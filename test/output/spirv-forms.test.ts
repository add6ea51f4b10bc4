// What SPIR-V can say and text cannot, in both text targets.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, compile, disassemble } from "../../src/api/index.js";
import { firstError } from "../support/diagnostics.js";
import { computed } from "../support/ir.js";
import { computeModule } from "./support.js";

for (const to of ["glsl", "wgsl"] as const) {
  const translated = (module: Uint32Array) => compile(module, { from: "spirv", to }).code;
  const run = (module: Uint32Array, numbers: number[]) =>
    computed(translated(module), { from: to, clampAccesses: false }, numbers);

  test(`${to}: an atomic increment or decrement adds or subtracts 1`, () => {
    const text = translated(
      computeModule(`%up = OpAtomicIIncrement %int %at0 %one %zero
%down = OpAtomicIDecrement %int %at1 %one %zero`),
    );
    assert.match(text, /atomicAdd\(.*\[0\], 1\)/);
    assert.match(text, /atomicSub\(.*\[1\], 1\)|atomicAdd\(.*\[1\], -1\)/);
  });

  test(`${to}: a break from the switch around a whole function is a return`, () => {
    const module = computeModule(`OpSelectionMerge %end None
OpSwitch %zero %body
%body = OpLabel
%own = OpLoad %uint %index
%count = OpLoad %int %at0
%isSurplus = OpUGreaterThanEqual %bool %own %count
OpSelectionMerge %work None
OpBranchConditional %isSurplus %end %work
%work = OpLabel
OpControlBarrier %two %two %zero
OpStore %at1 %two
OpBranch %end
%end = OpLabel`);
    assert.doesNotMatch(translated(module), /switch/);
    assert.notEqual(run(module, [0, 7])[1], 2);
    assert.equal(run(module, [1000, 7])[1], 2);
  });

  test(`${to}: one atomic is ordered with either sign`, () => {
    const code = translated(
      computeModule(`%a = OpAtomicUMax %int %at0 %one %zero %two
%b = OpAtomicSMax %int %at0 %one %zero %one`),
    );
    assert.match(code, /max\((?:uint|u32)\(\w+\), 2u\)/);
    assert.match(code, /atomicComp[^]*atomicMax\(.*, 1\)/);
  });

  test(`${to}: a buffer is read and written whatever it promises`, () => {
    const promises = "OpMemberDecorate %block 0 NonReadable\nOpDecorate %ints NonWritable";
    assert.deepEqual(run(computeModule("OpCopyMemory %at1 %at0", promises), [5, 0]), [5, 5]);
  });

  test(`${to}: a position at each sample runs the shader for each`, () => {
    const source = "float4 main(sample float4 p : SV_Position) : SV_Target { return p; }";
    const { code } = compile(source, { from: "hlsl", to, stage: "fragment" });
    assert.match(code, /gl_SampleID|@builtin\(sample_index\)/);
  });

  test(`${to}: an empty struct in a buffer takes no bytes`, () => {
    const module = computeModule(
      "%all = OpLoad %odd %other\n%last = OpCompositeExtract %int %all 1\nOpStore %at0 %last",
      `OpDecorate %odd BufferBlock
OpMemberDecorate %odd 0 Offset 0
OpMemberDecorate %odd 1 Offset 16
OpDecorate %other DescriptorSet 0
OpDecorate %other Binding 1`,
      `%empty = OpTypeStruct
%odd = OpTypeStruct %empty %int
%toOdd = OpTypePointer Uniform %odd
%other = OpVariable %toOdd Uniform`,
    );
    assert.match(
      translated(module),
      to === "glsl" ? /words\[4\]/ : /@size\(16\) padding: u32,\s+\w+: i32/,
    );
  });

  test(`${to}: what only SPIR-V can say is refused by name`, () => {
    const refusal = (module: Uint32Array) => firstError(module, { from: "spirv", to }).message;
    const chosen = "%p = OpSelect %toInt %yes %at0 %at1\nOpStore %p %one";
    assert.match(
      refusal(computeModule(chosen, "", "%yes = OpConstantTrue %bool")),
      /variable pointers/,
    );
    const uniform = disassemble(computeModule("%x = OpLoad %int %at0")).replace(
      "BufferBlock",
      "Block",
    );
    assert.match(refusal(assemble(uniform)), /only in storage buffers/);
    const huge = disassemble(computeModule("%x = OpLoad %int %at0")).replace(
      /(%\w+) = OpTypeRuntimeArray %int/,
      "%most = OpConstant %uint 4294967295 $1 = OpTypeArray %int %most",
    );
    assert.match(refusal(assemble(huge)), /4 GiB/);
    const input = "%own = OpVariable %toInput Input";
    const module = disassemble(
      computeModule("%x = OpLoad %uint %own", "OpDecorate %own Location 0", input),
    );
    assert.match(
      refusal(assemble(module.replace('"main"', `"main" ${/%\w+(?= Location)/.exec(module)}`))),
      /but built-in ones/,
    );
  });
}
