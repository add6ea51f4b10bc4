// What names mean.
import type { Position } from "../../../base/sources.js";
import type { Modifier } from "../syntax/ast.js";
import type { Field, HlslType } from "../types.js";
import type { UserFunction } from "./functions.js";
import type { SignatureIndex } from "./signature-index.js";
import type { Template } from "./templates.js";
import type { Typed } from "./typed.js";

export const enum Entity {
  Value,
  Type,
  Field,
  Functions,
  Namespace,
  Template,
  /** Its declaration had an error, so its uses get none. */
  Broken,
}

export type Meaning =
  | { readonly kind: Entity.Value; readonly use: () => Typed }
  | { readonly kind: Entity.Type; readonly type: HlslType; readonly modifiers: Modifier }
  | { readonly kind: Entity.Field; readonly owner: HlslType; readonly field: Field }
  | {
      readonly kind: Entity.Functions;
      readonly overloads: UserFunction[];
      readonly signatures: SignatureIndex;
      readonly templates: Template[];
      readonly areMethods: boolean;
    }
  | { readonly kind: Entity.Namespace; readonly scope: Scope }
  | { readonly kind: Entity.Template; readonly template: Template }
  | { readonly kind: Entity.Broken };

interface Declared {
  readonly meaning: Meaning;
  readonly position: Position;
  /** Bodies are checked last, and must not see what was declared after them. 0 hides from none. */
  readonly order: number;
}

export class Scope {
  private names: Map<string, Declared> | undefined = undefined;
  /** A base class, or the namespaces of `using` directives. */
  private imports: Scope[] | undefined = undefined;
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

  set(name: string, declared: Declared): void {
    (this.names ??= new Map()).set(name, declared);
  }

  import(scope: Scope): void {
    const isCircular = scope === this || scope.imported().includes(this);
    if (!isCircular && !this.imports?.includes(scope)) (this.imports ??= []).push(scope);
  }

  /** Where the definition of one of its members looks names up, when that stands in `outside`. */
  reopened(outside: Scope): Scope {
    if (!this.owner || !outside.isInTemplate) return new Scope(this);
    // The definition has its own names for the template's parameters.
    const inner = new Scope(outside);
    inner.import(this);
    return inner;
  }

  /** Looks here and in what is imported, but not outwards. */
  member(name: string, horizon = Infinity): Declared | undefined {
    const declared = this.names?.get(name);
    if (declared && declared.order <= horizon) return declared;
    if (!this.imports) return undefined;
    for (const scope of this.imported()) {
      const imported = scope.own(name);
      if (imported && imported.order <= horizon) return imported;
    }
    return undefined;
  }

  find(name: string, horizon: number): Declared | undefined {
    let declared = this.member(name, horizon);
    for (let scope = this.parent; scope && !declared; scope = scope.parent) {
      if (scope.names || scope.imports) declared = scope.member(name, horizon);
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
    return [this, ...this.imported()].flatMap(({ names }) => [...(names?.keys() ?? [])]);
  }

  visibleNames(): string[] {
    return [...this.memberNames(), ...(this.parent?.visibleNames() ?? [])];
  }

  private members(name: string, horizon: number): Meaning[] {
    return [this, ...this.imported()].flatMap((scope) => {
      const declared = scope.own(name);
      return declared && declared.order <= horizon ? [declared.meaning] : [];
    });
  }

  /** All that it imports, directly or not, depth first. Each comes once, however many paths lead to it. */
  private imported(): readonly Scope[] {
    const { imports = [] } = this;
    if (imports.every((scope) => !scope.imports)) return imports;
    const found = new Set<Scope>();
    const pending = [...imports].reverse();
    for (let scope; (scope = pending.pop());) {
      if (found.has(scope)) continue;
      found.add(scope);
      if (scope.imports) pending.push(...[...scope.imports].reverse());
    }
    return [...found];
  }
}
