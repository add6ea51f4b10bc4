// Rules of single features. Each case is one edit to a small module that is valid.
import assert from "node:assert/strict";
import { test } from "node:test";
import { validate } from "../../src/api/index.js";

interface Parts {
  features?: string;
  addressing?: string;
  model?: string;
  globals?: string;
  decorations?: string;
  declarations?: string;
  body?: string;
}

const moduleOf = (parts: Parts) => `OpCapability Shader ${parts.features ?? ""}
OpMemoryModel ${parts.addressing ?? "Logical"} ${parts.model ?? "GLSL450"}
OpEntryPoint GLCompute %main "main" ${parts.globals ?? ""}
OpExecutionMode %main LocalSize 1 1 1
${parts.decorations ?? ""}
%void = OpTypeVoid %fn = OpTypeFunction %void
%float = OpTypeFloat 32 %uint = OpTypeInt 32 0
%0u = OpConstant %uint 0 %1u = OpConstant %uint 1 %2u = OpConstant %uint 2 %3u = OpConstant %uint 3
%1f = OpConstant %float 1
${parts.declarations ?? ""}
%main = OpFunction %void None %fn %entry = OpLabel
${parts.body ?? ""}
OpReturn OpFunctionEnd`;

function testEdits(
  feature: string,
  parts: Parts,
  edits: [string, string, RegExp][],
  target = "spv1.3",
) {
  const text = moduleOf(parts);
  test(`${feature}: the module is valid`, () => assert.deepEqual(validate(text, { target }), []));
  for (const [from, to, message] of edits) {
    test(`${feature}: "${from}" cannot be "${to}"`, () => {
      assert.match(validate(text.replace(from, to), { target })[0].message, message);
    });
  }
}

testEdits(
  "tensors",
  {
    features: 'OpCapability TensorsARM OpExtension "SPV_ARM_tensors"',
    declarations: `%pair = OpTypeArray %uint %2u %at = OpConstantComposite %pair %1u %1u
      %shaped = OpTypeTensorARM %uint %2u %at
      %tensor = OpTypeTensorARM %float %2u %handle = OpTypePointer UniformConstant %tensor
      %variable = OpVariable %handle UniformConstant`,
    body: `%t = OpLoad %tensor %variable
      %read = OpTensorReadARM %float %t %at OutOfBoundsValueARM %1f
      OpTensorWriteARM %t %at %read NontemporalARM
      %size = OpTensorQuerySizeARM %uint %t %1u`,
  },
  [
    ["ARM %float %2u", "ARM %pair %2u", /must be scalars/],
    ["ARM %float %2u", "ARM %float %0u", /rank must be at least 1/],
    ["ARM %float %2u", "ARM %float %1f", /integer constant/],
    ["ARM %float %2u", "ARM %float", /has a rank/],
    ["ARM %float %2u", "ARM %float %3u", /coordinates/],
    ["ARM %uint %2u", "ARM %uint %3u", /shape/],
    ["%pair %1u %1u", "%pair %1u %0u", /dimension 1 .* is empty/],
    ["ReadARM %float", "ReadARM %uint", /element type/],
    ["%at %read", "%at %at", /element type/],
    ["ValueARM %1f", "ValueARM %1u", /out of bounds/],
    ["NontemporalARM", "OutOfBoundsValueARM %1f", /only for OpTensorReadARM/],
    ["%t %1u", "%t %2u", /no dimension 2/],
  ],
);

testEdits(
  "addresses",
  {
    features: `OpCapability PhysicalStorageBufferAddresses OpCapability Int64
      OpExtension "SPV_KHR_physical_storage_buffer"`,
    addressing: "PhysicalStorageBuffer64",
    decorations: `OpMemberDecorate %S 0 Offset 0 OpMemberDecorate %S 1 Offset 4
      OpDecorate %list ArrayStride 4`,
    declarations: `%ulong = OpTypeInt 64 0 %address = OpConstant %ulong 64
      %vec2 = OpTypeVector %float 2 %S = OpTypeStruct %float %vec2 %list = OpTypeArray %float %2u
      %toS = OpTypePointer PhysicalStorageBuffer %S %toList = OpTypePointer PhysicalStorageBuffer %list`,
    body: "%s = OpConvertUToPtr %toS %address %l = OpConvertUToPtr %toList %address",
  },
  [
    ["Offset 4", "Offset 6", /Offset 6, not a multiple of 4/],
    ["Offset 4", "Offset 0", /the one before reaches to 4/],
    ["OpDecorate %list ArrayStride 4", "", /pointee .* no ArrayStride/],
    ["%toList = ", "OpTypeForwardPointer %toS PhysicalStorageBuffer $&", /declared already/],
    ["ArrayStride 4", "ArrayStride 6", /ArrayStride 6, not a multiple of 4/],
  ],
);

