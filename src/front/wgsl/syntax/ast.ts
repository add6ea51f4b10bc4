// WGSL as it is written. A name can be used before it is declared, so checking needs a whole tree.
import type { Position } from "../../../base/sources.js";
import { Token } from "./tokens.js";

export const enum Form {
  /** `operator` is the token's kind, and `text` its spelling. */
  Literal,
  /** A value, a type or an enumerant: `text` and perhaps `templates`. */
  Name,
  /** Like `Name`, with the arguments as operands. */
  Call,
  Unary,
  Binary,
  /** `[base, index]` */
  Index,
  /** `[base]`, and the member or swizzle in `text`. */
  Member,
}

export const NO_TERMS: readonly Term[] = [];

/** An expression or a type. One class for every form keeps the checker monomorphic. */
export class Term {
  operator: Token = Token.End;
  templates: readonly Term[] = NO_TERMS;

  constructor(
    readonly form: Form,
    readonly text: string,
    readonly operands: readonly Term[],
    /** Of its name or its operator. */
    readonly position: Position,
  ) {}
}

/** Where the text of a term begins, less any parentheses. */
export function startOf(term: Term): Position {
  while (term.form >= Form.Binary) term = term.operands[0];
  return term.position;
}

export interface Attribute {
  readonly name: string;
  readonly args: readonly Term[];
  readonly position: Position;
}

export type Attributes = readonly Attribute[];

/** A parameter or a struct's member. */
export interface Field {
  readonly name: string;
  readonly type: Term;
  readonly attributes: Attributes;
  readonly position: Position;
}

export const enum Syntax {
  Const,
  Override,
  Let,
  Var,
  Alias,
  Struct,
  Function,
  Assert,
  Block,
  If,
  Switch,
  Loop,
  For,
  Assign,
  Call,
  Return,
  Break,
  Continue,
  Discard,
}

export interface ValueDeclaration {
  readonly kind: Syntax.Const | Syntax.Override | Syntax.Let | Syntax.Var;
  readonly position: Position;
  readonly name: string;
  readonly attributes: Attributes;
  /** A variable's address space and access mode. */
  readonly templates: readonly Term[];
  readonly type: Term | undefined;
  readonly initializer: Term | undefined;
}

export interface AliasDeclaration {
  readonly kind: Syntax.Alias;
  readonly position: Position;
  readonly name: string;
  readonly type: Term;
}

export interface StructDeclaration {
  readonly kind: Syntax.Struct;
  readonly position: Position;
  readonly name: string;
  readonly members: readonly Field[];
}

export interface FunctionDeclaration {
  readonly kind: Syntax.Function;
  readonly position: Position;
  readonly name: string;
  readonly attributes: Attributes;
  readonly parameters: readonly Field[];
  readonly result: Field | undefined;
  readonly body: Block;
}

export type Declaration =
  ValueDeclaration | AliasDeclaration | StructDeclaration | FunctionDeclaration;

export interface Assertion {
  readonly kind: Syntax.Assert;
  readonly position: Position;
  readonly condition: Term;
}

export interface Block {
  readonly kind: Syntax.Block;
  readonly position: Position;
  readonly attributes: Attributes;
  readonly statements: readonly StatementSyntax[];
  /** Of its closing brace. */
  readonly end: Position;
}

export interface If {
  readonly kind: Syntax.If;
  readonly position: Position;
  readonly attributes: Attributes;
  readonly condition: Term;
  readonly then: Block;
  readonly otherwise: If | Block | undefined;
}

export interface Clause {
  readonly position: Position;
  readonly selectors: readonly Term[];
  /** Where it says `default`. */
  readonly defaults: readonly Position[];
  readonly body: Block;
}

export interface Switch {
  readonly kind: Syntax.Switch;
  readonly position: Position;
  readonly attributes: Attributes;
  readonly selector: Term;
  readonly bodyAttributes: Attributes;
  readonly clauses: readonly Clause[];
}

export interface Loop {
  readonly kind: Syntax.Loop;
  readonly position: Position;
  readonly attributes: Attributes;
  readonly body: Block;
  readonly continuing: Block | undefined;
  readonly breakIf: Term | undefined;
}

/** A `while` is a `for` with only a condition. */
export interface For {
  readonly kind: Syntax.For;
  readonly position: Position;
  readonly attributes: Attributes;
  readonly initializer: StatementSyntax | undefined;
  readonly condition: Term | undefined;
  readonly update: StatementSyntax | undefined;
  readonly body: Block;
}

export interface Assignment {
  readonly kind: Syntax.Assign;
  readonly position: Position;
  /** None for `_`. */
  readonly target: Term | undefined;
  readonly operator: Token;
  /** None for `++` and `--`. */
  readonly value: Term | undefined;
}

export type StatementSyntax =
  | ValueDeclaration
  | Assertion
  | Block
  | If
  | Switch
  | Loop
  | For
  | Assignment
  | { readonly kind: Syntax.Call; readonly position: Position; readonly call: Term }
  | { readonly kind: Syntax.Return; readonly position: Position; readonly value: Term | undefined }
  | { readonly kind: Syntax.Break | Syntax.Continue | Syntax.Discard; readonly position: Position };

export interface TranslationUnit {
  readonly enables: Term[];
  readonly requires: Term[];
  /** The `diagnostic` directives, in the shape of the attribute. */
  readonly filters: Attribute[];
  readonly declarations: Declaration[];
  readonly assertions: Assertion[];
  /** Set after a syntax error: the names that what is missing from the tree may have declared. */
  suspects?: ReadonlySet<string>;
}
