// Diagnostics as the compiler raises them. Code that cannot go on throws a `Fault`, which knows
// only a position. A parser catches it to recover; `collecting` catches the rest.
import type { Allowance, Approximation } from "./approximations.js";
import type { Observer } from "./observer.js";
import { type Diagnostic, ShaderError } from "./shader-error.js";
import { NOWHERE, type Position, Sources } from "./sources.js";

export interface Note {
  readonly message: string;
  /** None for a note that is about no place, such as a built-in overload. */
  readonly position?: Position;
}

export interface Details {
  /** Default: the length of the word at the position. */
  readonly length?: number;
  readonly hint?: string;
  readonly notes?: readonly Note[];
}

export class Fault extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly position: Position,
    readonly details: Details = {},
  ) {
    super(message);
  }
}

export function fail(code: string, message: string, position: Position, details?: Details): never {
  throw new Fault(code, message, position, details);
}

/** A compile stops at this many errors, and keeps this many warnings. */
const MAX_DIAGNOSTICS = 50;
/** A longer macro or include trail keeps its two ends. */
const MAX_TRAIL = 10;

function wordLength(text: string, offset: number): number {
  const word = /[\p{L}\p{N}_]+|"[^"\r\n]*"|<<=?|>>=?|&&|\|\||\^\^|\+\+|--|[-+*/%&|^<>=!]=/uy;
  word.lastIndex = offset;
  return word.exec(text)?.[0].length ?? 1;
}

export class Diagnostics {
  sources = new Sources();
  readonly list: Diagnostic[] = [];
  errorCount = 0;
  /** The place of each error and warning, also of those that the list has no room for. */
  readonly reportedAt: Position[] = [];
  observer: Observer | undefined = undefined;

  constructor(private readonly allowance: Allowance = false) {}

  error(code: string, message: string, position: Position, details?: Details): void {
    this.reportedAt.push(position);
    this.list.push(this.describe("error", code, message, position, details));
    if (++this.errorCount >= MAX_DIAGNOSTICS) throw new ShaderError(this.list);
  }

  warning(code: string, message: string, position: Position, details?: Details): void {
    this.reportedAt.push(position);
    if (this.list.length - this.errorCount >= MAX_DIAGNOSTICS) return;
    this.list.push(this.describe("warning", code, message, position, details));
  }

  /**
   * Reports that the output would differ from its source: as an error, or as a warning if the user
   * allows it. The caller goes on either way. `exactWay` is how to get the same result, if one can.
   */
  inexact(name: Approximation, difference: string, position: Position, exactWay?: string): void {
    const { allowance } = this;
    const code = "inexact-translation";
    if (typeof allowance === "boolean" ? allowance : allowance.includes(name))
      return this.warning(code, `${difference} (allowed as "${name}")`, position);
    const allow = `allow "${name}" with the option approximate`;
    this.error(code, `${difference}; ${exactWay ? `${exactWay}, or ${allow}` : allow}`, position);
  }

  /** Records a caught `Fault` as an error. Anything else is thrown on. */
  report(caught: unknown): void {
    if (!(caught instanceof Fault)) throw caught;
    this.error(caught.code, caught.message, caught.position, caught.details);
  }

  /** Ends the compile if there has been an error. */
  check(): void {
    if (this.errorCount > 0) throw new ShaderError(this.list);
  }

  private describe(
    severity: Diagnostic["severity"],
    code: string,
    message: string,
    position: Position,
    { length, hint, notes = [] }: Details = {},
  ): Diagnostic {
    // What has no place of its own is about the input as a whole.
    const place = position === NOWHERE ? (this.sources.files[0]?.base ?? NOWHERE) : position;
    const diagnostic = this.at(severity, code, message, place);
    if (length !== undefined && position > 0) diagnostic.length = length;
    if (hint) diagnostic.hint = hint;
    for (const note of [...this.trail(position), ...notes]) {
      diagnostic.notes.push(this.at("note", code, note.message, note.position ?? NOWHERE));
    }
    return diagnostic;
  }

  protected at(
    severity: Diagnostic["severity"],
    code: string,
    message: string,
    position: Position,
  ): Diagnostic {
    const location = this.sources.locate(position);
    if (!location) {
      return { severity, code, message, file: "", line: 0, column: 0, length: 0, notes: [] };
    }
    const { source, offset, fileName: file, line, column } = location;
    const place = source.isBinary
      ? { length: 0, wordOffset: offset }
      : { length: wordLength(source.text, offset), lineText: source.lineText(offset) };
    return { severity, code, message, file, line, column, ...place, notes: [] };
  }

  /** The macros and includes that lead to a position. */
  private trail(position: Position): Note[] {
    const notes: Note[] = [];
    for (const { macroName, spelledAt } of this.sources.expansions(position).reverse()) {
      notes.push({ message: `expanded from macro '${macroName}'`, position: spelledAt });
    }
    let includedAt = this.sources.locate(position)?.source.includedAt;
    while (includedAt) {
      notes.push({ message: "included from here", position: includedAt });
      includedAt = this.sources.locate(includedAt)?.source.includedAt;
    }
    if (notes.length > MAX_TRAIL) notes.splice(MAX_TRAIL / 2, notes.length - MAX_TRAIL);
    return notes;
  }
}

/** Engines differ: V8 and JavaScriptCore throw a RangeError, SpiderMonkey an InternalError. */
const isStackOverflow = (error: unknown): boolean =>
  error instanceof Error && /call stack|too much recursion/i.test(error.message);

/** Runs `work` and gives its result, or throws a ShaderError with all that it reported. */
export function collecting<T>(diagnostics: Diagnostics, work: () => T): T {
  try {
    const result = work();
    diagnostics.check();
    return result;
  } catch (caught) {
    if (!isStackOverflow(caught)) diagnostics.report(caught);
    else diagnostics.error("limit-exceeded", "the shader is nested too deeply", NOWHERE);
    throw new ShaderError(diagnostics.list);
  }
}

/** Refuses what the target cannot do. */
export function unsupported(message: string, position: Position, hint?: string): never {
  return fail("unsupported-feature", message, position, { hint });
}
