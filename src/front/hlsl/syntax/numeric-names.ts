// The names of the built-in scalars, and of their vectors and matrices.
import { lazy } from "../../../base/lazy.js";
import { BOOL, F16, F32, F64, I16, I32, I64, type Type, U16, U32, U64 } from "../../../ir/types.js";

/** By rank. A second name is the scalar that it means when 16-bit types are enabled. */
export const SCALARS: readonly (readonly [name: string, Type, narrow?: string])[] = [
  ["bool", BOOL],
  ["min16int", I32, "int16_t"],
  ["min16uint", U32, "uint16_t"],
  ["int16_t", I16],
  ["uint16_t", U16],
  ["int", I32],
  ["uint", U32],
  ["int64_t", I64],
  ["uint64_t", U64],
  ["min16float", F32, "float16_t"],
  ["float16_t", F16],
  ["half", F32, "float16_t"],
  ["float", F32],
  ["double", F64],
];

const SYNONYMS: Record<string, string> = {
  dword: "uint",
  int32_t: "int",
  uint32_t: "uint",
  float32_t: "float",
  float64_t: "double",
  min10float: "min16float",
  min12int: "min16int",
  int8_t4_packed: "uint",
  uint8_t4_packed: "uint",
};

/** What a name such as `half3x2` spells out. */
export interface NumericName {
  /** The scalar's place in `SCALARS`. */
  readonly scalar: number;
  /** The same when 16-bit types are enabled. */
  readonly narrow: number;
  /** 0 for a vector or a scalar. */
  readonly rows: number;
  /** 0 for a scalar. */
  readonly columns: number;
}

export const numericNames = lazy(() => {
  const names = new Map<string, NumericName>();
  const placeOf = (name: string): number => SCALARS.findIndex(([each]) => each === name);
  function add(stem: string, meaning: string): void {
    const scalar = placeOf(meaning);
    const narrow = placeOf(SCALARS[scalar][2] ?? meaning);
    names.set(stem, { scalar, narrow, rows: 0, columns: 0 });
    for (let columns = 1; columns <= 4; columns++) {
      for (let rows = 0; rows <= 4; rows++) {
        names.set(`${stem}${rows ? `${rows}x` : ""}${columns}`, { scalar, narrow, rows, columns });
      }
    }
  }
  for (const [name] of SCALARS) add(name, name);
  for (const [name, meaning] of Object.entries(SYNONYMS)) add(name, meaning);
  return names;
});
