// Writes src/spirv/grammar/*.generated.ts from the Khronos grammar.
// Usage: node scripts/generate-grammar.js SPIRV_HEADERS/include/spirv
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const headers = process.argv[2];
const read = (name) => JSON.parse(readFileSync(join(headers, "unified1", name), "utf8"));
const core = read("spirv.core.grammar.json");
const std450 = read("extinst.glsl.std.450.grammar.json");

/** Past every core opcode, so that the IR can keep both sets in one field. */
const STD_BASE = 0x2000;

function write(name, parts, copyright = core.copyright) {
  const notice = copyright.map((line) => ` * ${line}`.trimEnd()).join("\n");
  const header = `/*! Generated from the SPIR-V grammar by scripts/generate-grammar.js.\n *\n${notice}\n */`;
  const path = new URL(`../src/spirv/grammar/${name}.generated.ts`, import.meta.url);
  writeFileSync(path, `${[header, ...parts].join("\n\n")}\n`);
}

function constEnum(name, members) {
  const identifier = (member) => (/^\d/.test(member) ? `${name}${member}` : member);
  const lines = members.map(([member, value]) => `  ${identifier(member)} = ${value},\n`);
  return `export const enum ${name} {\n${lines.join("")}}`;
}

const kinds = core.operand_kinds;
const kindIndex = (name) => kinds.findIndex(({ kind }) => kind === name);
const capabilities = new Map(
  kinds[kindIndex("Capability")].enumerants.flatMap(({ enumerant, aliases = [], value }) =>
    [enumerant, ...aliases].map((name) => [name, value]),
  ),
);

write("enums", [
  constEnum(
    "Op",
    core.instructions.map(({ opname, opcode }) => [opname.slice(2), opcode]),
  ),
  "/** GLSL.std.450, numbered from `Base`. */\n" +
    constEnum("Std", [
      ["Base", STD_BASE],
      ...std450.instructions.map(({ opname, opcode }) => [opname, STD_BASE + opcode]),
    ]),
  constEnum(
    "OperandKind",
    kinds.map(({ kind }, index) => [kind, index]),
  ),
  ...kinds
    .filter(({ enumerants }) => enumerants)
    .map(({ kind, enumerants }) =>
      constEnum(
        kind,
        enumerants.map(({ enumerant, value }) => [enumerant, value]),
      ),
    ),
]);

/** The format that src/spirv/grammar/grammar.ts decodes. */
function row(value, names, operands = [], entry, indexOf = kindIndex) {
  const version = (text) => ({ "1.0": "", None: "-" })[text] ?? text?.slice(2);
  const fields = [
    Number(value),
    names,
    operands.map(({ kind, quantifier = "" }) => indexOf(kind) + quantifier),
    entry.capabilities?.map((name) => capabilities.get(name)),
    entry.extensions?.map((name) => name.replace(/^SPV_/, "")),
    version(entry.version),
    entry.lastVersion?.slice(2),
  ];
  return fields.join("|").replace(/\|+$/, "");
}
const table = (rows) => `\`\n${rows.join("\n")}\n\``;

const instructionRows = core.instructions.map((entry) => {
  const names = [entry.opname, ...(entry.aliases ?? [])].map((name) => name.slice(2));
  return row(entry.opcode, names, entry.operands, entry);
});
const enumerantRows = ({ enumerants = [] }, indexOf) =>
  enumerants.map((e) =>
    row(e.value, [e.enumerant, ...(e.aliases ?? [])], e.parameters, e, indexOf),
  );
const kindNames = (list) => list.map((k) => k.category[0] + k.kind).join(" ");

/** Only the names, by value. */
const namesOf = (kind) =>
  core.operand_kinds
    .find((each) => each.kind === kind)
    .enumerants.map(({ value, enumerant }) => `${value}|${enumerant}`);

write("names", [
  "/** Apart from the full tables, which a route without SPIR-V does not load. */\n" +
    `export const BUILT_IN_NAMES: string = ${table(namesOf("BuiltIn"))};`,
]);

