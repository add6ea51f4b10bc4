// Signatures of built-in functions, as text that stands for a family of overloads.
//
//   "F (F, F, f)"         A capital is a scalar or vector of one of the language's families of
//                         scalars, and its small letter is that scalar. A signature has one family.
//   "F3", "Fv"            A vector of that size, or of any size but one.
//   "Fm", "Ft", "Fq"      A matrix, its transpose, a square matrix.
//   "Fc", "Fr"            A column and a row of that matrix.
//   "boolN"               A named scalar, in the size that the signature's other vectors have.
//   "out F", "const int"  See `Passing`.
import { mapped } from "../../base/lists.js";
import { matrixOf, type Type, vectorOf } from "../../ir/types.js";

export const enum Passing {
  In,
  Out,
  InOut,
  /** The place itself, with no copy and no conversion. */
  Reference,
  /** In, and known at compile time. */
  Constant,
}

export interface Signature<T = Type> {
  readonly result: T;
  readonly parameters: readonly T[];
  readonly passing: readonly Passing[];
}

/** A language's words for types. */
export interface Vocabulary {
  readonly families: Record<string, readonly Type[] | undefined>;
  readonly typeNamed: (name: string) => Type;
}

const PASSING: Record<string, Passing> = {
  out: Passing.Out,
  inout: Passing.InOut,
  ref: Passing.Reference,
  const: Passing.Constant,
};

const GENERIC = /^([A-Z])([2-4vmtqcr]?)$/;

/** One member of a family of overloads. `size` is a vector's, and a matrix's column count. */
interface Choice {
  readonly scalar: Type;
  readonly size: number;
  readonly rows: number;
}

function typeOf(word: string, { scalar, size, rows }: Choice, vocabulary: Vocabulary): Type {
  if (/^[a-z]$/.test(word)) return scalar;
  const shape = GENERIC.exec(word)?.[2];
  switch (shape) {
    case undefined:
      if (!word.endsWith("N")) return vocabulary.typeNamed(word);
      return vectorOf(vocabulary.typeNamed(word.slice(0, -1)), size);
    case "m":
      return matrixOf(vectorOf(scalar, rows), size);
    case "t":
      return matrixOf(vectorOf(scalar, size), rows);
    case "q":
      return matrixOf(vectorOf(scalar, size), size);
    case "c":
      return vectorOf(scalar, rows);
    default:
      return vectorOf(scalar, Number(shape) || size);
  }
}

function choicesFor(
  words: readonly string[],
  { families }: Vocabulary,
  only?: readonly number[],
): Choice[] {
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  const letter = words.find((word) => /^[a-z]$/.test(word) || GENERIC.test(word))?.[0];
  const scalars = families[letter?.toUpperCase() ?? ""] ?? [undefined as never];
  const sizes = has(/^[A-Z][vmtqcr]$/) ? [2, 3, 4] : has(/^[A-Z]$|N$/) ? [1, 2, 3, 4] : [1];
  if (only && (sizes.length === 1 || has(/^[A-Z][mtqcr]$/))) return [];
  const rowCounts = has(/^[A-Z][mtc]$/) ? [2, 3, 4] : [1];
  return scalars.flatMap((scalar) =>
    (only ?? sizes).flatMap((size) => mapped(rowCounts, (rows) => ({ scalar, size, rows }))),
  );
}

/** Every overload that a signature's text stands for, or those for vectors of the given sizes. */
export function expandSignature(
  text: string,
  vocabulary: Vocabulary,
  sizes?: readonly number[],
): Signature[] {
  const open = text.indexOf(" (");
  const list = text.slice(open + 2, -1);
  const parameters = list ? list.split(", ").map((parameter) => parameter.split(" ")) : [];
  const passing = parameters.map(([first, second]) => (second ? PASSING[first] : Passing.In));
  const words = [text.slice(0, open), ...parameters.map(([first, second]) => second ?? first)];
  return choicesFor(words, vocabulary, sizes).map((choice) => {
    const [result, ...types] = mapped(words, (word) => typeOf(word, choice, vocabulary));
    return { result, parameters: types, passing };
  });
}
