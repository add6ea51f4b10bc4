// What the checker knows of names, expressions and functions, beyond what the typed tree says.
import { NOWHERE, type Position } from "../../../base/sources.js";
import type { Instruction } from "../../../ir/instruction.js";
import { type Type, VOID } from "../../../ir/types.js";
import type { Collective, FilterableRule } from "../../../ir/uniformity.js";
import type { Expression, FunctionDefinition, Variable } from "../../shared/tree.js";
import type { Declaration, FunctionDeclaration } from "../syntax/ast.js";
import { Space } from "../types/spaces.js";

/** When an expression's value is known. */
export const enum Phase {
  Const,
  Override,
  Runtime,
}

export const enum Meaning {
  /** At module scope, and not checked yet. */
  Pending,
  /** Being checked, so that to meet it is to have found a cycle. */
  InProgress,
  /** Its declaration had an error, which its uses do not repeat. */
  Broken,
  Type,
  Function,
  Const,
  Override,
  Let,
  Parameter,
  Var,
}

export interface Slot {
  readonly group: number;
  readonly binding: number;
}

/** A name that the user declared. */
export class Binding {
  /** A variable's is the type that it stores. */
  type: Type = VOID;
  /** Of a variable, or of what a pointer parameter points to. */
  space: Space = Space.Function;
  /** What a use means, where that is not `variable` itself. */
  expression: Expression | undefined = undefined;
  variable: Variable | undefined = undefined;
  /** An abstract constant as each type that it is used as, so that text output keeps its name. */
  instances: Variable[] | undefined = undefined;
  /** What stands for an override in a type, if it has no specialization constant of its own. */
  asSize: Instruction | undefined = undefined;
  /** Of a variable or a pointer: the variable or parameter whose memory it is. */
  root: Binding | undefined = undefined;
  fn: UserFunction | undefined = undefined;
  /** At module scope, in a module with overrides: the declarations there that it names. */
  named: Set<Binding> | undefined = undefined;
  /** Of a resource. */
  slot: Slot | undefined = undefined;
  /** Of a parameter that points to a buffer of any size: the hidden one that gives the size. */
  bufferLength: Variable | undefined = undefined;
  /** Of a local: how many scopes are around it, and the local that it hides. */
  depth = 0;
  shadowed: Binding | undefined = undefined;
  /** A `continue` that jumps over it to the `continuing` block which is being checked. */
  skippedBy: Position = NOWHERE;

  constructor(
    public meaning: Meaning,
    readonly name: string,
    readonly position: Position,
    /** Set at module scope, and only there. */
    readonly declaration?: Declaration,
  ) {}
}

const MEANING_NAMES: Partial<Record<Meaning, string>> = {
  [Meaning.Type]: "the type",
  [Meaning.Function]: "the function",
  [Meaning.Const]: "the 'const'",
  [Meaning.Override]: "the 'override'",
  [Meaning.Let]: "the 'let'",
  [Meaning.Parameter]: "the parameter",
  [Meaning.Var]: "the variable",
};

export const describe = ({ meaning, name }: Binding): string =>
  `${MEANING_NAMES[meaning]} '${name}'`;

export const declaredHere = ({
  name,
  position,
}: Binding): { message: string; position: Position } => ({
  message: `'${name}' is declared here`,
  position,
});

/**
 * A checked expression. The tree has no pointers: the node of a pointer, as of a reference, is the
 * place that it views.
 */
export class Operand {
  /** Of a reference or a pointer. */
  root: Binding | undefined = undefined;
  isReference = false;
  /** Whether a reference goes through a swizzle of several components. */
  isSwizzled = false;
  /** The declaration that it, or the value that it is a part of, is named by. */
  source: Binding | undefined = undefined;

  constructor(
    /** A reference's is the type that it stores. */
    readonly type: Type,
    readonly node: Expression,
    readonly phase: Phase,
    /** Where its text starts. */
    readonly position: Position,
  ) {}
}

export type ShaderStage = "vertex" | "fragment" | "compute";

export const enum Use {
  Mention = 0,
  Read = 1 << 0,
  Write = 1 << 1,
}

/** What the attributes of a parameter, a result or a member say of a stage's interface. */
export interface Io {
  location?: number;
  blendSource?: number;
  builtin?: string;
  depthMode?: string;
  interpolation?: string;
  sampling?: string;
  isInvariant?: boolean;
  /** Of the first of the attributes. */
  readonly position: Position;
}

export interface CallSite {
  readonly caller: UserFunction;
  readonly callee: UserFunction;
  readonly args: readonly Operand[];
  readonly position: Position;
}

/** Something in a function that only some stages may run. */
export interface Restriction {
  readonly what: string;
  readonly stages: readonly ShaderStage[];
  readonly position: Position;
}

export type Severity = "error" | "warning" | "info" | "off";
export type Severities = Readonly<Record<FilterableRule, Severity>>;

/** A call of a built-in function that needs uniformity. */
export interface CollectiveCall {
  readonly caller: UserFunction | undefined;
  readonly name: string;
  readonly position: Position;
  readonly facts: Collective;
  /** Of calling it in control flow that is not uniform. */
  readonly severity: Severity;
}

export class UserFunction {
  mustUse = false;
  stage: ShaderStage | undefined = undefined;
  workgroupSize: Instruction[] | undefined = undefined;
  subgroupSize: Instruction | undefined = undefined;
  parameterIo: (Io | undefined)[] = [];
  resultIo: Io | undefined = undefined;
  readonly calls: CallSite[] = [];
  /** The module's variables and its own pointer parameters, with where it first names each. */
  readonly uses = new Map<Binding, { use: Use; readonly position: Position }>();
  readonly restrictions: Restriction[] = [];

  constructor(
    readonly syntax: FunctionDeclaration,
    readonly definition: FunctionDefinition,
    readonly parameters: readonly Binding[],
    readonly severities: Severities,
  ) {}
}
