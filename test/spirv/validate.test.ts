import assert from "node:assert/strict";
import { test } from "node:test";
import { validate } from "spirant";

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
