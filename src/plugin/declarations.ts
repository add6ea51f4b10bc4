// The TypeScript declarations of a shader's module. Each block gets the type of the object that
// `writeBlock` takes for it.
import { existsSync, readFileSync } from "node:fs";
import { allStages } from "../base/stage.js";
import { writeWhole } from "../cli/outputs.js";
import type { Linked } from "../cli/programs.js";
import type { DataType, Reflection, ScalarName, StructType } from "../reflect/reflection.js";

const HEADER = "// Written by spirant from the shader beside it. Edits will be lost.\n";

const TYPED_ARRAYS: Partial<Record<ScalarName, string>> = {
  f32: "Float32Array",
  f64: "Float64Array",
  i32: "Int32Array",
  u32: "Uint32Array",
};

function scalarType(scalar: ScalarName): string {
  if (scalar === "bool") return "boolean";
  return scalar === "i64" || scalar === "u64" ? "number | bigint" : "number";
}

function orFlat(spelled: string, type: DataType): string {
  const flat = "scalar" in type && TYPED_ARRAYS[type.scalar];
  return flat ? `${spelled} | ${flat}` : spelled;
}

class TypeWriter {
  text = "";
  /** By a struct's name and members. */
  private readonly names = new Map<string, string>();
  private readonly taken = new Set(["Reflection", "ArrayLike", ...Object.values(TYPED_ARRAYS)]);

  spell(type: DataType): string {
    switch (type.kind) {
      case "scalar":
        return scalarType(type.scalar);
      case "vector":
        return orFlat(
          `readonly [${Array(type.count).fill(scalarType(type.scalar)).join(", ")}]`,
          type,
        );
      case "matrix":
        return "ArrayLike<number>";
      case "array":
        return orFlat(`ArrayLike<${this.spell(type.element)}>`, type.element);
      case "struct":
        return this.declare(type);
      case "address":
        return "bigint";
      default:
        return "never";
    }
  }

  private declare({ name, members }: StructType): string {
    const lines = members.map((member) => {
      const key = /^[a-z_]\w*$/i.test(member.name) ? member.name : JSON.stringify(member.name);
      return `  ${key}: ${this.spell(member.type)};\n`;
    });
    const body = `{\n${lines.join("")}}`;
    let declared = this.names.get(name + body);
    if (declared === undefined) {
      declared = this.freshName(name);
      this.names.set(name + body, declared);
      this.text += `\nexport type ${declared} = ${body};\n`;
    }
    return declared;
  }

  /** With a capital, which no keyword has. */
  private freshName(name: string): string {
    const word =
      name
        .replace(/^type\./, "")
        .replace(/\W/g, "_")
        .replace(/^[^a-z]+/i, "") || "Block";
    const base = word[0].toUpperCase() + word.slice(1);
    let fresh = base;
    for (let count = 2; this.taken.has(fresh); count++) fresh = base + count;
    this.taken.add(fresh);
    return fresh;
  }
}

function programType(program: Linked): string {
  const stages = allStages().filter((stage) => program[stage]);
  const lines = stages.map(
    (stage) => `  "${stage}": { code: typeof code; reflection: Reflection };\n`,
  );
  return `export declare const program: {\n${lines.join("")}  reflection: Reflection;\n};\n`;
}

export function declarationsOf(
  code: string | Uint32Array,
  reflection: Reflection,
  program?: Linked,
): string {
  const types = new TypeWriter();
  for (const { kind, type } of (program?.reflection ?? reflection).resources) {
    if (kind.endsWith("-buffer") || kind === "push-constants") types.spell(type);
  }
  return `${HEADER}import type { Reflection } from "spirant";

export declare const code: ${typeof code === "string" ? "string" : "Uint32Array"};
export declare const reflection: Reflection;
${program ? programType(program) : ""}${types.text}`;
}

/** Leaves alone a file that a person wrote, and one that is right, so that no watcher wakes. */
export function updateDeclarations(path: string, text: string): void {
  const old = existsSync(path) ? readFileSync(path, "utf8").replaceAll("\r\n", "\n") : HEADER;
  if (old !== text && old.startsWith(HEADER)) writeWhole(path, text);
}
