import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble, validate } from "../../src/api/index.js";
import { Diagnostics } from "../../src/base/diagnostics.js";
import { loadModule } from "../../src/spirv/text/assemble.js";
import { validateModule } from "../../src/spirv/validate/index.js";
import { TARGETS } from "../../src/spirv/version.js";

const MODULE = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %color %coord
OpExecutionMode %main OriginUpperLeft
OpName %sum "sum"
OpDecorate %color Location 0
OpDecorate %coord BuiltIn FragCoord
OpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 16
OpDecorate %block DescriptorSet 0
OpDecorate %block Binding 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%Block = OpTypeStruct %vec4
%in = OpTypePointer Input %vec4
%out = OpTypePointer Output %vec4
%uniform = OpTypePointer Uniform %Block
%yes = OpConstantTrue %bool
%one = OpConstant %float 1
%color = OpVariable %out Output
%coord = OpVariable %in Input
%block = OpVariable %uniform Uniform
%main = OpFunction %void None %fn
%entry = OpLabel
%at = OpLoad %vec4 %coord
OpSelectionMerge %end None
OpBranchConditional %yes %then %end
%then = OpLabel
%sum = OpFAdd %vec4 %at %at
OpBranch %end
%end = OpLabel
OpStore %color %at
OpReturn
OpFunctionEnd`;

const problemsOf = (text: string, target = "vulkan1.0") => validate(text, { target });

test("the module that the others edit is valid", () => assert.deepEqual(problemsOf(MODULE), []));

const EDITS: [family: string, from: string, to: string, message: RegExp][] = [
  ["ids", "%at %at", "%at %nothing", /defined/],
  ["capabilities", "%bool = ", "%double = OpTypeFloat 64\n%bool = ", /Float64/],
  ["types", "%float 4", "%float 5", /component/],
  ["operands", "%at %at", "%at %one", /operand|type/i],
  ["memory", "OpStore %color", "OpStore %coord", /Input|read-only/],
  ["dominance", "OpStore %color %at", "OpStore %color %sum", /dominate/],
  ["structure", "OpSelectionMerge %end None\n", "", /merge|structured/i],
  ["block layout", "Offset 16", "Offset 4", /align|multiple/],
  ["interfaces", "OpDecorate %color Location 0\n", "", /Location/],
  ["built-ins", "BuiltIn FragCoord", "BuiltIn FrontFacing", /FrontFacing/],
  ["function types", "%yes = ", "%to = OpTypePointer Private %fn\n%yes = ", /function type/],
  ["precision", "%Block Block", "%Block Block OpDecorate %Block RelaxedPrecision", /Relaxed/],
  ["components", "%block Binding 0", "%block Binding 0 OpDecorate %block Component 0", /Input/],
  ["duplicate types", "%yes = ", "%again = OpTypeVector %float 4\n%yes = ", /already declared/],
  [
    "constants",
    "%color = ",
    "%s = OpSpecConstant %float 1 %v = OpConstantComposite %vec4 %s %s %s %s %color = ",
    /OpSpecConstantComposite/,
  ],
  ["execution modes", "OriginUpperLeft", "OriginLowerLeft", /Origin/],
];

for (const [family, from, to, message] of EDITS) {
  test(`a mistake in ${family} is found, with its line`, () => {
    const [problem] = problemsOf(MODULE.replace(from, to));
    assert.match(problem.message, message);
    assert.ok(problem.line > 0);
  });
}

test("a message shows the instruction with friendly names", () => {
  const [problem] = problemsOf(MODULE.replace("%at %at", "%at %one"));
  assert.equal(problem.line, 32);
  assert.match(JSON.stringify(problem), /%sum = OpFAdd/);
});

test("Vulkan's rules apply only with a Vulkan target", () => {
  assert.deepEqual(problemsOf(MODULE.replace("OriginUpperLeft", "OriginLowerLeft"), "spv1.0"), []);
});

test("in Vulkan, a sampled image is not NonWritable", () => {
  const withImage = (sampled: number) =>
    MODULE.replace(
      "%void = ",
      "OpDecorate %t NonWritable OpDecorate %t DescriptorSet 0 OpDecorate %t Binding 1 $&",
    ).replace(
      "%yes = ",
      `%image = OpTypeImage %float 2D 0 0 0 ${sampled} Rgba8
      %handle = OpTypePointer UniformConstant %image %t = OpVariable %handle UniformConstant $&`,
    );
  assert.deepEqual(problemsOf(withImage(2)), []);
  assert.match(problemsOf(withImage(1))[0].message, /for storage images/);
});

test("only Vulkan keeps Index to fragment shaders", () => {
  const text = MODULE.replace("Fragment", "Vertex")
    .replace("OpExecutionMode %main OriginUpperLeft", "")
    .replace("BuiltIn FragCoord", "Location 0 OpDecorate %color Index 0");
  assert.deepEqual(problemsOf(text, "spv1.0"), []);
  assert.match(problemsOf(text)[0].message, /Index/);
});

test("a mixed dot product's second vector is unsigned", () => {
  const dotting = (signedness: number) =>
    MODULE.replace("Shader", "Shader OpCapability DotProduct OpCapability DotProductInputAll")
      .replace(
        "%yes = ",
        `%int = OpTypeInt 32 ${signedness} %pair = OpTypeVector %int 2 %v = OpConstantNull %pair $&`,
      )
      .replace("OpFAdd %vec4 %at %at", "OpSUDot %int %v %v")
      .replace('"main"', "$& %block");
  assert.deepEqual(problemsOf(dotting(0), "vulkan1.3"), []);
  assert.match(problemsOf(dotting(1), "vulkan1.3")[0].message, /operand 2 of OpSUDot/);
});

test("Flatten and DontFlatten are only hints, and may go together", () => {
  assert.deepEqual(problemsOf(MODULE.replace("%end None", "%end Flatten|DontFlatten")), []);
});

test("built-in members need a Block, with or without Vulkan", () => {
  const text = MODULE.replace("OpDecorate %coord BuiltIn", "OpMemberDecorate %Bare 0 BuiltIn")
    .replace(
      "%in = OpTypePointer Input %vec4",
      "%Bare = OpTypeStruct %vec4 %in = OpTypePointer Input %Bare",
    )
    .replace("OpLoad %vec4 %coord", "OpUndef %vec4");
  assert.match(problemsOf(text, "spv1.0")[0].message, /must be a Block/);
});

function problemsForText(text: string) {
  const diagnostics = new Diagnostics();
  const settings = { ...TARGETS["spv1.6"], scalarBlockLayout: true, isForText: true };
  validateModule(loadModule(text, diagnostics), settings, diagnostics);
  return diagnostics.list;
}

const RECURSION = `%call = OpFunctionCall %void %self OpReturn OpFunctionEnd
%self = OpFunction %void None %fn %top = OpLabel %again = OpFunctionCall %void %self OpReturn`;

const NOT_IN_TEXT: [what: string, from: string, to: string, message: RegExp][] = [
  ["recursion", "OpReturn", RECURSION, /recursion/],
  ["a built-in of the wrong type", "BuiltIn FragCoord", "BuiltIn FrontFacing", /must be a bool/],
  ["a built-in of another stage", "BuiltIn FragCoord", "BuiltIn Position", /Fragment entry/],
  [
    "OpenGL's vertex id of the wrong type",
    "BuiltIn FragCoord",
    "BuiltIn VertexId",
    /VertexId must be/,
  ],
  ["a component past the fourth", "Location 0", "Location 0 OpDecorate %color Component 1", /fit/],
  [
    "a store to a uniform",
    "OpReturn",
    "%b = OpUndef %Block OpStore %block %b OpReturn",
    /read-only/,
  ],
];

for (const [what, from, to, message] of NOT_IN_TEXT) {
  test(`${what} is valid SPIR-V, but not for a shading language`, () => {
    const text = MODULE.replace(from, to);
    assert.deepEqual(problemsOf(text, "spv1.0"), []);
    assert.match(problemsForText(text)[0].message, message);
  });
}

test("a shading language needs none of Vulkan's locations and bindings", () => {
  assert.deepEqual(problemsForText(MODULE.replace(/.*(Location|Binding|Set) 0/g, "")), []);
});

test("a subpass input is read at the origin, unless the module stays SPIR-V", () => {
  const source = `#version 450
layout(binding = 0, input_attachment_index = 0) uniform subpassInput earlier;
layout(location = 0) out vec4 color;
void main() { color = subpassLoad(earlier); }`;
  const { code } = compile(source, { from: "glsl", to: "spirv", stage: "fragment" });
  const text = disassemble(code).replace(
    /(%\w+) = OpConstant(?:Null|Composite) (%v2int).*/,
    "%far = OpConstant %int 3 $1 = OpConstantComposite $2 %far %far",
  );
  assert.deepEqual(problemsOf(text, "spv1.0"), []);
  assert.match(problemsOf(text)[0].message, /SubpassData-04660/);
  assert.match(problemsForText(text)[0].message, /constant \(0, 0\)/);
});

test("two varyings without a location cannot be told apart in a shading language", () => {
  const text = MODULE.replace('"main" %color', '"main" %other %color').replace(
    "%color = OpVariable",
    "%other = OpVariable %out Output %color = OpVariable",
  );
  assert.deepEqual(problemsOf(text, "spv1.0"), []);
  assert.match(problemsForText(text)[0].message, /both use component 0 of location 0/);
});
