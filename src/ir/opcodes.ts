import { type Op, Std } from "../spirv/grammar/enums.generated.js";

/** The IR's own opcodes. Everything else in it means what SPIR-V or GLSL.std.450 says. */
export const enum Ir {
  /** An operand that SPIR-V writes as a plain word, such as a member index or a mask. */
  Literal = 0x2100,
  /** An operand that names a type: its own `type`. */
  TypeOperand,
  /** `[literal opcode, ...operands]`: a constant that only the SPIR-V reader and writer know. */
  ForeignConstant,

  /** `[literal number, ...operands]`: an instruction of debug information outside any function. */
  DebugNode,
  /** `[variable node, pointer, expression, ...indices]`: where a variable of the source lives. */
  DebugDeclare,
  /** The same with a value, which that variable has from here on. It keeps the value from no pass. */
  DebugValue,

  /** `[condition]`, blocks `[then, else]`. With a type, each arm that can end does so in `Yield`. */
  If,
  /**
   * Blocks `[body, continuing]`, repeated until a `Break`. The continuing block sees none of the
   * body's values. It always reaches its end, but for a last `If` that holds only a `Break`.
   */
  Loop,
  /** `[selector]`, and one block that holds only `Case`s. */
  Switch,
  /** Its operands are its constants, and it has one block, whose end leaves the switch. */
  Case,
  /** `[loop or switch]` */
  Break,
  /** `[loop]` */
  Continue,
  /** Goes on to the next case. It stands directly in a case's block. */
  Fallthrough,
  /** `[value]`: the result of the `If` in whose arm it stands. */
  Yield,

  // These exist because SPIR-V's way of saying them would spoil text output.
  /** `[scalar]`: a vector of copies. */
  Splat,
  /** `[pointer to vector, vector, ...literal components]`: writes those components and no other. */
  StoreSwizzle,
  /** `[array or matrix, index]`: indexes a value, which SPIR-V can only do through a variable. */
  ExtractDynamic,
  MatrixAdd,
  MatrixSubtract,

  /** `[string, literal effect, ...arguments]`: a text back end's call of a function by its name. */
  Intrinsic,
}

export type Opcode = Op | Std | Ir;

/** Above every opcode, and so the size of a table of them. */
export const OPCODE_LIMIT = 0x2140;

/** The number of an opcode of GLSL.std.450 in that set, or 0 for any other opcode. */
export const stdNumberOf = (op: Opcode): number =>
  op > Std.Base && op < Ir.Literal ? op - Std.Base : 0;
