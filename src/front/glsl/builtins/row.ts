// The form of the tables of built-in functions. One row says everything about a function.
import type { Opcode } from "../../../ir/opcodes.js";
import type { Type } from "../../../ir/types.js";
import type { ByScalar } from "../../shared/operators.js";
import type { Signature } from "../../shared/signatures.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Expression } from "../../shared/tree.js";
import type { Availability } from "../language/language.js";
import type { Unit } from "../state/unit.js";

/** A call whose arguments have their parameters' types. An output argument is still its place. */
export interface CallSite {
  readonly unit: Unit;
  readonly tree: TreeBuilder;
  readonly name: string;
  readonly args: readonly Expression[];
  readonly result: Type;
}

export type Build = (site: CallSite) => Expression;

/** One instruction with the arguments as its operands, or one by the first argument's scalar type. */
export type Implementation = Opcode | ByScalar | Build;

export interface Overload extends Signature {
  readonly implementation: Implementation;
  readonly availability: Availability;
}

/** The overloads that take a sampler or an image of this type. There are too many to list. */
export type OverloadsFor = (first: Type) => Overload[];

/**
 * Signatures are those of front/shared/signatures.ts, several joined by "; ". The families are in
 * table.ts.
 */
export type Row =
  | readonly [name: string, signatures: string, Implementation, Availability?]
  | readonly [name: string, OverloadsFor];

/** Rows that are all available in one place, and each perhaps in less. */
export type Group = readonly [Availability, rows: readonly Row[]];
