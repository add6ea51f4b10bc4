// What the service takes and gives. A place is an offset into a file's text, in UTF-16 units.
import type { InputLanguage, Options, OutputLanguage } from "../api/compile-options.js";
import type { ShadertoyTab } from "../api/link-shadertoy.js";

export type SourceLanguage = Exclude<InputLanguage, "spirv">;

/** The options of `compile` that are plain data, as a project file gives them. */
export interface FileOptions extends Omit<Options, "to" | "include" | "fileName" | "cache"> {
  /** The targets that the shader must suit. */
  to?: OutputLanguage | readonly OutputLanguage[];
  /** Searched after the including file's folder. */
  includeDirs?: readonly string[];
  /** Reads the file as such a tab of Shadertoy. `common` names a file, as an `#include` would. */
  shadertoy?: Omit<ShadertoyTab, "common"> & { common?: string };
}

/** The world outside the open texts. File names have forward slashes. */
export interface ServiceHost {
  /** It is asked again for each request, so it should be quick for a file that has not changed. */
  read?(fileName: string): string | undefined;
  /** The names in a folder. Those of folders end in a slash. */
  list?(folder: string): readonly string[];
  /** The files among which to look for the shaders that include a header. */
  files?(): Iterable<string>;
  optionsFor?(fileName: string): FileOptions | undefined;
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Place extends Span {
  readonly fileName: string;
}

export interface Edit extends Place {
  readonly text: string;
}

export interface Problem extends Span {
  readonly severity: "error" | "warning";
  readonly code: string;
  readonly message: string;
  readonly hint?: string;
  readonly notes: readonly { readonly message: string; readonly place?: Place }[];
  /** What the hint suggests, as a change of the text. */
  readonly fix?: Edit;
}

export type NameKind =
  | "variable"
  | "constant"
  | "parameter"
  | "member"
  | "function"
  | "method"
  | "type"
  | "struct"
  | "namespace"
  | "macro"
  | "keyword";

export interface Hover extends Span {
  /** In the file's language. */
  readonly code: string;
  /** Lines of plain text, such as a member's offset. */
  readonly facts: readonly string[];
  /** The comment at the declaration. */
  readonly comment?: string;
}

export interface Completion {
  readonly name: string;
  readonly kind: NameKind | "file" | "folder";
  /** Its declaration. */
  readonly detail?: string;
}

/** The span is the text that an item replaces. */
export interface Completions extends Span {
  /** The likeliest first. Each holds the letters that have been typed, in their order. */
  readonly items: readonly Completion[];
  /** Whether another letter could bring items that are not here. */
  readonly isIncomplete: boolean;
}

export interface Signature {
  readonly label: string;
  /** Parts of the label. */
  readonly parameters: readonly Span[];
}

export interface SignatureHelp {
  readonly signatures: readonly Signature[];
  readonly activeSignature: number;
  readonly activeParameter: number;
}

export interface Reference extends Place {
  readonly isDeclaration: boolean;
}

/** The span is the name's. */
export interface DocumentSymbol extends Span {
  readonly name: string;
  readonly kind: NameKind;
  readonly detail: string;
  /** The whole declaration. */
  readonly extent: Span;
  readonly children: readonly DocumentSymbol[];
}

export interface NameToken extends Span {
  readonly kind: NameKind;
  readonly isDeclaration: boolean;
  readonly isBuiltIn: boolean;
}

export interface Refusal {
  readonly refusal: string;
}

export interface LanguageService {
  /** Gives a file a text that wins over the host's. `language` is for a name that does not tell. */
  update(fileName: string, text: string, language?: SourceLanguage): void;
  close(fileName: string): void;
  /** Says that files of the host have come or gone, or may now include others. */
  refresh(): void;

  /**
   * Without `thorough` it is quick enough for each key press: it leaves out the targets, and passes
   * over the functions of headers that were right before.
   */
  diagnostics(fileName: string, options?: { thorough?: boolean }): Problem[];
  hover(fileName: string, offset: number): Hover | undefined;
  definition(fileName: string, offset: number): Place | undefined;
  /** With `inFile`, only those in this file, which needs no other shader to be read. */
  references(fileName: string, offset: number, options?: { inFile?: boolean }): Reference[];
  /** The name that `rename` would change. */
  renameSpan(fileName: string, offset: number): Span | Refusal;
  rename(fileName: string, offset: number, name: string): Edit[] | Refusal;
  completions(fileName: string, offset: number): Completions | undefined;
  signatureHelp(fileName: string, offset: number): SignatureHelp | undefined;
  symbols(fileName: string): DocumentSymbol[];
  /** Each name whose meaning is known, outside the inactive regions. */
  tokens(fileName: string): NameToken[];
  /** The lines that `#if` leaves out. */
  inactiveRegions(fileName: string): Span[];
  /** The shader as a target's text, with SPIR-V as assembly. The refusal has the errors. */
  output(fileName: string, to: OutputLanguage): string | Refusal;
}
