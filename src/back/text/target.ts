// The record that describes a text language to the passes and printers that all of them share.
import type { Opcode } from "../../ir/opcodes.js";
import type { Type } from "../../ir/types.js";

export interface TextTarget {
  /** As messages say it, in "WebGPU has no ...". */
  readonly name: string;

  // Words.
  /** Words that nothing may be called, not even a member. */
  readonly isKeyword: (name: string) => boolean;
  /** Names that the output needs anywhere, such as those of types. */
  readonly isPredeclared: (name: string) => boolean;
  /** Makes any text an identifier, or "" if nothing is left of it. */
  readonly identifierOf: (name: string) => string;
  /** Of a scalar, vector or matrix. */
  readonly basicTypeName: (type: Type) => string;

  // Operations.
  /** The function that takes an opcode's operands as they are, once their signs fit. */
  readonly functionOf: (op: Opcode) => string | undefined;
  /** The opcodes, besides operators, functions and those of `isSpelledEverywhere`, that it prints. */
  readonly spells: readonly Opcode[];
  /** The opcodes that it must expand, although an operator or a function seems to stand for them. */
  readonly lacks: readonly Opcode[];
  /** The same, but only for scalars. */
  readonly lacksOnScalars: readonly Opcode[];
  /** The sign that the offsets and widths of bit fields have. */
  readonly countsAreSigned: boolean;
  /** Whether a shift takes a count of either sign, and `&` and its kin a scalar beside a vector. */
  readonly hasLooseBitOperators: boolean;
  /** Whether `v.xy = ...` is a statement. */
  readonly hasSwizzleStores: boolean;

  /** Whether a declaration can forbid the compiler to fuse or reorder arithmetic. */
  readonly hasPrecise: boolean;

  // Control flow.
  /** Whether an `If` that yields can be a `?:`. It can be `&&` or `||` in any target. */
  readonly hasConditionalOperator: boolean;
  readonly hasFallThrough: boolean;
  /** Whether a loop's last test can name what its body declares. */
  readonly lastTestSeesBody: boolean;
  /** Whether what a loop's header declares stays in scope after the loop. */
  readonly countersOutliveLoops?: boolean;
  /** What becomes of an invocation that discards: it ends, it goes on as a helper, or it can choose. */
  readonly discard: "ends" | "demotes" | "either";

  // Resources.
  readonly hasResourceArrays: boolean;
}
