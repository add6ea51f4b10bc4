import assert from "node:assert/strict";
import { lstatSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { Workspace } from "../support/command.js";

const shader = (value: string, head = "") =>
  `#version 450\n${head}\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(${value}); }\n`;
const expected = (value: string) =>
  compile(shader(value), { from: "glsl", to: "spirv", stage: "fragment" }).code;
const WARNS = shader("1", "#extension GL_EXT_unheard_of : warn");

test("languages and the stage come from the suffixes, and folders are created", () => {
  const workspace = new Workspace({ "a.frag": shader("1") });
  const { status, stdout, stderr } = workspace.spirant("compile a.frag -o out/deep/a.spv");
  assert.deepEqual([status, stdout, stderr], [0, "", ""]);
  assert.deepEqual(workspace.words("out/deep/a.spv"), expected("1"));
  assert.deepEqual(workspace.list(), ["a.frag", "out/deep/a.spv"]);
});

test("a file as Windows saves it gives the same module", () => {
  const saved = `\uFEFF${shader("1", "// café").trimEnd().replaceAll("\n", "\r\n")}`;
  const workspace = new Workspace({ "dé jà/A.FRAG": saved });
  assert.equal(workspace.spirant(["compile", "dé jà/A.FRAG", "-o", "A.SPV"]).status, 0);
  assert.deepEqual(workspace.words("A.SPV"), expected("1"));
});

test("standard input goes to standard output", () => {
  const line = "compile - --from glsl -S fragment --to spirv";
  const { bytes } = new Workspace().spirant(line, shader("2"));
  assert.deepEqual(new Uint32Array(new Uint8Array(bytes).buffer), expected("2"));
});

test("quoted includes look beside the file first, and <> only in -I folders", () => {
  const workspace = new Workspace({
    "src/a.frag": shader("NEAR + FAR + D", '#include "near.glsl"\n#include <far.glsl>'),
    "src/near.glsl": "#define NEAR 1",
    "src/far.glsl": "#error not searched",
    "first/near.glsl": "#error searched too early",
    "first/far.glsl": "#define FAR 2",
    "second/far.glsl": "#error searched too early",
  });
  const { stderr } = workspace.spirant("compile src/a.frag -Ifirst -I second -DD=4 -o a.spv");
  assert.equal(stderr, "");
  assert.deepEqual(workspace.words("a.spv"), expected("7"));
});

test("a bad shader exits with 1, shows its place, and writes nothing", () => {
  const workspace = new Workspace({ "a.frag": shader("colour"), "old.spv": "earlier" });
  const { status, stderr } = workspace.spirant("compile a.frag -o a.spv --depfile a.d");
  assert.equal(status, 1);
  assert.match(stderr, /^a\.frag:4:28: error: .*\n.*\n.*\^{6} did you mean 'color'/);
  assert.equal(workspace.spirant("compile a.frag -o old.spv").status, 1);
  assert.deepEqual(workspace.list(), ["a.frag", "old.spv"]);
  assert.equal(workspace.text("old.spv"), "earlier");
});

test("--json prints one array, and keeps out of the code's way", () => {
  const workspace = new Workspace({
    "a.frag": shader("x"),
    "b.frag": shader("1"),
    "w.frag": WARNS,
  });
  const bad = workspace.spirant("check a.frag b.frag --json");
  const places = JSON.parse(bad.stdout).map((d) => [d.file, d.line, d.column, d.severity]);
  assert.deepEqual([bad.status, bad.stderr, places], [1, "", [["a.frag", 4, 28, "error"]]]);
  assert.equal(workspace.spirant("check b.frag --json").stdout, "[]\n");
  const piped = workspace.spirant("compile w.frag --to spirv --json");
  assert.equal(JSON.parse(piped.stderr)[0].severity, "warning");
  assert.equal(piped.bytes.readUInt32LE(0), 0x07230203);
});

test("a warning fails only with --warnings-as-errors", () => {
  const workspace = new Workspace({ "w.frag": WARNS });
  assert.equal(workspace.spirant("compile w.frag -o strict.spv --warnings-as-errors").status, 1);
  assert.equal(workspace.spirant("compile w.frag -o w.spv").status, 0);
  assert.deepEqual(workspace.list(), ["w.frag", "w.spv"]);
});

test("an output that is a link is written through", () => {
  const workspace = new Workspace({ "a.frag": shader("1"), "real.spv": "" });
  symlinkSync("real.spv", workspace.path("link.spv"));
  workspace.spirant("compile a.frag -o link.spv");
  assert.ok(lstatSync(workspace.path("link.spv")).isSymbolicLink());
  assert.deepEqual(workspace.words("real.spv"), expected("1"));
});

test("an output that cannot be written exits with 2", () => {
  const workspace = new Workspace({ "a.frag": shader("1"), "taken.spv/file": "" });
  const { status, stderr } = workspace.spirant("compile a.frag -o taken.spv");
  assert.match(stderr, /^error: cannot write 'taken.spv'/);
  assert.equal(status, 2);
});

test("a depfile escapes what Make would misread", () => {
  const workspace = new Workspace({
    "a b.frag": shader("1", '#include "$c#d:e.glsl"\n#include "$c#d:e.glsl"'),
    "$c#d:e.glsl": "",
  });
  workspace.spirant(["compile", "a b.frag", "-o", "a b.spv", "--depfile", "a.d"]);
  assert.equal(
    workspace.text("a.d"),
    "a\\ b.spv: a\\ b.frag $$c\\#d\\:e.glsl\n$$c\\#d\\:e.glsl:\n",
  );
});

test("UTF-16 is read in either byte order, in includes too", () => {
  const wide = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
  const workspace = new Workspace({
    "a.frag": wide(
      shader("VALUE", '#extension GL_GOOGLE_include_directive : require\n#include "b.glsl"'),
    ),
    "b.glsl": wide("#define VALUE 1\n").swap16(),
  });
  assert.equal(workspace.spirant("compile a.frag -o a.spv").stderr, "");
  assert.deepEqual(workspace.words("a.spv"), expected("1"));
});

test("neither a depfile nor a reflection overwrites the shader", () => {
  const workspace = new Workspace({ "a.frag": shader("1") });
  assert.equal(workspace.spirant("compile a.frag -o a.spv --depfile a.frag").status, 2);
  assert.equal(workspace.spirant("reflect a.frag -o a.frag").status, 2);
  assert.equal(workspace.text("a.frag"), shader("1"));
});

test("check holds WGSL to its own rules, unless a target is named", () => {
  const workspace = new Workspace({
    "library.wgsl": "fn one() -> f32 { return 1; }",
    "sized.wgsl":
      "override k: f32; var<workgroup> w: array<f32, u32(k)>; @compute @workgroup_size(1) fn main() { w[0] = 1; }",
  });
  assert.equal(workspace.spirant("check library.wgsl sized.wgsl").status, 0);
  assert.equal(workspace.spirant("check sized.wgsl --to spirv").status, 1);
  assert.equal(workspace.spirant("check library.wgsl -e main").status, 1);
});
