import type { Scalar, Value } from "../instruction.js";
import type { Opcode } from "../opcodes.js";
import type { Type } from "../types.js";

/** An instruction or an expression of the typed tree. */
export interface Constant {
  readonly type: Type;
  readonly value: Value | undefined;
}

export const enum Hazard {
  /** An integer result did not fit, and kept its low bits. */
  Wrapped,
  /** A float result is infinite or not a number. */
  NotFinite,
  /** SPIR-V gives no result: division by zero, a shift or conversion out of range. */
  Undefined,
}

export type Report = (hazard: Hazard) => void;

/** `operand` is the first operand's type. */
export type Rule = (values: Value[], operand: Type, result: Type, report: Report) => Value;
export type Rules = (readonly [Opcode, Rule])[];

/** Applies `f` to matching components. A scalar among composites stands for all of them. */
export function zip(values: readonly Value[], f: (scalars: Scalar[]) => Scalar): Value {
  const composite = values.find((value) => typeof value === "object");
  if (!composite) return f(values as Scalar[]);
  const partsAt = (i: number): Value[] =>
    values.map((value) => (typeof value === "object" ? value[i] : value));
  return composite.map((_, i) => zip(partsAt(i), f));
}

/** An operation on floats or bools, component by component. */
export function each<T extends Scalar = number>(f: (...operands: T[]) => Scalar): Rule {
  return (values) => zip(values, (scalars) => f(...(scalars as T[])));
}

/** An operation whose result is a struct of two. */
export function pair(first: Rule, second: Rule): Rule {
  return (...operands) => [first(...operands), second(...operands)];
}
