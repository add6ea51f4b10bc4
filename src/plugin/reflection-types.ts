// The type of a shader's reflection, which tells TypeScript the names that the helpers take.
import type { DataType, Reflection, Resource, StructType } from "../reflect/reflection.js";
import { type Slot, type Slots, slotsOf, widestPart } from "../webgpu/names.js";
import { keyOf, type TypeWriter } from "./value-types.js";

export function objectType(fields: Iterable<string>): string {
  const lines = [...new Set(fields)].map((field) => `  ${field.replaceAll("\n", "\n  ")};\n`);
  return lines.length > 0 ? `{\n${lines.join("")}}` : "{}";
}

const ANY_INDEX = "[${number}]";

function blockType({ type }: Resource): StructType | undefined {
  while (type.kind === "array") type = type.element;
  return type.kind === "struct" ? type : undefined;
}

/** The fields for a part of a block, and for each part of that which WebGL has a name for. */
function namesIn(path: string, type: DataType, types: TypeWriter, isElement = false): string[] {
  const leaf = type.kind === "array" ? type.element : type;
  const isNumbers = "scalar" in leaf;
  const forms = [types.spell(type)];
  if (type.kind === "scalar" && type.scalar === "bool") forms.push("number");
  if (isNumbers && (isElement || type.kind === "array")) forms.push("ArrayLike<number>");
  const key = path.includes(ANY_INDEX) ? `[name: \`${path}\`]` : keyOf(path);
  const fields = [`${key}: ${[...new Set(forms)].join(" | ")}`];
  if (type.kind === "array") fields.push(...namesIn(path + ANY_INDEX, leaf, types, true));
  if (type.kind !== "struct") return fields;
  const inner = type.members.filter(({ name }) => /^\w+$/.test(name));
  return [
    ...fields,
    ...inner.flatMap(({ name, type }) => namesIn(path ? `${path}.${name}` : name, type, types)),
  ];
}

function blockNames({ members }: StructType, types: TypeWriter): string {
  // Members that share a name, as in stripped SPIR-V, cannot be told apart by it.
  const unique = [...new Map(members.map((member) => [member.name, member])).values()];
  return objectType(
    unique.flatMap(({ name, type }) =>
      /^\w*$/.test(name) ? namesIn(name, type, types) : `${keyOf(name)}: ${types.spell(type)}`,
    ),
  );
}

const isUsed = ({ usedBy }: Resource): boolean => usedBy.length > 0;

function kindOf({ parts }: Slot): string {
  const [first] = parts;
  if (blockType(first)) return (first.access ?? "read") === "read" ? "buffer" : "written-buffer";
  if (first.kind === "sampler") return "sampler";
  const isSampled = parts.some((part) => part.kind === "sampler" && isUsed(part));
  return isSampled ? "combined-sampler" : "texture";
}

/** A resource, or an array of them by index. */
interface Entry {
  kind?: string;
  isNeeded: boolean;
  readonly elements: Entry[];
}

function entryType({ kind, elements }: Entry): string {
  if (kind) return `"${kind}"`;
  const needed = elements.map((each) => each.isNeeded).lastIndexOf(true);
  const types = Array.from(elements, (each, i) => {
    const type = each ? entryType(each) : "undefined";
    return i > needed ? `(${type})?` : each?.isNeeded ? type : `${type} | undefined`;
  });
  return `readonly [${types.join(", ")}]`;
}

function splitIndices(name: string): [base: string, indices: number[]] {
  const base = name.replace(/(\[\d+\])+$/, "");
  return [base, (name.slice(base.length).match(/\d+/g) ?? []).map(Number)];
}

function resourceFields(slots: Slots): string[] {
  const placeOf = ({ parts: [{ group, binding }] }: Slot): string => `${group}:${binding}`;
  const used = slots.all.filter(({ parts }) => parts.some(isUsed));
  const entries = new Map<string, Entry>();
  for (const slot of slots.all.filter(({ parts }) => !parts[0].immediate)) {
    // Any one of the resources that share a binding will do.
    const users = used.filter((each) => placeOf(each) === placeOf(slot));
    const isNeeded = users.length === 1 && users[0] === slot;
    const [base, indices] = splitIndices(slots.nameOf(slot));
    let entry = entries.get(base) ?? { isNeeded, elements: [] };
    entries.set(base, entry);
    for (const index of indices) {
      entry.isNeeded ||= isNeeded;
      entry = entry.elements[index] ??= { isNeeded, elements: [] };
    }
    entry.kind = kindOf(slot);
  }
  return Array.from(
    entries,
    ([name, entry]) => `${keyOf(name)}${entry.isNeeded ? "" : "?"}: ${entryType(entry)}`,
  );
}

function blockFields(slots: Slots, types: TypeWriter): string[] {
  const fields = new Map<string, string>();
  for (const slot of slots.all) {
    const name = slots.nameOf(slot);
    const block = blockType(slot.parts[0]) && blockType(widestPart(slot));
    const [base] = splitIndices(name);
    if (block && !fields.has(base)) fields.set(base, `${keyOf(base)}: ${blockNames(block, types)}`);
  }
  return [...fields.values()];
}

function inputFields({ entryPoints }: Reflection): string[] {
  return entryPoints
    .flatMap(({ stage, inputs }) => (stage === "vertex" ? inputs : []))
    .flatMap(({ name, sourceName = name, location }) =>
      location === undefined ? [] : [`${keyOf(sourceName)}: true`, `${location}: true`],
    );
}

function constantFields({ overrides }: Reflection): string[] {
  return overrides.flatMap(({ name, sourceName = name, id, type }) => {
    const value = "scalar" in type && type.scalar === "bool" ? "boolean" : "number";
    const keys = [...(sourceName ? [keyOf(sourceName)] : []), ...(id === undefined ? [] : [id])];
    return keys.map((key) => `${key}?: ${value}`);
  });
}

export function reflectionType(reflection: Reflection, types: TypeWriter): string {
  const slots = slotsOf(reflection.resources);
  const fields = objectType([
    `blocks: ${objectType(blockFields(slots, types))}`,
    `resources: ${objectType(resourceFields(slots))}`,
    `inputs: ${objectType(inputFields(reflection))}`,
    `constants: ${objectType(constantFields(reflection))}`,
  ]);
  return `import("spirant").TypedReflection<${fields}>`;
}
