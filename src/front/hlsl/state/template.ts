// A template is its syntax. An instance is that syntax, checked in a scope that binds the parameters.
import type { NameSyntax, TemplateSyntax } from "../syntax/ast.js";
import type { Meaning, Scope } from "./scope.js";
import type { Typed } from "./typed.js";
import type { HlslType } from "./types.js";
import type { UserFunction } from "./user-function.js";

/** A type, a constant or a template. Only here does `const` make a type: see `TypeTable.constant`. */
export type TemplateValue = HlslType | Typed | Template | BuiltInTemplate;

/** Its name, such as "vector". */
type BuiltInTemplate = string;

/** A template's text, and how much of the file that can see. */
export interface TemplateSource extends TemplateSyntax {
  readonly horizon: number;
}

export class Template {
  readonly partialSpecializations: TemplateSource[] = [];
  /** By the key of their arguments. */
  readonly explicitSpecializations = new Map<string, TemplateSource>();
  /** A struct's members that are defined outside it. */
  readonly outerMembers: TemplateSource[] = [];
  readonly instances = new Map<string, Meaning>();
  readonly functions = new Map<string, UserFunction>();
  /** By signature. */
  readonly explicitFunctions = new Map<string, ExplicitFunction[]>();
  /** The struct of which it is a member. */
  readonly owner: HlslType | undefined;
  /** That of its first declaration. */
  readonly order: number;

  constructor(
    public syntax: TemplateSource,
    public scope: Scope,
  ) {
    this.owner = scope.owner;
    this.order = scope.owner ? 0 : syntax.horizon;
  }
}

/** What an instance is made from. */
export interface Origin {
  readonly template: Template;
  readonly args: readonly TemplateValue[];

  /** Where it was first named. */
  readonly name: NameSyntax;
  /** A struct whose members have not been declared yet. */
  isWaiting: boolean;
  /** The template or the specialization that gives it its members. */
  definition: TemplateSource;
}

/** `template <> int f<3>(int x) { ... }` */
export interface ExplicitFunction {
  readonly fn: UserFunction;
  /** The key of the template arguments that it lists, and their number. */
  readonly key: string;
  readonly count: number;
}
