// What a language tells the preprocessor, and what it gets back.
import type { Directive, TokenList } from "./tokens.js";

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
  readonly reservedPrefix: string | undefined;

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
}

export interface Preprocessed {
  readonly tokens: TokenList;
  readonly directives: Directive[];
  /** The name of each included file, once, in the order of first inclusion. */
  readonly includes: string[];
}
