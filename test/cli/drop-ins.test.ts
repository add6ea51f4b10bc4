// What the stand-ins do where an original cannot be the measure.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, optimize, remap } from "../../src/api/index.js";
import { Workspace } from "../support/command.js";

const SOURCE = "#version 450\nvoid main() { int unused = 1; }";

for (const line of [
  "glslang -V a.comp -G",
  "glslang -V a.comp -gVS",
  "glslang -V a.comp --nan-clamp",
  "glslc a.comp -fnan-clamp",
  "glslc a.comp --target-env=opengl",
  "spirv-dis a.spv --comment",
  "spirv-val a.spv --skip-block-layout",
  "spirv-opt a.spv -o b.spv --loop-fusion",
]) {
  test(`an unsupported flag is refused by name: ${line}`, () => {
    const workspace = new Workspace({ "a.comp": SOURCE });
    const { status, stderr } = workspace.spirant(line);
    assert.ok(stderr.includes(`'${line.split(" ").at(-1)}'`), stderr);
    assert.equal(status, 1);
    assert.deepEqual(workspace.list(), ["a.comp"]);
  });
}

test("spirv-remap writes each input under its name in the output folder", () => {
  const { code } = compile(SOURCE, { from: "glsl", to: "spirv", stage: "compute" });
  const workspace = new Workspace({ "in/a.spv": code, "b.spv": code, "bad.spv": "text" });
  assert.equal(workspace.spirant("spirv-remap --map all -i in/a.spv b.spv -o out").status, 0);
  assert.deepEqual(workspace.list("out"), ["a.spv", "b.spv"]);
  assert.deepEqual(workspace.words("out/a.spv"), remap(code));

  workspace.spirant("spirv-remap --do-everything --input b.spv --output c.spv");
  const smallest = remap(optimize(code, { goal: "size" }), { strip: true });
  assert.deepEqual(workspace.words("c.spv"), smallest);
  assert.equal(workspace.spirant("spirv-remap -i bad.spv -o out").status, 5);
});

test("a stand-in's help lists its flags", () => {
  assert.match(new Workspace().spirant("glslc --help").stdout, /^ {2}-fshader-stage=X$/m);
});
