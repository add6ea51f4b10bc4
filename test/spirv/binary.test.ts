import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assemble, disassemble, remap } from "../../src/api/spirv.js";
import { Op } from "../../src/spirv/grammar/enums.generated.js";
import {
  attempt,
  body,
  damaged,
  errorOf,
  instruction,
  moduleOf,
  SEEDED,
  SHADER,
  stringWords,
} from "./modules.js";

const words = assemble(SHADER);

test("bytes are read in either order and at any alignment", () => {
  const bytes = Buffer.from(words.slice().buffer);
  const swapped = Buffer.from(bytes).swap32();
  const unaligned = Buffer.concat([Buffer.alloc(1), bytes]).subarray(1);
  const swappedWords = new Uint32Array(new Uint8Array(swapped).buffer);
  for (const input of [bytes, swapped, unaligned, swappedWords, words.slice().buffer]) {
    assert.equal(disassemble(input), SHADER);
  }
  assert.equal(swappedWords[0], 0x03022307, "the input is not changed");
});

test("what is not a module at all is a TypeError", () => {
  for (const input of ["OpNop", undefined, [1, 2]])
    assert.throws(() => disassemble(input), TypeError);
  assert.throws(() => assemble(words), TypeError);
  assert.throws(() => disassemble(words, { rawId: true }), /unknown option "rawId"/);
});

const withVersion = (version: number) => Uint32Array.of(0x07230203, version, 0, 1, 0);
const glsl = instruction(Op.ExtInstImport, 1, ...stringWords("GLSL.std.450"));

const MALFORMED: [Uint32Array | Uint8Array, offset: number, RegExp][] = [
  [new Uint8Array(), 0, /has 0 words/],
  [Buffer.from("#version 450"), 0, /not SPIR-V/],
  [new Uint8Array(words.buffer, 0, 22), 5, /22 bytes/],
  [words.subarray(0, 6), 5, /OpCapability has 2 words, but the module ends after 1/],
  [withVersion(0x10700), 1, /unknown SPIR-V version 1\.7/],
  [withVersion(0x10001), 1, /unknown SPIR-V version 0x00010001/],
  [moduleOf(2, [0]), 5, /word count of 0/],
  [moduleOf(2, instruction(Op.Nop), instruction(9)), 6, /unknown opcode 9/],
  [moduleOf(2, instruction(Op.Capability, 999)), 5, /unknown Capability: 999/],
  [moduleOf(2, instruction(Op.Store, 1, 1, 2 ** 31)), 5, /MemoryAccess: bit 0x80000000/],
  [moduleOf(2, instruction(Op.Store, 1, 1, 2)), 5, /ends before its LiteralInteger/],
  [moduleOf(2, instruction(Op.TypeVoid, 1, 1)), 5, /operands end after 2/],
  [moduleOf(2, instruction(Op.TypeVoid, 0)), 5, /id 0/],
  [moduleOf(2, instruction(Op.Name, 1, 0x41414141)), 5, /ends before its LiteralString/],
  [moduleOf(3, instruction(Op.Constant, 1, 2, 0)), 5, /integer or float type/],
  [
    moduleOf(3, instruction(Op.TypeInt, 1, 2 ** 32 - 1, 0), instruction(Op.Constant, 1, 2, 0)),
    9,
    /ends before/,
  ],
  [moduleOf(3, instruction(Op.Switch, 1, 2, 0, 2)), 5, /selector/],
  [moduleOf(4, instruction(Op.ExtInst, 2, 3, 1, 1)), 5, /needs an OpExtInstImport/],
  [moduleOf(4, glsl, instruction(Op.ExtInst, 2, 3, 1, 999)), 11, /instruction 999 of "GLSL/],
  [moduleOf(4, glsl, instruction(Op.ExtInst, 2, 3, 1, 1, 2, 2)), 11, /too many operands for Round/],
  [moduleOf(3, instruction(Op.SpecConstantOp, 1, 2, Op.SpecConstantOp)), 5, /cannot perform/],
];

for (const [input, offset, message] of MALFORMED) {
  test(`a malformed module is refused at its word: ${message.source}`, () => {
    const error = errorOf(() => disassemble(input, { fileName: "a.spv" }));
    assert.match(error.message, message);
    assert.deepEqual([error.file, error.line, error.wordOffset], ["a.spv", 0, offset]);
  });
}

test("a huge bound and huge ids cost nothing", () => {
  const id = 0xfffffffe;
  const sparse = moduleOf(
    id + 1,
    instruction(Op.TypeInt, id, 32, 0),
    instruction(Op.Constant, id, id - 1, 7),
  );
  assert.match(disassemble(sparse), /%uint_7 = OpConstant %uint 7/);
  assert.deepEqual(
    assemble(disassemble(sparse, { rawIds: true }), { preserveNumericIds: true }),
    sparse,
  );
  assert.deepEqual(assemble(disassemble(sparse, { dialect: "glslang" })), sparse);
  assert.ok(remap(sparse)[3] < 0x10000);
});

test("text that no string could hold is an error", () => {
  const name = instruction(Op.Name, 1, ...stringWords("n".repeat(200_000)));
  const uses = moduleOf(3, name, instruction(Op.TypeStruct, 2, ...Array(20_000).fill(1)));
  for (const dialect of ["spirv-dis", "glslang"] as const) {
    assert.equal(errorOf(() => disassemble(uses, { dialect })).code, "limit-exceeded");
  }
});

test("a damaged module gets a result or an error inside it", () => {
  fc.assert(
    fc.property(damaged(words), (input) => {
      const results = [
        attempt(() => disassemble(input, { color: true, offsets: true })),
        attempt(() => disassemble(input, { dialect: "glslang" })),
        attempt(() => remap(input, { strip: true })),
      ];
      for (const result of results) {
        if (typeof result === "object" && "code" in result)
          assert.ok(result.wordOffset <= input.length);
      }
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});

test("a module cut between instructions still prints, and cut inside one is called truncated", () => {
  for (let length = 5, next = 5; length <= words.length; length++) {
    const cut = words.subarray(0, length);
    if (length === next) {
      next += words[length] >>> 16;
      assert.deepEqual(body(assemble(disassemble(cut))), body(cut));
    } else {
      assert.equal(errorOf(() => disassemble(cut)).code, "truncated-module");
    }
  }
});
