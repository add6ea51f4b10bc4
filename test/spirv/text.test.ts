import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assemble, disassemble } from "../../src/api/spirv.js";
import { Diagnostics } from "../../src/base/diagnostics.js";
import { Op } from "../../src/spirv/grammar/enums.generated.js";
import { assembleModule } from "../../src/spirv/text/assemble.js";
import { Disassembler } from "../../src/spirv/text/disassembler.js";
import {
  attempt,
  body,
  errorOf,
  instruction,
  mistyped,
  moduleOf,
  picker,
  plainOpcodes,
  randomInstruction,
  SEEDED,
  SHADER,
  stringWords,
} from "./modules.js";

const BARE = { header: false, indent: false };
const reprinted = (text: string, options = {}) =>
  disassemble(assemble(text), { ...BARE, ...options });
const resultNames = (text: string) => reprinted(text).match(/^%\w+/gm).join(" ");

test("a shader assembles and prints back", () => {
  assert.equal(disassemble(assemble(SHADER)), SHADER);
});

test("instructions become the words of the specification", () => {
  assert.deepEqual(
    assemble(`OpName %b "four" %a = OpTypeInt 32 1 OpStore %a %b Aligned|Volatile 4`),
    moduleOf(3, [0x40005, 1, 0x72756f66, 0], [0x40015, 2, 32, 1], [0x5003e, 2, 1, 3, 4]),
  );
});

test("a file as people save it gives the same words", () => {
  const saved = `\ufeff; é\n${SHADER}`.replaceAll("\n", "\r\n").replace(/^ +/gm, "\t").trimEnd();
  assert.deepEqual(assemble(saved), assemble(SHADER));
  assert.deepEqual(body(assemble(`OpSourceExtension "a\r\n"\n`)).slice(1), stringWords("a\r\n"));
});

test("the disassembler's options", () => {
  const text = `%t = OpTypeInt 32 0 OpSourceExtension "a"`;
  assert.equal(reprinted(text, { rawIds: true }), `%1 = OpTypeInt 32 0\nOpSourceExtension "a"\n`);
  assert.equal(
    reprinted(text, { offsets: true }),
    `${"%uint = OpTypeInt 32 0".padEnd(52)}; 0x00000014\n${'OpSourceExtension "a"'.padEnd(52)}; 0x00000024\n`,
  );
  assert.equal(
    reprinted("%t = OpTypePointer Input %u", { color: true, rawIds: true }),
    "\x1b[34m%1\x1b[0m = OpTypePointer Input\x1b[0m \x1b[33m%2\x1b[0m\n",
  );
});

test("friendly names", () => {
  const labels = "%a = OpLabel %b = OpLabel %c = OpLabel";
  assert.equal(
    resultNames(`OpName %a "x" OpName %b "x_0" OpName %c "x" ${labels}`),
    "%x %x_0 %x_1",
  );
  assert.equal(
    resultNames(`OpName %a "" OpName %b "é.😀" OpName %b "y" ${labels}`),
    "%_ %_______ %3",
  );
  assert.equal(resultNames(`OpName %a "2" ${labels}`), "%2 %2_0 %3");
  assert.equal(resultNames(`%s = OpString "" OpName %s "late"`), "%1");
  assert.equal(resultNames(`OpDecorate %a BuiltIn WorkgroupId ${labels}`), "%gl_WorkGroupID %2 %3");
  assert.equal(
    resultNames(`%f = OpTypeFloat 16 %v = OpTypeVector %f 3 %m = OpTypeMatrix %v 2 %i = OpTypeInt 8 0
      %n = OpConstant %i 4 %a = OpTypeArray %m %n %s = OpTypeStruct %a %r = OpTypeRuntimeArray %s`),
    "%half %v3half %mat2v3half %uchar %uchar_4 %_arr_mat2v3half_uchar_4 %_struct_7 %_runtimearr__struct_7",
  );
});

test("names made from nested types stay short", () => {
  const types = Array.from({ length: 100 }, (_, i) => `%t${i + 1} = OpTypeArray %t${i} %t${i}`);
  assert.ok(reprinted(types.join("\n")).length < 1_000_000);
});