testEdits(
  "rounding",
  {
    features: "OpCapability Float16 OpCapability StorageBuffer16BitAccess",
    decorations:
      "OpDecorate %r FPRoundingMode RTE OpDecorate %S Block OpMemberDecorate %S 0 Offset 0",
    declarations: `%half = OpTypeFloat 16 %S = OpTypeStruct %half
      %toS = OpTypePointer StorageBuffer %S %toHalf = OpTypePointer StorageBuffer %half
      %toOwn = OpTypePointer Private %half
      %buffer = OpVariable %toS StorageBuffer %own = OpVariable %toOwn Private`,
    body: "%at = OpAccessChain %toHalf %buffer %0u %r = OpFConvert %half %1f OpStore %at %r",
  },
  [
    ["OpStore %at %r", "%sum = OpFAdd %half %r %r", /can only be stored/],
    ["OpStore %at", "OpStore %own", /can only be stored/],
  ],
);

testEdits(
  "decorations",
  {
    features: 'OpExtension "SPV_GOOGLE_hlsl_functionality1"',
    decorations: `OpDecorateId %data CounterBuffer %counter
      OpDecorate %S Block OpMemberDecorate %S 0 Offset 0`,
    declarations: `%S = OpTypeStruct %uint %toS = OpTypePointer StorageBuffer %S
      %counter = OpVariable %toS StorageBuffer %data = OpVariable %toS StorageBuffer`,
  },
  [
    ["%data CounterBuffer %counter", "%counter CounterBuffer %data", /declared before/],
    ["CounterBuffer %counter", "CounterBuffer %data", /declared before/],
    ["CounterBuffer %counter", "CounterBuffer %S", /constant or a variable/],
    ["OpDecorate %S Block", "OpDecorateString %S Block", /cannot apply Block/],
    ["OpDecorate %S Block", "$& OpDecorate %main Uniform", /no value to be uniform/],
  ],
);

testEdits(
  "subgroups",
  {
    features: `OpCapability GroupNonUniformQuad OpCapability GroupNonUniformRotateKHR
      OpExtension "SPV_KHR_subgroup_rotate"`,
    body: `%swapped = OpGroupNonUniformQuadSwap %float %3u %1f %2u
      %rotated = OpGroupNonUniformRotateKHR %float %3u %1f %1u %2u`,
  },
  [
    ["%1f %2u", "%1f %3u", /0, 1 or 2/],
    ["%1u %2u", "%1u %3u", /power of two/],
  ],
);

testEdits(
  "storage buffers in Vulkan",
  {
    decorations: `OpDecorate %S BufferBlock OpDecorate %list ArrayStride 4
      OpMemberDecorate %S 0 Offset 0 OpMemberDecorate %S 1 Offset 16
      OpDecorate %T BufferBlock OpMemberDecorate %T 0 Offset 0
      OpDecorate %s DescriptorSet 0 OpDecorate %s Binding 0
      OpDecorate %t DescriptorSet 0 OpDecorate %t Binding 1`,
    declarations: `%list = OpTypeRuntimeArray %uint %S = OpTypeStruct %uint %list %T = OpTypeStruct %uint
      %toS = OpTypePointer Uniform %S %toT = OpTypePointer Uniform %T %toUint = OpTypePointer Uniform %uint
      %s = OpVariable %toS Uniform %t = OpVariable %toT Uniform`,
    body: "%at = OpAccessChain %toUint %t %0u %old = OpAtomicIAdd %uint %at %1u %0u %1u",
  },
  [
    ["0 Offset 0", "0 Offset 32", /another member at a later offset/],
    ["%T BufferBlock", "%T Block", /read-only/],
  ],
  "vulkan1.1",
);

const VULKAN_MODEL = "OpCapability VulkanMemoryModel";

