// What the stand-ins do where an original cannot be the measure.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, optimize, remap } from "../../src/api/index.js";
import { Workspace } from "../support/command.js";

const SOURCE = "#version 450\nvoid main() { int unused = 1; }";

for (const line of [
  "glslang -V a.comp -G",
  "glslang -V a.comp --auto-sampled-textures",
  "glslc a.comp -fauto-combined-image-sampler",
  "dxc -spirv -T cs_6_0 a.comp -fspv-flatten-resource-arrays",
  "dxc -spirv -T cs_6_0 a.comp -fvk-stage-io-order=alpha",
  "dxc -spirv -T cs_6_0 a.comp -flegacy-macro-expansion",
  "spirv-link a.spv --allow-pointer-mismatch",
  "glslc a.comp --target-env=opengl",
  "spirv-cross a.spv --flatten-ubo",
  "spirv-dis a.spv --comment",
  "spirv-val a.spv --unheard-of",
  "spirv-opt a.spv -o b.spv --graphics-robust-access",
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

test("HLSL's offsets are taken for HLSL alone", () => {
  const workspace = new Workspace({ "a.comp": SOURCE, "a.frag.hlsl": "void main() {}" });
  assert.equal(workspace.spirant("glslc -fhlsl-offsets a.frag.hlsl").status, 0);
  assert.match(
    workspace.spirant("glslang -V --hlsl-offsets a.comp").stderr,
    /offsets are not supported/,
  );
});

test("-Werror spares a warning that the original lacks", () => {
  const workspace = new Workspace({
    "a.comp":
      "#version 450\nlayout(binding = 0) writeonly buffer B { int x; };\nvoid main() { x += 1; }",
  });
  const { status, stderr } = workspace.spirant("glslc -Werror a.comp");
  assert.match(stderr, /warning: this is writeonly/);
  assert.equal(status, 0);
});

test("a shift for one space leaves the shift of the others", () => {
  const workspace = new Workspace({
    "a.frag.hlsl": `Buffer<float> a : register(t0), b : register(t0, space1);
float main() : SV_Target { return a[0] + b[0]; }`,
  });
  for (const line of [
    "glslang -V -D -e main --hlsl-iomap --stb 10 --stb 20 1",
    "glslang -V -D -e main --hlsl-iomap --stb 20 1 --stb 10",
    "compile --shift-registers t=10 --shift-registers t=20@1",
  ]) {
    assert.equal(workspace.spirant(`${line} -o a.spv a.frag.hlsl`).status, 0);
    const { resources } = JSON.parse(workspace.spirant("reflect a.spv").stdout);
    assert.deepEqual(
      resources.map(({ binding }) => binding),
      [10, 20],
      line,
    );
  }
});
