// The parser's scopes. They hold only what it needs: which names are types or templates, and what
// can follow each name and `::`.
import { type Word, WordClass } from "./words.js";

export interface Entry {
  readonly wordClass: WordClass;
  /** Of a namespace, a struct or an enum, or of an alias of one. */
  readonly members?: NameScope;
}

export class NameScope {
  private entries: Map<Word, Entry> | undefined = undefined;
  /** Bases, the namespaces of `using` directives, and each body of a struct template. */
  private imports: NameScope[] | undefined = undefined;

  constructor(readonly parent?: NameScope) {}

  own(word: Word): Entry | undefined {
    return this.entries?.get(word);
  }

  set(word: Word, entry: Entry): void {
    (this.entries ??= new Map()).set(word, entry);
  }

  import(scope: NameScope | undefined): void {
    if (scope && !this.imports?.includes(scope)) (this.imports ??= []).push(scope);
  }

  /** Looks here and in what is imported, but not outwards. */
  member(word: Word): Entry | undefined {
    const own = this.own(word);
    if (own || !this.imports) return own;
    // The set grows as it is read.
    const scopes = new Set(this.imports);
    for (const scope of scopes) {
      const entry = scope.own(word);
      if (entry) return entry;
      for (const next of scope.imports ?? []) scopes.add(next);
    }
    return undefined;
  }

  find(word: Word): Entry | undefined {
    let entry = this.member(word);
    for (let scope = this.parent; scope && !entry; scope = scope.parent) entry = scope.member(word);
    return entry;
  }
}

export const PLAIN: Entry = { wordClass: WordClass.Plain };

/** What follows such a type and `::` is a value, unless `typename` or `template` says otherwise. */
export const TYPE_PARAMETER: Entry = { wordClass: WordClass.Type };
