// Reads the rows of signatures.ts, each on its first use, and holds instructions to them.
import { lazy } from "../../../base/lazy.js";
import { extendedSet } from "../../grammar/extended.js";
import { type GrammarTable, instructionTable } from "../../grammar/grammar.js";
import { allowOnlyIn, Models } from "../models.js";
import type { Instruction } from "../module.js";
import { fits, parseShape, type Shape } from "../shapes.js";
import { reject } from "../violation.js";
import {
  CORE_SIGNATURES,
  EXTENDED_SIGNATURES,
  HIT_OBJECT_SIGNATURES,
  RAY_QUERY_NV_SIGNATURES,
  RAY_QUERY_SIGNATURES,
  type Signatures,
} from "./signatures.js";
import { createTerms, type Term } from "./terms.js";

interface Slot {
  readonly shape: Shape | undefined;
  readonly terms: readonly Term[];
}

export interface Signature {
  readonly name: string;
  readonly result: Slot;
  readonly operands: readonly Slot[];
  readonly models: Models;
}

const MODEL_SETS: Readonly<Record<string, Models>> = {
  Fragment: Models.Fragment,
  Geometry: Models.Geometry,
  TaskEXT: Models.TaskEXT,
  MeshEXT: Models.MeshEXT,
  Intersection: Models.Intersection,
  AnyHit: Models.AnyHit,
  Tracing: Models.Tracing,
  Calling: Models.Tracing | Models.Callable,
};

const namedTerms = lazy(createTerms);

function parseSlot(text: string): Slot {
  const words = text.split(" ").filter((word) => word !== "" && word !== "-");
  const shape = parseShape(words[0] ?? "");
  return { shape, terms: words.slice(shape ? 1 : 0).map((word) => namedTerms()[word]) };
}

function parseSignature(name: string, row: string): Signature {
  const [result, operands, models] = row.split(/[:@]/);
  return {
    name,
    result: parseSlot(result),
    operands: operands.split(",").map(parseSlot),
    models: models ? MODEL_SETS[models] : Models.All,
  };
}

/** The signatures of one instruction set. */
export class SignatureTable {
  readonly rows = new Map<string, string>();
  private readonly parsed = new Map<number, Signature | undefined>();

  constructor(
    readonly grammar: GrammarTable,
    private readonly prefix: string,
  ) {}

  add(signatures: Signatures, before = "", after = ""): this {
    for (const [names, row] of Object.entries(signatures)) {
      for (const name of names.split(" ")) this.rows.set(before + name + after, row);
    }
    return this;
  }

  get(opcode: number): Signature | undefined {
    const known = this.parsed.get(opcode);
    if (known || this.parsed.has(opcode)) return known;
    const name = this.grammar.get(opcode)?.name ?? "";
    const row = this.rows.get(name);
    const signature = row === undefined ? undefined : parseSignature(this.prefix + name, row);
    this.parsed.set(opcode, signature);
    return signature;
  }
}

export const coreSignatures = lazy(() =>
  new SignatureTable(instructionTable(), "Op")
    .add(CORE_SIGNATURES)
    .add(RAY_QUERY_SIGNATURES, "RayQuery", "KHR")
    .add(RAY_QUERY_NV_SIGNATURES, "RayQuery", "NV")
    .add(HIT_OBJECT_SIGNATURES, "HitObject", "NV")
    .add(HIT_OBJECT_SIGNATURES, "HitObject", "EXT"),
);

export const extendedSignatures = lazy(() => {
  const tables = new Map<string, SignatureTable>();
  for (const [name, rows] of Object.entries(EXTENDED_SIGNATURES)) {
    tables.set(name, new SignatureTable(extendedSet(name).instructions, "").add(rows));
  }
  return tables;
});

/** What the value fails to do, if anything. */
function unmet({ shape, terms }: Slot, user: Instruction, value: Instruction): string | undefined {
  const { type } = value;
  if (shape && !fits(type, shape)) return `be ${shape.description}`;
  for (let i = 0; i < terms.length; i++) {
    if (!terms[i].test(type, user, value)) return terms[i].demand;
  }
  return undefined;
}

/** `first` is the word of the first operand. */
export function checkSignature(instruction: Instruction, signature: Signature, first = 0): void {
  const { name, result, operands, models } = signature;
  const demand = unmet(result, instruction, instruction);
  if (demand) {
    reject(instruction, `the result type of ${name} must ${demand}, but it is ${instruction.type}`);
  }
  const count = Math.min(operands.length, instruction.length - first);
  for (let i = 0; i < count; i++) {
    const slot = operands[i];
    if (!slot.shape && slot.terms.length === 0) continue;
    const value = instruction.operand(first + i);
    const demand = unmet(slot, instruction, value);
    if (!demand) continue;
    const found = value.typeId === 0 ? "is not a value" : `has type ${value.type}`;
    reject(instruction, `operand ${i + 1} of ${name} must ${demand}, but ${value} ${found}`);
  }
  if (models !== Models.All) allowOnlyIn(instruction, models, name);
}
