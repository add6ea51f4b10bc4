// What names mean. These are classes because V8 would make literals in old memory, from where each
// would keep a whole compile alive.
import { youngList } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import { Modifier } from "../syntax/ast.js";
import { SignatureIndex } from "./signature-index.js";
import type { Template } from "./template.js";
import type { Typed } from "./typed.js";
import type { Field, HlslType } from "./types.js";
import type { UserFunction } from "./user-function.js";

export const enum Entity {
  Value,
  Type,
  Field,
  Functions,
  Namespace,
  Template,
  /** A template's parameter that stands for one such as `vector`. */
  BuiltInTemplate,
  /** Its declaration had an error, so its uses get none. */
  Broken,
}

export class ValueMeaning {
  readonly kind = Entity.Value;

  constructor(readonly use: () => Typed) {}
}

export class TypeMeaning {
  readonly kind = Entity.Type;

  constructor(
    readonly type: HlslType,
    readonly modifiers = Modifier.None,
  ) {}
}

export class NamespaceMeaning {
  readonly kind = Entity.Namespace;

  constructor(readonly scope: Scope) {}
}

export class FieldMeaning {
  readonly kind = Entity.Field;

  constructor(
    readonly owner: HlslType,
    readonly path: readonly Field[],
  ) {}
}

export class Overloads {
  readonly kind = Entity.Functions;
  readonly overloads = youngList<UserFunction>();
  readonly templates = youngList<Template>();
  readonly signatures: SignatureIndex;

  constructor(
    readonly areMethods: boolean,
    convertsStructs: boolean,
  ) {
    this.signatures = new SignatureIndex(this.overloads, convertsStructs);
  }
}

export type Meaning =
  | ValueMeaning
  | TypeMeaning
  | FieldMeaning
  | Overloads
  | NamespaceMeaning
  | { readonly kind: Entity.Template; readonly template: Template }
  | { readonly kind: Entity.BuiltInTemplate; readonly name: string }
  | { readonly kind: Entity.Broken };

export class Declared {
  constructor(
    readonly meaning: Meaning,
    readonly position: Position,
    /** Bodies are checked last, and must not see what was declared after them. 0 hides from none. */
    readonly order: number,
    /** What it is, or its type, may follow from a template's arguments. */
    public isDependent: boolean,
  ) {}
}

export class Scope {
  private names: Map<string, Declared> | undefined = undefined;
  /** A base class, or the namespaces of `using` directives, each with its `order`. */
  private imports: Map<Scope, number> | undefined = undefined;
  /** As in C++, only a qualified name reaches into a base that a template's arguments choose. */
  hasDependentBase = false;
  /** The struct whose members it holds. */
  owner: HlslType | undefined = undefined;
  /** It is, or is inside, an instance of a template. */
  isInTemplate: boolean;

  constructor(
    readonly parent: Scope | undefined,
    readonly isNamespace = false,
  ) {
    this.isInTemplate = parent?.isInTemplate ?? false;
  }

  own(name: string): Declared | undefined {
    return this.names?.get(name);
  }

  set(name: string, meaning: Meaning, position: Position, order = 0): void {
    const declared = new Declared(meaning, position, order, this.isInTemplate);
    (this.names ??= new Map()).set(name, declared);
  }

  clear(): void {
    this.names = undefined;
  }

  shareWithParent(): void {
    for (const [name, { meaning, position }] of this.names ?? [])
      this.parent?.set(name, meaning, position);
  }

  import(scope: Scope, order = 0): void {
    if (!this.imports?.has(scope)) (this.imports ??= new Map()).set(scope, order);
  }

  /** Where the definition of one of its members looks names up, when that stands in `outside`. */
  reopened(outside: Scope): Scope {
    if (!this.owner || !outside.isInTemplate) return new Scope(this);
    // The definition has its own names for the template's parameters.
    const inner = new Scope(outside);
    inner.names = this.names;
    if (!this.hasDependentBase) inner.imports = this.imports;
    return new Scope(inner);
  }

  /** Looks here and in what is imported, but not outwards. */
  member(name: string, horizon = Infinity, isQualified = true): Declared | undefined {
    const declared = this.names?.get(name);
    if (declared && declared.order <= horizon) return declared;
    if (!this.imports || (this.hasDependentBase && !isQualified)) return undefined;
    return this.imported(name, horizon);
  }

  private imported(name: string, horizon: number): Declared | undefined {
    for (const scope of this.withImports(horizon)) {
      const imported = scope.own(name);
      if (imported && imported.order <= horizon) return imported;
    }
    return undefined;
  }

  find(name: string, horizon: number): Declared | undefined {
    let declared = this.member(name, horizon, false);
    for (let scope = this.parent; scope && !declared; scope = scope.parent) {
      if (scope.names || scope.imports) declared = scope.member(name, horizon, false);
    }
    return declared;
  }

  /** What `using namespace` brings in counts as global, so an inner declaration hides all of it. */
  findAll(name: string, horizon: number): Meaning[] {
    const here = this.members(name, horizon);
    if (!this.parent) return here;
    const isOwn = here.length > 0 && here[0] === this.own(name)?.meaning;
    return isOwn ? [here[0]] : [...here, ...this.parent.findAll(name, horizon)];
  }

  memberNames(): string[] {
    return [...this.withImports(Infinity)].flatMap(({ names }) => [...(names?.keys() ?? [])]);
  }

  visibleNames(): string[] {
    return [...this.memberNames(), ...(this.parent?.visibleNames() ?? [])];
  }

  private members(name: string, horizon: number): Meaning[] {
    return [...this.withImports(horizon)].flatMap((scope) => {
      const declared = scope.own(name);
      return declared && declared.order <= horizon ? [declared.meaning] : [];
    });
  }

  /** Itself and all that it imports, directly or not, nearest first. */
  private withImports(horizon: number): Set<Scope> {
    const found = new Set<Scope>([this]);
    // The set grows as it is read.
    for (const { imports } of found) {
      for (const [scope, order] of imports ?? []) if (order <= horizon) found.add(scope);
    }
    return found;
  }
}
