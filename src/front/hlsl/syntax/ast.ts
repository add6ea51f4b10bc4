// HLSL as written. Templates and functions that take resources are checked once for each use, so
// the checker needs a tree that it can read again.
//
// The commonest nodes are classes, because V8 would make their literals in old memory.
import type { Position } from "../../../base/sources.js";
import type { Token } from "../../preprocess/tokens.js";
import type { Assignments } from "./assignments.js";
import type { NumericName } from "./numeric-names.js";

export const enum Syntax {
  Name,
  Number,
  Boolean,
  String,
  Unary,
  Postfix,
  Binary,
  Assignment,
  Conditional,
  Call,
  Member,
  Index,
  Cast,
  SizeOf,
  List,
  Type,

  Block,
  Expression,
  If,
  Loop,
  Switch,
  Case,
  Break,
  Continue,
  Discard,
  Return,

  Variables,
  Function,
  Struct,
  Enum,
  Buffer,
  Namespace,
  Using,
  Template,
  Assertion,
}

export const enum Modifier {
  None = 0,
  Const = 1 << 0,
  Static = 1 << 1,
  Uniform = 1 << 2,
  GroupShared = 1 << 3,
  Precise = 1 << 4,
  Coherent = 1 << 5,
  Typedef = 1 << 6,
  Unsigned = 1 << 7,
  RowMajor = 1 << 8,
  ColumnMajor = 1 << 9,
  /** What `#pragma pack_matrix` says where the type stands. */
  PackedByRows = 1 << 10,
  PackedByColumns = 1 << 11,
  In = 1 << 12,
  Out = 1 << 13,
  NoInterpolation = 1 << 14,
  NoPerspective = 1 << 15,
  Centroid = 1 << 16,
  Sample = 1 << 17,
  Point = 1 << 18,
  Line = 1 << 19,
  Triangle = 1 << 20,
  LineAdjacency = 1 << 21,
  TriangleAdjacency = 1 << 22,
  Vertices = 1 << 23,
  Indices = 1 << 24,
  Primitives = 1 << 25,
  Payload = 1 << 26,
  Export = 1 << 27,
  Interpolation = NoInterpolation | NoPerspective | Centroid | Sample,
}

interface Node<Kind extends Syntax> {
  readonly kind: Kind;
  readonly position: Position;
}

export type TemplateArgument = TypeSyntax | ExpressionSyntax;

export class NameSyntax {
  readonly kind = Syntax.Name;

  constructor(
    /** Empty for the global namespace, as the qualifier of `::name`. */
    readonly text: string,
    readonly position: Position,
    readonly qualifier?: NameSyntax,
    readonly args?: readonly TemplateArgument[],
    /** Set if it can only mean a built-in scalar, vector or matrix. */
    readonly numeric?: NumericName,
  ) {}
}

export class LiteralSyntax {
  constructor(
    readonly kind: Syntax.Number | Syntax.Boolean | Syntax.String,
    readonly position: Position,
    readonly text: string,
  ) {}
}

/** Outermost first. `[]` is undefined. */
export type ArraySizes = readonly (ExpressionSyntax | undefined)[];

export const NO_SIZES: ArraySizes = [];

export class TypeSyntax {
  readonly kind = Syntax.Type;

  constructor(
    readonly position: Position,
    readonly base: NameSyntax | StructSyntax | EnumSyntax,
    readonly modifiers = Modifier.None,
    /** In a cast or a template argument. A declaration has them after its name. */
    readonly sizes = NO_SIZES,
  ) {}
}

export class OperatorSyntax<Kind extends Syntax> {
  constructor(
    readonly kind: Kind,
    readonly position: Position,
    readonly operator: Token,
    readonly spelling: string,
    readonly operands: readonly ExpressionSyntax[],
  ) {}
}

export class CallSyntax {
  readonly kind = Syntax.Call;

  constructor(
    readonly position: Position,
    readonly callee: ExpressionSyntax,
    readonly args: readonly ExpressionSyntax[],
  ) {}
}

