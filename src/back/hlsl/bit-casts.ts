// The same bits as another type. HLSL has functions for that only between some pairs of types.

import { Builder } from "../../ir/builder.js";
import { Term, term, terms } from "../../ir/emit/term.js";
import { Instruction } from "../../ir/instruction.js";
import { F64, intType, Type, U32, U64, VOID } from "../../ir/types.js";
import { fromLanes, lanes, regrouped } from "../text/emulate/bit-casts.js";
import { intrinsic } from "../text/intrinsics.js";
import { callWithOutputs } from "../text/passes/output-arguments.js";
import { hlslTypeName } from "./types.js";

/** By the result's scalar, where an integer and a float are equally wide. */
export const castName = (scalar: Type): string => `as${hlslTypeName(scalar).replace("_t", "")}`;

/** A scalar's bits in unsigned words: two for 64 bits, and else the low bits of one. */
function wordsOf(scalar: Term): Term[] {
  const { builder, type } = scalar;
  if (type === F64) {
    const outputs = ["low", "high"].map((name) => [name, U32] as const);
    return terms(
      builder,
      callWithOutputs(builder, "asuint", VOID, [scalar.value], outputs).slice(1),
    );
  }
  const bits = scalar.as(intType(type.width, false));
  return type.width === 64 ? [bits.to(U32), bits.shr(32).to(U32)] : [bits.to(U32)];
}

/** Takes what it needs from `words`. */
function fromWords(type: Type, words: Term[]): Term {
  const [low, high] = words.splice(0, type.width === 64 ? 2 : 1);
  const { builder } = low;
  if (type === F64)
    return term(builder, intrinsic(builder, "asdouble", F64, [low.value, high.value]));
  const bits = low.to(intType(type.width, false));
  return (high ? bits.or(high.to(U64).shl(32)) : bits).as(type);
}

/** Whether a conversion or one function says it. */
export const isPlainCast = ({ scalar: from }: Type, { scalar: to }: Type): boolean =>
  from.width === to.width && (from.kind === to.kind || to.width < 64);

/** Any other goes by way of 32-bit words. */
export function lowerBitCast(builder: Builder, value: Instruction, type: Type): Instruction {
  const [from, to] = [value.type.scalar, type.scalar];
  const pieces = lanes(term(builder, value)).flatMap(wordsOf);
  const words = regrouped(pieces, Math.min(from.width, 32), Math.min(to.width, 32));
  return fromLanes(
    type,
    Array.from({ length: type.count }, () => fromWords(to, words)),
  ).value;
}
