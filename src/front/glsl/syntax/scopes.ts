// Names in scope. There is one binding for each word, and a log by which a scope's end undoes its
// declarations, so a look-up is one array read.
import { fail } from "../../../base/diagnostics.js";
import type { Observer } from "../../../base/observer.js";
import type { Position } from "../../../base/sources.js";
import type { Catalog } from "../language/catalog.js";
import type { Language } from "../language/language.js";
import { type Binding, Meaning } from "./binding.js";
import { type ExtensionWords, keywordBinding } from "./keywords.js";

export const GLOBAL_DEPTH = 1;

export function failRedefinition(message: string, position: Position, earlier: Position): never {
  const notes = [{ message: "the earlier declaration", position: earlier }];
  return fail("redefinition", message, position, { notes });
}

export class Scopes {
  depth = GLOBAL_DEPTH;
  private readonly bindings: (Binding | undefined)[];
  private readonly declared: number[] = [];
  private readonly starts: number[] = [];

  constructor(
    private readonly spellings: readonly string[],
    private readonly language: Language,
    private readonly catalog: Catalog<ExtensionWords>,
    private readonly observer: Observer | undefined,
  ) {
    this.bindings = new Array<Binding | undefined>(spellings.length);
  }

  lookUp(word: number): Binding {
    return (this.bindings[word] ??= keywordBinding(
      this.spellings[word],
      this.language,
      this.catalog,
    ));
  }

  /** What the innermost scope has declared under a name. */
  own(word: number): Binding | undefined {
    const binding = this.lookUp(word);
    return binding.depth === this.depth ? binding : undefined;
  }

  declare(word: number, binding: Binding): void {
    const earlier = this.own(word);
    if (earlier) {
      failRedefinition(
        `'${this.spellings[word]}' is already declared`,
        binding.position,
        earlier.position,
      );
    }
    binding.depth = this.depth;
    binding.shadowed = this.bindings[word];
    this.bindings[word] = binding;
    this.declared.push(word);
    this.observer?.declared(this.spellings[word], binding.position, binding);
  }

  /** Gives a name that no scope has declared a meaning for the rest of the shader. */
  declareOutermost(word: number, binding: Binding): void {
    this.bindings[word] = binding;
  }

  enter(): void {
    this.starts.push(this.declared.length);
    this.depth++;
  }

  leave(): void {
    const { bindings, declared } = this;
    const start = this.starts.pop() as number;
    while (declared.length > start) {
      const word = declared.pop() as number;
      bindings[word] = bindings[word]?.shadowed;
    }
    this.depth--;
  }

  innermost(): Binding[] {
    return this.declared.slice(this.starts.at(-1)).map((word) => this.lookUp(word));
  }

  /** After `#extension`, which changes what is a keyword. */
  forgetKeywords(): void {
    this.bindings.forEach((binding, word) => {
      const meaning = binding?.meaning ?? Meaning.Unknown;
      if (meaning === Meaning.Unknown || meaning >= Meaning.Type) this.bindings[word] = undefined;
    });
  }

  names(): string[] {
    return this.declared.map((word) => this.spellings[word]);
  }
}
