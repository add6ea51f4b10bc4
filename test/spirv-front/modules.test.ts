import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assemble, compile, disassemble, ShaderError } from "../../src/api/index.js";
import { shader } from "./support.js";

const lines = (text: string) => text.replaceAll(" | ", "\n");
const again = (input, options = {}) =>
  disassemble(compile(input, { from: "spirv", to: "spirv", ...options }).code).replace(/ +/g, " ");
const withParts = (body: string, parts: Record<string, string>) =>
  shader(body, Object.fromEntries(Object.entries(parts).map(([key, text]) => [key, lines(text)])));

function rejects(input, message: RegExp, options = {}) {
  assert.throws(() => compile(input, { from: "spirv", to: "spirv", ...options }), {
    name: "ShaderError",
    message,
  });
}

const BUFFER = withParts("%at = OpAccessChain %word %data %c0 %c1 | OpStore %at %c7 | OpReturn", {
  annotations: `OpName %data "data" | OpName %Data "Data" | OpDecorate %Data BufferBlock
      OpMemberDecorate %Data 0 Offset 16 | OpDecorate %words ArrayStride 4
      OpDecorate %group DescriptorSet 1 | OpDecorate %group Binding 2
      %group = OpDecorationGroup | OpGroupDecorate %group %data`,
  declarations: `%words = OpTypeRuntimeArray %int | %Data = OpTypeStruct %words
      %block = OpTypePointer Uniform %Data | %word = OpTypePointer Uniform %int
      %data = OpVariable %block Uniform`,
});

test("words, bytes in either order and text as people save it give one result", () => {
  const words = assemble(BUFFER);
  const bytes = new Uint8Array(words.buffer);
  const swapped = new Uint8Array(Buffer.from(bytes).swap32());
  const saved = `\ufeff; caf\u00e9\n${BUFFER}`.replaceAll("\n", "\r\n").trimEnd();
  for (const input of [bytes, swapped, words.buffer, BUFFER, saved]) {
    assert.equal(again(input), again(words));
  }
});

test("a BufferBlock stays one in SPIR-V 1.0, and takes the StorageBuffer class later", () => {
  assert.match(
    again(BUFFER),
    /Version: 1\.0[^]*%Data BufferBlock[^]*%data = OpVariable \S+ Uniform/,
  );
  const newer = again(BUFFER, { target: "vulkan1.2" });
  assert.match(newer, /%Data Block[^]*OpAccessChain %_ptr_StorageBuffer_int %data/);
});

test("decoration groups are applied", () => {
  assert.match(again(BUFFER), /OpDecorate %data DescriptorSet 1\n OpDecorate %data Binding 2/);
});

test("local memory loses its layout where Vulkan forbids one", () => {
  const text = withParts(
    "%v = OpVariable %pointer Function %pair | %w = OpLoad %two %v | OpReturn",
    {
      annotations: "OpDecorate %two ArrayStride 16",
      declarations: `%two = OpTypeArray %int %c2 | %pointer = OpTypePointer Function %two
      %pair = OpConstantComposite %two %c1 %c2`,
    },
  );
  assert.doesNotMatch(again(text), /OpCopyLogical/);
  const newer = again(text, { target: "vulkan1.2" });
  const strided = /OpDecorate (\S+) ArrayStride 16/.exec(newer)[1];
  assert.doesNotMatch(newer, new RegExp(`OpTypePointer Function ${strided}\\n`));
  assert.match(newer, new RegExp(`OpCopyLogical ${strided} `));
});

test("constants keep every bit", () => {
  const constants = [
    "%long -9223372036854775808",
    "%ulong 18446744073709551615",
    "%short -2",
    "%half 0x1.8p+1",
    "%float -0",
    "%float 0x1p+128",
    "%double 0.10000000000000001",
  ];
  const text = withParts(
    `${constants.map((each, i) => `%u${i} = OpCopyObject ${each.split(" ")[0]} %k${i}`).join("\n")} | OpReturn`,
    {
      head: "OpCapability Int64 | OpCapability Int16 | OpCapability Float16 | OpCapability Float64",
      declarations: `%long = OpTypeInt 64 1 | %ulong = OpTypeInt 64 0 | %short = OpTypeInt 16 1
        %half = OpTypeFloat 16 | %double = OpTypeFloat 64
        ${constants.map((each, i) => `%k${i} = OpConstant ${each}`).join("\n")}`,
    },
  );
  for (const constant of constants)
    assert.ok(again(text).includes(`OpConstant ${constant}\n`), constant);
});

