import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assemble, disassemble, remap } from "../../src/api/spirv.js";
import { errorOf, SEEDED, SHADER } from "./modules.js";

const words = assemble(SHADER);
const raw = (module: Uint32Array) =>
  disassemble(module, { rawIds: true, header: false, indent: false });
/** With ids numbered in order again, so that only the structure is left. */
const structure = (module: Uint32Array) => raw(assemble(raw(module)));

test("only the ids and the bound change", () => {
  const remapped = remap(words);
  assert.notDeepEqual(remapped, words);
  assert.equal(structure(remapped), structure(words));
  assert.equal(
    remapped[3],
    1 +
      Math.max(
        ...raw(remapped)
          .match(/(?<=%)\d+/g)
          .map(Number),
      ),
  );
  assert.deepEqual(words, assemble(SHADER), "the input is not changed");
});

test("the result does not depend on the old ids", () => {
  const ids = fc.uniqueArray(fc.integer({ min: 1 }), { minLength: words[3], maxLength: words[3] });
  fc.assert(
    fc.property(ids, fc.boolean(), (newIds, strip) => {
      const text = raw(words).replace(/%(\d+)/g, (_, id) => `%${newIds[id]}`);
      assert.deepEqual(
        remap(assemble(text, { preserveNumericIds: true }), { strip }),
        remap(words, { strip }),
      );
    }),
    { ...SEEDED, numRuns: 50 },
  );
  assert.deepEqual(remap(remap(words)), remap(words));
});

test("an edit leaves the other instructions as they were", () => {
  const edited = SHADER.replace("%int =", "%bool = OpTypeBool %int =").replace(
    "%20 =",
    "%extra = OpUndef %bool %20 =",
  );
  const before = raw(remap(words)).split("\n");
  const changed = raw(remap(assemble(edited)))
    .split("\n")
    .filter((line) => !before.includes(line));
  assert.deepEqual(
    changed.map((line) => line.split(" ")[2]),
    ["OpTypeBool", "OpUndef"],
  );
});

test("many results with one hash all get their own ids", () => {
  const labels = Array.from({ length: 50_000 }, (_, i) => `%l${i} = OpLabel`);
  const ids = raw(remap(assemble(labels.join("\n")))).match(/%\d+/g);
  assert.equal(new Set(ids).size, labels.length);
});

test("stripping drops debug information and nothing else", () => {
  const bare = SHADER.replace(/^.*Op(Name|Line|String) .*\n/gm, "").replace(
    /OpSource[^é]*é\n"/,
    "",
  );
  assert.deepEqual(remap(words, { strip: true }), remap(assemble(bare)));
});

test("stripping drops debug instruction sets, and keeps what debugPrintfEXT needs", () => {
  const extension = 'OpExtension "SPV_KHR_non_semantic_info"\n';
  const debug = `%set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100" %file = OpString "a.frag"
    %source = OpExtInst %void %set DebugSource %file\n`;
  const print = `%printf = OpExtInstImport "NonSemantic.DebugPrintf" %format = OpString "%d"
    %call = OpExtInst %void %printf 1 %format\n`;
  const type = "%void = OpTypeVoid\n";
  const stripped = (text: string) => structure(remap(assemble(text), { strip: true }));
  assert.equal(stripped(extension + type + debug), structure(assemble(type)));
  assert.equal(
    stripped(extension + type + debug + print),
    structure(assemble(extension + type + print)),
  );
});

test("ids that cannot be renumbered are errors", () => {
  const undefinedId = errorOf(() => remap(assemble("OpNop OpBranch %nowhere")));
  assert.deepEqual([undefinedId.code, undefinedId.wordOffset], ["undefined-id", 6]);
  const twice = errorOf(() => remap(assemble("%a = OpLabel !0x200f8 %a")));
  assert.deepEqual([twice.code, twice.wordOffset], ["redefinition", 7]);
});