export class MemberSyntax {
  readonly kind = Syntax.Member;

  constructor(
    readonly position: Position,
    readonly object: ExpressionSyntax,
    readonly name: NameSyntax,
  ) {}
}

export class ListSyntax {
  readonly kind = Syntax.List;

  constructor(
    readonly position: Position,
    readonly items: readonly ExpressionSyntax[],
  ) {}
}

export class CastSyntax {
  readonly kind = Syntax.Cast;

  constructor(
    readonly position: Position,
    readonly type: TypeSyntax,
    readonly operand: ExpressionSyntax,
  ) {}
}

export type ExpressionSyntax =
  | NameSyntax
  | CallSyntax
  | MemberSyntax
  | ListSyntax
  | OperatorSyntax<Syntax.Unary>
  | OperatorSyntax<Syntax.Postfix>
  | OperatorSyntax<Syntax.Binary>
  | OperatorSyntax<Syntax.Assignment>
  | OperatorSyntax<Syntax.Conditional>
  | OperatorSyntax<Syntax.Index>
  | LiteralSyntax
  | CastSyntax
  | (Node<Syntax.SizeOf> & { readonly operand: TemplateArgument });

export interface Attribute {
  /** In lower case, with its namespace: `vk::binding`. */
  readonly name: string;
  readonly isKnown: boolean;
  readonly args: readonly ExpressionSyntax[];
  readonly position: Position;
}

/** `register(t3, space1)` */
export interface Register {
  /** In lower case. Empty if only a space is given. */
  readonly letter: string;
  readonly index: number;
  readonly space: number;
}

/** A member's place in its buffer, from `[[vk::offset]]`, `packoffset` or `register(cN)`. */
export interface Offset {
  readonly bytes: number;
  readonly source: "attribute" | "packoffset" | "register";
}

/** What follows the colons of a declaration. */
export class Suffixes {
  semantic: string | undefined = undefined;
  register: Register | undefined = undefined;
  offset: Offset | undefined = undefined;
  bitWidth: ExpressionSyntax | undefined = undefined;
}

export class Declarator extends Suffixes {
  initializer: ExpressionSyntax | undefined = undefined;
  /** Its initializer has its own name in it. */
  namesItself = false;

  constructor(
    /** Its text is empty for a parameter without a name. */
    readonly name: NameSyntax,
    readonly type: TypeSyntax,
    readonly attributes: readonly Attribute[],
    readonly sizes: ArraySizes,
  ) {
    super();
  }
}

/** Also a typedef, or a struct or enum with no variable. */
export class VariablesSyntax {
  readonly kind = Syntax.Variables;

  constructor(
    readonly position: Position,
    readonly type: TypeSyntax,
    readonly declarators: readonly Declarator[],
  ) {}
}

export class FunctionSyntax {
  readonly kind = Syntax.Function;
  /** A method gets its body, its end and what it assigns to once its struct is complete. */
  body: readonly StatementSyntax[] | undefined = undefined;
  /** Of the body's closing brace. */
  end: Position;

  constructor(
    readonly position: Position,
    /** The name, the result's type and semantic, and the attributes. */
    readonly head: Declarator,
    readonly parameters: readonly Declarator[],
    public assigned: Assignments,
  ) {
    this.end = position;
  }
}

export class StructSyntax {
  readonly kind = Syntax.Struct;

  constructor(
    readonly position: Position,
    readonly name: NameSyntax,
    readonly attributes: readonly Attribute[],
    readonly isInterface: boolean,
    readonly bases: readonly NameSyntax[],
    /** Undefined for a forward declaration. */
    readonly members: readonly DeclarationSyntax[] | undefined,
  ) {}
}

export interface EnumSyntax extends Node<Syntax.Enum> {
  readonly name: NameSyntax;
  readonly isScoped: boolean;
  readonly underlying: TypeSyntax | undefined;
  readonly values: readonly { name: NameSyntax; value: ExpressionSyntax | undefined }[];
}

