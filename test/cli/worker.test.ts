import assert from "node:assert/strict";
import { test } from "node:test";
import { Workspace } from "../support/command.js";

const FILES = {
  "fill.comp": '#version 460\n#include "size.glsl"\nlayout(local_size_x = SIZE) in; void main() {}',
  "size.glsl": "#ifndef SIZE\n#define SIZE 4\n#endif",
  "bad.comp": "#version 460\nvoid main() { nothing; }",
};

function ask(folder: Workspace, ...lines: string[]) {
  const requests = lines.map((line, i) =>
    JSON.stringify({ arguments: line.split(" "), requestId: i }),
  );
  const { status, stdout, stderr } = folder.spirant(
    "worker --persistent_worker",
    requests.join("\n"),
  );
  assert.deepEqual([status, stderr], [0, ""]);
  return stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("a worker answers each request, and goes on after one that fails", () => {
  const folder = new Workspace(FILES);
  const answers = ask(
    folder,
    "compile bad.comp -o bad.spv",
    "compile fill.comp -D SIZE=8 -o eight.wgsl",
    "compile --no-such-flag",
    "glslc fill.comp -o four.spv",
  );
  assert.deepEqual(
    answers.map(({ requestId, exitCode }) => [requestId, exitCode]),
    [
      [0, 1],
      [1, 0],
      [2, 2],
      [3, 0],
    ],
  );
  assert.match(answers[0].output, /bad.comp:2:15: error/);
  assert.equal(answers[1].output, "");
  assert.match(folder.text("eight.wgsl"), /@workgroup_size\(8\)/);
  folder.spirant("glslc fill.comp -o alone.spv");
  assert.deepEqual(folder.words("four.spv"), folder.words("alone.spv"));
});

test("a worker keeps its own streams for the protocol", () => {
  const answers = ask(
    new Workspace(FILES),
    "compile - -S compute -o out.spv",
    "compile fill.comp --out-dir out --watch",
    "lsp",
    "compile fill.comp --to spirv",
    "compile fill.comp --to wgsl",
  );
  assert.deepEqual(
    answers.map(({ exitCode }) => exitCode),
    [2, 2, 2, 2, 0],
  );
  assert.match(answers[4].output, /@workgroup_size\(4\)/);
});

test("without Bazel's flag, it runs the command line in a file", () => {
  const folder = new Workspace({
    ...FILES,
    args: "compile\r\nfill.comp\r\n-o\r\nwith space.wgsl\r\n",
  });
  assert.equal(folder.spirant("worker @args").status, 0);
  assert.match(folder.text("with space.wgsl"), /@workgroup_size\(4\)/);
});
