// A file's text as words and brackets. It has no grammar: the compiler says what names mean, and
// this only finds the name, the call or the braces at a place, even where nothing parses.
import { lastAtMost } from "../../base/sources.js";
import type { Span } from "../interface.js";

export class Word implements Span {
  /** The words of a directive are a chain of their own, which the others pass over. */
  previous: Word | undefined = undefined;
  next: Word | undefined = undefined;
  /** The innermost bracket that is open around it. */
  parent: Word | undefined = undefined;
  /** Of a bracket: the other one. */
  partner: Word | undefined = undefined;
  /** The first word of its statement or declaration. */
  first: Word = this;
  /** The `#` of its directive. */
  directive: Word | undefined = undefined;
  /** Where what it opens ends. For a directive's `#`, the end of its last line. */
  reach: number;
  readonly end: number;

  constructor(
    readonly text: string,
    readonly start: number,
    readonly isName: boolean,
    readonly startsLine: boolean,
    readonly isInactive: boolean,
  ) {
    this.end = this.reach = start + text.length;
  }
}

const CLOSERS: Record<string, string | undefined> = { "(": ")", "[": "]", "{": "}" };
const OPENERS: Record<string, string | undefined> = { ")": "(", "]": "[", "}": "{" };

const isOpener = ({ text }: Word): boolean => text === "(" || text === "[" || text === "{";
export const isCloser = ({ text }: Word): boolean => text === ")" || text === "]" || text === "}";

/** The semicolons in the head of a loop do not. */
const endsStatement = ({ text, parent }: Word): boolean =>
  text === "{" || text === "}" || (text === ";" && parent?.text !== "(");

/** The innermost bracket that is open just after a word. */
export const bracketAfter = (word: Word | undefined): Word | undefined =>
  word && (isOpener(word) ? word : word.parent);

/** The word after this one, and after all that it opens. */
export const passed = (word: Word): Word | undefined =>
  (isOpener(word) ? word.partner : word)?.next;

export const isInside = ({ start, end }: Span, offset: number): boolean =>
  start <= offset && offset <= end;

/** In turn: a line's end, a comment or its start, a name, and anything else. */
const PATTERN =
  /(\r\n?|\n)|(\/\/.*|\/\*)|([A-Za-z_\x80-\u{10ffff}][\w\x80-\u{10ffff}]*)|\\\r?\n|"[^"\r\n]*"?|\.?\d[\w.]*|::|\S/gu;
/** Not all that is beyond ASCII is a letter. */
const NAME = /^[_\p{XID_Start}]\p{XID_Continue}*/u;

export const isName = (text: string): boolean => NAME.exec(text)?.[0] === text;

function blockCommentEnd(text: string, start: number, nests: boolean): number {
  const marks = nests ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = start + 2;
  for (let depth = 1, mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return text.length + 1;
}

/** Joins words to their neighbours and brackets. */
class Chain {
  constructor(
    private readonly reach: number,
    public last?: Word,
    public open?: Word,
  ) {}

  add(word: Word): void {
    const { text } = word;
    word.previous = this.last;
    if (this.last && !endsStatement(this.last)) word.first = this.last.first;
    // What is inactive branches off, and the active words do not lead into it.
    if (this.last?.isInactive === word.isInactive) this.last.next = word;
    this.last = word;
    if (text === "{" || text === "}" || text === ";") this.abandonBrackets(word);
    const { open } = this;
    if (open && isCloser(word) && open.text === OPENERS[text]) {
      word.partner = open;
      this.close(open, word.start, word);
      if (open.isInactive === word.isInactive) open.partner = word;
    }
    word.parent = this.open;
    if (!isOpener(word)) return;
    word.reach = this.reach;
    this.open = word;
  }

  /** A bracket that a half-typed statement left open ends with that statement. */
  private abandonBrackets(word: Word): void {
    for (let { open } = this; open && CLOSERS[open.text] !== "}"; open = this.open) {
      if (word.text === ";" && open.previous?.text === "for") return;
      this.close(open, word.start, word);
    }
  }

  private close(open: Word, reach: number, by: Word): void {
    if (open.isInactive === by.isInactive) open.reach = reach;
    this.open = open.parent;
  }
}

export class Words {
  readonly all: Word[] = [];
  /** One that has no end reaches past the text. */
  readonly comments: (Span & { readonly isBlock: boolean })[] = [];

  constructor(
    readonly text: string,
    nestsComments: boolean,
    readonly inactive: readonly Span[] = [],
  ) {
    const code = new Chain(text.length);
    let aside: Chain | undefined;
    let line: Chain | undefined;
    let directive: Word | undefined;
    let startsLine = true;
    let region = 0;
    PATTERN.lastIndex = 0;
    for (let match = PATTERN.exec(text); match; match = PATTERN.exec(text)) {
      const { index: start } = match;
      if (match[1]) {
        if (directive) directive.reach = start;
        directive = line = undefined;
        startsLine = true;
      } else if (match[2]) {
        const isBlock = match[2] === "/*";
        if (isBlock) PATTERN.lastIndex = blockCommentEnd(text, start, nestsComments);
        this.comments.push({ start, end: PATTERN.lastIndex, isBlock });
      } else if (match[0][0] !== "\\" || match[0].length === 1) {
        for (; region < inactive.length && inactive[region].end <= start; region++)
          aside = undefined;
        const isInactive = region < inactive.length && inactive[region].start <= start;
        const name = match[3] && (/^\w+$/.test(match[3]) ? match[3] : NAME.exec(match[3])?.[0]);
        const spelling = match[3]
          ? name || String.fromCodePoint(text.codePointAt(start) as number)
          : match[0];
        PATTERN.lastIndex = start + spelling.length;
        const word = new Word(spelling, start, Boolean(name), startsLine, isInactive);
        if (startsLine && spelling === "#") {
          directive = word;
          directive.reach = text.length;
          line = new Chain(text.length);
        }
        if (isInactive) aside ??= new Chain(inactive[region].end, code.last, code.open);
        word.directive = directive;
        (line ?? aside ?? code).add(word);
        this.all.push(word);
        startsLine = false;
      }
    }
  }

  /** The last word that starts at or before an offset. */
  from(offset: number): Word | undefined {
    return this.all[this.indexAt(offset)];
  }

  /** The name that an offset is in, or at either end of. */
  nameAt(offset: number): Word | undefined {
    return [this.from(offset), this.from(offset - 1)].find(
      (word) => word?.isName && word.end >= offset,
    );
  }

  /** What would be the `previous` of a word that started here. */
  before(offset: number): Word | undefined {
    const isInactive = this.isInactive(offset);
    for (let i = this.indexAt(offset - 1); i >= 0; i--) {
      const word = this.all[i];
      if (word.directive ? offset <= word.directive.reach : isInactive || !word.isInactive)
        return word;
    }
    return undefined;
  }

  isInactive(offset: number): boolean {
    return this.inactive.some(({ start, end }) => start <= offset && offset < end);
  }

  isInComment(offset: number): boolean {
    const comment = this.comments[lastAtMost(this.comments, offset - 1, ({ start }) => start)];
    return comment !== undefined && offset < comment.end + Number(!comment.isBlock);
  }

  private indexAt(offset: number): number {
    return lastAtMost(this.all, offset, ({ start }) => start);
  }
}
