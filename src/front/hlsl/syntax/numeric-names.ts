// The names of the built-in scalars, and of their vectors and matrices.
import { lazy } from "../../../base/lazy.js";
import { BOOL, F16, F32, F64, I16, I32, I64, type Type, U16, U32, U64 } from "../../../ir/types.js";

/** By rank. A second type is what it is when 16-bit types are enabled. */
export const SCALARS: readonly (readonly [name: string, Type, narrow?: Type])[] = [
  ["bool", BOOL],
  ["min12int", I32, I16],
  ["min16int", I32, I16],
  ["min16uint", U32, U16],
  ["int16_t", I16],
  ["uint16_t", U16],
  ["int8_t4_packed", U32],
  ["uint8_t4_packed", U32],
  ["int", I32],
  ["uint", U32],
  ["int64_t", I64],
  ["uint64_t", U64],
  ["min10float", F32, F16],
  ["min16float", F32, F16],
  ["float16_t", F16],
  ["half", F32, F16],
  ["float", F32],
  ["double", F64],
];

const SYNONYMS: Record<string, string> = {
  dword: "uint",
  int32_t: "int",
  uint32_t: "uint",
  float32_t: "float",
  float64_t: "double",
};

/** What a name such as `half3x2` spells out. */
export interface NumericName {
  /** The scalar's place in `SCALARS`. */
  readonly scalar: number;

  /** 0 for a vector or a scalar. */
  readonly rows: number;
  /** 0 for a scalar. */
  readonly columns: number;
}

export const numericNames = lazy(() => {
  const names = new Map<string, NumericName>();
  function add(stem: string, meaning: string): void {
    const scalar = SCALARS.findIndex(([name]) => name === meaning);
    names.set(stem, { scalar, rows: 0, columns: 0 });
    for (let columns = 1; columns <= 4; columns++) {
      for (let rows = 0; rows <= 4; rows++) {
        names.set(`${stem}${rows ? `${rows}x` : ""}${columns}`, { scalar, rows, columns });
      }
    }
  }
  for (const [name] of SCALARS) add(name, name);
  for (const [name, meaning] of Object.entries(SYNONYMS)) add(name, meaning);
  return names;
});
