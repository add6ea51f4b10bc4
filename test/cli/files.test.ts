// No command loses a file, or takes a cut-off one for a whole one.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, linkSync, mkdirSync, statSync, symlinkSync, watch } from "node:fs";
import { test } from "node:test";
import { compile, disassemble } from "../../src/api/index.js";
import { COMMAND, Workspace } from "../support/command.js";

const shader = (size: number | string, head = "") =>
  `#version 450\n${head}\nlayout(local_size_x = ${size}) in;\nvoid main() {}\n`;
const words = (source: string) =>
  compile(source, { from: "glsl", to: "spirv", stage: "compute" }).code;

const LONG = shader(
  1,
  Array.from({ length: 99 }, (_, i) => `layout(binding = ${i}) uniform sampler2D map${i};`).join(
    "\n",
  ),
);

const inShell = (workspace: Workspace, script: string) =>
  workspace.run("bash", ["-c", script.replace("spirant", `"${process.execPath}" "${COMMAND}"`)]);

const WRITERS = [
  "compile a.comp -o out.spv",
  "reflect a.comp -o out.spv",
  "dis a.spv -o out.spv",
  "glslc a.comp -o out.spv",
  "glslang -V a.comp -o out.spv",
  "spirv-remap -i a.spv -o out.spv",
];

for (const line of WRITERS) {
  test(`on a full disk, ${line} fails and keeps the old file`, () => {
    const workspace = new Workspace({ "a.comp": LONG, "a.spv": words(LONG), "out.spv": "old" });
    const { status, stderr } = inShell(workspace, `ulimit -f 1; spirant ${line}`);
    assert.match(stderr, /cannot write 'out.spv': file too large/);
    assert.notEqual(status, 0);
    assert.deepEqual(workspace.list(), ["a.comp", "a.spv", "out.spv"]);
    assert.equal(workspace.text("out.spv"), "old");
  });
}

for (const line of [
  "compile --help",
  "compile a.comp --listing",
  "glslc -S a.comp -o -",
  "glslang -h",
]) {
  test(`${line} copes with a standard output that is full or closed`, () => {
    const workspace = new Workspace({ "a.comp": LONG });
    for (const script of [`ulimit -f 1; spirant ${line} > out`, `spirant ${line} > /dev/full`]) {
      const { status, stderr } = inShell(workspace, script);
      assert.match(stderr, /^.*cannot write '<stdout>'.*\n$/);
      assert.notEqual(status, 0);
    }
    const { status, stderr } = inShell(workspace, `set -o pipefail; spirant ${line} | true`);
    assert.deepEqual([status, stderr], [0, ""]);
  });
}

test("a full standard error leaves the status as it is", () => {
  const workspace = new Workspace();
  assert.equal(inShell(workspace, "spirant compile missing.comp -o a.spv 2> /dev/full").status, 2);
});

const SOURCES = {
  "a.comp": shader("N", '#include "n.glsl"'),
  "b.comp": shader("1", '#include "a.comp.glsl"'),
  "a.comp.glsl": "// A header.",
  "n.glsl": "#define N 1",
  "m.spvasm": disassemble(words(shader(1))),
  "m.spv": words(shader(1)),
  "sub/m.spv": words(shader(2)),
};

const OVERWRITERS = [
  "compile a.comp -o link.comp",
  "compile link.comp -o a.comp",
  "compile a.comp -o hard.comp",
  "compile a.comp -o here/a.comp",
  "compile a.comp -o n.glsl",
  "compile a.comp -o out.spv --depfile n.glsl",
  "compile a.comp b.comp --to glsl --out-dir .",
  "compile - --file-name x.comp -o a.comp < a.comp",
  "reflect a.comp -o n.glsl",
  "as m.spvasm -o here/m.spvasm",
  "opt m.spvasm -o m.spvasm",
  "dis m.spv -o m.spv",
  "glslc a.comp -o link.comp",
  "glslc -E a.comp -o n.glsl",
  "glslc a.comp -MD -MF n.glsl",
  "glslang -V a.comp -o n.glsl",
  "glslang -V a.comp --depfile a.comp",
  "spirv-as m.spvasm -o m.spvasm",
  "spirv-dis m.spv -o m.spv",
  "spirv-remap -i sub/m.spv m.spv -o m.spv other.spv",
];

for (const line of OVERWRITERS) {
  test(`${line} is refused`, () => {
    const workspace = new Workspace(SOURCES);
    symlinkSync("a.comp", workspace.path("link.comp"));
    symlinkSync(".", workspace.path("here"));
    linkSync(workspace.path("a.comp"), workspace.path("hard.comp"));
    const { status, stderr } = inShell(workspace, `spirant ${line}`);
    assert.match(stderr, /would overwrite an input/);
    assert.notEqual(status, 0);
    const untouched = new Workspace(SOURCES);
    for (const name of Object.keys(SOURCES))
      assert.equal(workspace.text(name), untouched.text(name));
  });
}

