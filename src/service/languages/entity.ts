// What a name stands for, in terms that suit every language. Details are functions, because a shader
// has thousands of names and a request needs few.
import { NOWHERE, type Position } from "../../base/sources.js";
import type { NameKind, Signature } from "../interface.js";

export interface Entity {
  readonly name: string;
  readonly kind: NameKind;
  /** Of its name in its definition, which is also its identity. Nowhere for a built-in. */
  readonly position: Position;
  /** Its declaration. Without it, the source's own line serves. */
  readonly code?: () => string;
  readonly facts?: () => string[];
  /** Of a value's type, of a type itself, or of a function's result. */
  readonly shape?: () => Shape | undefined;
  /** Of a function: its own first, and then those of its overloads. */
  readonly signatures?: () => Signature[];
  /** The names that its braces, or `::` after it, bring into scope. */
  readonly inner?: () => Entity[];
}

/** What can follow a value of some type. */
export interface Shape {
  readonly name: string;
  members(): Entity[];
  /** Also a swizzle, of which `members` has only the likeliest. */
  member(name: string): Entity | undefined;
  /** What an index gives. */
  element(): Shape | undefined;
}

export const builtIn = (name: string, kind: NameKind): Entity => ({
  name,
  kind,
  position: NOWHERE,
});

export function signatureOf(head: string, parameters: readonly string[], tail = ""): Signature {
  let label = `${head}(`;
  const spans = parameters.map((parameter, i) => {
    label += i > 0 ? `, ${parameter}` : parameter;
    return { start: label.length - parameter.length, end: label.length };
  });
  return { label: `${label})${tail}`, parameters: spans };
}

export function builtInFunction(
  name: string,
  kind: NameKind,
  signatures: () => Signature[],
): Entity {
  return { name, kind, position: NOWHERE, signatures, code: () => signatures()[0]?.label ?? name };
}

export function shapeWith(name: string, members: () => Entity[], element: Shape["element"]): Shape {
  return {
    name,
    members,
    element,
    member: (wanted) => members().find((each) => each.name === wanted),
  };
}

/** A vector. `sets` are the language's letters, and `part` gives the shape of so many components. */
export function vectorShape(
  name: string,
  count: number,
  sets: readonly string[],
  part: (count: number) => Shape,
): Shape {
  const letters = sets.map((set) => set.slice(0, count));
  const swizzle = (text: string): Entity => ({
    ...builtIn(text, "member"),
    code: () => part(text.length).name,
    shape: () => part(text.length),
  });
  const isSwizzle = (text: string): boolean =>
    text.length <= 4 && letters.some((set) => [...text].every((letter) => set.includes(letter)));
  return {
    name,
    members: () =>
      letters
        .flatMap((set) => [...set, ...[2, 3, 4].slice(0, count - 1).map((n) => set.slice(0, n))])
        .map(swizzle),
    member: (text) => (isSwizzle(text) ? swizzle(text) : undefined),
    element: () => part(1),
  };
}
