// The bytes of a texel in each format, and the code that turns them into channels and back.
import { type Term, term } from "../../../ir/emit/term.js";
import { F32, I32, intType, type Type, U32, vectorOf } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import { fromLanes } from "./bit-casts.js";

export interface Codec {
  /** What holds one texel. */
  readonly stored: Type;
  /** Of a channel, as the shader sees it. */
  readonly scalar: Type;
  readonly bytes: number;
  /** The fields from the lowest bit on. */
  readonly fields: readonly Field[];
  readonly kind: Kind;
}

interface Field {
  /** 0 for red. */
  readonly channel: number;
  readonly offset: number;
  readonly width: number;
}

interface Kind {
  readonly scalar: Type;
  readonly isSigned: boolean;
  readonly decode: (bits: Term, width: number) => Term;
  /** The bits above the field may be anything. */
  readonly encode: (channel: Term, width: number) => Term;
}

const greatest = (bits: number): number => 2 ** bits - 1;
const rounded = (x: Term): Term => x.call(Std.RoundEven).emit(Op.ConvertFToS, I32);
const fromHalf = (bits: Term): Term => bits.emit(Std.UnpackHalf2x16, vectorOf(F32, 2)).at(0);
const toHalf = (x: Term): Term =>
  fromLanes(vectorOf(F32, 2), [x, x.filled(0)]).emit(Std.PackHalf2x16, U32);

const kinds = (): Record<string, Kind | undefined> => ({
  uint: {
    scalar: U32,
    isSigned: false,
    decode: (bits) => bits,
    encode: (x, width) => x.min(greatest(width)),
  },
  sint: {
    scalar: I32,
    isSigned: true,
    decode: (bits) => bits,
    encode: (x, width) => x.clamp(-(2 ** (width - 1)), greatest(width - 1)),
  },
  unorm: {
    scalar: F32,
    isSigned: false,
    decode: (bits, width) => bits.to(F32).over(greatest(width)),
    encode: (x, width) => rounded(x.clamp(0, 1).times(greatest(width))),
  },
  snorm: {
    scalar: F32,
    isSigned: true,
    decode: (bits, width) =>
      bits
        .to(F32)
        .over(greatest(width - 1))
        .max(-1),
    encode: (x, width) => rounded(x.clamp(-1, 1).times(greatest(width - 1))),
  },
  float: {
    scalar: F32,
    isSigned: false,
    decode: fromHalf,
    encode: toHalf,
  },
  // A half without its sign and its last bits.
  ufloat: {
    scalar: F32,
    isSigned: false,
    decode: (bits, width) => fromHalf(bits.shl(15 - width)),
    encode: (x, width) => toHalf(x.max(0)).shr(15 - width),
  },
});

/** For a name such as "rg16float" or "rgb10a2unorm". */
export function codecOf(format: string): Codec {
  const [, layout, suffix] = /^(.*\d)(\D+)$/.exec(format) as string[];
  const kind = kinds()[suffix] as Kind;
  const fields: Field[] = [];
  let offset = 0;
  for (const [, letters, digits] of layout.matchAll(/(\D+)(\d+)/g)) {
    for (const letter of letters) {
      fields.push({ channel: "rgba".indexOf(letter), offset, width: Number(digits) });
      offset += Number(digits);
    }
  }
  const { scalar } = kind;
  const packed = offset === 64 ? vectorOf(U32, 2) : intType(offset, false);
  const stored = fields[0].width === 32 ? vectorOf(scalar, fields.length) : packed;
  return { stored, scalar, bytes: offset / 8, fields, kind };
}

/** Gives `count` channels. Those that the format lacks are 0, and 1 for alpha. */
export function decode({ fields, kind, scalar }: Codec, texel: Term, count: number): Term {
  const { builder } = texel;
  const { module } = builder;
  const isPlain = fields[0].width === 32;
  if (isPlain && count <= fields.length) return texel.slice(0, count);
  const channelOf = ({ offset, width }: Field): Term => {
    const word = texel.slice(offset >> 5, 1);
    if (isPlain) return word;
    const bits = word.to(U32).as(intType(32, kind.isSigned));
    const op = kind.isSigned ? Op.BitFieldSExtract : Op.BitFieldUExtract;
    return kind.decode(
      bits.emit(op, bits.type, module.uint(offset % 32), module.uint(width)),
      width,
    );
  };
  const channels = Array.from({ length: count }, (_, i) => {
    const field = fields.find(({ channel }) => channel === i);
    return field ? channelOf(field) : term(builder, module.filled(scalar, i === 3 ? 1 : 0));
  });
  return fromLanes(vectorOf(scalar, count), channels);
}

/** Takes four channels. */
export function encode({ fields, kind, stored }: Codec, channels: Term): Term {
  if (fields[0].width === 32) return channels.slice(0, fields.length);
  const words: Term[] = [];
  for (const { channel, offset, width } of fields) {
    const bits = kind.encode(channels.slice(channel, 1), width).as(U32);
    const placed = bits.and(greatest(width)).shl(offset % 32);
    words[offset >> 5] = words[offset >> 5]?.or(placed) ?? placed;
  }
  return fromLanes(stored, words).to(stored.scalar);
}
