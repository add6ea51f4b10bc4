// The form of the tables of built-ins. One row says everything about a function or a variable.
import type { Position } from "../../../base/sources.js";
import type { Opcode } from "../../../ir/opcodes.js";
import type { Type } from "../../../ir/types.js";
import type { BuiltIn, StorageClass } from "../../../spirv/grammar/enums.generated.js";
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

/** What a variable's name stands for, if that is not the variable as SPIR-V has it. */
export type View = (tree: TreeBuilder, variable: Expression) => Expression;

/** The name has no "gl_". A type can end in `[]` or `[size]`. */
export type VariableRow = readonly [name: string, type: string, BuiltIn, Availability?, View?];

export type VariableGroup = readonly [Availability, rows: readonly VariableRow[]];

export interface BlockRow {
  readonly name: string;
  /** A block that has an instance name is an array. */
  readonly instance: string;
  readonly storage: StorageClass;
  readonly stages: Availability;
  /** Their names are whole, with the `gl_`. */
  readonly members: readonly VariableRow[];
  readonly isPerPrimitive?: boolean;
}

/** Each constant is `Name=value`, without its "gl_". A vector's components have commas. */
export type ConstantGroup = readonly [Availability, type: string, constants: string];

/** A function that no signature describes. It reads its own arguments, from the `(` on. */
export type Special = readonly [
  name: string,
  Availability,
  (unit: Unit, name: string, position: Position) => Expression,
];
