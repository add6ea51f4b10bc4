// Changes of width and of type between numbers, of which some have other widths than 32 bits.
import { composite, type Term } from "../../../ir/emit/term.js";
import { F16, I32, isOdd, type Type, U32, vectorOf } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { isWide, unwrap, wrap } from "./carriers.js";
import { extended, truncated } from "./narrow-integers.js";

export const lanes = (value: Term): Term[] =>
  Array.from({ length: value.type.count }, (_, i) => value.slice(i, 1));

export const fromLanes = (type: Type, parts: readonly Term[]): Term =>
  parts.length === 1 ? parts[0] : composite(parts[0].builder, type, parts);

export const fromWords = (type: Type, low: Term, high: Term): Term =>
  wrap(fromLanes(vectorOf(U32, 2), [low.as(U32), high.as(U32)]), type);

/** Between integers, as `SConvert` or `UConvert` does. One of 64 bits must be a scalar. */
export function resized(value: Term, type: Type, signed: boolean): Term {
  const from = value.type.scalar;
  const words = isWide(from) ? unwrap(value).at(0) : isOdd(from) ? extended(value, signed) : value;
  if (isWide(type)) return fromWords(type, words, signed ? words.as(I32).shr(31) : words.filled(0));
  if (!isOdd(type.scalar)) return words.as(type.scalar);
  const fits = from.width < type.scalar.width && (!signed || type.scalar.signed);
  return fits ? wrap(words, type) : truncated(words, type);
}

/** A scalar's bits in unsigned words: two for 64 bits, and else the low bits of one. */
function bitsOf(scalar: Term): Term[] {
  const { type } = scalar;
  if (isWide(type)) return lanes(unwrap(scalar));
  if (type === F16)
    return [fromLanes(vectorOf(F16, 2), [scalar, scalar.filled(0)]).emit(Op.Bitcast, U32)];
  return [isOdd(type) ? extended(scalar, false) : scalar.as(U32)];
}

/** Takes what it needs from `words`, whose higher bits may be anything. */
function fromBits(type: Type, words: Term[]): Term {
  const [low, high] = words.splice(0, isWide(type) ? 2 : 1);
  if (isWide(type)) return fromWords(type, low, high);
  if (type === F16) return low.emit(Op.Bitcast, vectorOf(F16, 2)).at(0);
  return isOdd(type) ? truncated(low, type) : low.as(type);
}

/** The same bits in pieces of another width. */
export function regrouped(pieces: Term[], from: number, to: number): Term[] {
  const count = (pieces.length * from) / to;
  if (to <= from)
    return Array.from({ length: count }, (_, i) =>
      pieces[Math.floor((i * to) / from)].shr((i * to) % from),
    );
  return Array.from({ length: count }, () =>
    pieces
      .splice(0, to / from)
      .map((piece, i) => piece.shl(i * from))
      .reduce((whole, piece) => whole.or(piece)),
  );
}

export function bitCast(value: Term, type: Type): Term {
  const [from, to] = [value.type.scalar, type.scalar];
  if (from.width === to.width && isOdd(from) && isOdd(to) && !(isWide(to) && type.count > 1))
    return wrap(isWide(to) ? unwrap(value) : extended(value, to.signed), type);
  if (isWide(from) && value.type.count === 1 && to.width === 32) return unwrap(value).as(to);
  if (isWide(to) && type.count === 1 && from.width === 32) return wrap(value, type);
  const pieces = lanes(value).flatMap((lane) => bitsOf(lane));
  const words = regrouped(pieces, Math.min(from.width, 32), Math.min(to.width, 32));
  const parts = Array.from({ length: type.count }, () => fromBits(to, words));
  return fromLanes(type, parts);
}
