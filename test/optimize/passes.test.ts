// Each pass alone, on the IR's text dump. The verifier runs after every one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { dump } from "../../src/ir/dump.js";
import { verify } from "../../src/ir/verify.js";
import { shareConstantTables } from "../../src/optimize/constant-tables.js";
import { removeDeadCode } from "../../src/optimize/dead-code.js";
import { removeUnusedFunctions } from "../../src/optimize/dead-declarations.js";
import { removeDeadStores } from "../../src/optimize/dead-stores.js";
import { convertIfs } from "../../src/optimize/if-conversion.js";
import { inlineForSpeed, inlineFunctions } from "../../src/optimize/inline.js";
import { localizePrivateVariables } from "../../src/optimize/localize.js";
import { removeOverwrittenStores } from "../../src/optimize/overwritten-stores.js";
import { simplify } from "../../src/optimize/simplify/index.js";
import { splitAggregates } from "../../src/optimize/split.js";
import { readThroughUniformCopies } from "../../src/optimize/uniform-copies.js";
import { unrollLoops } from "../../src/optimize/unroll.js";
import { accessWholeVectors } from "../../src/optimize/whole-vectors.js";
import { irOf } from "../support/ir.js";

const DECLARATIONS = `#version 450
layout(location = 0) flat in int i; layout(location = 1) flat in ivec2 v; layout(location = 0) out int o;
layout(binding = 0) uniform U { int list[8]; } u; int g;
int pick(int n) { if (n > 0) return 1; return 2; }`;

const inline = (module) => inlineFunctions(module, inlineForSpeed);
const unroll = (module) => unrollLoops(module, { marked: 0, unmarked: 32 });

/** The body of `main` after the passes, each of which must have changed something. */
function after(passes, body: string) {
  const module = irOf(`${DECLARATIONS}\nvoid main() { ${body} }`, {
    from: "glsl",
    stage: "fragment",
  });
  for (const pass of passes) {
    const before = dump(module.functions);
    pass(module);
    verify(module);
    assert.notEqual(dump(module.functions), before, `${pass.name} did nothing`);
  }
  return dump(module.entryPoints[0].fn.blocks[0]).trim();
}

test("inlining makes an early return an else", () => {
  const expected = `
%1: i32 = Load %i
%2: Function i32* = Variable
%3: bool = SGreaterThan %1, 0
If %3 {
  Store %2, 1
} else {
  Store %2, 2
}
%4: i32 = Load %2
Store %o, %4`;
  assert.equal(after([inline, removeUnusedFunctions], "o = pick(i);"), expected.trim());
});

test("a private global becomes a local", () => {
  const expected = `
%g: Function i32* = Variable
%1: i32 = Load %i
Store %g, %1
%2: i32 = Load %g
Store %o, %2`;
  assert.equal(after([localizePrivateVariables], "g = i; o = g;"), expected.trim());
});

test("a struct is split", () => {
  const expected = `
%s_b: Function i32* = Variable
%1: i32 = Load %i
Store %s_b, %1
%2: i32 = Load %s_b
Store %o, %2`;
  assert.equal(
    after([splitAggregates], "struct S { int a, b; } s; s.b = i; o = s.b;"),
    expected.trim(),
  );
});

test("a component is reached through its vector", () => {
  const expected = `
%1: i32x2 = Load %v
%w: Function i32x2* = Variable %1
%2: i32x2 = Load %w
%3: i32x2 = CompositeInsert 1, %2, 0
Store %w, %3
%4: i32x2 = Load %w
%5: i32 = CompositeExtract %4, 1
Store %o, %5`;
  assert.equal(after([accessWholeVectors], "ivec2 w = v; w.x = 1; o = w.y;"), expected.trim());
});

test("stores are forwarded, and constants folded", () => {
  const expected = `
%1: i32 = Load %i
%2: i32 = IAdd 6, %1
Store %o, %2`;
  assert.equal(
    after([simplify, removeDeadCode], "int n = 2; n *= 3; o = n + i * 1;"),
    expected.trim(),
  );
});

test("a common subexpression is shared", () => {
  const expected = `
%1: i32 = Load %i
%2: i32 = IAdd %1, 1
%3: i32 = IMul %2, %2
Store %o, %3`;
  assert.equal(after([simplify], "o = (i + 1) * (i + 1);"), expected.trim());
});

test("a chain of shuffles is shortened", () => {
  const expected = `
%1: i32x2 = Load %v
%2: i32 = CompositeExtract %1, 0
Store %o, %2`;
  assert.equal(after([simplify, removeDeadCode], "o = ivec4(v.yx, v).wzyx.z;"), expected.trim());
});

test("a constant branch is folded", () => {
  const expected = `
Store %o, 1`;
  assert.equal(
    after([simplify, removeDeadCode], "int n = 0; n++; if (n > 0) o = 1; else o = 2;"),
    expected.trim(),
  );
});

test("a dead store to a local goes", () => {
  const expected = `
%n: Function i32* = Variable
Store %n, 2
%1: i32 = Load %n
Store %o, %1`;
  assert.equal(after([removeDeadStores], "int n; n = 1; n = 2; o = n;"), expected.trim());
});

test("an overwritten output goes", () => {
  const expected = `
Store %o, 2`;
  assert.equal(after([removeOverwrittenStores], "o = 1; o = 2;"), expected.trim());
});

test("dead code goes", () => {
  const expected = `
Store %o, 1`;
  assert.equal(after([removeDeadCode], "int n = i * 2; if (n > 0) n++; o = 1;"), expected.trim());
});

test("a small branch becomes a selection", () => {
  const expected = `
%n: Function i32* = Variable 1
%1: i32 = Load %i
%2: bool = SGreaterThan %1, 0
%3: i32 = Load %n
%4: i32 = Select %2, 2, %3
Store %n, %4
%5: i32 = Load %n
Store %o, %5`;
  assert.equal(after([convertIfs], "int n = 1; if (i > 0) n = 2; o = n;"), expected.trim());
});

test("a short loop is unrolled", () => {
  const expected = `
%1: i32 = Load %o
%2: i32 = IAdd %1, 5
Store %o, %2
%3: i32 = IAdd %1, 11
Store %o, %3`;
  assert.equal(
    after([unroll, simplify, removeDeadCode], "for (int k = 0; k < 2; k++) o += k + 5;"),
    expected.trim(),
  );
});

test("a constant table is kept once", () => {
  const body = "int a[2] = int[](4, 5), b[2] = int[](4, 5); o = a[i] + b[i];";
  assert.equal(after([shareConstantTables], body).match(/Variable/g).length, 1);
});

test("a copy of a uniform array is read from the buffer", () => {
  const expected = `
%1: Uniform i32[8 by 16]* = AccessChain %u, 0
%2: i32 = Load %i
%3: Uniform i32* = AccessChain %1, %2
%4: i32 = Load %3
Store %o, %4`;
  assert.equal(
    after([readThroughUniformCopies, removeDeadCode], "int t[8] = u.list; o = t[i];"),
    expected.trim(),
  );
});
