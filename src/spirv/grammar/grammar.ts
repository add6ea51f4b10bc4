// Looks things up in the generated tables. A row is decoded the first time that it is asked for,
// so a compile pays only for the instructions that it uses.
import { lazy } from "../../base/lazy.js";
import { SpirvVersion } from "../version.js";
import type { Capability, OperandKind } from "./enums.generated.js";
import { BUILT_IN_NAMES } from "./names.generated.js";
import { ENUMERANTS, INSTRUCTIONS } from "./tables.generated.js";

export const enum Quantifier {
  One,
  Optional,
  Many,
}

export interface OperandInfo {
  readonly kind: OperandKind;
  readonly quantifier: Quantifier;
}

/** An instruction or an enumerant. */
export interface GrammarEntry {
  readonly value: number;
  /** An instruction's name has no "Op" in front. */
  readonly name: string;
  readonly aliases: readonly string[];
  /** An enumerant's operands follow it in the instruction. */
  readonly operands: readonly OperandInfo[];
  /** Any one of these enables the entry. For a capability: the ones that it implies. */
  readonly capabilities: readonly Capability[];
  /** Any one of these makes the entry available before `version`. */
  readonly extensions: readonly string[];
  readonly version: SpirvVersion;
  readonly lastVersion: SpirvVersion;
}

function decodeOperand(text: string): OperandInfo {
  const mark = text[text.length - 1];
  const quantifier =
    mark === "?" ? Quantifier.Optional : mark === "*" ? Quantifier.Many : Quantifier.One;
  return { kind: parseInt(text), quantifier };
}

const listOf = (field = ""): string[] => (field ? field.split(",") : []);
const versionOf = (minor = ""): SpirvVersion =>
  minor === "-" ? SpirvVersion.Never : SpirvVersion.V1_0 + (Number(minor) << 8);

/** A row is `value|names|operands|capabilities|extensions|version|last version`. */
function decodeRow(row: string): GrammarEntry {
  const [value, names, operands, capabilities, extensions, version, last] = row.split("|");
  const [name, ...aliases] = listOf(names);
  return {
    value: Number(value),
    name,
    aliases,
    operands: listOf(operands).map(decodeOperand),
    capabilities: listOf(capabilities).map(Number),
    extensions: listOf(extensions).map((extension) => `SPV_${extension}`),
    version: versionOf(version),
    lastVersion: versionOf(last ?? "-"),
  };
}

/** Values below this are dense, and by far the most used, so an array holds them. */
const CORE_VALUES = 512;

export class GrammarTable {
  private readonly decoded = new Map<number, GrammarEntry>();
  private readonly decodedCore: (GrammarEntry | undefined)[] = [];
  private values: Map<string, number> | undefined = undefined;

  constructor(private readonly rows: string) {}

  get(value: number): GrammarEntry | undefined {
    const { decodedCore } = this;
    const known = value < decodedCore.length ? decodedCore[value] : this.decoded.get(value);
    return known ?? this.decode(value);
  }

  /** Finds an entry by its name or by an alias. */
  named(name: string): GrammarEntry | undefined {
    const value = this.valuesByName().get(name);
    return value === undefined ? undefined : this.get(value);
  }

  names(): Iterable<string> {
    return this.valuesByName().keys();
  }

  private decode(value: number): GrammarEntry | undefined {
    const start = this.rows.indexOf(`\n${value}|`) + 1;
    if (start === 0) return undefined;
    const entry = decodeRow(this.rows.slice(start, this.rows.indexOf("\n", start)));
    if (value >= CORE_VALUES) this.decoded.set(value, entry);
    else {
      while (this.decodedCore.length <= value) this.decodedCore.push(undefined);
      this.decodedCore[value] = entry;
    }
    return entry;
  }

  private valuesByName(): Map<string, number> {
    if (this.values) return this.values;
    this.values = new Map();
    for (const [, value, names] of this.rows.matchAll(/^(\d+)\|([^|\n]+)/gm)) {
      for (const name of listOf(names)) this.values.set(name, Number(value));
    }
    return this.values;
  }
}

export const instructionTable = /* @__PURE__ */ lazy(() => new GrammarTable(INSTRUCTIONS));

const enumerantTables: (GrammarTable | undefined)[] = [];

export function enumerantTable(kind: OperandKind): GrammarTable {
  return (enumerantTables[kind] ??= new GrammarTable(ENUMERANTS[kind]));
}

const builtIns = /* @__PURE__ */ lazy(() => new GrammarTable(BUILT_IN_NAMES));

export const builtInName = (builtIn: number): string | undefined => builtIns().get(builtIn)?.name;
