// What a module needs when it is written, for its own version or for another.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, compile, disassemble, validate } from "../../src/api/index.js";
import { shader } from "./support.js";

const lines = (text: string) => text.replaceAll(" | ", "\n");

/** A module with a storage buffer, whose first element `%at` points to. */
function withBuffer(body: string, { head = "", annotations = "", declarations = "" } = {}) {
  return shader(`%at = OpAccessChain %word %data %c0 %c0 | ${body} | OpReturn`, {
    head: lines(head),
    annotations: lines(`${annotations} | OpDecorate %Data Block | OpMemberDecorate %Data 0 Offset 0
      OpDecorate %words ArrayStride 4 | OpDecorate %data DescriptorSet 0
      OpDecorate %data Binding 0`),
    declarations: lines(`%words = OpTypeRuntimeArray %int | %Data = OpTypeStruct %words
      %block = OpTypePointer StorageBuffer %Data | %word = OpTypePointer StorageBuffer %int
      %data = OpVariable %block StorageBuffer | ${declarations}`),
  });
}

/** From SPIR-V 1.4 on, the entry point must list its globals. */
const newer = (text: string, globals = "%data") =>
  assemble(text.replace('%main "main"', `$& ${globals}`), { target: "spv1.5" });

function written(input, target: string, options = {}) {
  const { code } = compile(input, { from: "spirv", to: "spirv", target, ...options });
  assert.deepEqual(validate(code, { target }), []);
  return disassemble(code);
}

test("variable pointers keep the StorageBuffer class in Vulkan 1.0", () => {
  const text = withBuffer("%chosen = OpSelect %word %true %at %at | OpStore %chosen %c1", {
    head: 'OpCapability VariablePointers | OpExtension "SPV_KHR_variable_pointers"',
  });
  assert.match(written(text, "vulkan1.0"), /OpSelect %_ptr_StorageBuffer_int/);
});

test("an interface lists the variable that a pointer starts at", () => {
  const text = withBuffer("%held = OpLoad %shared %holder | OpStore %held %c1", {
    head: "OpCapability VariablePointers",
    annotations: 'OpName %cell "cell"',
    declarations: `%shared = OpTypePointer Workgroup %int | %cell = OpVariable %shared Workgroup
      %indirect = OpTypePointer Private %shared | %holder = OpVariable %indirect Private %cell`,
  });
  assert.match(written(text, "vulkan1.2"), /OpEntryPoint .*%cell/);
});

test("a texel buffer loses its sampler in SPIR-V 1.6", () => {
  const source = `#version 450
layout(binding = 0) uniform samplerBuffer combined;
layout(binding = 1) uniform textureBuffer separate;
layout(binding = 2) uniform sampler any;
layout(location = 0) out vec4 color;
vec4 first(samplerBuffer texels) { return texelFetch(texels, 0); }
void main() { color = first(combined) + texelFetch(samplerBuffer(separate, any), 1); }`;
  const options = { from: "glsl", stage: "fragment" };
  assert.match(written(source, "vulkan1.2", options), /OpTypeSampledImage/);
  assert.doesNotMatch(written(source, "vulkan1.3", options), /SampledImage/);
});

test("a broadcast from a computed lane needs SPIR-V 1.5", () => {
  const source = `#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[0] = subgroupBroadcast(data[1], data[2]); }`;
  const options = { from: "glsl", to: "spirv", stage: "compute" };
  assert.match(disassemble(compile(source, options).code), /Version: 1\.5/);
  assert.throws(() => compile(source, { ...options, target: "vulkan1.1" }), /needs SPIR-V 1\.5/);
  written(source.replace("data[2]", "2"), "vulkan1.1", options);
});

test("a copy's second memory operand needs SPIR-V 1.4", () => {
  const copy = (operands: string) => newer(withBuffer(`OpCopyMemory %at %at ${operands}`));
  assert.match(written(copy("Volatile|Aligned 4"), "vulkan1.1"), /Volatile\|Aligned 4/);
  assert.throws(() => written(copy("Volatile Aligned 4"), "vulkan1.1"), /needs SPIR-V 1\.4/);
});

test("only a resource is NonWritable before SPIR-V 1.4", () => {
  const text = withBuffer("", { annotations: "OpDecorate %in NonWritable" })
    .replace("%at =", "%own = OpVariable %local Function %c1 $&")
    .replace("OpDecorate %in", "OpDecorate %own NonWritable $&");
  assert.equal(written(newer(text), "vulkan1.2").match(/NonWritable/g).length, 2);
  assert.doesNotMatch(written(newer(text), "vulkan1.1"), /NonWritable/);
});

test("a specialized choice of structs goes member by member before SPIR-V 1.4", () => {
  const text = withBuffer("%part = OpCompositeExtract %int %choice 1 | OpStore %at %part", {
    annotations: "OpDecorate %flag SpecId 0",
    declarations: `%flag = OpSpecConstantTrue %bool | %Pair = OpTypeStruct %int %int
      %a = OpConstantComposite %Pair %c1 %c2 | %b = OpConstantComposite %Pair %c3 %c4
      %choice = OpSpecConstantOp %Pair Select %flag %a %b`,
  });
  assert.equal(written(newer(text), "vulkan1.1").match(/%int Select/g).length, 2);
});