test("operands that depend on other instructions", () => {
  const text = `%1 = OpExtInstImport "OpenCL.DebugInfo.100"
%2 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
%3 = OpExtInstImport "NonSemantic.Mine"
%long = OpTypeInt 64 1
%5 = OpUndef %long
%6 = OpExtInst %long %1 DebugTypePointer %5 Function FlagIsLocal|FlagIsDefinition
%7 = OpExtInst %long %2 DebugSource %5
%8 = OpExtInst %long %3 77 %5 %5
%9 = OpSpecConstantOp %long CompositeExtract %5 5 6
OpSwitch %5 %10 -4294967296 %10
`;
  assert.equal(reprinted(text), text);
});

test("raw words", () => {
  const expected = body(assemble("%i = OpTypeInt 32 1"));
  for (const text of ["!0x40015 %i 32 1", "%i = OpTypeInt !32 1", "OpUnknown(21, 4) %i 32 !1"]) {
    assert.deepEqual(body(assemble(text)), expected);
  }
  assert.deepEqual(
    body(assemble(`%v = OpUndef !7 1.0 -1 "a"`)),
    instruction(Op.Undef, 7, 1, 0x3f800000, 0xffffffff, 0x61),
  );
});

test("numeric ids are kept on request, and other names fill the gaps", () => {
  const text = "OpBranchConditional %a %b %9 %2 = OpLabel";
  assert.deepEqual([...assemble(text).subarray(6)], [1, 2, 3, 0x200f8, 4]);
  const kept = assemble(text, { preserveNumericIds: true });
  assert.deepEqual([kept[3], ...kept.subarray(6)], [10, 1, 3, 9, 0x200f8, 2]);
});

test("the version is the target's, else the header's, else the lowest that fits", () => {
  const minor = (text: string, options = {}) => (assemble(text, options)[1] >> 8) & 0xff;
  assert.equal(minor("; Version: 1.2\nOpNop", { target: "vulkan1.2" }), 5);
  assert.equal(minor("; SPIR-V\n; Version: 1.2\nOpNop"), 2);
  assert.equal(minor("OpCapability Shader\n; Version: 1.2"), 0);
  assert.equal(minor("OpCapability GroupNonUniform"), 3);
  assert.equal(minor("%p = OpTypePointer StorageBuffer %t"), 3);
  assert.equal(
    minor(`OpExtension "SPV_KHR_storage_buffer_storage_class" %p = OpTypePointer StorageBuffer %t`),
    0,
  );
  assert.equal(minor(`OpCapability RayTracingKHR OpExtension "SPV_KHR_ray_tracing"`), 4);
  assert.equal(minor(`OpEntryPoint Vertex %f "f" %v %v = OpVariable %p Private`), 4);
  assert.equal(minor("%s = OpTypeStruct %r = OpSelect %s %c %a %b"), 4);
  assert.equal(minor("OpLoopMerge %a %b Unroll|MaxIterations 4"), 4);
  assert.equal(minor("OpTerminateInvocation"), 6);
});

const MISTAKES: [text: string, line: number, column: number, RegExp][] = [
  ["OpNop\n  OpCapabilty Shader", 2, 3, /unknown instruction.*did you mean 'OpCapability'/],
  ["opNop", 1, 1, /expected an instruction.*did you mean 'OpNop'/],
  ["OpCapability Shadre", 1, 14, /unknown Capability.*did you mean 'Shader'/],
  ["OpStore %a %b Aligned|Volatil 4", 1, 15, /unknown MemoryAccess 'Volatil'/],
  ["OpStore %a\nOpReturn", 1, 1, /OpStore is missing an operand: an id/],
  ["OpStore %a b", 1, 12, /expected an id, found 'b'/],
  ["OpStore %a, %b", 1, 9, /'%a,' is not an id/],
  ["OpReturn %a", 1, 10, /OpReturn has too many operands/],
  ["OpNop\n%a OpLabel", 2, 1, /expected '=' after '%a'/],
  ["%a =", 1, 1, /expected an instruction after '='/],
  ["OpLabel", 1, 1, /needs a result/],
  ["%a = OpReturn", 1, 1, /no result to call %a/],
  ["%a = OpLabel\n%a = OpLabel", 2, 1, /%a is defined twice/],
  ["OpName %a main", 1, 11, /a string in quotes/],
  ['OpName %a "main\nOpNop', 1, 11, /no closing quote/],
  ["%c = OpConstant %t 1", 1, 1, /integer or float type/],
  ["OpSwitch %a %b 1 %c", 1, 1, /selector/],
  ["%r = OpExtInst %t %set Sin %x", 1, 1, /OpExtInstImport/],
  [
    '%s = OpExtInstImport "GLSL.std.450"\n%r = OpExtInst %t %s Sine %x',
    2,
    22,
    /did you mean 'Sin'/,
  ],
  ['%s = OpExtInstImport "GLSL.std.450"\n%r = OpExtInst %t %s Sin %x %y', 2, 29, /too many/],
  ["%r = OpSpecConstantOp %t Store %a %b", 1, 26, /cannot perform Store/],
  ["OpUnknown(21, 4) %i 32", 1, 1, /has 3 words, not 4/],
  ["; Version: 1.9\nOpNop", 1, 1, /unknown SPIR-V version 1\.9/],
  [`OpNop\nOpSourceExtension "${"a".repeat(300_000)}"`, 2, 1, /instruction holds 65535/],
];

