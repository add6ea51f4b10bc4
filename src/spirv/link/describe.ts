// Types as messages spell them.
import { readString } from "../binary/strings.js";
import { Op, OperandKind } from "../grammar/enums.generated.js";
import { enumerantTable, instructionTable } from "../grammar/grammar.js";
import type { Pool } from "./pool.js";

/** It also ends a type that leads back to itself. */
const MAX_DEPTH = 6;

export function describeType(pool: Pool, id: number, depth = 0): string {
  const { op, words } = pool.definitions[id];
  if (depth > MAX_DEPTH) return "…";
  const part = (index: number): string => describeType(pool, words[index], depth + 1);
  switch (op) {
    case Op.TypeInt:
      return `${words[3] ? "int" : "uint"}${words[2]}`;
    case Op.TypeFloat:
      return `float${words[2]}`;
    case Op.TypeVector:
    case Op.TypeMatrix:
      return `${part(2)}x${words[3]}`;
    case Op.TypeArray: {
      const count = pool.definitions[words[3]];
      return `${part(2)}[${count.op === Op.Constant ? count.words[3] : "…"}]`;
    }
    case Op.TypeRuntimeArray:
      return `${part(2)}[]`;
    case Op.TypePointer:
      return `ptr<${enumerantTable(OperandKind.StorageClass).get(words[2])?.name}, ${part(3)}>`;
    case Op.TypeStruct: {
      const name = pool.notesOn(id).find((note) => note.op === Op.Name);
      return name ? `struct ${readString(name.words, 2)}` : "struct";
    }
    case Op.TypeFunction:
      if (depth > 0) return "function";
      return `${part(2)}(${Array.from(words.subarray(3), (_, i) => part(i + 3)).join(", ")})`;
    default:
      return (instructionTable().get(op)?.name ?? "").replace(/^Type/, "").toLowerCase();
  }
}