test("specialization constants size arrays and workgroups", () => {
  const output = again(
    withParts("%v = OpVariable %pointer Function | OpReturn", {
      annotations: `OpName %n "n" | OpDecorate %n SpecId 3 | OpDecorate %size BuiltIn WorkgroupSize`,
      declarations: `%n = OpSpecConstant %uint 8 | %one = OpConstant %uint 1
        %twice = OpSpecConstantOp %uint IAdd %n %n | %list = OpTypeArray %int %twice
        %pointer = OpTypePointer Function %list | %three = OpTypeVector %uint 3
        %size = OpSpecConstantComposite %three %n %one %one`,
    }),
  );
  assert.match(output, /%gl_WorkGroupSize = OpSpecConstantComposite %v3uint %n %uint_1 %uint_1/);
  assert.match(output, /(%\d+) = OpSpecConstantOp %uint IAdd %n %n\n.*OpTypeArray %int \1/);
});

test("types, constants and instructions that no pass knows are carried through", () => {
  const text = withParts(
    `%sum = OpFAdd %tile %ones %ones | %n = OpCooperativeMatrixLengthKHR %uint %tile
     %least = OpExtInst %int %amd SMin3AMD %c1 %c2 %c3
     %printed = OpExtInst %void %printf 1 %format %n | OpReturn`,
    {
      head: `OpCapability CooperativeMatrixKHR | OpCapability VulkanMemoryModel
        OpExtension "SPV_KHR_cooperative_matrix" | OpExtension "SPV_KHR_vulkan_memory_model"
        OpExtension "SPV_AMD_shader_trinary_minmax" | OpExtension "SPV_KHR_non_semantic_info"
        %amd = OpExtInstImport "SPV_AMD_shader_trinary_minmax"
        %printf = OpExtInstImport "NonSemantic.DebugPrintf"`,
      declarations: `%tile = OpTypeCooperativeMatrixKHR %float %c3 %c8 %c8 %c2
        %one = OpConstant %float 1 | %ones = OpConstantComposite %tile %one`,
    },
  )
    .replace("GLSL450", "Vulkan")
    .replace("OpName", `%format = OpString "n is %u"\nOpName`);
  const output = again(`; SPIR-V\n; Version: 1.3\n${text}`);
  assert.match(
    output,
    /(%\d+) = OpTypeCooperativeMatrixKHR %float %int_3 %int_8 %int_8 %int_2[^]*OpConstantComposite \1 %float_1[^]*OpCooperativeMatrixLengthKHR %uint \1/,
  );
  assert.match(output, /SMin3AMD %int_1 %int_2 %int_3/);
  assert.match(output, /OpString "n is %u"[^]*OpExtInst %void/);
});

test("a struct can hold an address of its own type", () => {
  const text = withParts("%v = OpVariable %holder Function | OpReturn", {
    head: `OpCapability PhysicalStorageBufferAddresses
      OpExtension "SPV_KHR_physical_storage_buffer"`,
    annotations: `OpName %Node "Node" | OpDecorate %Node Block | OpMemberDecorate %Node 0 Offset 0
      OpDecorate %v AliasedPointer`,
    declarations: `OpTypeForwardPointer %link PhysicalStorageBuffer | %Node = OpTypeStruct %link
      %link = OpTypePointer PhysicalStorageBuffer %Node | %holder = OpTypePointer Function %link`,
  }).replace("Logical", "PhysicalStorageBuffer64");
  assert.match(
    again(text),
    /OpTypeForwardPointer (\S+) [^]*%Node = OpTypeStruct \1\n ?\1 = OpTypePointer \S+ %Node/,
  );
});

const TWO_ENTRY_POINTS =
  shader("OpStore %out %c1 | OpReturn").replace(
    "OpExecutionMode",
    `OpEntryPoint GLCompute %other "other"\nOpExecutionMode %other LocalSize 2 1 1\nOpExecutionMode`,
  ) +
  lines(
    "%other = OpFunction %void None %fn | %start = OpLabel | OpStore %in %c2 | OpReturn | OpFunctionEnd",
  );

test("entryPoint keeps one entry point, and drops what only the others use", () => {
  assert.equal(again(TWO_ENTRY_POINTS).match(/OpEntryPoint/g).length, 2);
  const output = again(TWO_ENTRY_POINTS, { entryPoint: "other" });
  assert.match(output, /LocalSize 2 1 1/);
  assert.doesNotMatch(output, /%main|%out /);
  rejects(TWO_ENTRY_POINTS, /no entry point 'third'[^]*'main', 'other'/, { entryPoint: "third" });
});

test("a mistake in text is reported at its line, and in a binary at its word", () => {
  const text = shader("OpBranch %nowhere");
  const line = text.split("\n").findIndex((each) => each.includes("%nowhere")) + 1;
  rejects(text, new RegExp(`^bad.spvasm:${line}:`), { fileName: "bad.spvasm" });
  const words = assemble(text);
  assert.throws(
    () => compile(words, { from: "spirv", to: "spirv" }),
    ({ diagnostics: [{ line, wordOffset }] }) => line === 0 && wordOffset === words.length - 3,
  );
});

