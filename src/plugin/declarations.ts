// The TypeScript declarations of a shader's module: its exports, with the names that the helpers
// take, and for each block the type of the object that `writeBlock` takes.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Diagnostic } from "../base/shader-error.js";
import { allStages } from "../base/stage.js";
import { aboutFile } from "../cli/diagnostics.js";
import { readText } from "../cli/files.js";
import { writeWhole } from "../cli/outputs.js";
import type { Linked } from "../cli/programs.js";
import { UsageError } from "../cli/status.js";
import type { Reflection } from "../reflect/reflection.js";
import type { ShaderId } from "./queries.js";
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
  return `${HEADER}${exports.map((each) => `\nexport declare const ${each};\n`).join("")}\nexport default code;\n${types.text}`;
}

/** Leaves alone a file that a person wrote, and one that is right, so that no watcher wakes. */
export function updateDeclarations(path: string, text: string): void {
  const old = existsSync(path) ? readText(path).replaceAll("\r\n", "\n") : HEADER;
  if (old !== text && old.startsWith(HEADER)) writeWhole(path, text);
}

/**
 * TypeScript finds no file for an import that has a query, so this declares it by a pattern. The one
 * for relative imports has a prefix, by which it wins over those of `spirant/client`.
 */
function asPatterns(declarations: string, ending: string): string {
  const body = declarations
    .slice(HEADER.length)
    .replaceAll("export declare ", "export ")
    .replace(/^(?=.)/gm, "  ");
  const [relative, other] = [`.*/${ending}`, `*/${ending}`].map((name) => JSON.stringify(name));
  return `${HEADER}
declare module ${relative} {${body}}

declare module ${other} {
  export * from ${relative};
  export { default } from ${relative};
}
`;
}

const MAX_QUERY_IN_NAME = 60;

/** Each way to import a file has its own types. */
function pathOf({ fileName, query }: ShaderId): string {
  if (!query) return `${fileName}.d.ts`;
  const words = query.replace(/\blink=/, "").replaceAll("&", "+");
  if (words.length <= MAX_QUERY_IN_NAME && /^[\w.=+-]+$/.test(words))
    return `${fileName}+${words}.d.ts`;
  const readable = words.replace(/[^+]*[\\/]/g, "").replace(/[^\w.=+-]/g, "_");
  const hash = createHash("sha256").update(query).digest("hex").slice(0, 6);
  return `${fileName}+${readable.slice(0, MAX_QUERY_IN_NAME)}-${hash}.d.ts`;
}

/** Writes a project's declarations. A build needs none, so what goes wrong is only a warning. */
export class DeclarationFiles {
  /** The file that each pattern stands for. */
  private readonly owners = new Map<string, string>();
  private hasFailed = false;

  write(shader: ShaderId, declarations: string): Diagnostic[] {
    const { fileName, query } = shader;
    const warning = (code: string, message: string, hint: string): Diagnostic[] => [
      { ...aboutFile(fileName, code, message), severity: "warning", hint },
    ];
    // A pattern can have only one star.
    if (/[\\/]node_modules[\\/]/.test(fileName) || query.includes("*")) return [];
    const ending = `${basename(fileName)}?${query}`;
    const owner = this.owners.get(ending);
    if (query && owner && owner !== fileName && existsSync(owner)) {
      const message = `TypeScript cannot tell '${ending}' from the same import of '${owner}'`;
      return warning("ambiguous-import", message, "add '&as=' and any name to one of them");
    }
    this.owners.set(ending, fileName);
    try {
      updateDeclarations(pathOf(shader), query ? asPatterns(declarations, ending) : declarations);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      if (this.hasFailed) return [];
      this.hasFailed = true;
      return warning("file-access", error.message, "'declarations: false' writes no types");
    }
    return [];
  }
}
