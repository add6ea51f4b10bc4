// Abstract numbers. WGSL has no 64-bit types of its own, so the IR's stand for them, and the shared
// evaluator computes with them as it is. They never reach the IR: every use converts them first.
import {
  F16,
  F32,
  F64,
  I32,
  I64,
  isComposite,
  isScalar,
  type Type,
  TypeKind,
  U32,
} from "../../../ir/types.js";
import { IMPOSSIBLE } from "../../shared/overloads.js";

export const ABSTRACT_INT = I64;
export const ABSTRACT_FLOAT = F64;

/** Only the results of `frexp` and `modf` can be abstract structs. A user's names cannot start so. */
const isResultStruct = ({ name }: Type): boolean => name.startsWith("__");

/** The scalar that decides whether a type is abstract. Other structs are their own. */
export function leafOf(type: Type): Type {
  while (type.kind === TypeKind.Array) type = type.element;
  if (type.kind === TypeKind.Struct && isResultStruct(type)) return type.members[0].type.scalar;
  return type.scalar;
}

export const isAbstract = (type: Type): boolean => leafOf(type).width === 64;

/** The specification's conversion rank between scalars. */
function scalarRank(from: Type, to: Type): number {
  if (from === to) return 0;
  if (from === ABSTRACT_FLOAT) return to === F32 ? 1 : to === F16 ? 2 : IMPOSSIBLE;
  if (from !== ABSTRACT_INT) return IMPOSSIBLE;
  const preference = [I32, U32, ABSTRACT_FLOAT, F32, F16].indexOf(to);
  return preference < 0 ? IMPOSSIBLE : 3 + preference;
}

export function conversionRank(from: Type, to: Type): number {
  if (from === to) return 0;
  if (isScalar(from)) return scalarRank(from, to);
  if (from.kind !== to.kind || from.count !== to.count || to.countValue) return IMPOSSIBLE;
  if (from.kind === TypeKind.Struct) {
    const isSameShape =
      isResultStruct(from) && isResultStruct(to) && from.members[1].name === to.members[1].name;
    return isSameShape && isAbstract(from)
      ? conversionRank(from.members[0].type, to.members[0].type)
      : IMPOSSIBLE;
  }
  return isComposite(from) ? conversionRank(from.element, to.element) : IMPOSSIBLE;
}

export const converts = (from: Type, to: Type): boolean => conversionRank(from, to) < IMPOSSIBLE;

/** The one of two types that the other converts to. */
export function commonType(a: Type, b: Type): Type | undefined {
  return converts(a, b) ? b : converts(b, a) ? a : undefined;
}

const LARGEST_F16 = 65504;
const LARGEST_F32 = 3.4028234663852886e38;

/** Whether a number lies in the finite range of a scalar type. */
export function fits(number: number | bigint, type: Type): boolean {
  if (type.kind === TypeKind.Float) {
    const largest = type === F32 ? LARGEST_F32 : type === F16 ? LARGEST_F16 : Number.MAX_VALUE;
    return number <= largest && number >= -largest;
  }
  if (type === ABSTRACT_INT) return number < 2 ** 63 && number >= -(2 ** 63);
  return type.signed ? number < 2 ** 31 && number >= -(2 ** 31) : number < 2 ** 32 && number >= 0;
}
