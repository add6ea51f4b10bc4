// SPIR-V's decorations, on instructions, struct members and types. Those that passes look at all
// the time are fields instead: layout on types, and `Flag`s on instructions.
import { appended } from "../base/lists.js";
import type { Decoration } from "../spirv/grammar/enums.generated.js";
import type { Instruction } from "./instruction.js";

/** What the IR says of a declaration, and SPIR-V has no decoration for. */
export const enum Note {
  /** On a flat varying: it may come from a primitive's first vertex or from its last. */
  EitherVertex = -1,
  /** On an output: the stage that it is linked with does not read it. */
  Unread = -2,
  /** On a member of a uniform block, with a constant: what it holds until the host writes it. */
  Initializer = -3,
  /** On an image that declares no format, with a number: how many channels it has. */
  Channels = -4,
  /** On a resource that a register binds, with the code of that register's letter. */
  Register = -5,
  /** On a resource that was moved out of another's way, with the binding that it had. */
  SourceBinding = -6,
  /** On a varying of HLSL, with a string: its semantic. */
  Semantic = -7,
}

export type Label = Decoration | Note;

export const isNote = (label: Label): label is Note => label < 0;

export interface Annotation {
  readonly decoration: Label;
  readonly operands: readonly (number | string | Instruction)[];
}

export interface Annotated {
  /** Replaced and never changed in place, so lists can be shared. */
  annotations: readonly Annotation[];
}

export const NO_ANNOTATIONS: readonly Annotation[] = [];

export function findAnnotation({ annotations }: Annotated, label: Label): Annotation | undefined {
  for (let i = 0; i < annotations.length; i++)
    if (annotations[i].decoration === label) return annotations[i];
  return undefined;
}

export function hasDecoration(target: Annotated, decoration: Label): boolean {
  return findAnnotation(target, decoration) !== undefined;
}

/** The operand of a decoration such as Location or BuiltIn. */
export function decorationValue(target: Annotated, decoration: Label): number | undefined {
  return findAnnotation(target, decoration)?.operands[0] as number | undefined;
}

export function undecorate(target: Annotated, decoration: Label): void {
  if (!hasDecoration(target, decoration)) return;
  target.annotations = target.annotations.filter((a) => a.decoration !== decoration);
}

/** Adds a decoration, or replaces its value. */
export function decorate(
  target: Annotated,
  decoration: Label,
  value?: Annotation["operands"][number],
): void {
  undecorate(target, decoration);
  const annotation = { decoration, operands: value === undefined ? [] : [value] };
  target.annotations = appended(target.annotations, annotation);
}