for (const [text, line, column, message] of MISTAKES) {
  test(`a mistake has its place: ${message.source}`, () => {
    const error = errorOf(() => assemble(text));
    assert.match(`${error.message} ${error.hint}`, message);
    assert.deepEqual([error.line, error.column], [line, column]);
  });
}

test("an instruction can be shown and found in its text, for a message", () => {
  const diagnostics = new Diagnostics();
  const module = assembleModule("%f = OpTypeFloat 32\n\n  %one = OpConstant %f 1", diagnostics);
  const { line, column } = diagnostics.sources.locate(module.positionOf(8));
  assert.deepEqual([line, column], [3, 3]);
  const printer = new Disassembler(module);
  assert.equal(printer.instructionAt(8), "%float_1 = OpConstant %float 1");
  assert.equal(printer.instructionAt(5), "%float = OpTypeFloat 32");
});

test("every instruction of the grammar prints and reads back", () => {
  fc.assert(
    fc.property(picker, (pick) => {
      const instructions = plainOpcodes().map((op, i) => randomInstruction(op, 10 + i, pick));
      const words = moduleOf(10_000, ...instructions);
      const text = disassemble(words, { rawIds: true });
      assert.deepEqual(body(assemble(text, { preserveNumericIds: true })), body(words));
      // Friendly names tell the same ids apart.
      assert.deepEqual(body(assemble(disassemble(words))), body(assemble(text)));
    }),
    { ...SEEDED, numRuns: 10, endOnFailure: true },
  );
});

test("any string prints and reads back", () => {
  const unit = fc.oneof(
    fc.constantFrom(...'"\\\n\r;% '),
    fc.string({ unit: "grapheme", maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 90, size: "max" }), (text) => {
      const words = moduleOf(2, instruction(Op.Name, 1, ...stringWords(text)));
      assert.deepEqual(assemble(disassemble(words)), words);
    }),
    SEEDED,
  );
});

test("mistyped text gets words, or an error with a place", () => {
  fc.assert(
    fc.property(mistyped(SHADER), (text) => {
      const result = attempt(() => assemble(text));
      if (result instanceof Uint32Array) attempt(() => disassemble(result));
      else
        assert.ok(result.line >= 1 && result.line <= text.split("\n").length && result.column >= 1);
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("names that differ in one place are told apart, wherever in a word that is", () => {
  const names = Array.from({ length: 14 }, (_, length) =>
    Array.from({ length: length + 1 }, (_, at) => `%${"a".repeat(at)}b${"a".repeat(length - at)}`),
  ).flat();
  const text = names.map((name) => `${name}=OpUndef ${name};${name}`).join("\n");
  assert.deepEqual(
    body(assemble(text)),
    names.flatMap((_, i) => [0x30001, i + 1, i + 1]),
  );
});

test("an assembly leaves nothing behind for the next", () => {
  const first = assemble(SHADER);
  const copy = first.slice();
  assert.deepEqual(body(assemble("OpNop")), [0x10000]);
  assert.deepEqual(body(assemble(`${" ".repeat(300_000)}OpNop`)), [0x10000]);
  assert.deepEqual(first, copy);
});
