// The command's cache of compiled code, and its stack traces, on a copy of the package.
import assert from "node:assert/strict";
import { cpSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { ROOT, Workspace } from "../support/command.js";

const SOURCE = "#version 450\nlayout(local_size_x = 7) in;\nvoid main() {}";
const { code } = compile(SOURCE, { from: "glsl", to: "wgsl", stage: "compute" });

function installed() {
  const workspace = new Workspace({ "a.comp": SOURCE });
  for (const name of ["cli.cjs", "node"])
    cpSync(join(ROOT, "dist", name), workspace.path(`dist/${name}`), { recursive: true });
  const run = (...settings: string[]) =>
    workspace.run("env", [
      ...["-u", "NODE_COMPILE_CACHE", `XDG_CACHE_HOME=${workspace.path("cache")}`, ...settings],
      ...[process.execPath, "dist/cli.cjs", "compile", "a.comp", "--to", "wgsl"],
    ]);
  /** Keeps the file's length and its time, which is all that a careless cache would look at. */
  function edit(name: string, from: RegExp, to: string) {
    const { atime, mtime } = statSync(workspace.path(name));
    workspace.write(name, workspace.text(name).replace(from, to));
    utimesSync(workspace.path(name), atime, mtime);
  }
  return { workspace, run, edit };
}

test("a second run uses the cache, and a damaged one is replaced", () => {
  const { workspace, run } = installed();
  run();
  const entries = workspace.list("cache").map((name) => `cache/${name}`);
  const times = () => entries.map((name) => statSync(workspace.path(name)).mtimeMs);
  const before = times();
  assert.equal(run().stdout, code);
  assert.ok(entries.length > 3);
  assert.deepEqual(times(), before);

  const DAMAGE = [
    (bytes: Buffer) => bytes.map((byte, i) => (i > 40 && i % 97 === 0 ? byte ^ 4 : byte)),
    (bytes: Buffer) => bytes.subarray(0, bytes.length >> 1),
    (bytes: Buffer) => bytes.subarray(0, 0),
  ];
  for (const damage of DAMAGE) {
    for (const name of entries) workspace.write(name, damage(readFileSync(workspace.path(name))));
    const { status, stdout, stderr } = run();
    assert.deepEqual([status, stdout, stderr], [0, code, ""]);
    for (const name of entries) assert.ok(statSync(workspace.path(name)).size > 0);
  }
});

test("an edited file runs as it is now", () => {
  const { run, edit } = installed();
  run();
  edit("dist/node/to-wgsl.cjs", /@workgroup_size/g, "@WORKGROUP_SIZE");
  assert.match(run().stdout, /@WORKGROUP_SIZE\(7/);
});

test("the cache can be turned off, and need not be writable", () => {
  const { workspace, run } = installed();
  assert.equal(run("NODE_DISABLE_COMPILE_CACHE=1").stdout, code);
  assert.deepEqual(workspace.list("cache"), []);
  workspace.write("cache", "a file");
  assert.equal(run().stdout, code);
});

test("a bug's stack names the functions and the lines of the source", () => {
  const { workspace, run } = installed();
  workspace.write(
    "fault.cjs",
    `TextEncoder.prototype.encodeInto = () => { throw new Error("broken"); };`,
  );
  const lines = readFileSync(join(ROOT, "src/base/character-codes.ts"), "utf8").split("\n");
  const line = lines.findIndex((text) => text.includes("encodeInto")) + 1;
  for (const cache of ["A=fills", "A=uses", "NODE_DISABLE_COMPILE_CACHE=1"]) {
    const { stderr } = run(cache, "NODE_OPTIONS=--require ./fault.cjs");
    assert.match(stderr, new RegExp(`characterCodes .*src.base.character-codes\\.ts:${line}:`));
  }
});
