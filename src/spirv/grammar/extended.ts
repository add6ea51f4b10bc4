// Extended instruction sets, and the operand kinds of the core and those sets together. Only code
// that reads modules needs them, so they are kept apart from what every compile loads.
import { lazy } from "../../base/lazy.js";
import type { OperandKind } from "./enums.generated.js";
import { EXTENDED_ENUMERANTS, EXTENDED_KINDS, EXTENDED_SETS } from "./extended.generated.js";
import { enumerantTable, GrammarTable } from "./grammar.js";
import { ENUMERANTS, OPERAND_KINDS } from "./tables.generated.js";

export interface KindInfo {
  readonly name: string;
  /** Whether a value is a set of enumerants, one a bit. */
  readonly isMask: boolean;
  /** Empty for ids, literals and pairs. */
  readonly enumerants: GrammarTable;
}

const kinds = lazy((): KindInfo[] =>
  `${OPERAND_KINDS} ${EXTENDED_KINDS}`.split(" ").map((text, kind) => ({
    name: text.slice(1),
    isMask: text[0] === "B",
    enumerants:
      kind < ENUMERANTS.length
        ? enumerantTable(kind)
        : new GrammarTable(EXTENDED_ENUMERANTS[kind - ENUMERANTS.length]),
  })),
);

/** Also knows the kinds of extended sets, which are numbered on from the last OperandKind. */
export const kindInfo = (kind: OperandKind): KindInfo => kinds()[kind];

export interface ExtendedSet {
  readonly name: string;
  /** Empty for a set that has no published grammar. */
  readonly instructions: GrammarTable;
  readonly isKnown: boolean;
  /** Such a set's operands are all ids, so even its unknown instructions can be read. */
  readonly isNonSemantic: boolean;
}

const tables = lazy(() =>
  Object.entries(EXTENDED_SETS).map(([key, rows]) => ({ key, table: new GrammarTable(rows) })),
);

const emptyTable = lazy(() => new GrammarTable(""));

/** The set that an OpExtInstImport names. */
export function extendedSet(name: string): ExtendedSet {
  const known = tables().find(({ key }) =>
    key.endsWith(".") ? name.startsWith(key) : name === key,
  );
  return {
    name,
    instructions: known?.table ?? emptyTable(),
    isKnown: known !== undefined,
    isNonSemantic: name.startsWith("NonSemantic."),
  };
}