testEdits(
  "semantics in the Vulkan memory model",
  {
    features: VULKAN_MODEL,
    model: "Vulkan",
    declarations: `%ordered = OpConstant %uint 0x108`,
    body: "OpControlBarrier %2u %2u %ordered",
  },
  [
    ["0x108", "0x8", /needs a storage class/],
    ["0x108", "0x100", /needs a memory order/],
    ["OpControlBarrier %2u %2u %ordered", "OpMemoryBarrier %2u %0u", /cannot be relaxed/],
  ],
  "spv1.6",
);

testEdits(
  "block matching",
  {
    features: `OpCapability TextureBlockMatchQCOM OpCapability TextureBlockMatch2QCOM
      OpExtension "SPV_QCOM_image_processing" OpExtension "SPV_QCOM_image_processing2"`,
    globals: "%texture %filter",
    decorations: `OpDecorate %texture BlockMatchTextureQCOM
      OpDecorate %filter BlockMatchSamplerQCOM`,
    declarations: `%vec2 = OpTypeVector %float 2 %vec4 = OpTypeVector %float 4
      %uvec2 = OpTypeVector %uint 2
      %at = OpConstantComposite %uvec2 %1u %1u %uv = OpConstantComposite %vec2 %1f %1f
      %image = OpTypeImage %float 2D 0 0 0 1 Unknown %sampler = OpTypeSampler
      %combined = OpTypeSampledImage %image
      %toImage = OpTypePointer UniformConstant %image
      %toSampler = OpTypePointer UniformConstant %sampler
      %texture = OpVariable %toImage UniformConstant
      %filter = OpVariable %toSampler UniformConstant`,
    body: `%t = OpLoad %image %texture %s = OpLoad %sampler %filter
      %both = OpSampledImage %combined %t %s
      %sum = OpImageBlockMatchWindowSADQCOM %vec4 %both %at %both %at %at`,
  },
  [
    ["OpDecorate %texture BlockMatchTextureQCOM", "", /needs BlockMatchTextureQCOM/],
    ["OpDecorate %filter BlockMatchSamplerQCOM", "", /needs BlockMatchSamplerQCOM/],
    ["2D 0 0 0", "2D 0 0 1", /not multisampled/],
    ["%at %at", "%at %uv", /operand 5 .* unsigned integer vector of 2/],
    ["%sum =", "%x = OpImageSampleExplicitLod %vec4 %both %uv Lod %1f %sum =", /cannot use what/],
  ],
  "spv1.6",
);

testEdits(
  "cooperative vectors",
  {
    features: `${VULKAN_MODEL} OpCapability CooperativeVectorNV
      OpCapability CooperativeVectorTrainingNV OpExtension "SPV_NV_cooperative_vector"`,
    model: "Vulkan",
    globals: "%buffer",
    decorations: `OpDecorate %list ArrayStride 4
      OpDecorate %block Block OpMemberDecorate %block 0 Offset 0`,
    declarations: `%bool = OpTypeBool %no = OpConstantFalse %bool
      %two = OpTypeCooperativeVectorNV %float %2u %three = OpTypeCooperativeVectorNV %float %3u
      %whole = OpTypeCooperativeVectorNV %uint %2u %zeros = OpConstantNull %whole
      %list = OpTypeRuntimeArray %float %block = OpTypeStruct %list
      %toBlock = OpTypePointer StorageBuffer %block %toList = OpTypePointer StorageBuffer %list
      %buffer = OpVariable %toBlock StorageBuffer`,
    body: `%data = OpAccessChain %toList %buffer %0u
      %in = OpCooperativeVectorLoadNV %two %data %0u Aligned 16
      %out = OpCooperativeVectorMatrixMulNV %three %in %1u %data %0u %1u %3u %2u %2u %no
      OpCooperativeVectorOuterProductAccumulateNV %data %0u %in %out %3u %1u
      OpCooperativeVectorStoreNV %data %0u %out`,
  },
  [
    ["LoadNV %two %data", "LoadNV %two %buffer", /point to an array/],
    ["Aligned 16", "Aligned 12", /power of two/],
    ["%3u %2u %2u", "%2u %2u %2u", /one for each row/],
    ["%3u %2u %2u", "%3u %3u %2u", /one for each column/],
    ["%2u %no", "%2u %0u", /boolean/],
    ["%in %out", "%in %zeros", /like the first/],
    ["%0u %out", "%0u %1f", /cooperative vector/],
  ],
  "spv1.6",
);

