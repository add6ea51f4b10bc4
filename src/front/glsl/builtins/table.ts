// Finds built-in functions. A row becomes overloads the first time that its name is called.
import { lazy } from "../../../base/lazy.js";
import { NameTable } from "../../../base/name-table.js";
import {
  BOOL,
  F16,
  F32,
  F64,
  I16,
  I32,
  I64,
  I8,
  type Type,
  U16,
  U32,
  U64,
  U8,
} from "../../../ir/types.js";
import { matchesExactly } from "../../shared/overloads.js";
import { expandSignature, type Vocabulary } from "../../shared/signatures.js";
import { allOf, type Availability, type Language } from "../language/language.js";
import { arithmeticAvailability, typeInSignature } from "../language/type-names.js";
import { atomicFunctions } from "./atomics.js";
import { imageFunctions } from "./images.js";
import { mathFunctions } from "./math.js";
import { rayFunctions } from "./rays.js";
import type { Overload, Row } from "./row.js";
import { stageFunctions } from "./stage-functions.js";
import { subgroupFunctions } from "./subgroups.js";
import { textureFunctions } from "./textures.js";

const vocabulary = lazy((): Vocabulary => {
  const floats = [F32, F64, F16];
  const integers = [I32, U32, I64, U64, I16, U16, I8, U8];
  const families = {
    F: floats,
    /** Without doubles. */
    H: [F32, F16],
    /** Single precision. */
    S: [F32],
    /** Signed. */
    I: [I32, I64, I16, I8],
    /** Any integer. */
    Z: integers,
    /** One word. */
    W: [I32, U32],
    /** Unsigned, one word. */
    U: [U32],
    B: [BOOL],
    /** Long. */
    L: [I64, U64],
    /** Any number. */
    A: [...floats, ...integers],
    /** Any scalar. */
    T: [...floats, ...integers, BOOL],
  };
  return { families, typeNamed: typeInSignature };
});

interface Typed {
  readonly type: Type;
}

/** An overload exists only where its types do. */
function availabilityOf({ result, parameters, availability }: Overload): Availability {
  const ofTypes = new Set(
    [result, ...parameters].map(({ scalar }) => arithmeticAvailability(scalar)),
  );
  return [...ofTypes].reduce(allOf, availability);
}

const NO_OVERLOADS: readonly Overload[] = [];

class Entry {
  private fixed: Overload[] | undefined = undefined;
  private byFirstType: Map<Type, Overload[]> | undefined = undefined;

  constructor(
    private readonly row: Row,
    private readonly groupAvailability: Availability,
  ) {}

  get availability(): Availability {
    return allOf(this.groupAvailability, this.row[3] ?? "");
  }

  overloads(args: readonly Typed[]): readonly Overload[] {
    return this.fixed ?? this.byFirstType?.get(args[0]?.type) ?? this.expand(args);
  }

  private expand(args: readonly Typed[]): readonly Overload[] {
    const { row } = this;
    if (row.length !== 2) {
      const [, signatures, implementation] = row;
      const overloads = signatures
        .split("; ")
        .flatMap((text) => expandSignature(text, vocabulary()))
        .map((signature) => ({ ...signature, implementation, availability: row[3] ?? "" }));
      return (this.fixed = this.restricted(overloads));
    }
    const first = args[0]?.type;
    if (!first?.image) return NO_OVERLOADS;
    const overloads = this.restricted(row[1](first));
    (this.byFirstType ??= new Map()).set(first, overloads);
    return overloads;
  }

  private restricted(overloads: Overload[]): Overload[] {
    return overloads.map((overload) => {
      const { result, parameters, passing, implementation } = overload;
      const availability = allOf(this.groupAvailability, availabilityOf(overload));
      return { result, parameters, passing, implementation, availability };
    });
  }
}

const table = lazy(() => {
  const entries = new NameTable<Entry[]>();
  const groups = [
    ...mathFunctions(),
    ...textureFunctions(),
    ...imageFunctions(),
    ...atomicFunctions(),
    ...subgroupFunctions(),
    ...stageFunctions(),
    ...rayFunctions(),
  ];
  for (const [availability, rows] of groups) {
    for (const row of rows) {
      const list = entries.get(row[0]);
      if (list) list.push(new Entry(row, availability));
      else entries.add(row[0], [new Entry(row, availability)]);
    }
  }
  return entries;
});

const NO_ENTRIES: readonly Entry[] = [];
const entriesOf = (name: string): readonly Entry[] => table().get(name) ?? NO_ENTRIES;

/** In any version, stage or extension. */
export const isBuiltInFunction = (name: string): boolean => table().get(name) !== undefined;

export function exactOverload(
  language: Language,
  name: string,
  args: readonly Typed[],
): Overload | undefined {
  for (const entry of entriesOf(name)) {
    for (const overload of entry.overloads(args)) {
      if (matchesExactly(overload, args) && language.allows(overload.availability)) return overload;
    }
  }
  return undefined;
}

export function allOverloads(name: string, args: readonly Typed[]): Overload[] {
  const overloads: Overload[] = [];
  for (const entry of entriesOf(name)) overloads.push(...entry.overloads(args));
  return overloads;
}

export const usableOverloads = (
  language: Language,
  name: string,
  args: readonly Typed[],
): Overload[] =>
  allOverloads(name, args).filter(({ availability }) => language.allows(availability));

export const hasUsableOverload = (language: Language, name: string): boolean =>
  entriesOf(name).some(({ availability }) => language.allows(availability));

export const builtInFunctionNames = (language: Language): string[] =>
  table().names.filter((name) => hasUsableOverload(language, name));
