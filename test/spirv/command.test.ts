import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, disassemble, remap } from "../../src/api/spirv.js";
import { Workspace } from "../support/command.js";
import { SHADER } from "./modules.js";

const words = assemble(SHADER);
const workspace = () => new Workspace({ "a.spvasm": SHADER, "a.spv": words });

test("as writes a file or a pipe", () => {
  const here = workspace();
  assert.equal(here.spirant("as a.spvasm -o b.spv").status, 0);
  assert.deepEqual(here.words("b.spv"), words);
  const { bytes } = here.spirant("as - --target spv1.3 --preserve-numeric-ids", "%7 = OpLabel");
  assert.deepEqual([bytes.readUint32LE(4), bytes.readUint32LE(24)], [0x10300, 7]);
});

test("dis takes the flags of spirv-dis", () => {
  const here = workspace();
  assert.equal(here.spirant("dis a.spv").stdout, SHADER);
  assert.equal(
    here.spirant("dis a.spv --raw-id --no-header --no-indent --offsets --color").stdout,
    disassemble(words, { rawIds: true, header: false, indent: false, offsets: true, color: true }),
  );
  assert.equal(
    here.spirant("dis a.spv --listing").stdout,
    disassemble(words, { dialect: "glslang" }),
  );
  assert.equal(here.spirant("dis a.spv --listing --offsets").status, 2);
});

test("val is silent for valid modules, and gives the line of a fault in text", () => {
  const here = workspace();
  const valid = here.spirant("val a.spv a.spvasm --target vulkan1.0 --scalar-block-layout");
  assert.deepEqual([valid.status, valid.stdout, valid.stderr], [0, "", ""]);
  const bad = SHADER.replace("OpFNegate %v4float", "OpFNegate %int");
  const line = bad.split("\n").findIndex((text) => text.includes("OpFNegate")) + 1;
  here.write("bad.spvasm", bad);
  const { status, stdout } = here.spirant("val a.spv bad.spvasm --json");
  const [error] = JSON.parse(stdout);
  assert.deepEqual([status, error.file, error.line], [1, "bad.spvasm", line]);
});

test("compile --listing prints what it compiled", () => {
  const here = workspace();
  here.spirant("compile a.spvasm -o b.spv");
  const listing = disassemble(here.words("b.spv"), { dialect: "glslang" });
  assert.equal(here.spirant("compile a.spvasm --listing").stdout, listing);
  here.spirant("compile a.spvasm --listing --out-dir out");
  assert.equal(here.text("out/a.spvasm.out"), listing);
  assert.equal(here.spirant("compile a.spvasm --listing --to wgsl").status, 2);
});

test("remap works in place", () => {
  const here = workspace();
  assert.equal(here.spirant("remap a.spv --strip -o a.spv").status, 0);
  assert.deepEqual(here.words("a.spv"), remap(words, { strip: true }));
});

test("bad input is named, and nothing is written", () => {
  const here = workspace();
  const mistyped = here.spirant("as - -o b.spv", "OpNop\nOpCapability Shadr");
  assert.match(mistyped.stderr, /^<stdin>:2:14: error: unknown Capability/);
  assert.equal(mistyped.status, 1);
  assert.match(here.spirant("dis a.spvasm -o b.txt").stderr, /^a\.spvasm.*not SPIR-V/);
  assert.match(here.spirant("as a.spv -o b.spv").stderr, /not UTF-8 text/);
  assert.deepEqual(here.list(), ["a.spv", "a.spvasm"]);
});
