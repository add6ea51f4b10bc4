import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { Workspace } from "../support/command.js";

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

test("one batch writes several languages, with linked stages in each", () => {
  const workspace = new Workspace({
    "lit.vert": "varying vec2 uv; attribute vec4 p; void main() { uv = p.xy; gl_Position = p; }",
    "lit.frag": "precision highp float; varying vec2 uv; void main() { gl_FragColor = uv.xyxy; }",
  });
  assert.equal(workspace.spirant("compile . --to wgsl,hlsl,msl --out-dir all").status, 0);
  for (const to of ["wgsl", "hlsl", "msl"])
    workspace.spirant(`compile lit.vert lit.frag --to ${to} --out-dir each`);
  assert.equal(workspace.list("all").length, 6);
  for (const name of workspace.list("each"))
    assert.equal(workspace.text(`all/${name}`), workspace.text(`each/${name}`));
  assert.match(workspace.spirant("compile lit.frag --to wgsl,msl").stderr, /2 outputs/);
  assert.match(workspace.spirant("check lit.frag --to wgsl,dxil").stderr, /between commas/);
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
