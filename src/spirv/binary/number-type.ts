import { type FPEncoding, Op } from "../grammar/enums.generated.js";

/** The type of a literal whose width and meaning depend on a scalar type. */
export interface NumberType {
  readonly isFloat: boolean;
  readonly isSigned: boolean;
  readonly width: number;
  /** Of a float that is not IEEE 754's. */
  readonly encoding: FPEncoding | undefined;
}

export const UINT32: NumberType = {
  isFloat: false,
  isSigned: false,
  width: 32,
  encoding: undefined,
};
export const FLOAT32: NumberType = {
  isFloat: true,
  isSigned: true,
  width: 32,
  encoding: undefined,
};

/** The type that the instruction at `offset` declares, if it is an OpTypeInt or an OpTypeFloat. */
export function numberTypeAt(words: Uint32Array, offset: number): NumberType | undefined {
  const op = words[offset] & 0xffff;
  if (op !== Op.TypeInt && op !== Op.TypeFloat) return undefined;
  const width = words[offset + 2];
  if (op === Op.TypeInt) {
    return { isFloat: false, isSigned: words[offset + 3] !== 0, width, encoding: undefined };
  }
  const encoding = words[offset] >>> 16 > 3 ? words[offset + 3] : undefined;
  return { isFloat: true, isSigned: true, width, encoding };
}
