// The functions that reinterpret integers of 8, 16 and 64 bits.

import { bitcasts } from "../builtins/math.js";
import type { Row } from "../builtins/row.js";
import type { Family } from "./family.js";

/** The types say which extension each of these needs. */
const explicitBitcasts = (): Row[] => [
  ...bitcasts("doubleBitsToInt64", "int64BitsToDouble", "doubleN", "int64_tN"),
  ...bitcasts("doubleBitsToUint64", "uint64BitsToDouble", "doubleN", "uint64_tN"),
  ...bitcasts("float16BitsToInt16", "int16BitsToFloat16", "float16_tN", "int16_tN"),
  ...bitcasts("float16BitsToUint16", "uint16BitsToFloat16", "float16_tN", "uint16_tN"),
  ...bitcasts("halfBitsToInt16", "int16BitsToHalf", "float16_tN", "int16_tN"),
  ...bitcasts("halfBitsToUint16", "uint16BitsToHalf", "float16_tN", "uint16_tN"),
  ...bitcasts("packInt2x32", "unpackInt2x32", "ivec2", "int64_t"),
  ...bitcasts("packUint2x32", "unpackUint2x32", "uvec2", "uint64_t"),
  ...bitcasts("packInt2x16", "unpackInt2x16", "i16vec2", "int"),
  ...bitcasts("packUint2x16", "unpackUint2x16", "u16vec2", "uint"),
  ...bitcasts("packInt4x16", "unpackInt4x16", "i16vec4", "int64_t"),
  ...bitcasts("packUint4x16", "unpackUint4x16", "u16vec4", "uint64_t"),
  ...["", "u"].flatMap((u) => {
    const i = u || "i";
    return [
      ...bitcasts("pack16", "unpack8", `${i}8vec2`, `${u}int16_t`),
      ...bitcasts("pack32", "unpack8", `${i}8vec4`, `${u}int`),
      ...bitcasts("pack32", "unpack16", `${i}16vec2`, `${u}int`),
      ...bitcasts("pack64", "unpack16", `${i}16vec4`, `${u}int64_t`),
      ...bitcasts("pack64", "unpack32", `${i}vec2`, `${u}int64_t`),
    ];
  }),
];

export const bitCasts = (): Family => ({ functions: [["110 310es", explicitBitcasts()]] });
