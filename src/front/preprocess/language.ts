// What a language tells the preprocessor, and what it gets back.
import type { Position, SourceFile } from "../../base/sources.js";
import { JoinedText, Lexer } from "./lexer.js";
import { MacroTable } from "./macros.js";
import { Output } from "./output.js";
import type { Directive, TokenList } from "./tokens.js";
import { Words } from "./words.js";

export interface Language {
  /** Called once, with the `#version` directive if that is the first thing in the file. */
  start(version: Directive | undefined): Rules;
  /** The replacement text of a macro. Asked once for each name with a predefined prefix. */
  predefined(name: string): string | undefined;
  /** Told of each directive that is passed on to the parser. */
  notice?(directive: Directive): void;
  /** Whether predefined macros and those with the reserved prefix may be defined from here on. */
  readonly allowsReserved?: boolean;
}

export interface Rules {
  readonly predefinedPrefixes: readonly string[];
  /** A predefined macro that the source may define in its own way. */
  readonly replaceableMacro?: string;
  /** Names that start with it cannot be defined or undefined. */
  readonly reservedPrefix: string;

  /** Also refuses a `defined` that comes out of a macro, which ESSL leaves undefined. */
  readonly undefinedInConditionIsError: boolean;
  /** If false, the line after `#line N` is N + 1. */
  readonly lineNumbersNextLine: boolean;
  readonly allowsPasting: boolean;

  /** Those to pass on to the parser. */
  readonly directives: readonly string[];
  /**
   * Behave as C++ compilers do: redefining a macro and text after `#endif` are only warnings,
   * `#warning` exists, `true` is 1 in a condition, and `__FILE__` is a string.
   */
  readonly followsCpp?: boolean;

  /** For a cache: the words before the type of a global constant. */
  readonly constantKeywords: readonly string[];
  /** For a cache: the words whose mention may change the module, even in code that nothing calls. */
  readonly farReachingWords: RegExp;
}

/** What earlier compiles have left for this one. The cache is in ./cache, which nothing here loads. */
export interface Reuse {
  /** Undefined for a text that is new. */
  recall(source: SourceFile, words: Words): KnownFile | undefined;
  /** Drops the declarations that nothing reaches and that are known to be right. */
  prune(output: Output, directives: Directive[], words: Words, rules: Rules): void;
  /** Says that code which nothing reaches may bear on this result: any, or only the declaration `at`. */
  distrust(at?: Position): void;
}

export interface KnownFile {
  readonly joined: JoinedText;
  /** From the start of a branch that was skipped without a message, to the last directive in it. */
  readonly skips: Map<number, number>;
  /** Copies the tokens after the lexer's last one, up to a macro or a `#`, and moves it past them. */
  copyPlainTokens(lexer: Lexer, macros: MacroTable, output: Output): void;
}

export interface PreprocessOptions {
  readonly fileName: string;
  readonly defines?: Readonly<Record<string, string | number | boolean>>;
  /** Files that are read before the source, each with its own name and lines. */
  readonly preludes?: readonly { fileName: string; source: string }[];
  /** The user's own function, which may say that it found nothing by `null` too. */
  readonly include?: (
    name: string,
    fromFileName: string,
    details: { system: boolean },
  ) => { fileName: string; source: string } | null | undefined;
  readonly reuse?: Reuse;
}

export interface Preprocessed {
  readonly tokens: TokenList;
  readonly directives: Directive[];
  /** The name of each included file, once, in the order of first inclusion. */
  readonly includes: string[];
}
