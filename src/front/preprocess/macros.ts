// The macros that are defined, and how `#define` reads one.
import { type Diagnostics, fail } from "../../base/diagnostics.js";
import { NOWHERE, type Position } from "../../base/sources.js";
import type { Language, Rules } from "./language.js";
import { JoinedText, Lexer } from "./lexer.js";
import { reportStray } from "./strays.js";
import { Token } from "./tokens.js";
import type { Words } from "./words.js";

/** A token on its way through macros is one integer: its word, shifted, and these flags. */
export const enum Code {
  End = 0,
  /** White space came before it. */
  Spaced = 1,
  /** It named a macro inside that macro's own expansion, so it never expands. */
  Painted = 2,
  /** In a macro's body: the index of a parameter stands in place of the word. */
  Parameter = 4,
  Shift = 3,
}

/** Tokens as pairs of a code and a position. */
export type Run = number[];

export const wordOf = (code: number): number => code >> Code.Shift;
export const codeOf = (lexer: Lexer): number =>
  (lexer.word << Code.Shift) | (lexer.isSpaced ? Code.Spaced : 0);
export const isPunctuator = (code: number, kind: Token): boolean =>
  (code & Code.Parameter) === 0 && wordOf(code) === kind;

export class Macro {
  /** Words. Undefined for a macro without parentheses. */
  parameters: number[] | undefined = undefined;
  /** The last parameter takes the remaining arguments. */
  isVariadic = false;
  /** Codes. */
  readonly body: number[] = [];
  readonly positions: Position[] = [];
  /** Its expansion is being read. */
  isActive = false;

  constructor(
    readonly name: string,
    /** Nowhere for a predefined macro. */
    readonly position: Position,
  ) {}

  equals(other: Macro): boolean {
    return (
      this.parameters?.join() === other.parameters?.join() &&
      this.isVariadic === other.isVariadic &&
      this.body.length === other.body.length &&
      this.body.every((code, i) => code === other.body[i])
    );
  }
}

export class MacroTable {
  /** By word. Most shaders have none, so it ends at the last word that has named one. */
  private readonly macros: (Macro | undefined)[] = [];
  /** The words below this have been looked for among the predefined macros. */
  private examined: number = Token.BarEqual + 1;

  constructor(
    private readonly words: Words,
    private readonly language: Language,
    private readonly rules: Rules,
    private readonly diagnostics: Diagnostics,
  ) {}

  get(word: number): Macro | undefined {
    const { macros } = this;
    while (this.examined <= word) this.examine(this.examined++);
    return word < macros.length ? macros[word] : undefined;
  }

  /** Reads the rest of a `#define` line. */
  define(lexer: Lexer): void {
    const word = this.readName(lexer, "define");
    const macro = new Macro(this.words.spellings[word], lexer.position);
    lexer.reportsStrays = false; // A body may hold anything until it is used.
    let kind = lexer.next();
    if (kind === Token.LeftParen && !lexer.isSpaced) {
      this.readParameters(lexer, macro);
      kind = lexer.next();
    }
    for (lexer.isSpaced = false; kind !== Token.End; kind = lexer.next()) {
      const parameter = macro.parameters?.indexOf(lexer.word) ?? -1;
      const code = codeOf(lexer);
      const asParameter = (parameter << Code.Shift) | Code.Parameter | (code & Code.Spaced);
      macro.body.push(parameter < 0 ? code : asParameter);
      macro.positions.push(lexer.position);
    }
    this.checkOperators(macro);
    this.diagnostics.observer?.defined(macro.position);

    const earlier = this.get(word);
    if (earlier && earlier.position !== NOWHERE && !earlier.equals(macro)) {
      this.diagnostics[this.rules.followsCpp ? "warning" : "error"](
        "macro-redefined",
        `macro '${macro.name}' is redefined differently`,
        macro.position,
        { notes: [{ message: "the earlier definition is here", position: earlier.position }] },
      );
    }
    this.set(word, macro);
  }

  undefine(lexer: Lexer): void {
    this.set(this.readName(lexer, "undef"), undefined);
  }

