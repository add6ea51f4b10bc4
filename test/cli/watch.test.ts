import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { on } from "node:events";
import { renameSync, rmSync, symlinkSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { COMMAND, Workspace } from "../support/command.js";
import { FRAGMENT, linked, VERTEX } from "../support/pairs.js";

const shader = (size: number | string, head = "") =>
  `#version 450\n${head}\nlayout(local_size_x = ${size}) in;\nvoid main() {}\n`;
const expected = (size: number) =>
  compile(shader(size), { from: "glsl", to: "spirv", stage: "compute" }).code;
const PATIENCE = { timeout: 60_000 };

/** Gives a function that waits for the next summary or bare error. */
function watching(t, workspace: Workspace, line: string) {
  const args = [COMMAND, "compile", ...line.split(" "), "--watch"];
  const child = spawn(process.execPath, args, { cwd: workspace.folder });
  t.after(() => child.kill());
  const lines = on(createInterface(child.stderr), "line");
  return async () => {
    for (;;) {
      const said = /^\d+ passed, \d+ failed|^error: .*/.exec((await lines.next()).value[0]);
      if (said) return said[0];
    }
  };
}

test("--watch repeats just the work that a change affects", PATIENCE, async (t) => {
  const workspace = new Workspace({
    "in/a.comp": shader("N", '#include "../lib/n.glsl"'),
    "in/b.comp": shader(2),
    "lib/n.glsl": "#define N 1",
  });
  const next = watching(t, workspace, "in --out-dir in --depfile in/all.d");
  assert.equal(await next(), "2 passed, 0 failed");
  workspace.write("lib/n.glsl", "#define N 5");
  assert.equal(await next(), "1 passed, 0 failed");
  assert.deepEqual(workspace.words("in/a.comp.spv"), expected(5));

  workspace.write("in/new/c.comp", shader("M", '#include "../../far/away/m.glsl"'));
  assert.equal(await next(), "0 passed, 1 failed");
  workspace.write("far/away/m.glsl", "#define M 6");
  assert.equal(await next(), "1 passed, 0 failed");
  assert.deepEqual(workspace.words("in/new/c.comp.spv"), expected(6));

  rmSync(workspace.path("in/b.comp.spv"));
  assert.equal(await next(), "1 passed, 0 failed");
  assert.deepEqual(workspace.words("in/b.comp.spv"), expected(2));
});

for (const input of ["in", "in/a.comp"]) {
  test(
    `--watch on ${input} outlives a folder that is deleted and restored`,
    PATIENCE,
    async (t) => {
      const workspace = new Workspace({ "in/a.comp": shader(1) });
      const next = watching(t, workspace, `${input} --out-dir out`);
      assert.equal(await next(), "1 passed, 0 failed");
      renameSync(workspace.path("in"), workspace.path("gone"));
      assert.match(await next(), /cannot read 'in/);
      workspace.write("other/a.comp", shader(2));
      renameSync(workspace.path("other"), workspace.path("in"));
      assert.equal(await next(), "1 passed, 0 failed");
      workspace.write("in/a.comp", shader(3));
      assert.equal(await next(), "1 passed, 0 failed");
      assert.deepEqual(workspace.words("out/a.comp.spv"), expected(3));
    },
  );
}

test(
  "--watch sees an include that comes to hide another, and a changed link",
  PATIENCE,
  async (t) => {
    const workspace = new Workspace({
      "a.comp": shader("N", '#include "n.h"'),
      "one/n.h": "#define N 1",
      "two/n.h": "#define N 2",
    });
    symlinkSync("one", workspace.path("lib"));
    const next = watching(t, workspace, "a.comp -I lib -o a.spv");
    await next();
    symlinkSync("two", workspace.path("new"));
    renameSync(workspace.path("new"), workspace.path("lib"));
    await next();
    assert.deepEqual(workspace.words("a.spv"), expected(2));
    workspace.write("n.h", "#define N 3");
    await next();
    assert.deepEqual(workspace.words("a.spv"), expected(3));
  },
);

test("--watch uses its workers again", PATIENCE, async (t) => {
  const source = shader("N", '#include "n.h"');
  const workspace = new Workspace({ "a.comp": source, "b.comp": source, "n.h": "#define N 1" });
  const next = watching(t, workspace, "a.comp b.comp --out-dir out -j 2");
  await next();
  workspace.write("n.h", "#define N 2");
  assert.equal(await next(), "2 passed, 0 failed");
  assert.deepEqual(workspace.words("out/b.comp.spv"), expected(2));
});

test("--watch links a stage again when its sibling appears or changes", PATIENCE, async (t) => {
  const workspace = new Workspace({ "a.frag": FRAGMENT });
  const next = watching(t, workspace, "a.frag -o a.wgsl");
  await next();
  for (const vertex of [VERTEX, `uniform mat4 first;\n${VERTEX}`]) {
    workspace.write("a.vert", vertex);
    await next();
    assert.equal(workspace.text("a.wgsl"), linked(vertex).fragment.code);
  }
});
