// The TypeScript declarations of a shader's module: its exports, with the names that the helpers
// take, and for each block the type of the object that `writeBlock` takes.
import { existsSync, readFileSync } from "node:fs";
import { allStages } from "../base/stage.js";
import { writeWhole } from "../cli/outputs.js";
import type { Linked } from "../cli/programs.js";
import type { Reflection } from "../reflect/reflection.js";
import { objectType, reflectionType } from "./reflection-types.js";
import { TypeWriter } from "./value-types.js";

const HEADER = "// Written by spirant from the shader beside it. Edits will be lost.\n";

function programType(program: Linked, own: Reflection, types: TypeWriter): string {
  const stages = allStages().flatMap((stage) => {
    const reflection = program[stage]?.reflection;
    if (!reflection) return [];
    const type = reflection === own ? "typeof reflection" : reflectionType(reflection, types);
    return `"${stage}": ${objectType(["code: typeof code", `reflection: ${type}`])}`;
  });
  return objectType([...stages, `reflection: ${reflectionType(program.reflection, types)}`]);
}

/** `namedFirst` is the reflection whose structs have the first choice of names. */
export function declarationsOf(
  code: string | Uint32Array,
  reflection: Reflection,
  program: Linked | undefined,
  namedFirst: Reflection,
): string {
  const types = new TypeWriter();
  for (const { kind, type } of [
    ...namedFirst.resources,
    ...(program?.reflection.resources ?? []),
  ]) {
    if (kind.endsWith("-buffer") || kind === "push-constants") types.spell(type);
  }
  const exports = [
    `code: ${typeof code === "string" ? "string" : "Uint32Array"}`,
    `reflection: ${reflectionType(reflection, types)}`,
    ...(program ? [`program: ${programType(program, reflection, types)}`] : []),
  ];
  return `${HEADER}${exports.map((each) => `\nexport declare const ${each};\n`).join("")}${types.text}`;
}

/** Leaves alone a file that a person wrote, and one that is right, so that no watcher wakes. */
export function updateDeclarations(path: string, text: string): void {
  const old = existsSync(path) ? readFileSync(path, "utf8").replaceAll("\r\n", "\n") : HEADER;
  if (old !== text && old.startsWith(HEADER)) writeWhole(path, text);
}
