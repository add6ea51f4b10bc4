import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { Workspace } from "../support/command.js";
import { FRAGMENT, linked, VERTEX } from "../support/pairs.js";

const PAIR = { "in/a.vert": VERTEX, "in/a.frag": FRAGMENT };
const APART = { "in/quad.vert": VERTEX, "in/blur.frag": FRAGMENT };
const alone = (source: string, stage) => compile(source, { from: "glsl", to: "wgsl", stage }).code;

test("stages that share a name are linked, however they are named to the command", () => {
  for (const inputs of [["in"], ["in -j 2"], ["in/a.frag in/a.vert"], ["in/a.frag", "in/a.vert"]]) {
    const workspace = new Workspace(PAIR);
    for (const each of inputs)
      assert.equal(workspace.spirant(`compile ${each} --to wgsl --out-dir o`).stderr, "");
    assert.equal(workspace.text("o/a.vert.wgsl"), linked().vertex.code);
    assert.equal(workspace.text("o/a.frag.wgsl"), linked().fragment.code);
  }
});

test("upper-case and double suffixes have siblings too", () => {
  for (const [vertex, fragment] of [
    ["A.VERT", "A.FRAG"],
    ["a.b.vert.glsl", "a.b.frag.glsl"],
  ]) {
    const workspace = new Workspace({ [vertex]: VERTEX, [fragment]: FRAGMENT });
    assert.equal(workspace.spirant(`compile ${fragment} --to wgsl`).stdout, linked().fragment.code);
  }
});

test("each permutation is linked with its own macros", () => {
  const vertex = `#ifdef WIDE\nuniform mat4 first;\n#endif\n${VERTEX}`;
  const workspace = new Workspace({ ...PAIR, "in/a.vert": vertex });
  workspace.spirant("compile in/a.frag --permute WIDE --to wgsl --out-dir o");
  assert.equal(workspace.text("o/a.frag.wgsl"), linked().fragment.code);
  assert.equal(
    workspace.text("o/a.frag.WIDE.wgsl"),
    linked(`#define WIDE\n${vertex}`).fragment.code,
  );
});

test("the sibling is in the depfile, is never overwritten, and counts for reflect", () => {
  const workspace = new Workspace(PAIR);
  workspace.spirant("compile in/a.frag -o a.wgsl --depfile a.d");
  assert.equal(workspace.text("a.d"), "a.wgsl: in/a.frag in/a.vert\nin/a.vert:\n");
  assert.equal(workspace.spirant("compile in/a.frag -o in/a.vert").status, 2);
  const { resources } = JSON.parse(workspace.spirant("reflect in/a.frag").stdout);
  const offsets = resources[0].type.members.map(({ name, offset }) => `${name} ${offset}`);
  assert.deepEqual(offsets, ["offset 0", "paint 16"]);
});

test("a mismatch is reported once, and --alone leaves the sibling out", () => {
  const workspace = new Workspace({ ...PAIR, "in/a.vert": VERTEX.replaceAll("far", "fur") });
  const { status, stderr } = workspace.spirant("compile in --out-dir o");
  assert.equal(stderr.match(/no output for the input 'far'/g).length, 1);
  assert.match(stderr, /are linked, since they share a name/);
  assert.deepEqual([status, workspace.list("o")], [1, []]);
  const { stdout } = workspace.spirant("compile in/a.frag --to wgsl --alone");
  assert.equal(stdout, alone(FRAGMENT, "fragment"));
});

test("a stage that leaves nothing open never reads its sibling", () => {
  const source = "#version 450\nlayout(location = 0) in vec4 c; out vec4 o; void main() { o = c; }";
  const workspace = new Workspace({ "a.frag": source, "a.vert": "broken" });
  assert.equal(workspace.spirant("compile a.frag --to wgsl").stdout, alone(source, "fragment"));
});

test("open stages with different names are an error, until --link or --alone", () => {
  const workspace = new Workspace(APART);
  const { status, stderr } = workspace.spirant("compile in --to wgsl --out-dir o");
  assert.match(stderr, /blur\.frag:\d+:\d+: error: .*\n.*\n.*--link/);
  assert.deepEqual([status, workspace.list("o")], [1, []]);
  assert.equal(workspace.spirant("check in").stderr, "");
  assert.equal(workspace.spirant("compile in --to wgsl --out-dir o --link").stderr, "");
  assert.equal(workspace.text("o/blur.frag.wgsl"), linked().fragment.code);
  assert.equal(workspace.text("o/quad.vert.wgsl"), linked().vertex.code);
  assert.equal(workspace.spirant("compile in --to wgsl --out-dir o --alone").stderr, "");
  assert.equal(workspace.text("o/blur.frag.wgsl"), alone(FRAGMENT, "fragment"));
});

test("a lone fragment shader compiles in silence, and a lone vertex shader with a warning", () => {
  const workspace = new Workspace(APART);
  const fragment = workspace.spirant("compile in/blur.frag --to wgsl");
  assert.deepEqual([fragment.stdout, fragment.stderr], [alone(FRAGMENT, "fragment"), ""]);
  const vertex = workspace.spirant("compile in/quad.vert --to wgsl");
  assert.deepEqual([vertex.status, vertex.stdout], [0, alone(VERTEX, "vertex")]);
  assert.match(vertex.stderr, /warning: .* has no (location|binding)/);
  assert.equal(workspace.spirant("compile in/blur.frag --to wgsl --explicit-interface").status, 1);
});

test("--link refuses two shaders of one stage", () => {
  const { status, stderr } = new Workspace({ ...PAIR, ...APART }).spirant("check in --link");
  assert.match(stderr, /cannot link .* both fragment shaders/);
  assert.equal(status, 2);
});
