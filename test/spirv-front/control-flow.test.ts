import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { writeSpirv } from "../../src/back/spirv/index.js";
import { verify } from "../../src/ir/verify.js";
import { makeExitsSingleLevel } from "../../src/lower/shared/single-level-exits.js";
import { randomFlow } from "./random-flow.js";
import { outline, read, run, shader } from "./support.js";

const shapeOf = (body: string, more?) => outline(read(shader(body, more), { isForText: true }));
const START = "%x = OpLoad %int %in | %p = OpSLessThan %bool %x %c5";

test("a selection is an If, and its one phi is what the If yields", () => {
  const shape = shapeOf(`${START}
    OpSelectionMerge %m None | OpBranchConditional %p %a %b
    %a = OpLabel | OpBranch %m
    %b = OpLabel | %n = OpSNegate %int %x | OpBranch %m
    %m = OpLabel | %r = OpPhi %int %c1 %a %n %b | OpStore %out %r | OpReturn`);
  assert.match(shape, /%3 = If %2 { Yield 1 } else { %4 = SNegate %1; Yield %4 }; Store %out, %3$/);
});

test("glslang's && and || get the shapes of a short circuit", () => {
  const chain = (condition: string) =>
    shapeOf(`${START} | %not = OpLogicalNot %bool %p
      OpSelectionMerge %m None | OpBranchConditional ${condition} %a %m
      %a = OpLabel | %q = OpIEqual %bool %x %c2 | OpBranch %m
      %m = OpLabel | %r = OpPhi %bool %p %entry %q %a | OpReturn`);
  assert.match(chain("%p"), /If %2 { %5 = IEqual %1, 2; Yield %5 } else { Yield false }$/);
  assert.match(chain("%not"), /If %2 { Yield true } else { %5 = IEqual %1, 2; Yield %5 }$/);
});

test("a temporary that both arms set is a conditional, unless it is read again", () => {
  const choice = (rest: string) =>
    shapeOf(`%t = OpVariable %local Function | ${START}
      OpSelectionMerge %m None | OpBranchConditional %p %a %b
      %a = OpLabel | OpStore %t %c1 | OpBranch %m
      %b = OpLabel | OpStore %t %c2 | OpBranch %m
      %m = OpLabel | %r = OpLoad %int %t | OpStore %out %r | ${rest} | OpReturn`);
  assert.match(choice(""), /^%1 = Load.*If %2 { Yield 1 } else { Yield 2 }; Store %out, %3$/);
  assert.match(choice("%again = OpLoad %int %t"), /{ Store %1, 1 } else { Store %1, 2 }/);
});

const COUNTING = (step: string, tail: string) => `OpBranch %h
  %h = OpLabel | %i = OpPhi %int %c0 %entry %next %t | %sum = OpPhi %int %c1 %entry %more %t
  %p = OpSLessThan %bool %i %c4 | OpLoopMerge %m %t None | OpBranchConditional %p %b %m
  %b = OpLabel | %more = OpIAdd %int %sum %i | ${step} | OpBranch %t
  %t = OpLabel | ${tail} | OpBranch %h
  %m = OpLabel | OpStore %out %sum | OpReturn`;

test("a counter is stepped in the continuing block, wherever the module computes it", () => {
  const step = "%next = OpIAdd %int %i %c1";
  for (const body of [COUNTING(step, ""), COUNTING("", step)]) {
    const shape = shapeOf(body, { annotations: `OpName %i "i"` });
    assert.match(shape, /continuing { %\d+ = Load %i; %\d+ = IAdd %\d+, 1; Store %i, %\d+ }/);
    assert.deepEqual(run(read(shader(body), { isForText: true })), [7]);
  }
});

test("phis that swap change at once, and keep their last values after the loop", () => {
  const module = read(
    shader(`OpBranch %h
      %h = OpLabel | %a = OpPhi %int %c1 %entry %b %h | %b = OpPhi %int %c2 %entry %a %h
      %i = OpPhi %int %c0 %entry %j %h | %j = OpIAdd %int %i %c1 | %p = OpSLessThan %bool %j %c4
      OpLoopMerge %m %h None | OpBranchConditional %p %h %m
      %m = OpLabel | OpStore %out %a | OpStore %out %b | OpStore %out %i | OpReturn`),
  );
  assert.deepEqual(run(module), [2, 1, 3]);
});

test("a do-while keeps its test in the continuing block", () => {
  const shape = shapeOf(`OpBranch %h
    %h = OpLabel | OpLoopMerge %m %t Unroll | OpBranch %b
    %b = OpLabel | OpStore %out %c1 | OpBranch %t
    %t = OpLabel | ${START} | OpBranchConditional %p %h %m
    %m = OpLabel | OpReturn`);
  assert.match(
    shape,
    /^%1 = Loop 1 { Store %out, 1 } continuing {.*If %3 { } else { Break %1 } }$/,
  );
});

