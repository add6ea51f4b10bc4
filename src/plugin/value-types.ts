// The TypeScript types of the values that fill a block.
import type { DataType, ScalarName, StructType } from "../reflect/reflection.js";

export const keyOf = (name: string): string =>
  /^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);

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

export class TypeWriter {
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
      return `  ${keyOf(member.name)}: ${this.spell(member.type)};\n`;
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
