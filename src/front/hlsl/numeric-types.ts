// The built-in scalars, and the names of their vectors and matrices. All compiles share them.
import { lazy } from "../../base/lazy.js";
import { BOOL, F16, F32, F64, I16, I32, I64, type Type, U16, U32, U64 } from "../../ir/types.js";
import { Form, HlslType } from "./types.js";

/** By rank. A second name is the scalar that it means when 16-bit types are enabled. */
const SCALARS: readonly (readonly [name: string, Type, narrow?: string])[] = [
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
  readonly scalar: HlslType;
  /** The scalar when 16-bit types are enabled. */
  readonly narrow: HlslType;
  /** 0 for a vector or a scalar. */
  readonly rows: number;
  /** 0 for a scalar. */
  readonly columns: number;
}

export const scalars = lazy(() => {
  const byName: Record<string, HlslType> = {};
  SCALARS.forEach(([name, ir], rank) => {
    const type = (byName[name] = new HlslType(Form.Scalar, name, ir));
    type.rank = rank;
    type.isRelaxed = name.startsWith("min");
  });
  return byName;
});

/** For each scalar of the IR, the one here that is neither relaxed nor `half`. */
export const plainScalars = lazy(
  () => new Map(SCALARS.map(([name, ir]) => [ir, scalars()[name]] as const)),
);

export const numericNames = lazy(() => {
  const names = new Map<string, NumericName>();
  function add(stem: string, meaning: string): void {
    const scalar = scalars()[meaning];
    const narrow = scalars()[SCALARS[scalar.rank][2] ?? meaning];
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