test("a loop with no exit drops its merge block, and unreachable blocks are dropped", () => {
  const shape = shapeOf(`OpBranch %h
    %h = OpLabel | OpLoopMerge %m %h None | OpBranch %h
    %m = OpLabel | OpStore %out %c1 | OpReturn
    %lost = OpLabel | OpStore %out %c2 | OpReturn`);
  assert.equal(shape, "%1 = Loop { }");
});

test("cases are ordered so that they fall through, the default included", () => {
  const shape = shapeOf(`${START} | OpSelectionMerge %m None | OpSwitch %x %d 1 %a 2 %a 3 %b 4 %m
    %a = OpLabel | OpStore %out %c1 | OpBranch %d
    %d = OpLabel | OpStore %out %c2 | OpBranch %b
    %b = OpLabel | OpStore %out %c3 | OpBranch %m
    %m = OpLabel | OpReturn`);
  assert.equal(
    shape.slice(shape.indexOf("Case")),
    "Case 1, 2 { Store %out, 1; Fallthrough }; Case [default] { Store %out, 2; Fallthrough }; " +
      "Case 3 { Store %out, 3 }; Case 4 { } }",
  );
});

test("a switch that only wraps code is dropped", () => {
  const shape = shapeOf(`OpSelectionMerge %m None | OpSwitch %c0 %d
    %d = OpLabel | OpStore %out %c1 | OpBranch %m
    %m = OpLabel | OpReturn`);
  assert.equal(shape, "Store %out, 1");
});

test("a long run of early exits does not nest without end", () => {
  const exits = Array.from(
    { length: 3000 },
    (_, i) => `%b${i} = OpLabel | OpStore %out %c1 | OpBranchConditional %p %m %b${i + 1}`,
  );
  const module = read(
    shader(`${START} | OpSelectionMerge %m None | OpSwitch %c0 %b0 | ${exits.join(" | ")}
      %b3000 = OpLabel | OpBranch %m | %m = OpLabel | OpStore %out %c2 | OpReturn`),
  );
  assert.deepEqual(run(module, 0), [1, 2]);
  assert.equal(run(module, 9, 5000).length, 3001);
});

test("a pointer from inside a construct is computed again after it", () => {
  const declarations = `%list = OpTypeArray %int %c4 | %lists = OpTypePointer Private %list
    %all = OpVariable %lists Private`.replaceAll(" | ", "\n");
  const shape = shapeOf(
    `${START} | OpSelectionMerge %m None | OpBranchConditional %p %a %b
    %a = OpLabel | %at = OpAccessChain %private %all %x | OpBranch %m
    %b = OpLabel | OpReturn
    %m = OpLabel | OpStore %at %c1 | OpReturn`,
    { declarations },
  );
  assert.match(shape, /else { Return }; %5 = AccessChain %4, %1; Store %5, 1$/);
});

test("a break from a loop inside a switch becomes a flag", () => {
  const module = read(
    shader(`${START} | OpBranch %h
      %h = OpLabel | OpLoopMerge %m %t None | OpBranch %s
      %s = OpLabel | OpSelectionMerge %after None | OpSwitch %x %after 1 %a
      %a = OpLabel | OpBranch %m
      %after = OpLabel | OpStore %out %c1 | OpBranch %t
      %t = OpLabel | OpBranch %h
      %m = OpLabel | OpStore %out %c2 | OpReturn`),
  );
  assert.match(outline(module), /Case 1 { Break %3 }/);
  makeExitsSingleLevel(module);
  assert.match(
    outline(module),
    /{ Store %leaving, true; Break %4 } }; %5 = Load %leaving; If %5 { Break %3 }/,
  );
  assert.deepEqual(run(module, 1), [2]);
  assert.deepEqual(run(module, 0, 3), [1, 1, 1]);
});

test("a function with no far jump is left as it is", () => {
  const module = read(shader(COUNTING("", "%next = OpIAdd %int %i %c1")));
  const body = module.functions[0].blocks[0];
  makeExitsSingleLevel(module);
  assert.equal(module.functions[0].blocks[0], body);
});

test("random control flow runs the same once structured, single-level, and written again", () => {
  const choices = fc.infiniteStream(fc.noBias(fc.nat(839)));
  const property = fc.property(choices, fc.boolean(), fc.nat(999), (stream, isForText, input) => {
    const { text, model } = randomFlow((bound) => stream.next().value % bound);
    const expected = model(input, 80);
    const module = read(text, { isForText });
    assert.deepEqual(run(module, input, 80), expected);
    makeExitsSingleLevel(module);
    verify(module);
    assert.deepEqual(run(module, input, 80), expected);
    assert.deepEqual(run(read(writeSpirv(module)), input, 80), expected);
  });
  fc.assert(property, { seed: 4, numRuns: 150 });
});