test("what is not a shader, or not structured, is refused by name", () => {
  rejects(shader("OpReturn", { head: "OpCapability Kernel" }), /Kernel|OpenCL/);
  rejects(shader("OpBranch %a | %a = OpLabel | OpBranch %a"), /[Bb]ack/);
  rejects(assemble(shader("OpReturn")).slice(0, -1), /ends inside a function|OpFunctionEnd/);
  rejects(
    shader(`OpSelectionMerge %m None | OpBranchConditional %true %m %a
      %a = OpLabel | OpBranch %m | %m = OpLabel | %r = OpPhi %int %c1 %a | OpReturn`),
    /OpPhi/,
  );
});

test("a damaged module compiles or gives a ShaderError", () => {
  const modules = [BUFFER, TWO_ENTRY_POINTS].map((text) => assemble(text));
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(40)), { minLength: 1, maxLength: 3 });
  let refused = 0;
  const property = fc.property(fc.constantFrom(...modules), edits, (original, changes) => {
    const words = original.slice();
    for (const [at, word] of changes) words[5 + (at % (words.length - 5))] = word;
    try {
      assert.ok(compile(words, { from: "spirv", to: "spirv", optimize: true }).reflection);
    } catch (error) {
      if (!(error instanceof ShaderError)) throw error;
      refused++;
    }
  });
  fc.assert(property, { seed: 4, numRuns: 1500 });
  assert.ok(refused > 500);
});

test("a use of an image that the IR cannot say is refused by name", () => {
  const writing = (sampled: number, coordinate: string) =>
    withParts(
      `%loaded = OpLoad %Image %image | OpImageWrite %loaded ${coordinate} %c1 | OpReturn`,
      {
        head: "OpCapability Image1D",
        declarations: `%Image = OpTypeImage %int 1D 0 0 0 ${sampled} R32i | %half = OpConstant %float 0.5
        %handle = OpTypePointer UniformConstant %Image | %image = OpVariable %handle UniformConstant`,
      },
    );
  assert.match(again(writing(2, "%c0")), /OpImageWrite/);
  rejects(writing(0, "%c0"), /Sampled operand is 0/);
  rejects(writing(2, "%half"), /float coordinate/);
});

test("an image that a call returns in a loop is not put in a variable", () => {
  const writing = (inside: string, after: string) =>
    withParts(
      `OpBranch %loop | %loop = OpLabel | %got = OpFunctionCall %Image %get | ${inside}
      %n = OpLoad %int %in | %more = OpSLessThan %bool %n %c1 | OpLoopMerge %end %loop None
      OpBranchConditional %more %loop %end | %end = OpLabel | ${after} | OpReturn | OpFunctionEnd
      %get = OpFunction %Image None %getter | %start = OpLabel
      %loaded = OpLoad %Image %image | OpReturnValue %loaded`,
      {
        head: "OpCapability Image1D",
        declarations: `%Image = OpTypeImage %int 1D 0 0 0 2 R32i | %getter = OpTypeFunction %Image
        %handle = OpTypePointer UniformConstant %Image | %image = OpVariable %handle UniformConstant`,
      },
    );
  const write = "OpImageWrite %got %c0 %c1";
  assert.match(again(writing(write, "")), /OpImageWrite/);
  rejects(writing("", write), /resource that a call returns/);
});

test("a tile's shading rate gets no workgroup size beside it", () => {
  const text = withParts("OpReturn", {
    head: `OpCapability TileShadingQCOM | OpExtension "SPV_QCOM_tile_shading"`,
    annotations: "OpDecorate %size BuiltIn WorkgroupSize",
    declarations: "%v3 = OpTypeVector %int 3 | %size = OpConstantComposite %v3 %c2 %c2 %c1",
  }).replace("LocalSize 1 1 1", "TileShadingRateQCOM 2 2 1");
  assert.deepEqual(again(text).match(/LocalSize|TileShadingRate/g), ["TileShadingRate"]);
});

test("what no shading language can say is refused for text output alone", () => {
  const recursive = withParts("%never = OpFunctionCall %void %echo | OpReturn", {}).concat(
    lines("%echo = OpFunction %void None %fn | %start = OpLabel"),
    lines(" | %more = OpFunctionCall %void %echo | OpReturn | OpFunctionEnd"),
  );
  assert.match(again(recursive), /OpFunctionCall/);
  rejects(recursive, /recurs|itself/, { to: "wgsl" });
  rejects(recursive, /recurs|itself/, { to: "glsl" });
});
