// Rules of single features. Each case is one edit to a small module that is valid.
import assert from "node:assert/strict";
import { test } from "node:test";
import { validate } from "spirant";

interface Parts {
  features?: string;
  addressing?: string;
  decorations?: string;
  declarations?: string;
  body?: string;
}

const moduleOf = (parts: Parts) => `OpCapability Shader ${parts.features ?? ""}
OpMemoryModel ${parts.addressing ?? "Logical"} GLSL450
OpEntryPoint GLCompute %main "main"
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
