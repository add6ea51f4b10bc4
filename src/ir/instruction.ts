import { withChangingFields } from "../base/changing-fields.js";
import { NOWHERE, type Position } from "../base/sources.js";
import { Op } from "../spirv/grammar/enums.generated.js";
import { type Annotated, type Annotation, NO_ANNOTATIONS } from "./annotations.js";
import type { Opcode } from "./opcodes.js";
import { type Type, VOID } from "./types.js";

/**
 * A constant's value. Integers have their type's sign, and are bigints at 64 bits. Floats are
 * rounded to their type. A composite is the array of its parts.
 */
export type Value = Scalar | readonly Value[];
export type Scalar = number | bigint | boolean;

/** Instructions in order. A value is visible later in its block and in the blocks nested there. */
export type Block = Instruction[];

export const enum Flag {
  None = 0,
  /** RelaxedPrecision. */
  Relaxed = 1 << 0,
  /** NoContraction. On a variable: whatever computes its contents. */
  Precise = 1 << 1,
  NonUniform = 1 << 2,
  /** On a `Case`: it is the default as well. */
  DefaultCase = 1 << 3,
  /** On a value with a name: the user declared it as a constant. */
  Constant = 1 << 4,
  /** On a `SpecConstant`: the user gave it no default, and its `value` is only a stand-in. */
  NoDefault = 1 << 5,
  /** On a function: it only computes its result from its arguments. */
  Pure = 1 << 6,
  /** On a local variable: the user declared it, and a debugger is to show it. */
  Declared = 1 << 7,
  /** On a copy: a compiler of the text must not work out its value. */
  Opaque = 1 << 8,
}

const NO_BLOCKS: Block[] = [];

/**
 * Every value, statement, construct and function. Operands are in SPIR-V's order, literals
 * included, so an instruction that no pass knows needs no special care. Where the IR differs:
 *
 * - `Op.Constant` is any constant but a null one. It has a `value`, and a composite has its parts
 *   as operands too. One with a `name` is a copy that stands for a constant of the user's.
 * - `Op.SpecConstant` is any scalar one. It, and expressions of it, have their default as `value`.
 * - `Op.Variable` has a pointer type and perhaps `[initializer]`. In a function it may stand
 *   anywhere, and starts afresh each time that control passes it. A global with a foreign type is
 *   an OpUntypedVariableKHR, and has that instruction's operands.
 * - `Op.Function` has its result's type, its parameters as operands, and one block.
 * - `Op.Select` may choose between composites by a scalar, and `Op.CopyLogical` needs no version.
 * - `Op.String` and `Op.ExtInstImport` keep their text in `name`.
 * - The operands of a `Loop`, `If` or `Switch` that follow those that `Ir` lists, and a function's
 *   `value`, are SPIR-V's control mask and its parameters. They are hints.
 */
export class Instruction implements Annotated {
  static readonly sample = withChangingFields(new Instruction(0, Op.Nop, VOID, [], NOWHERE));

  value: Value | undefined = undefined;
  /** The user's name for it, or "". */
  name = "";
  flags: Flag = Flag.None;
  annotations: readonly Annotation[] = NO_ANNOTATIONS;
  blocks: Block[] = NO_BLOCKS;
  /** What replaces it. There are no use lists: `rewrite` follows this when it reaches a use. */
  forward: Instruction | undefined = undefined;

  constructor(
    /** Unique in the module and below its `instructionCount`: the key of side tables. */
    readonly index: number,
    public op: Opcode,
    /** `VOID` if there is no result. */
    public type: Type,
    public operands: Instruction[],
    public position: Position,
  ) {}
}

/** The number in a literal or in an integer constant. */
export const numberOf = (instruction: Instruction): number => Number(instruction.value);

export const bodyOf = (fn: Instruction): Block => fn.blocks[0];