/** `cbuffer` or `tbuffer` */
export interface BufferSyntax extends Node<Syntax.Buffer> {
  readonly name: string;
  readonly isTexture: boolean;
  readonly register: Register | undefined;
  readonly attributes: readonly Attribute[];
  readonly members: readonly DeclarationSyntax[];
}

export interface TemplateParameter {
  readonly name: string;
  readonly isTemplate: boolean;
  /** Undefined for a type or a template. */
  readonly type: TypeSyntax | undefined;
  readonly fallback: TemplateArgument | undefined;
}

export interface TemplateSyntax extends Node<Syntax.Template> {
  readonly parameters: readonly TemplateParameter[];
  /** For a method that is a template, and is defined outside the template of its struct. */
  readonly ownParameters: readonly TemplateParameter[] | undefined;
  readonly declaration: FunctionSyntax | VariablesSyntax;
}

export type DeclarationSyntax =
  | VariablesSyntax
  | FunctionSyntax
  | BufferSyntax
  | TemplateSyntax
  | (Node<Syntax.Namespace> & { readonly name: string; readonly members: DeclarationSyntax[] })
  | (Node<Syntax.Using> & { readonly name: NameSyntax; readonly isNamespace: boolean })
  | (Node<Syntax.Assertion> & { readonly args: readonly ExpressionSyntax[] });

export class BlockSyntax {
  readonly kind = Syntax.Block;

  constructor(
    readonly position: Position,
    readonly body: readonly StatementSyntax[],
  ) {}
}

export class IfSyntax {
  readonly kind = Syntax.If;

  constructor(
    readonly position: Position,
    readonly attributes: readonly Attribute[],
    readonly condition: ExpressionSyntax | VariablesSyntax,
    readonly then: StatementSyntax,
    readonly otherwise: StatementSyntax | undefined,
  ) {}
}

export class LoopSyntax {
  readonly kind = Syntax.Loop;

  constructor(
    readonly position: Position,
    readonly attributes: readonly Attribute[],
    readonly start: StatementSyntax | undefined,
    readonly condition: ExpressionSyntax | VariablesSyntax | undefined,
    readonly step: ExpressionSyntax | undefined,
    readonly body: StatementSyntax,
    readonly testsLast: boolean,
  ) {}
}

export class SwitchSyntax {
  readonly kind = Syntax.Switch;

  constructor(
    readonly position: Position,
    readonly attributes: readonly Attribute[],
    readonly selector: ExpressionSyntax | VariablesSyntax,
    readonly body: readonly StatementSyntax[],
  ) {}
}

/** A statement that has only an expression, or may have one. */
export class ValueStatement<Kind extends Syntax, Value = ExpressionSyntax | undefined> {
  constructor(
    readonly kind: Kind,
    readonly position: Position,
    readonly value: Value,
  ) {}
}

export type StatementSyntax =
  | DeclarationSyntax
  | IfSyntax
  | LoopSyntax
  | SwitchSyntax
  | BlockSyntax
  | ValueStatement<Syntax.Expression, ExpressionSyntax>
  | ValueStatement<Syntax.Case>
  | ValueStatement<Syntax.Return>
  | Node<Syntax.Break | Syntax.Continue | Syntax.Discard>;

export const typeSyntaxOf = (base: NameSyntax): TypeSyntax => new TypeSyntax(base.position, base);

export function findAttribute(list: readonly Attribute[], name: string): Attribute | undefined {
  for (let i = 0; i < list.length; i++) {
    const attribute = list[i];
    if (attribute.name === name) return attribute;
  }
  return undefined;
}

/** The name that a declaration introduces. */
export function declaredName(declaration: FunctionSyntax | VariablesSyntax): NameSyntax {
  if (declaration.kind === Syntax.Function) return declaration.head.name;
  const { base } = declaration.type;
  return declaration.declarators[0]?.name ?? (base.kind === Syntax.Name ? base : base.name);
}