  private set(word: number, macro: Macro | undefined): void {
    const { macros } = this;
    while (macros.length <= word) macros.push(undefined);
    macros[word] = macro;
  }

  private examine(word: number): void {
    const macro = this.predefined(word);
    if (macro) this.set(word, macro);
  }

  private predefined(word: number): Macro | undefined {
    if (this.words.kindOf(word) !== Token.Identifier) return undefined;
    const name = this.words.spellings[word];
    // Most names start with a small letter, and no predefined one does.
    if (name.charCodeAt(0) >= 0x61) return undefined;
    if (name === "__LINE__" || name === "__FILE__") return new Macro(name, NOWHERE);
    for (const prefix of this.rules.predefinedPrefixes) {
      if (!name.startsWith(prefix)) continue;
      const text = this.language.predefined(name);
      if (text === undefined) break;
      const macro = new Macro(name, NOWHERE);
      if (name === "__has_include") macro.parameters = [word];
      const lexer = new Lexer(new JoinedText(text), NOWHERE, this.words, this.diagnostics);
      while (lexer.next() !== Token.End) macro.body.push(codeOf(lexer));
      lexer.close();
      return macro;
    }
    return undefined;
  }

  private readName(lexer: Lexer, directive: string): number {
    if (lexer.next() !== Token.Identifier) {
      fail("invalid-directive", `expected a macro name after #${directive}`, lexer.position);
    }
    const { word } = lexer;
    const name = this.words.spellings[word];
    const { reservedPrefix, replaceableMacro } = this.rules;
    const refuse = (reason: string): never =>
      fail("reserved-name", `cannot #${directive} '${name}': ${reason}`, lexer.position);
    // Before any change, or a later look would bring the predefined macro back.
    const isPredefined = this.get(word)?.position === NOWHERE;
    const hasPrefix = name.startsWith(reservedPrefix);
    if (hasPrefix && this.language.allowsReserved) return word;
    if (isPredefined && name !== replaceableMacro) refuse("it is predefined");
    if (name === "defined") refuse("it is an operator");
    if (hasPrefix) refuse(`names that start with '${reservedPrefix}' are reserved`);
    return word;
  }

  private readParameters(lexer: Lexer, macro: Macro): void {
    const parameters: number[] = (macro.parameters = []);
    const expected = (what: string): never => {
      if (this.words.kindOf(lexer.word) === Token.Stray)
        reportStray(this.words.spellings[lexer.word], lexer.position, this.diagnostics);
      return fail("invalid-macro", `expected ${what} in macro '${macro.name}'`, lexer.position);
    };
    let kind = lexer.next();
    if (kind === Token.RightParen) return;
    for (; ; kind = lexer.next()) {
      if (kind === Token.Identifier) {
        if (parameters.includes(lexer.word)) {
          const name = this.words.spellings[lexer.word];
          fail("invalid-macro", `macro parameter '${name}' is named twice`, lexer.position);
        }
        parameters.push(lexer.word);
        kind = lexer.next();
      } else if (kind === Token.Dot) {
        parameters.push(this.words.intern("__VA_ARGS__", Token.Identifier));
      } else {
        expected("a parameter name");
      }
      if (kind === Token.Dot) {
        if (lexer.next() !== Token.Dot || lexer.next() !== Token.Dot) expected("'...'");
        if (lexer.next() !== Token.RightParen) expected("')' after '...'");
        macro.isVariadic = true;
        return;
      }
      if (kind === Token.RightParen) return;
      if (kind !== Token.Comma) expected("',' or ')' after a parameter");
    }
  }

  private checkOperators({ body, positions, parameters }: Macro): void {
    for (let i = 0; i < body.length; i++) {
      const position = positions[i];
      if (isPunctuator(body[i], Token.HashHash)) {
        if (i === 0 || i === body.length - 1) {
          fail("invalid-macro", "'##' needs a token on each side", position, { length: 2 });
        }
      } else if (parameters && this.rules.allowsPasting && isPunctuator(body[i], Token.Hash)) {
        if (((body[i + 1] ?? 0) & Code.Parameter) === 0) {
          fail("invalid-macro", "'#' must be followed by a macro parameter", position);
        }
      }
    }
  }
}