test("a Volatile access is not taken for one of Device scope", () => {
  const text = withBuffer("OpStore %at %c1 Volatile", { head: "OpCapability VulkanMemoryModel" });
  const module = newer(text.replace("GLSL450", "Vulkan"));
  assert.doesNotMatch(written(module, "vulkan1.2"), /DeviceScope/);
});

test("a float atomic can be of a vector, or through an untyped pointer", () => {
  const extension = 'OpExtension "SPV_EXT_shader_atomic_float_add"';
  const ofVector = withBuffer("%old = OpAtomicFAddEXT %pair %cell %c2 %c0 %zero", {
    head: `OpCapability Float16 | OpCapability AtomicFloat16VectorNV | ${extension}
      OpExtension "SPV_NV_shader_atomic_fp16_vector"`,
    declarations: `%half = OpTypeFloat 16 | %pair = OpTypeVector %half 2
      %shared = OpTypePointer Workgroup %pair | %cell = OpVariable %shared Workgroup
      %zero = OpConstantNull %pair`,
  });
  assert.match(written(ofVector, "vulkan1.1"), /OpAtomicFAddEXT %v2half/);
  const untyped = withBuffer(
    `%cell = OpUntypedAccessChainKHR %any %Data %data %c0 %c1
      %old = OpAtomicFAddEXT %float %cell %c1 %c0 %zero`,
    {
      head: `OpCapability UntypedPointersKHR | OpCapability AtomicFloat32AddEXT | ${extension}
        OpExtension "SPV_KHR_untyped_pointers"`,
      declarations: "%any = OpTypeUntypedPointerKHR StorageBuffer | %zero = OpConstant %float 0",
    },
  );
  assert.match(written(untyped, "vulkan1.1"), /OpAtomicFAddEXT %float/);
});

function withAddress(body: string, annotations: string, declarations: string) {
  const text = withBuffer(`%base = OpConvertUToPtr %address %bits | ${body}`, {
    head: "OpCapability PhysicalStorageBufferAddresses | OpCapability Int64",
    annotations,
    declarations: `%long = OpTypeInt 64 0 | %bits = OpConstant %long 64 | ${declarations}`,
  });
  return newer(text.replace("Logical", "PhysicalStorageBuffer64"));
}

test("an index from an address may be negative", () => {
  const module = withAddress(
    "%before = OpAccessChain %far %base %back | OpStore %before %c1 Aligned 4",
    "",
    `%address = OpTypePointer PhysicalStorageBuffer %words | %back = OpConstant %int -1
      %far = OpTypePointer PhysicalStorageBuffer %int`,
  );
  assert.match(written(module, "vulkan1.2"), /OpAccessChain %_ptr_Physical.* %int_n1/);
});

test("a pointer to a block can step by a computed element, which may be 0", () => {
  const stepping = (element: string) =>
    withAddress(
      `%count = OpLoad %int %at | %next = OpPtrAccessChain %address %base ${element}`,
      "OpDecorate %address ArrayStride 4",
      "%address = OpTypePointer PhysicalStorageBuffer %Data",
    );
  assert.match(written(stepping("%count"), "vulkan1.2"), /OpPtrAccessChain/);
  assert.match(validate(stepping("%c1"))[0].message, /must be 0/);
});

test("types that name equal constants are declared once", () => {
  const text = withBuffer("%a = OpCompositeConstruct %A %c1 | %b = OpCompositeConstruct %B %c1", {
    head: `OpCapability VulkanMemoryModel | OpCapability CooperativeMatrixKHR
      OpExtension "SPV_KHR_cooperative_matrix"`,
    declarations: `%eight = OpConstant %int 8
      %A = OpTypeCooperativeMatrixKHR %int %c3 %c8 %c8 %c0
      %B = OpTypeCooperativeMatrixKHR %int %c3 %eight %c8 %c0`,
  });
  const module = newer(text.replace("GLSL450", "Vulkan"));
  assert.equal(written(module, "vulkan1.2").match(/OpTypeCoop/g).length, 1);
});

test("an array's length is never cut to 32 bits, or taken for none", () => {
  for (const length of ["OpConstant %long 4294967297", "OpSpecConstant %int 0"]) {
    const text = withBuffer("", {
      head: "OpCapability Int64",
      declarations: `%long = OpTypeInt 64 0 | %length = ${length}
        %array = OpTypeArray %int %length`,
    });
    assert.throws(() => written(text, "vulkan1.1"), /an array of \d+ elements is not supported/);
  }
});

test("a specialized shuffle's undefined component is the first", () => {
  const text = withBuffer("%part = OpCompositeExtract %int %mixed 1 | OpStore %at %part", {
    annotations: "OpDecorate %size SpecId 0",
    declarations: `%size = OpSpecConstant %int 2 | %pair = OpTypeVector %int 2
      %both = OpSpecConstantComposite %pair %c1 %size
      %mixed = OpSpecConstantOp %pair VectorShuffle %both %both 1 4294967295`,
  });
  const { code } = compile(text, { from: "spirv", to: "glsl" });
  assert.match(code, /\] = 1;/);
  assert.match(written(text, "vulkan1.1"), /VectorShuffle \S+ \S+ 1 0/);
});

test("an extension brings the version that it needs", () => {
  const using = (name: string) => newer(withBuffer("", { head: `OpExtension "${name}"` }));
  assert.throws(() => written(using("SPV_QCOM_image_processing"), "vulkan1.1"), /SPIR-V 1\.4/);
  assert.match(written(using("constructor"), "vulkan1.1"), /OpExtension "constructor"/);
});
