import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Command } from "commander";
import { optionRules } from "../../src/api/compile-options.js";
import { addOptionFlags, optionsFrom } from "../../src/cli/option-flags.js";
import { ROOT, Workspace } from "../support/command.js";

const parse = (line: string) =>
  optionsFrom(addOptionFlags(new Command()).parse(line.split(" "), { from: "user" }).opts());

test("flags become the library's options", () => {
  assert.deepEqual(parse("-S mesh -e draw -DA -D B=x=y -DC= --optimize-size -g --target spv1.5"), {
    stage: "mesh",
    entryPoint: "draw",
    defines: { A: "1", B: "x=y", C: "" },
    optimize: "size",
    debug: true,
    target: "spv1.5",
  });
  assert.deepEqual(Object.keys(parse("-D__proto__=2").defines), ["__proto__"]);
});

test("--approximate may be repeated", () => {
  const names = ["point-size", "flat-vertex"];
  assert.deepEqual(parse(`--approximate ${names.join(" --approximate ")}`).approximate, names);
  assert.equal(parse("--approximate all --approximate point-size").approximate, true);
});

test("a message names the flag, where the library's names the option", () => {
  const source =
    "#version 450\nlayout(binding = 0) writeonly uniform image2D result;\nvoid main() { imageStore(result, ivec2(0), vec4(1)); }";
  const { stderr } = new Workspace({ "a.comp": source }).spirant("compile a.comp --to wgsl");
  assert.match(stderr, /use --storage-format/);
});

test("every option of the library has a flag", () => {
  const lacking = Object.keys(optionRules()).filter(
    (option) => addOptionFlags(new Command(), [option]).options.length === 0,
  );
  assert.deepEqual(lacking, ["include", "cache"]); // It is -I.
});

test("help and version succeed", () => {
  const workspace = new Workspace();
  for (const line of ["--help", "compile --help", "check --help"]) {
    const { status, stdout } = workspace.spirant(line);
    assert.equal(status, 0);
    assert.match(stdout, /Examples:\n {2}spirant /);
  }
  const { version } = JSON.parse(readFileSync(`${ROOT}/package.json`, "utf8"));
  assert.equal(workspace.spirant("--version").stdout, `${version}\n`);
});

const MISTAKES: [string, RegExp][] = [
  ["compil a.frag", /Did you mean compile/],
  ["compile a.frag", /name an output with -o/],
  ["compile a.frag -o a.spv --stage pixel", /It must be one of "vertex"/],
  ["compile a.frag -o a.spv -D 1x", /NAME or NAME=VALUE/],
  ["compile a.frag -o a.bin", /language of 'a.bin'; name it with --to/],
  ["compile notes.txt -o a.spv", /language of 'notes.txt'; name it with --from/],
  ["compile missing.frag -o a.spv", /cannot read 'missing.frag': no such file/],
  ["compile a.frag -o ./a.frag", /would overwrite an input/],
  ["compile a.frag sub/a.frag -o a.spv", /2 outputs.*--out-dir/],
  ["compile a.frag -o a.spv --depfile a.spv", /would overwrite an output/],
  ["compile a.frag sub/a.frag --out-dir out", /would both become/],
  ["compile a.frag --permute A=x/../y --out-dir out", /names or numbers/],
  ["compile a.frag --permute A --permute A=2 --out-dir out", /permuted twice/],
  ["check empty", /no shaders in 'empty'/],
  ["check a.frag -j 0", /whole number/],
];

for (const [line, message] of MISTAKES) {
  test(`a bad command line exits with 2: ${line}`, () => {
    const files = { "a.frag": "", "empty/common.glsl": "", "notes.txt": "", "sub/a.frag": "" };
    const workspace = new Workspace(files);
    const { status, stderr } = workspace.spirant(line);
    assert.match(stderr, message);
    assert.equal(status, 2);
    assert.deepEqual(workspace.list(), Object.keys(files));
  });
}

test("a repeated -e gives each of HLSL's entry points, and is refused for other languages", () => {
  const workspace = new Workspace({
    "a.hlsl": ["a", "b", "c"].map((name) => `[shader("pixel")] void ${name}() {}`).join("\n"),
    "a.wgsl": "@fragment fn a() {} @fragment fn b() {}",
  });
  assert.equal(workspace.spirant("compile a.hlsl -e a -e c -o a.spv").status, 0);
  const { entryPoints } = JSON.parse(workspace.spirant("reflect a.spv").stdout);
  assert.deepEqual(
    entryPoints.map(({ name }) => name),
    ["a", "c"],
  );
  for (const line of ["compile a.wgsl -o b.spv", "reflect a.wgsl", "opt a.spv -o b.spv"]) {
    const { status, stderr } = workspace.spirant(`${line} -e a -e b`);
    assert.match(stderr, /^error: -e is given 2 times/, line);
    assert.equal(status, 2);
  }
});