test("one output of a run never replaces another", () => {
  const workspace = new Workspace({ "x/a.comp": shader(1), "y/a.comp": shader(2) });
  assert.match(workspace.spirant("glslc -c x/a.comp y/a.comp").stderr, /overwrite another output/);
  assert.deepEqual(workspace.words("a.comp.spv"), words(shader(1)));
});

test("an output keeps its mode, and goes through a link that leads to nothing yet", () => {
  const workspace = new Workspace({ "a.comp": shader(1), "private.spv": "" });
  chmodSync(workspace.path("private.spv"), 0o600);
  symlinkSync("built/real.spv", workspace.path("link.spv"));
  for (const name of ["private.spv", "link.spv"]) workspace.spirant(`compile a.comp -o ${name}`);
  assert.equal(statSync(workspace.path("private.spv")).mode & 0o777, 0o600);
  assert.deepEqual(workspace.words("built/real.spv"), words(shader(1)));
});

test("the output folder may be the input folder, under any name, again and again", () => {
  for (const to of ["wgsl", "glsl"]) {
    const workspace = new Workspace({
      "in/a.comp": shader(1),
      "in/b.wgsl": "@compute @workgroup_size(1) fn main() {}",
    });
    symlinkSync("in", workspace.path("same"));
    for (const folder of ["in", "in", "same"])
      assert.equal(
        workspace.spirant(`compile in --out-dir ${folder} --to ${to} --permute K=1`).stderr,
        "",
      );
    assert.deepEqual(workspace.list("in"), [
      "a.comp",
      `a.comp.K_1.${to}`,
      "b.wgsl",
      `b.wgsl.K_1.${to}`,
    ]);
  }
});

test("a folder's links are followed, but not in a circle", () => {
  const workspace = new Workspace({ "in/a.comp": shader(1), "far/b.comp": shader(2) });
  symlinkSync("../far", workspace.path("in/near"));
  symlinkSync("../in", workspace.path("far/back"));
  workspace.spirant("compile in --out-dir o");
  assert.deepEqual(workspace.list("o"), ["a.comp.spv", "near/b.comp.spv"]);
});

for (const tool of ["compile", "glslc", "glslang -V"]) {
  test(`${tool} knows an include by its file, whatever the spelling of its path`, () => {
    const names = [
      '"k.h"',
      "<k.h>",
      '"sub\\..\\k.h"',
      '"link.h"',
      '"hard.h"',
      '"sub\\n.h"',
      '"a.comp"',
    ];
    const head = ["#pragma once", ...names.map((name) => `#include ${name}`)].join("\n");
    const workspace = new Workspace({
      "real/in/a.comp": shader("K * N * UP", `${head}\n#include "../up.h"`),
      "real/in/k.h": "#pragma once\nconst int K = 2;",
      "real/in/sub/n.h": "#define N 3",
      "real/up.h": "#define UP 5",
      "up.h": "#error beside the link, not beside the folder",
    });
    symlinkSync("real/in", workspace.path("in"));
    symlinkSync("k.h", workspace.path("in/link.h"));
    linkSync(workspace.path("in/k.h"), workspace.path("in/hard.h"));
    const { status, stderr } = workspace.spirant(
      `${tool} ./in/a.comp -I${workspace.path("in")} -o a.spv`,
    );
    assert.equal(status, 0, stderr);
    assert.match(disassemble(workspace.words("a.spv")), /LocalSize 30 1 1/);
  });
}

const NAMES = Array.from({ length: 1500 }, (_, i) => `${i}.comp`);
const BATCHES = {
  "compile -j 1": ["compile", "../in", "--out-dir", ".", "-j", "1"],
  "compile -j 2": ["compile", "../in", "--out-dir", ".", "-j", "2"],
  "glslc -c": ["glslc", "-c", ...NAMES.map((name) => `../in/${name}`)],
};

for (const [name, args] of Object.entries(BATCHES)) {
  test(`a signal ends ${name}, which leaves only whole outputs`, async () => {
    const workspace = new Workspace(Object.fromEntries(NAMES.map((name) => [`in/${name}`, LONG])));
    for (const signal of ["SIGINT", "SIGTERM"] as const) {
      const cwd = workspace.path(signal);
      mkdirSync(cwd);
      const watcher = watch(cwd);
      const child = spawn(process.execPath, [COMMAND, ...args], { cwd });
      await once(watcher, "change"); // A temporary file has appeared.
      child.kill(signal);
      watcher.close();
      assert.deepEqual(await once(child, "exit"), [null, signal]);
      const made = workspace.list(signal);
      assert.ok(made.length < NAMES.length);
      for (const each of made) {
        assert.match(each, /^\d+\.comp\.spv$/);
        assert.equal(workspace.words(`${signal}/${each}`).length, words(LONG).length);
      }
    }
  });
}
