// Moves over the tokens, and keeps track of what each name means.
import { type Diagnostics, fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { type Directive, Token, type TokenList } from "../../preprocess/tokens.js";
import { Modifier } from "./ast.js";
import { type Entry, NameScope, PLAIN, TYPE_PARAMETER } from "./name-scope.js";
import { identifierWord, Keyword, newWord, type Word, WordClass } from "./words.js";

export class Cursor {
  protected index = 0;
  protected kind: Token;
  protected word: Word;
  protected position: Position;
  /** By spelling, each made when it is first met. */
  private readonly words: (Word | undefined)[];
  protected readonly globalScope = new NameScope();
  protected scope = this.globalScope;
  private directivesPassed = 0;
  private packing = Modifier.None;

  constructor(
    protected readonly tokens: TokenList,
    private readonly directives: readonly Directive[],
    protected readonly diagnostics: Diagnostics,
  ) {
    this.words = new Array(tokens.spellings.length);
    this.kind = tokens.kinds[0];
    this.word = this.wordAt(0);
    this.position = tokens.positions[0];
  }

  protected wordAt(index: number): Word {
    return this.words[this.tokens.words[index]] ?? this.meet(index);
  }

  private meet(index: number): Word {
    const { kinds, words, spellings } = this.tokens;
    const text = spellings[words[index]];
    const word =
      kinds[index] === Token.Identifier ? identifierWord(text) : newWord(text, WordClass.None);
    return (this.words[words[index]] = word);
  }

  protected peek(distance = 1): Token {
    return this.tokens.kinds[Math.min(this.index + distance, this.tokens.count - 1)];
  }

  protected moveTo(index: number): void {
    const { tokens } = this;
    this.index = index;
    this.kind = tokens.kinds[index];
    this.position = tokens.positions[index];
    this.word = this.words[tokens.words[index]] ?? this.meet(index);
  }

  protected advance(): void {
    if (this.kind !== Token.End) this.moveTo(this.index + 1);
  }

  /** A method, because the compiler would take `kind` to be unchanged after `advance`. */
  protected sees(kind: Token): boolean {
    return this.kind === kind;
  }

  protected accept(kind: Token): boolean {
    if (this.kind !== kind) return false;
    this.moveTo(this.index + 1);
    return true;
  }

  protected acceptKeyword(keyword: Keyword): boolean {
    if (this.word.keyword !== keyword) return false;
    this.moveTo(this.index + 1);
    return true;
  }

  protected expect(kind: Token): void {
    if (this.kind !== kind) this.missing(kind);
    this.moveTo(this.index + 1);
  }

  private missing(kind: Token): never {
    const wanted = `'${this.tokens.spellings[kind]}'`;
    if (kind !== Token.Semicolon || this.index === 0) this.expected(wanted);
    // A missing semicolon belongs to the line before.
    const message = `expected ${wanted} after '${this.wordAt(this.index - 1).text}'`;
    fail("syntax-error", message, this.tokens.positions[this.index - 1]);
  }

  protected expected(what: string): never {
    const found = this.kind === Token.End ? "the end of the file" : `'${this.word.text}'`;
    return fail("syntax-error", `expected ${what}, but found ${found}`, this.position);
  }

  protected identifier(what = "a name"): string {
    const { text, wordClass } = this.word;
    if (this.kind !== Token.Identifier || wordClass & WordClass.Reserved) this.expected(what);
    this.moveTo(this.index + 1);
    return text;
  }

  protected enter(word: Word, entry: Entry, scope = this.scope): void {
    word.wordClass |= entry.wordClass;
    word.numeric = undefined;
    scope.set(word, entry);
  }

  /** What a word is after `qualifier` and `::`, or here if it has no qualifier. */
  protected lookUp(word: Word, qualifier?: Entry): Entry {
    if (qualifier === TYPE_PARAMETER) return PLAIN;
    // The members of `vk`, or of a type that only an instance can tell, go by their word alone.
    if (qualifier) return qualifier.members?.member(word) ?? word;
    if (word.numeric) return word;
    const entry = this.scope.find(word);
    if (entry) return entry;
    return word.builtInClass === word.wordClass ? word : { wordClass: word.builtInClass };
  }

  /** Whether the word here, with no qualifier, is of this class. */
  protected seesClass(wordClass: WordClass): boolean {
    const { word } = this;
    return (word.wordClass & wordClass && this.lookUp(word).wordClass & wordClass) !== 0;
  }

  /** Gives the scope to go back to. */
  protected openScope(): NameScope {
    const outer = this.scope;
    this.scope = new NameScope(outer);
    return outer;
  }

  protected seesModifier(): boolean {
    const { wordClass } = this.word;
    if (!(wordClass & WordClass.Modifier)) return false;
    if (wordClass & WordClass.Reserved) return true;
    return this.peek() === Token.Identifier && !this.seesClass(WordClass.Type);
  }

  protected modifiers(): Modifier {
    let modifiers = Modifier.None;
    for (; this.seesModifier(); this.advance()) modifiers |= this.word.modifier;
    return modifiers;
  }

  /** What the last `#pragma pack_matrix` before here says. */
  protected matrixPacking(): Modifier {
    const { directives } = this;
    while (this.directivesPassed < directives.length) {
      const { tokenIndex, operands } = directives[this.directivesPassed];
      if (tokenIndex > this.index) break;
      this.directivesPassed++;
      this.obey(operands.map(({ text }) => text).join(""));
    }
    return this.packing;
  }

  /** `_Pragma("...")`, which a macro uses in place of `#pragma`. */
  protected acceptPragma(): boolean {
    if (this.word.keyword !== Keyword.Pragma || this.peek(2) !== Token.String) return false;
    // The directives before it come first.
    this.matrixPacking();
    this.advance();
    this.expect(Token.LeftParen);
    this.obey(this.word.text.replace(/["\s]/g, ""));
    this.advance();
    this.expect(Token.RightParen);
    return true;
  }

  private obey(text: string): void {
    const pragma = text.toLowerCase();
    if (pragma === "pack_matrix(row_major)") this.packing = Modifier.PackedByRows;
    if (pragma === "pack_matrix(column_major)") this.packing = Modifier.PackedByColumns;
  }

  /** Skips from an opening token to just after the one that closes it. */
  protected skipGroup(open: Token, close: Token): void {
    const { kinds } = this.tokens;
    let { index } = this;
    for (let depth = 0; kinds[index] !== Token.End; index++) {
      if (kinds[index] === open) depth++;
      else if (kinds[index] === close) depth--;
      if (depth <= 0) return this.moveTo(index + 1);
    }
    this.moveTo(index);
    this.expect(close);
  }
}
