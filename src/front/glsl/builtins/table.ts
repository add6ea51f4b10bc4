// Finds built-in functions. A row becomes overloads the first time that its name is called.
import { mapped } from "../../../base/lists.js";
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
  TypeKind,
  U16,
  U32,
  U64,
  U8,
} from "../../../ir/types.js";
import { matchesExactly } from "../../shared/overloads.js";
import { expandSignature, type Vocabulary } from "../../shared/signatures.js";
import { catalogTable } from "../language/catalog.js";
import { allOf, type Availability } from "../language/language.js";
import { arithmeticAvailability, typeInSignature } from "../language/type-names.js";
import type { ExtensionRows } from "../state/extensions.js";
import type { Unit } from "../state/unit.js";
import { atomicFunctions } from "./atomics.js";
import { imageFunctions } from "./images.js";
import { mathFunctions } from "./math.js";
import type { Overload, Row } from "./row.js";
import { stageFunctions } from "./stage-functions.js";
import { subgroupFunctions } from "./subgroups.js";
import { textureFunctions } from "./textures.js";

function vocabularyOf(rows: ExtensionRows | undefined): Vocabulary {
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
    /** Narrow. */
    E: [I16, U16, I8, U8],
    /** Long. */
    L: [I64, U64],
    /** Any number. */
    A: [...floats, ...integers],
    /** Any scalar. */
    T: [...floats, ...integers, BOOL],
  };
  const typeNamed = (name: string): Type =>
    rows?.types.find((row) => row[0] === name)?.[2] ?? typeInSignature(name);
  return { families, typeNamed };
}

interface Typed {
  readonly type: Type;
}

/** An overload exists only where its types do. */
function availabilityOf({ result, parameters, availability }: Overload): Availability {
  const ofTypes = new Set(
    mapped([result, ...parameters], ({ scalar }) => arithmeticAvailability(scalar)),
  );
  return [...ofTypes].reduce(allOf, availability);
}

const NO_OVERLOADS: readonly Overload[] = [];

class Entry {
  private fixed: Overload[] | undefined = undefined;
  /** Those of the last length that was asked for. */
  private long: readonly [length: number, readonly Overload[]] | undefined = undefined;
  private byFirstType: Map<Type, Overload[]> | undefined = undefined;

  constructor(
    private readonly row: Row,
    private readonly groupAvailability: Availability,
    private readonly vocabulary: Vocabulary,
  ) {}

  get availability(): Availability {
    return allOf(this.groupAvailability, this.row[3] ?? "");
  }

  overloads(args: readonly Typed[]): readonly Overload[] {
    return this.fixed ?? this.byFirstType?.get(args[0]?.type) ?? this.expand(args);
  }

  /** For vectors of more than four components. */
  ofLength(length: number): readonly Overload[] {
    if (this.long?.[0] !== length) this.long = [length, this.fromText([length])];
    return this.long[1];
  }

  private fromText(sizes?: readonly number[]): Overload[] {
    const { row } = this;
    if (row.length === 2) return [];
    const [, signatures, implementation] = row;
    const overloads = signatures
      .split("; ")
      .flatMap((text) => expandSignature(text, this.vocabulary, sizes))
      .map((signature) => Object.assign({ implementation, availability: row[3] ?? "" }, signature));
    return this.restricted(overloads);
  }

  private expand(args: readonly Typed[]): readonly Overload[] {
    const { row } = this;
    if (row.length !== 2) return (this.fixed = this.fromText());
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

const table = /* @__PURE__ */ catalogTable((extensions: ExtensionRows | undefined) => {
  const vocabulary = vocabularyOf(extensions);
  const entries = new NameTable<Entry[]>();
  const groups = [
    ...mathFunctions(),
    ...textureFunctions(),
    ...imageFunctions(),
    ...atomicFunctions(),
    ...subgroupFunctions(),
    ...stageFunctions(),
    ...(extensions?.functions ?? []),
  ];
  for (const [availability, rows] of groups) {
    for (const row of rows) {
      const list = entries.get(row[0]);
      if (list) list.push(new Entry(row, availability, vocabulary));
      else entries.add(row[0], [new Entry(row, availability, vocabulary)]);
    }
  }
  return entries;
});

const NO_ENTRIES: readonly Entry[] = [];
const entriesOf = ({ catalog }: Unit, name: string): readonly Entry[] =>
  table(catalog).get(name) ?? NO_ENTRIES;

/** In any version, stage or extension. */
export const isBuiltInFunction = (unit: Unit, name: string): boolean =>
  entriesOf(unit, name) !== NO_ENTRIES;

export function exactOverload(
  unit: Unit,
  name: string,
  args: readonly Typed[],
): Overload | undefined {
  for (const entry of entriesOf(unit, name)) {
    for (const overload of entry.overloads(args)) {
      if (matchesExactly(overload, args) && unit.language.allows(overload.availability))
        return overload;
    }
  }
  return undefined;
}

export function allOverloads(unit: Unit, name: string, args: readonly Typed[]): Overload[] {
  const long = args.find(({ type }) => type.kind === TypeKind.Vector && type.count > 4);
  const overloads: Overload[] = [];
  for (const entry of entriesOf(unit, name)) {
    overloads.push(...entry.overloads(args));
    if (long) overloads.push(...entry.ofLength(long.type.count));
  }
  return overloads;
}

export const usableOverloads = (unit: Unit, name: string, args: readonly Typed[]): Overload[] =>
  allOverloads(unit, name, args).filter(({ availability }) => unit.language.allows(availability));

export const hasUsableOverload = (unit: Unit, name: string): boolean =>
  entriesOf(unit, name).some(({ availability }) => unit.language.allows(availability));

export const builtInFunctionNames = (unit: Unit): string[] =>
  table(unit.catalog).names.filter((name) => hasUsableOverload(unit, name));