testEdits(
  "tensor addressing",
  {
    features: 'OpCapability TensorAddressingNV OpExtension "SPV_NV_tensor_addressing"',
    declarations: `%bool = OpTypeBool %no = OpConstantFalse %bool %6u = OpConstant %uint 6
      %layout = OpTypeTensorLayoutNV %2u %0u %view = OpTypeTensorViewNV %2u %no %1u %0u`,
    body: `%new = OpCreateTensorLayoutNV %layout %seen = OpCreateTensorViewNV %view
      %part = OpTensorLayoutSliceNV %layout %new %0u %1u %0u %3u`,
  },
  [
    ["LayoutNV %2u %0u", "LayoutNV %6u %0u", /limit of 5/],
    ["LayoutNV %2u %0u", "LayoutNV %2u %6u", /no clamp mode 6/],
    ["%no %1u %0u", "%no %1u %1u", /permutation/],
    ["%0u %3u", "%0u", /take 4 numbers, not 3/],
    ["%0u %3u", "%0u %1f", /32-bit integer/],
    ["%layout %new", "%layout %seen", /result type/],
  ],
  "spv1.6",
);

testEdits(
  "matrices from arrays",
  {
    features: `${VULKAN_MODEL} OpCapability CooperativeMatrixKHR
      OpCapability CooperativeMatrixConversionQCOM OpExtension "SPV_KHR_cooperative_matrix"
      OpExtension "SPV_QCOM_cooperative_matrix_conversion"`,
    model: "Vulkan",
    declarations: `%8u = OpConstant %uint 8
      %matrix = OpTypeCooperativeMatrixKHR %float %3u %8u %8u %0u
      %row = OpTypeArray %float %8u %words = OpTypeArray %uint %8u %pair = OpTypeArray %float %2u
      %zeros = OpConstantNull %words`,
    body: `%cast = OpBitCastArrayQCOM %row %zeros
      %m = OpCompositeConstructCoopMatQCOM %matrix %cast
      %back = OpCompositeExtractCoopMatQCOM %row %m`,
  },
  [
    ["%float %3u", "%float %8u", /no scope 8/],
    ["%float %3u", "%float %2u", /Subgroup scope/],
    ["%8u %8u", "%8u %2u", /256 bits, not 64/],
    ["ArrayQCOM %row", "ArrayQCOM %pair", /result's size/],
    ["%row %m", "%pair %m", /the 256 bits/],
  ],
  "spv1.6",
);

testEdits(
  "descriptor heaps",
  {
    features: `OpCapability DescriptorHeapEXT OpExtension "SPV_EXT_descriptor_heap"
      OpExtension "SPV_KHR_untyped_pointers"`,
    globals: "%heap",
    decorations: "OpDecorate %heap BuiltIn ResourceHeapEXT",
    declarations: `%toHeap = OpTypeUntypedPointerKHR UniformConstant
      %toData = OpTypeUntypedPointerKHR StorageBuffer
      %heap = OpUntypedVariableKHR %toHeap UniformConstant`,
    body: "%data = OpBufferPointerEXT %toData %heap",
  },
  [
    ["BuiltIn ResourceHeapEXT", "BuiltIn SamplerHeapEXT", /into the ResourceHeapEXT/],
    ["OpDecorate %heap BuiltIn ResourceHeapEXT", "", /unless it is a descriptor heap/],
    ["EXT %toData", "EXT %toHeap", /Uniform or StorageBuffer/],
  ],
  "vulkan1.3",
);

testEdits(
  "tile attachments",
  {
    features: 'OpCapability TileShadingQCOM OpExtension "SPV_QCOM_tile_shading"',
    decorations: "OpDecorate %tile DescriptorSet 0 OpDecorate %tile Binding 0",
    declarations: `%image = OpTypeImage %float 2D 0 0 0 2 Rgba8
      %toTile = OpTypePointer TileAttachmentQCOM %image
      %tile = OpVariable %toTile TileAttachmentQCOM`,
  },
  [
    ["OpDecorate %tile Binding 0", "", /needs a DescriptorSet and a Binding/],
    ["2D", "3D", /must be a 2D image/],
  ],
  "vulkan1.3",
);
