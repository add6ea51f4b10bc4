// A function of the user's, and the instances of it that have been checked.
import { mapped, youngList } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import type { Type } from "../../../ir/types.js";
import { FunctionControl, LinkageType } from "../../../spirv/grammar/enums.generated.js";
import { Passing } from "../../shared/signatures.js";
import {
  type FunctionDefinition,
  Precision,
  type Statement,
  type Variable,
} from "../../shared/tree.js";
import {
  type Attribute,
  type Declarator,
  findAttribute,
  type FunctionSyntax,
  Modifier,
} from "../syntax/ast.js";
import type { Scope } from "./scope.js";
import { Form, type HlslType, identifierFor } from "./types.js";

/** An instance as the shared tree has it, before its parameters and body are checked. */
export class Definition implements FunctionDefinition {
  name: string;
  readonly result: Type;
  precision: Precision;
  isPrecise: boolean;
  parameters = youngList<Variable>();
  body = youngList<Statement>();
  position: Position;
  control: number;
  linkage: LinkageType | undefined;

  constructor({ identifier, result, syntax: { head, position, body } }: UserFunction) {
    this.name = identifier;
    this.result = result.ir;
    this.precision = result.scalar.isRelaxed ? Precision.Medium : Precision.None;
    this.isPrecise = (head.type.modifiers & Modifier.Precise) !== 0;
    this.position = position;
    this.control = findAttribute(head.attributes, "noinline") ? FunctionControl.DontInline : 0;
    this.linkage = body ? undefined : LinkageType.Import;
  }
}

export class Instance {
  changesSelf = false;
  /** For each parameter that is a struct and is not bound: its variable. */
  readonly variables = youngList<Variable | undefined>();
  /** The entry point that it was checked for, if it would differ for another. */
  stage: object | undefined = undefined;

  constructor(readonly definition: FunctionDefinition) {}
}

function passingOf({ type: { modifiers } }: Declarator, type: HlslType): Passing {
  if (type.form === Form.RayQuery) return Passing.Reference;
  if (!(modifiers & Modifier.Out) || type.form === Form.Stream) return Passing.In;
  return modifiers & Modifier.In ? Passing.InOut : Passing.Out;
}

export class UserFunction {
  readonly name: string;
  /** The name in the output. */
  identifier: string;
  readonly isOperator: boolean;
  readonly passing: Passing[];
  /** The struct of which it is a method, unless it is static. */
  readonly self: HlslType | undefined;

  /** The first declaration, which has the default arguments. */
  readonly prototype: FunctionSyntax;
  readonly prototypeHorizon: number;
  /** The instance whose arguments are all passed, and the others by their bindings' keys. */
  plainInstance: Instance | undefined = undefined;
  boundInstances: Map<string, Instance> | undefined = undefined;
  /** Its static locals, which all instances share. */
  statics: Map<Declarator, Variable> | undefined = undefined;
  /** For each of those whose initializer is not constant, the flag that says that it has run. */
  initialized: Map<Variable, Variable> | undefined = undefined;
  /** Breaks ties between overloads. A plain function beats any template. */
  specificity = Infinity;
  isBeingChecked = false;

  constructor(
    public syntax: FunctionSyntax,
    readonly result: HlslType,
    readonly parameters: readonly HlslType[],
    owner: HlslType | undefined,
    public scope: Scope,
    public order: number,
    public horizon: number,
  ) {
    const { head } = (this.prototype = syntax);
    this.prototypeHorizon = horizon;
    this.name = owner ? `${owner.name}::${head.name.text}` : head.name.text;
    this.isOperator = head.name.text.startsWith("operator") && /\W/.test(head.name.text);
    this.identifier = owner || this.isOperator ? identifierFor(this.name) : this.name;
    this.self = head.type.modifiers & Modifier.Static ? undefined : owner;
    this.passing = mapped(syntax.parameters, (each, i) => passingOf(each, parameters[i]));
  }

  get isInstantiated(): boolean {
    return (this.plainInstance ?? this.boundInstances) !== undefined;
  }

  /** One of any of its declarations. */
  attribute(name: string): Attribute | undefined {
    const { syntax, prototype } = this;
    return (
      findAttribute(syntax.head.attributes, name) ?? findAttribute(prototype.head.attributes, name)
    );
  }

  hasSignatureOf({ parameters, passing }: UserFunction): boolean {
    return (
      parameters.length === this.parameters.length &&
      parameters.every(
        (type, i) =>
          type === this.parameters[i] &&
          (passing[i] === Passing.In) === (this.passing[i] === Passing.In),
      )
    );
  }

  /** Takes the body of a later declaration. */
  define({ syntax, scope, horizon }: UserFunction): void {
    this.syntax = syntax;
    this.scope = scope;
    this.horizon = horizon;
  }

  describe(): string {
    const prefixes = ["", "out ", "inout ", ""];
    const list = this.parameters.map((type, i) => prefixes[this.passing[i]] + type.name);
    return `${this.result.name} ${this.name}(${list.join(", ")})`;
  }
}
