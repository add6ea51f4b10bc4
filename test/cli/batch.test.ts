import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { on } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { COMMAND, Workspace } from "../support/command.js";

const shader = (size: number | string, head = "") =>
  `#version 450\n${head}\nlayout(local_size_x = ${size}) in;\nvoid main() {}\n`;
const expected = (size: number) =>
  compile(shader(size), { from: "glsl", to: "spirv", stage: "compute" }).code;

test("a folder's shaders are found, and its headers and outputs are not", () => {
  const workspace = new Workspace({
    "a.comp": shader(1),
    "post/b.COMP.glsl": shader(2),
    "c.glsl": shader(3, "#pragma shader_stage(compute)"),
    "header.glsl": "float f();",
    "notes.txt": "",
    ".hidden/d.comp": "bad",
    "node_modules/e.comp": "bad",
    "out/earlier.comp": "bad",
  });
  assert.equal(workspace.spirant("compile . a.comp --out-dir out").status, 0);
  const outputs = ["a.comp.spv", "c.glsl.spv", "earlier.comp", "post/b.COMP.glsl.spv"];
  assert.deepEqual(workspace.list("out"), outputs);
  assert.deepEqual(workspace.words("out/post/b.COMP.glsl.spv"), expected(2));
});

test("bad shaders do not stop the rest, and nothing depends on the number of workers", () => {
  const sizes = Array.from({ length: 30 }, (_, i) => i + 10);
  const workspace = new Workspace(
    Object.fromEntries(sizes.map((n) => [`in/${n}.comp`, shader(n % 7 ? n : "oops")])),
  );
  const good = sizes.filter((n) => n % 7);
  for (const workers of [1, 3]) {
    const { status, stderr } = workspace.spirant(`compile in --out-dir ${workers} -j ${workers}`);
    assert.equal(status, 1);
    assert.deepEqual(
      stderr.match(/^in.\d+/gm).map((path) => path.slice(3)),
      ["14", "21", "28", "35"],
    );
    assert.equal(workspace.list(`${workers}`).length, good.length);
    for (const n of good)
      assert.deepEqual(workspace.words(`${workers}/${n}.comp.spv`), expected(n));
  }
});

test("permutations multiply, and an error names its own", () => {
  const head =
    "#ifdef WIDE\n#define K 10\n#else\n#define K 1\n#endif\n#if N * K == 30\n#error\n#endif";
  const workspace = new Workspace({ "a.comp": shader("N * K", head) });
  const { stderr } = workspace.spirant("compile a.comp --permute N=2,3 --permute WIDE --out-dir o");
  assert.match(stderr, /note: with N=3 WIDE=1/);
  assert.deepEqual(workspace.list("o"), [
    "a.comp.N_2.WIDE.spv",
    "a.comp.N_2.spv",
    "a.comp.N_3.spv",
  ]);
  assert.deepEqual(workspace.words("o/a.comp.N_2.WIDE.spv"), expected(20));
  assert.deepEqual(workspace.words("o/a.comp.N_3.spv"), expected(3));
});

test("--watch repeats just the work that a change affects", { timeout: 60_000 }, async (t) => {
  const workspace = new Workspace({
    "in/a.comp": shader("N", '#include "../lib/n.glsl"'),
    "in/b.comp": shader(2),
    "lib/n.glsl": "#define N 1",
  });
  const args = [COMMAND, "compile", "in", "--out-dir", "in/out", "--watch"];
  const child = spawn(process.execPath, args, { cwd: workspace.folder });
  t.after(() => child.kill());
  const lines = on(createInterface(child.stderr), "line");
  async function nextSummary() {
    for (;;) {
      const summary = /^\d+ passed, \d+ failed/.exec((await lines.next()).value[0]);
      if (summary) return summary[0];
    }
  }

  assert.equal(await nextSummary(), "2 passed, 0 failed");
  workspace.write("lib/n.glsl", "#define N 5");
  assert.equal(await nextSummary(), "1 passed, 0 failed");
  assert.deepEqual(workspace.words("in/out/a.comp.spv"), expected(5));

  workspace.write("in/c.comp", shader("M", '#include "m.glsl"'));
  assert.equal(await nextSummary(), "0 passed, 1 failed");
  workspace.write("in/m.glsl", "#define M 6");
  assert.equal(await nextSummary(), "1 passed, 0 failed");
  assert.deepEqual(workspace.words("in/out/c.comp.spv"), expected(6));
});