write("tables", [
  `export const INSTRUCTIONS: string = ${table(instructionRows)};`,
  "/** Indexed by OperandKind. */\n" +
    `export const ENUMERANTS: readonly string[] = [${kinds.map((k) => table(enumerantRows(k))).join(", ")}];`,
  "/** Each operand kind's name, after a letter: Bit enum, Value enum, Id, Literal or Composite. */\n" +
    `export const OPERAND_KINDS: string = "${kindNames(kinds)}";`,
]);

/** The name that a module imports, and its grammar. A final dot stands for any version. */
const EXTENDED_SETS = {
  "GLSL.std.450": "glsl.std.450",
  "OpenCL.std": "opencl.std.100",
  SPV_AMD_gcn_shader: "spv-amd-gcn-shader",
  SPV_AMD_shader_ballot: "spv-amd-shader-ballot",
  SPV_AMD_shader_explicit_vertex_parameter: "spv-amd-shader-explicit-vertex-parameter",
  SPV_AMD_shader_trinary_minmax: "spv-amd-shader-trinary-minmax",
  DebugInfo: "debuginfo",
  "OpenCL.DebugInfo.100": "opencl.debuginfo.100",
  "NonSemantic.Shader.DebugInfo.": "nonsemantic.shader.debuginfo",
  "NonSemantic.ClspvReflection.": "nonsemantic.clspvreflection",
  "NonSemantic.VkspReflection.": "nonsemantic.vkspreflection",
  "TOSA.001000.1": "tosa.001000.1",
  "Arm.MotionEngine.100": "arm.motion-engine.100",
};

// A set's own operand kinds are numbered on from the core's.
const extendedKinds = [];
const extendedEnumerants = [];
const copyrights = new Set();
const extendedSets = Object.entries(EXTENDED_SETS).map(([name, file]) => {
  const grammar = read(`extinst.${file}.grammar.json`);
  const isUsed = ({ kind }) => JSON.stringify(grammar.instructions).includes(`"kind":"${kind}"`);
  const own = (grammar.operand_kinds ?? []).filter(isUsed);
  const first = kinds.length + extendedKinds.length;
  const indexOf = (kindName) => {
    const index = own.findIndex(({ kind }) => kind === kindName);
    return index < 0 ? kindIndex(kindName) : first + index;
  };
  extendedKinds.push(...own);
  extendedEnumerants.push(...own.map((kind) => table(enumerantRows(kind, indexOf))));
  for (const line of grammar.copyright ?? [])
    if (/copyright.*\d{4}/i.test(line)) copyrights.add(line);
  const rows = grammar.instructions.map((e) => row(e.opcode, [e.opname], e.operands, e, indexOf));
  return `  "${name}": ${table(rows)},\n`;
});

write(
  "extended",
  [
    "/** By imported name. A final dot stands for any version. */\n" +
      `export const EXTENDED_SETS: Readonly<Record<string, string>> = {\n${extendedSets.join("")}};`,
    "/** Continues ENUMERANTS. */\n" +
      `export const EXTENDED_ENUMERANTS: readonly string[] = [${extendedEnumerants.join(", ")}];`,
    "/** Continues OPERAND_KINDS. */\n" +
      `export const EXTENDED_KINDS: string = "${kindNames(extendedKinds)}";`,
  ],
  [...new Set([...copyrights, ...core.copyright])],
);

const registry = readFileSync(join(headers, "spir-v.xml"), "utf8");
const generators = [];
for (const [, id, vendor, tool] of registry.matchAll(
  /<id value="(\d+)"\s+vendor="([^"]*)"(?:\s+tool="([^"]*)")?/g,
)) {
  generators[id] = tool ? `${vendor} ${tool}` : vendor;
}

write("generators", [
  "/** The registered tools, by the high half of a header's generator word. */\n" +
    `export const GENERATORS: readonly string[] = ${JSON.stringify(generators, null, 2)};`,
]);
