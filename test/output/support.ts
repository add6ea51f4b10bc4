import { assemble } from "../../src/api/index.js";

/** A compute module over one buffer of ints, `%ints`, of which `%at0` and `%at1` point to the first two. */
export const computeModule = (body: string, decorations = "", declarations = "") =>
  assemble(`OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index
OpExecutionMode %main LocalSize 4 1 1
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %list ArrayStride 4
OpDecorate %block BufferBlock
OpMemberDecorate %block 0 Offset 0
OpDecorate %ints DescriptorSet 0
OpDecorate %ints Binding 0
${decorations}
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0
%zero = OpConstant %int 0
%one = OpConstant %int 1
%two = OpConstant %int 2
%list = OpTypeRuntimeArray %int
%block = OpTypeStruct %list
%toBlock = OpTypePointer Uniform %block
%toInt = OpTypePointer Uniform %int
%toInput = OpTypePointer Input %uint
%ints = OpVariable %toBlock Uniform
%index = OpVariable %toInput Input
${declarations}
%main = OpFunction %void None %signature
%start = OpLabel
%at0 = OpAccessChain %toInt %ints %zero %zero
%at1 = OpAccessChain %toInt %ints %zero %one
${body}
OpReturn
OpFunctionEnd`);
