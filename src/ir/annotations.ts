// SPIR-V's decorations, on instructions, struct members and types. Those that passes look at all
// the time are fields instead: layout on types, and `Flag`s on instructions.
import { appended } from "../base/lists.js";
import type { Decoration } from "../spirv/grammar/enums.generated.js";
import type { Instruction } from "./instruction.js";

export interface Annotation {
  readonly decoration: Decoration;
  readonly operands: readonly (number | string | Instruction)[];
}

export interface Annotated {
  /** Replaced and never changed in place, so lists can be shared. */
  annotations: readonly Annotation[];
}

export const NO_ANNOTATIONS: readonly Annotation[] = [];

function findAnnotation(target: Annotated, decoration: Decoration): Annotation | undefined {
  for (const annotation of target.annotations) {
    if (annotation.decoration === decoration) return annotation;
  }
  return undefined;
}

export function hasDecoration(target: Annotated, decoration: Decoration): boolean {
  return findAnnotation(target, decoration) !== undefined;
}

/** The operand of a decoration such as Location or BuiltIn. */
export function decorationValue(target: Annotated, decoration: Decoration): number | undefined {
  return findAnnotation(target, decoration)?.operands[0] as number | undefined;
}

export function undecorate(target: Annotated, decoration: Decoration): void {
  if (!hasDecoration(target, decoration)) return;
  target.annotations = target.annotations.filter((a) => a.decoration !== decoration);
}

/** Adds a decoration, or replaces its value. */
export function decorate(target: Annotated, decoration: Decoration, value?: number): void {
  undecorate(target, decoration);
  const annotation = { decoration, operands: value === undefined ? [] : [value] };
  target.annotations = appended(target.annotations, annotation);
}
