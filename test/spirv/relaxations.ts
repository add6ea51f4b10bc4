// Modules that break one rule of Vulkan 1.0, with every flag of spirv-val that lets them pass.
import { LIMITS, RELAXATIONS } from "../../src/spirv/validate/settings.js";

function shader({
  head = "",
  listed = "",
  mode = "LocalSize 1 1 1",
  notes = "",
  globals = "",
  body = "",
  functions = "",
}) {
  return `OpCapability Shader
${head}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" ${listed}
OpExecutionMode${mode.includes("Id") ? "Id" : ""} %main ${mode}
${notes}
%void = OpTypeVoid
%action = OpTypeFunction %void
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%vec3 = OpTypeVector %float 3
%one = OpConstant %int 1
%two = OpConstant %int 2
%floats = OpTypeArray %float %two
%local = OpTypePointer Function %int
${globals}
%main = OpFunction %void None %action
%entry = OpLabel
${body}
OpReturn
OpFunctionEnd
${functions}`;
}

const BOUND = "OpDecorate %b DescriptorSet 0\nOpDecorate %b Binding 0";

const block = (second: string, offset: number, storage = "Uniform") => ({
  notes: `OpDecorate %B Block
OpMemberDecorate %B 0 Offset 0
OpMemberDecorate %B 1 Offset ${offset}
OpDecorate %floats ArrayStride 4
${storage === "Uniform" ? BOUND : ""}`,
  globals: `%B = OpTypeStruct %float ${second}
%pointer = OpTypePointer ${storage} %B
%b = OpVariable %pointer ${storage}`,
});

const SCALAR = ["scalar-block-layout", "skip-block-layout"];
const POINTERS = ["relax-logical-pointer", "before-hlsl-legalization"];

const IMAGE = `%image = OpTypeImage %float 1D 0 0 0 1 Unknown
%pointer = OpTypePointer UniformConstant %image
%b = OpVariable %pointer UniformConstant
%vec4 = OpTypeVector %float 4`;

const CASES = [
  ["a vector aligned as its components", block("%vec3", 4), ["relax-block-layout", ...SCALAR]],
  ["a vector that straddles", block("%vec3", 8), SCALAR],
  ["a tight array of uniforms", block("%floats", 4), ["uniform-buffer-standard-layout", ...SCALAR]],
  ["members that overlap", block("%float", 0), ["skip-block-layout"]],
  [
    "a scalar layout in a workgroup",
    {
      ...block("%vec3", 8, "Workgroup"),
      head: 'OpCapability WorkgroupMemoryExplicitLayoutKHR\nOpExtension "SPV_KHR_workgroup_memory_explicit_layout"',
    },
    ["workgroup-scalar-block-layout", "skip-block-layout"],
    "vulkan1.2",
  ],
  [
    "a store of a struct's twin",
    {
      globals:
        "%A = OpTypeStruct %int\n%B = OpTypeStruct %int\n%toA = OpTypePointer Function %A\n%b = OpConstantNull %B",
      body: "%a = OpVariable %toA Function\nOpStore %a %b",
    },
    ["relax-struct-store"],
  ],
  [
    "a store of another struct",
    {
      globals:
        "%A = OpTypeStruct %int\n%B = OpTypeStruct %float\n%toA = OpTypePointer Function %A\n%b = OpConstantNull %B",
      body: "%a = OpVariable %toA Function\nOpStore %a %b",
    },
    [],
  ],
  [
    "a variable that holds a pointer",
    {
      globals: "%holder = OpTypePointer Function %local",
      body: "%a = OpVariable %local Function\n%p = OpVariable %holder Function\nOpStore %p %a\n%q = OpLoad %local %p",
    },
    POINTERS,
  ],
  [
    "a pointer as a result",
    {
      globals: "%same = OpTypeFunction %local %local",
      functions:
        "%f = OpFunction %local None %same\n%p = OpFunctionParameter %local\n%l = OpLabel\nOpReturnValue %p\nOpFunctionEnd",
    },
    POINTERS,
  ],
  ["a size by ids", { mode: "LocalSizeId %one %one %one" }, ["allow-localsizeid"], "vulkan1.2"],
  [
    "a fetch with an offset that may vary",
    {
      head: "OpCapability Sampled1D\nOpCapability ImageGatherExtended",
      notes: BOUND,
      globals: IMAGE,
      body: "%i = OpLoad %image %b\n%t = OpImageFetch %vec4 %i %one Offset %one",
    },
    ["allow-offset-texture-operand", "before-hlsl-legalization"],
  ],
  [
    "an image in a struct",
    { head: "OpCapability Sampled1D", notes: BOUND, globals: `${IMAGE}\n%S = OpTypeStruct %image` },
    ["before-hlsl-legalization"],
  ],
  [
    "the bits of a long",
    {
      head: "OpCapability Int64",
      globals: "%long = OpTypeInt 64 0\n%n = OpConstant %long 3",
      body: "%c = OpBitCount %int %n",
    },
    ["allow-vulkan-32-bit-bitwise"],
  ],
];

/** Each has the flags to try it with, and whether it then passes. */
export const RELAXED = CASES.map(([name, parts, passing, target = "vulkan1.0"]) => ({
  name,
  target,
  text: shader(parts),
  trials: [undefined, ...RELAXATIONS].map((relaxation) => ({
    relaxation,
    passes: passing.includes(relaxation),
  })),
}));

/** It has two of whatever a limit counts. */
export const TWO_OF_EACH = shader({
  globals: `%inner = OpTypeStruct %int %int
%outer = OpTypeStruct %inner %inner
%private = OpTypePointer Private %outer
%part = OpTypePointer Private %int
%g = OpVariable %private Private
%h = OpVariable %private Private
%pair = OpTypeFunction %void %int %int`,
  body: `%a = OpVariable %local Function
%b = OpVariable %local Function
%p = OpAccessChain %part %g %one %one
OpSelectionMerge %end None
OpSwitch %one %end 1 %case 2 %case
%case = OpLabel
OpSelectionMerge %done None
OpSwitch %one %deep
%deep = OpLabel
OpBranch %done
%done = OpLabel
OpBranch %end
%end = OpLabel`,
});

export const LIMIT_TRIALS = Object.keys(LIMITS).flatMap((limit) => [
  { limit, most: 1, passes: false },
  { limit, most: limit === "id-bound" ? 99 : 2, passes: true },
]);
