// Reads the pieces of a listing's lines. A listing escapes nothing, so where a string or an id's
// descriptor ends has to be worked out from what is around it.
import { type Details, fail } from "../../../base/diagnostics.js";
import type { SourceFile } from "../../../base/sources.js";
import { OperandKind } from "../../grammar/enums.generated.js";
import { Char, quoted, withPlainLineBreaks } from "../scanner.js";
import { opcodeVocabulary } from "./vocabulary.js";

const BLANKS = /[ \t\u00a0]*/y;
const NUMBER = /\d+(?![\w.])/y;
const WORD = /\S*/y;
const DESCRIPTOR = /\(.*?\)(?=[\s:,]|$)/y;
/** The quote that closes a string which other operands follow. */
const INNER_CLOSING_QUOTE = /"(?=[ \t]+["\d]|[ \t]*$)/gm;
const LINE_ENDING_QUOTE = /"(?=[ \t]*$)/gm;
/** Gives the result, if there is one, and the opcode. */
const INSTRUCTION_START =
  /\s*(?:(\d+)(?:\(.{0,999}?\))?:\s*(?:\d\S*\s+)?)?([A-Z]\w*)(?=\s|$)|\s*$/y;

export class Cursor {
  readonly text: string;
  /** What debug names have made of ids' descriptors. They may hold spaces and parentheses. */
  readonly names = new Map<number, string>();

  constructor(
    private readonly source: SourceFile,
    public at: number,
  ) {
    this.text = source.text;
  }

  /** The next character that is not a blank. At the end of the text, a line break. */
  peek(): number {
    this.take(BLANKS);
    const code = this.at < this.text.length ? this.text.charCodeAt(this.at) : Char.Newline;
    return code === Char.Return ? Char.Newline : code;
  }

  atLineEnd(): boolean {
    return this.peek() === Char.Newline;
  }

  atNumber(): boolean {
    this.peek();
    return this.match(NUMBER) !== undefined;
  }

  /** Moves to the next line that is not empty, if there is one. */
  nextLine(): boolean {
    while (this.atLineEnd() && this.at < this.text.length) this.at++;
    return this.at < this.text.length;
  }

  /** What a sticky pattern matches here. */
  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text) ?? undefined;
  }

  take(pattern: RegExp): RegExpExecArray | undefined {
    const match = this.match(pattern);
    if (match) this.at += match[0].length;
    return match;
  }

  /** Up to the next blank. The cursor stays before it. */
  word(): string {
    this.peek();
    return this.match(WORD)?.[0] ?? "";
  }

  skipWord(word: string): boolean {
    const isThere = this.word() === word;
    if (isThere) this.at += word.length;
    return isThere;
  }

  /** A number or an id. A descriptor after it is only a comment. */
  number(): number {
    if (!this.atNumber()) this.refuseFound("a number");
    const digits = this.match(NUMBER)?.[0] as string;
    const value = Number(digits);
    if (value > 0xffffffff)
      this.refuse("invalid-literal", `${quoted(digits)} does not fit in a word`);
    this.at += digits.length;
    if (this.text[this.at] !== "(") return value;
    const name = this.names.get(value);
    if (name && this.text.startsWith(`(${name})`, this.at)) this.at += name.length + 2;
    else if (!this.take(DESCRIPTOR)) this.refuse("syntax-error", "this '(' is not closed");
    return value;
  }

  string(isLastOperand: boolean): string {
    if (this.peek() !== Char.Quote) this.refuseFound("a string in quotes");
    const start = this.at + 1;
    const closing = isLastOperand ? LINE_ENDING_QUOTE : INNER_CLOSING_QUOTE;
    closing.lastIndex = start;
    let isFirst = true;
    for (let quote; (quote = closing.exec(this.text)); isFirst = false) {
      if (isLastOperand && !this.closesString(start, quote.index, isFirst)) continue;
      const value = this.text.slice(start, quote.index);
      if (value.includes("\0")) this.refuse("syntax-error", "a string cannot hold a zero byte");
      this.at = quote.index + 1;
      return withPlainLineBreaks(value, this.text, this.at);
    }
    this.refuse("syntax-error", "this string has no closing quote", { length: 1 });
  }

  /** Blames the word at the cursor. */
  refuse(code: string, message: string, details?: Details): never {
    const length = Math.max(1, this.word().length);
    fail(code, message, this.source.base + this.at, { length, ...details });
  }

  refuseFound(expected: string): never {
    const found = this.atLineEnd() ? "the end of the line" : quoted(this.word());
    this.refuse("syntax-error", `expected ${expected}, found ${found}`);
  }

  /** Embedded source has lines that end with a quote too, such as `#include "common.glsl"`. */
  private closesString(start: number, end: number, isFirst: boolean): boolean {
    if (isFirst && !/["\n]/.test(this.text.slice(start, end))) return true;
    if (this.text[end - 1] === "\n") return true;
    INSTRUCTION_START.lastIndex = end + 1;
    const next = INSTRUCTION_START.exec(this.text);
    if (!next?.[2]) return next !== null;
    const operands = opcodeVocabulary().find(next[2])?.operands;
    return operands?.some(({ kind }) => kind === OperandKind.IdResult) === (next[1] !== undefined);
  }
}
