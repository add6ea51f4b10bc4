// Stretches of words that can be told by their brackets alone.
import type { Span } from "../interface.js";
import { isCloser, passed, type Word } from "./words.js";

const isBoundary = ({ text }: Word): boolean => text === ";" || text === "{" || text === "}";

/** The `{` of the statement that goes on from a word, or its `;` if it has no braces. */
export function bodyAfter(word: Word | undefined): Word | undefined {
  while (word && !isBoundary(word))
    word = word.text === "(" && !word.partner ? word.next : passed(word);
  return word;
}

export const isTemplateParameter = (word: Word): boolean =>
  word.parent?.text !== "(" &&
  [",", ">", "="].includes(word.next?.text ?? "") &&
  word.first.text === "template";

/** Where a name that is declared at this word goes out of scope. */
export function scopeEnd(word: Word): number {
  const { parent } = word;
  if (isTemplateParameter(word)) return bodyAfter(word)?.reach ?? Infinity;
  if (parent?.text !== "(") return parent?.reach ?? Infinity;
  // A parameter, or a variable in the head of a loop.
  return parent.partner ? (bodyAfter(parent.partner)?.reach ?? Infinity) : parent.reach;
}

/** The whole of the declaration of a name that has a body, such as a function. */
export function extentOf(name: Word): Span {
  const body = bodyAfter(name);
  return { start: name.first.start, end: (body?.partner ?? body ?? name).end };
}

/** The name before a `(`, past any template arguments. */
export function calleeOf(open: Word): Word | undefined {
  let word = open.previous;
  for (let depth = 0; word && (depth > 0 || word.text === ">"); word = word.previous) {
    if (isBoundary(word)) return undefined;
    if (word.text === ">") depth++;
    if (word.text === "<") depth--;
  }
  return word?.isName ? word : undefined;
}

const STATEMENT_WORDS = ["return", "else", "do", "case", "if", "while", "for", "switch"];

export const isStatementWord = ({ text }: Word): boolean => STATEMENT_WORDS.includes(text);

/** The first word of the operand that ends with this one, such as `lights[i].color`. */
export function operandStart(last: Word): Word {
  for (let word = last; ;) {
    let before: Word | undefined;
    if (isCloser(word) && word.partner) {
      word = word.partner;
      before = word.text === "(" ? calleeOf(word) : word.previous;
    } else if (word.previous?.text === "." || word.previous?.text === "::") {
      before = word.previous.previous;
    }
    if (!before || isStatementWord(before) || isBoundary(before)) return word;
    word = before;
  }
}

export function lineStart(text: string, offset: number): number {
  while (offset > 0 && text[offset - 1] !== "\n" && text[offset - 1] !== "\r") offset--;
  return offset;
}

/** Where a line ends, after any continuations. */
export function lineEnd(text: string, offset: number): number {
  const ending = /(?<!\\|\\\r)[\r\n]|$/g;
  ending.lastIndex = offset;
  return ending.exec(text)?.index ?? text.length;
}

/** The line that holds a declaration, for want of the compiler's own words. */
export const declaringLine = (text: string, offset: number): string =>
  text
    .slice(lineStart(text, offset), lineEnd(text, offset))
    .trim()
    .replace(/ ?[{;,]$/, "");
