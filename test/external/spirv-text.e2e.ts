// Holds the assembler and the disassembler to SPIRV-Tools and to glslang.
import assert from "node:assert/strict";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { assemble, disassemble } from "../../src/api/spirv.js";
import { Op, OperandKind } from "../../src/spirv/grammar/enums.generated.js";
import { enumerantTable } from "../../src/spirv/grammar/grammar.js";
import { body, instruction, moduleOf, SEEDED, SHADER } from "../spirv/modules.js";
import { Workspace } from "../support/command.js";

const references = process.env.SHADER_REFERENCES ?? join(homedir(), ".cache/shader-references");
const here = new Workspace();

function run(tool: string, ...args: string[]): string {
  const { status, stdout, stderr } = here.run(join(references, "env/bin", tool), args);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

function spirvDis(words: Uint32Array, ...flags: string[]): string {
  here.write("in.spv", words);
  return run("spirv-dis", "in.spv", ...flags);
}

function spirvAs(text: string, ...flags: string[]): Uint32Array {
  here.write("in.spvasm", text);
  run("spirv-as", "in.spvasm", "-o", "out.spv", ...flags);
  return here.words("out.spv");
}

function sameLines(actual: string, expected: string): void {
  const lines = actual.split("\n");
  expected.split("\n").forEach((line, i) => assert.equal(lines[i], line));
  assert.equal(actual.length, expected.length);
}

test("every combination of options prints what spirv-dis prints", () => {
  const words = assemble(SHADER);
  const choices = [
    ["--raw-id", { rawIds: true }],
    ["--no-header", { header: false }],
    ["--no-indent", { indent: false }],
    ["--offsets", { offsets: true }],
    ["--color", { color: true }],
  ] as const;
  for (let bits = 0; bits < 1 << choices.length; bits++) {
    const chosen = choices.filter((_, i) => bits & (1 << i));
    const options = Object.assign({}, ...chosen.map(([, option]) => option));
    sameLines(disassemble(words, options), spirvDis(words, ...chosen.map(([flag]) => flag)));
  }
});

test("ids are numbered as spirv-as numbers them", () => {
  assert.deepEqual(body(assemble(SHADER)), body(spirvAs(SHADER)));
  assert.deepEqual(
    body(assemble(SHADER, { preserveNumericIds: true })),
    body(spirvAs(SHADER, "--preserve-numeric-ids")),
  );
});

test("built-ins get the names that spirv-dis gives them", () => {
  const values = [...enumerantTable(OperandKind.BuiltIn).names()];
  const words = assemble(values.map((name) => `OpDecorate %${name} BuiltIn ${name}`).join("\n"));
  sameLines(disassemble(words), spirvDis(words));
});

test("random bit patterns print as in spirv-dis", () => {
  const types = [[32], [64], [16], [16, 0], [8, 4214], [8, 4215]];
  const word = fc.noBias(fc.integer());
  const short = fc.tuple(word, fc.nat(24)).map(([bits, zeros]) => bits & (-1 << zeros));
  const patterns = fc.sample(fc.tuple(fc.oneof(fc.constant(0), word), short), {
    ...SEEDED,
    numRuns: 6000,
  });
  const constants = patterns.map(([low, high], i) => {
    const [width] = types[i % types.length];
    const value = width === 64 ? [low, high] : [high >>> (32 - width)];
    return instruction(Op.Constant, 1 + (i % types.length), 10 + i, ...value);
  });
  const declarations = types.map((type, i) => instruction(Op.TypeFloat, 1 + i, ...type));
  const words = moduleOf(10_000, ...declarations, ...constants);
  sameLines(disassemble(words), spirvDis(words));
});

test("random decimals assemble as in spirv-as", () => {
  const ranges = {
    "16": 6e4,
    "16 BFloat16KHR": 3e38,
    "8 Float8E4M3EXT": 255, // spirv-as turns every larger decimal into 448.
    "8 Float8E5M2EXT": 5e4,
    "32": 3e38,
    "64": 1e308,
  };
  for (const [type, max] of Object.entries(ranges)) {
    const values = fc.sample(
      fc.tuple(fc.double({ min: -1, max: 1, noNaN: true }), fc.noBias(fc.nat(999)), fc.nat(60)),
      SEEDED,
    );
    const literals = values
      .flatMap(([unit, digits, scale]) => [unit * max, (digits / 1000) * max * 2 ** -scale])
      // spirv-as turns what is subnormal in 32 bits into large 8-bit values.
      .filter((value) => !type.startsWith("8") || Math.abs(value) > 1e-37);
    const text = `%t = OpTypeFloat ${type}\n${literals.map((value, i) => `%c${i} = OpConstant %t ${value}\n`).join("")}`;
    sameLines(
      disassemble(assemble(text), { header: false }),
      disassemble(spirvAs(text), { header: false }),
    );
  }
});

const GLSL = `#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
#include "common.glsl"
layout(constant_id = 0) const int count = 2;
layout(binding = 0) uniform sampler2DArrayShadow maps[];
layout(binding = 1) coherent buffer Data { f16vec2 halves; int64_t wide; } data;
layout(location = 0) flat in int index;
layout(location = 0) out vec4 color;
void main() {
  for (int i = 0; i < count + 1; i++) {
    switch (i) {
      case -1: color.x = twice(texture(maps[nonuniformEXT(index)], color)); break;
      default: debugPrintfEXT("at \\"%d\\"", i); data.wide += 1l << 40;
    }
  }
  data.halves = f16vec2(sin(color.xy));
}
`;

for (const flags of [[], ["-g"], ["-gVS"]]) {
  test(`the listing of glslang -H ${flags.join(" ")}`, () => {
    here.write("common.glsl", "float twice(float x) { return x * 2.0; } // é");
    here.write("a.frag", GLSL);
    const printed = run(
      "glslang",
      "-V",
      "-H",
      "--target-env",
      "vulkan1.2",
      "a.frag",
      "-o",
      "a.spv",
      ...flags,
    );
    const words = here.words("a.spv");
    sameLines(
      disassemble(words, { dialect: "glslang" }),
      printed.slice(printed.indexOf("// Module")),
    );
    assert.deepEqual(assemble(printed), words);
    sameLines(disassemble(words), spirvDis(words));
  });
}
