import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble, optimize } from "../../src/api/index.js";
import { Debug, debugOpOf } from "../../src/ir/debug.js";
import { walkModule } from "../../src/ir/walk.js";
import { Op } from "../../src/spirv/grammar/enums.generated.js";
import { irOf } from "../support/ir.js";
import { valid } from "../support/spirv.js";

const compiled = (source: string, options = {}) =>
  valid(
    compile(source, { from: "glsl", to: "spirv", stage: "compute", debug: "source", ...options })
      .code,
  );

const read = (words: Uint32Array) => irOf(words, { from: "spirv" });
const nodesOf = (module, op: Debug) => module.debug.nodes.filter((node) => debugOpOf(node) === op);
const plain = ({ operands }) => operands.slice(1).map(({ name, value }) => value ?? name);

function sitesOf(module, op: Op) {
  const sites = [];
  walkModule(module, (each) => each.op === op && sites.push(module.debug.siteOf(each.position)));
  return sites;
}

/** Line 2 has the function, and line 3 the call. */
const SOURCES = {
  glsl: `#version 450
layout(binding = 0) buffer B { int v[]; }; int twice(int n) { int sum = n + n; return sum; }
void main() { const int at = 1; v[at] = twice(v[0]); }`,
  hlsl: `RWStructuredBuffer<int> v;
int twice(int n) { int sum = n + n; return sum; }
[numthreads(1, 1, 1)] void main() { const int at = 1; v[at] = twice(v[0]); }`,
  wgsl: `@group(0) @binding(0) var<storage, read_write> v: array<i32, 2>;
fn twice(n: i32) -> i32 { let sum = n + n; return sum; }
@compute @workgroup_size(1) fn main() { let at = 1; v[at] = twice(v[0]); }`,
};

for (const [from, source] of Object.entries(SOURCES)) {
  test(`${from} has its text, functions, variables and columns`, () => {
    const module = read(compiled(source, { from, fileName: "twice" }));
    assert.deepEqual(nodesOf(module, Debug.Source).map(plain), [["twice", source]]);
    const locals = nodesOf(module, Debug.LocalVariable).map((node) => {
      const [name, , , line, , , , argument] = plain(node);
      return [name, plain(node.operands[2])[0], line, argument];
    });
    const int = from === "wgsl" ? "i32" : "int";
    assert.deepEqual(locals, [
      ["n", int, 2, 1],
      ["sum", int, 2, undefined],
      ["at", int, 3, undefined],
    ]);
    const [{ span, scope }] = sitesOf(module, Op.IAdd);
    assert.deepEqual([span[1].value, span[3].value], [2, source.split("\n")[1].indexOf("+") + 1]);
    assert.equal(plain(scope)[0], "twice");
    assert.equal(nodesOf(module, Debug.EntryPoint).length, 1);
  });

  test(`${from} says where optimized code was inlined`, () => {
    for (const words of [
      compiled(source, { from, optimize: true }),
      optimize(compiled(source, { from })),
    ]) {
      const [{ scope, inlinedAt }] = sitesOf(read(valid(words)), Op.IAdd);
      assert.equal(plain(scope)[0], "twice");
      assert.deepEqual(
        [plain(inlinedAt)[0], plain(inlinedAt.operands[2])[0]],
        [3, from === "hlsl" ? "mainBody" : "main"],
      );
    }
  });
}

test("a variable that hides another is out of scope once its block has ended", () => {
  const module = read(
    compiled(`#version 450
layout(binding = 0) buffer B { int v[]; };
void main() { int i = v[0]; { int i = v[1]; v[2] = -i; } v[3] = ~i; }`),
  );
  const [outer, inner] = nodesOf(module, Debug.LocalVariable).map(({ operands }) => operands[6]);
  assert.notEqual(outer, inner);
  assert.equal(sitesOf(module, Op.Not)[0].scope, outer);
});

test("an included file is a source of its own, however long", () => {
  const text = `${"// é\n".repeat(30_000)}int one() { return 1; }`;
  const words = compiled('#version 450\n#include "long"\nvoid main() { one(); }', {
    include: () => ({ fileName: "long", source: text }),
  });
  const module = read(words);
  const pieces = nodesOf(module, Debug.SourceContinued).map((node) => plain(node)[0]);
  assert.equal(plain(nodesOf(module, Debug.Source)[1])[1] + pieces.join(""), text);
  const [{ span }] = sitesOf(module, Op.ReturnValue);
  assert.deepEqual([plain(span[0])[0], span[1].value], ["long", 30_001]);
});

test("a buffer reference that points to its own type is described without a forward reference", () => {
  const words = compiled(`#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node { Node next; int n; };
layout(push_constant) uniform P { Node first; };
void main() { Node at = first.next; at.n = 1; }`);
  assert.doesNotMatch(disassemble(words), /ForwardRefs/);
});

test("lines survive the optimizer, unless they are stripped", () => {
  const words = compiled(SOURCES.glsl, { debug: true });
  assert.match(
    disassemble(valid(optimize(words))),
    /OpSource GLSL 450 [^]*OpLine %\w+ 2 \d+\s+%\w+ = OpIAdd/,
  );
  assert.doesNotMatch(disassemble(optimize(words, { strip: true })), /OpLine|OpSource/);
});
