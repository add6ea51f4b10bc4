// What a word means at some point of a shader: a keyword, or something that was declared.
import { NOWHERE, type Position } from "../../../base/sources.js";
import { Type, TypeKind, VOID } from "../../../ir/types.js";
import type { Op } from "../../../spirv/grammar/enums.generated.js";
import type { Signature } from "../../shared/signatures.js";
import type { Expression, FunctionDefinition, Variable } from "../../shared/tree.js";
import type { Availability } from "../language/language.js";
import type { QualifierWord } from "./qualifier-words.js";

export const enum Meaning {
  /** The token is no word. */
  None,
  /** Not declared, though it may name a built-in. */
  Unknown,
  Variable,
  Functions,
  /** A struct or a buffer reference. */
  UserType,
  /** An interface block's name, which can be used for nothing. */
  Block,

  // From here on: keywords.
  Type,
  Qualifier,
  Layout,
  Precision,
  Struct,
  If,
  Else,
  For,
  While,
  Do,
  Switch,
  Case,
  Default,
  Break,
  Continue,
  Return,
  /** A statement that is one word and one instruction, such as `discard`. */
  Jump,
  True,
  False,
  Reserved,
}

export interface UserFunction extends Signature {
  readonly definition: FunctionDefinition;
  /** As declared, one for each of `parameters`. */
  readonly parameterTraits: readonly Variable[];
  isDefined: boolean;
  hasPrototype: boolean;
  /** Its first call of each function. */
  calls: CallEdge[];
  /** The last function whose `calls` it was added to. */
  lastCaller: UserFunction | undefined;
  search: Search;
  /** What a call of it becomes, if that is no plain call. */
  inline: ((call: Call) => Expression) | undefined;
}

export interface Call {
  readonly name: string;
  readonly args: Expression[];
  readonly position: Position;
}

export interface CallEdge {
  readonly callee: UserFunction;
  readonly position: Position;
}

/** How far the search for recursion has come with a function. */
export const enum Search {
  Unseen,
  Entered,
  Left,
}

/** The type of a keyword whose parameters follow it, such as `coopmat`. */
export const PARAMETERIZED = /* @__PURE__ */ new Type(TypeKind.Void);

/** A statement that is one word and one instruction. */
export type Jump = readonly [name: string, Op, isKeyword: Availability, stages: Availability];

export const NO_MEMBER = -1;

/** One class for every meaning, since the parser reads one for each word. */
export class Binding {
  type: Type = VOID;
  variable: Variable | undefined = undefined;
  /** For a member of a block without an instance name, whose block is `variable`. */
  member = NO_MEMBER;
  /** For a name that stands for more than a variable or a member. */
  expand: (() => Expression) | undefined = undefined;
  functions: UserFunction[] | undefined = undefined;
  qualifier: QualifierWord | undefined = undefined;
  jump: Jump | undefined = undefined;
  /** For a block's name: a bit for the `Storage` of each block that has it. */
  storages = 0;
  /** The depth of its scope. */
  depth = 0;
  /** The index of the last token that used it. */
  lastUse = -1;
  shadowed: Binding | undefined = undefined;

  constructor(
    readonly meaning: Meaning,
    readonly position: Position = NOWHERE,
  ) {}
}

export function variableBinding(variable: Variable, position = variable.position): Binding {
  const binding = new Binding(Meaning.Variable, position);
  binding.variable = variable;
  return binding;
}

export function memberBinding(block: Variable, member: number, position: Position): Binding {
  const binding = variableBinding(block, position);
  binding.member = member;
  return binding;
}

export function expandingBinding(expand: () => Expression, position: Position): Binding {
  const binding = new Binding(Meaning.Variable, position);
  binding.expand = expand;
  return binding;
}

export function typeBinding(meaning: Meaning, type: Type, position?: Position): Binding {
  const binding = new Binding(meaning, position);
  binding.type = type;
  return binding;
}

export interface Name {
  readonly text: string;
  readonly word: number;
  readonly position: Position;
}
