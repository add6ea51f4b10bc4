// Parses names and types, and tells a type from an expression by looking ahead.
import { fail } from "../../../base/diagnostics.js";
import { Token } from "../../preprocess/tokens.js";
import { MAX_EXPRESSION_NESTING } from "../../shared/limits.js";
import {
  type ArraySizes,
  type ExpressionSyntax,
  Modifier,
  NameSyntax,
  NO_SIZES,
  type TemplateArgument,
  TypeSyntax,
} from "./ast.js";
import { Cursor } from "./cursor.js";
import { type Entry, type NameScope, PLAIN } from "./name-scope.js";
import { Keyword, WordClass } from "./words.js";

export abstract class TypeParser extends Cursor {
  protected nesting = 0;
  /** The `nesting` of the innermost template argument, where `>` is no operator. */
  protected argumentNesting = -1;
  /** What the name is that `nameEnd` last went over, and what its qualifier is. */
  protected scanned: Entry = PLAIN;
  protected scannedQualifier: Entry | undefined = undefined;

  protected abstract definition(): TypeSyntax["base"];
  protected abstract expression(): ExpressionSyntax;
  protected abstract assignment(): ExpressionSyntax;

  protected name(isMember = false): NameSyntax {
    const { word, position } = this;
    const next = this.tokens.kinds[this.index + 1];
    const isSimple =
      this.kind === Token.Identifier && next !== Token.ColonColon && next !== Token.Less;
    if (!isSimple || word.wordClass & WordClass.Reserved) return this.compoundName(isMember);
    this.moveTo(this.index + 1);
    return new NameSyntax(word.text, position, undefined, undefined, word.numeric);
  }

  /** One that may have qualifiers or template arguments, or be an operator's. */
  private compoundName(isMember: boolean): NameSyntax {
    let qualifier = this.kind === Token.ColonColon ? new NameSyntax("", this.position) : undefined;
    let entry: Entry | undefined = qualifier && {
      wordClass: WordClass.Plain,
      members: this.globalScope,
    };
    if (qualifier) this.advance();
    for (;;) {
      const isMarked = this.acceptKeyword(Keyword.Template);
      const { position } = this;
      if (this.acceptKeyword(Keyword.Operator))
        return new NameSyntax(this.operatorName(), position, qualifier);
      // The parser does not know the type of an object, so its members go by their word alone.
      entry = isMember && !entry ? this.word : this.lookUp(this.word, entry);
      const isTemplate = isMarked || (entry.wordClass & WordClass.Template) !== 0;
      const text = this.identifier();
      const hasArguments =
        this.kind === Token.Less &&
        (isMember && !isMarked ? this.seesMethodArguments(isTemplate) : isTemplate);
      const args = hasArguments ? this.templateArguments() : undefined;
      qualifier = new NameSyntax(text, position, qualifier, args);
      if (!this.accept(Token.ColonColon)) return qualifier;
    }
  }

  protected type(): TypeSyntax {
    let modifiers = this.modifiers() | this.matrixPacking();
    const { position } = this;
    const { keyword } = this.word;
    let base: TypeSyntax["base"];
    if (keyword >= Keyword.Struct && keyword <= Keyword.Interface) {
      base = this.definition();
    } else if (keyword === Keyword.DeclType) {
      base = this.declType();
    } else if (modifiers & Modifier.Unsigned && !this.seesClass(WordClass.Type)) {
      base = new NameSyntax("int", position);
    } else {
      if (keyword === Keyword.Union)
        fail("unsupported-feature", "unions are not supported", position);
      this.acceptKeyword(Keyword.TypeName);
      if (this.kind !== Token.Identifier && this.kind !== Token.ColonColon) this.expected("a type");
      base = this.name();
    }
    while (this.word.wordClass === (WordClass.Reserved | WordClass.Modifier))
      modifiers |= this.modifiers();
    return new TypeSyntax(position, base, modifiers);
  }

  /** `__decltype(x)`, as a built-in template of that expression. */
  private declType(): NameSyntax {
    const { word, position } = this;
    this.advance();
    this.expect(Token.LeftParen);
    const operand = this.expression();
    this.expect(Token.RightParen);
    return new NameSyntax(word.text, position, undefined, [operand]);
  }

  /** A type with no name after it, so that its array sizes follow at once. */
  protected abstractType(): TypeSyntax {
    const type = this.type();
    if (this.kind !== Token.LeftBracket) return type;
    return new TypeSyntax(type.position, type.base, type.modifiers, this.arraySizes());
  }

  protected arraySizes(): ArraySizes {
    if (this.kind !== Token.LeftBracket) return NO_SIZES;
    const sizes: (ExpressionSyntax | undefined)[] = [];
    this.deepen();
    while (this.accept(Token.LeftBracket)) {
      sizes.push(this.sees(Token.RightBracket) ? undefined : this.expression());
      this.expect(Token.RightBracket);
    }
    this.nesting--;
    return sizes;
  }

  protected templateArgument(): TemplateArgument {
    const outer = this.argumentNesting;
    this.deepen();
    this.argumentNesting = this.nesting + 1;
    const argument = this.seesType() ? this.abstractType() : this.assignment();
    this.argumentNesting = outer;
    this.nesting--;
    return argument;
  }

  protected templateArguments(): TemplateArgument[] {
    this.expect(Token.Less);
    const args: TemplateArgument[] = [];
    if (!this.sees(Token.Greater)) {
      do args.push(this.templateArgument());
      while (this.accept(Token.Comma));
    }
    this.closeAngle();
    return args;
  }

  protected closeAngle(): void {
    if (this.kind === Token.ShiftRight) this.kind = Token.Greater;
    else this.expect(Token.Greater);
  }

  /** Whether a type starts here, and not a constructor call or one of a type's members. */
  protected seesType(): boolean {
    if (this.seesTypeKeyword()) return true;
    const { kind, word } = this;
    if (kind !== Token.Identifier && kind !== Token.ColonColon) return false;
    if (word.wordClass === WordClass.Plain && this.peek() !== Token.ColonColon) return false;
    const next = this.tokens.kinds[this.nameEnd()];
    if (!(this.scanned.wordClass & WordClass.Type)) return false;
    if (next >= Token.Plus) return next === Token.Greater || next === Token.ShiftRight;
    return next !== Token.LeftParen && next !== Token.Dot;
  }

  protected seesTypeKeyword(): boolean {
    const { keyword } = this.word;
    return (keyword >= Keyword.Struct && keyword <= Keyword.Union) || this.seesModifier();
  }

  /** The index after the name that starts here, with its qualifiers and template arguments. */
  protected nameEnd(): number {
    const { kinds } = this.tokens;
    let { index } = this;
    let entry: Entry | undefined;
    if (this.kind === Token.ColonColon) {
      entry = { wordClass: WordClass.Plain, members: this.globalScope };
      index++;
    }
    this.scannedQualifier = undefined;
    for (let isMarked = false; kinds[index] === Token.Identifier; index++) {
      const word = this.wordAt(index);
      if (word.keyword === Keyword.Template) {
        isMarked = true;
        continue;
      }

      const isPlain = word.wordClass === WordClass.Plain;
      this.scannedQualifier = entry;
      entry = isPlain ? PLAIN : this.lookUp(word, entry);
      if (kinds[++index] === Token.Less && (isMarked || entry.wordClass & WordClass.Template))
        index = this.angleEnd(index);
      if (kinds[index] !== Token.ColonColon) break;
      isMarked = false;
    }
    this.scanned = entry ?? PLAIN;
    return index;
  }

  /** The members of the namespace or the type whose name starts here. */
  protected membersAhead(): NameScope | undefined {
    this.nameEnd();
    return this.scanned.members;
  }

  private angleEnd(index: number): number {
    const { kinds } = this.tokens;
    let parentheses = 0;
    for (let depth = 0; kinds[index] !== Token.End && kinds[index] !== Token.Semicolon;) {
      const kind = kinds[index++];
      if (kind === Token.LeftParen) parentheses++;
      if (kind === Token.RightParen && --parentheses < 0) break;
      if (parentheses > 0) continue;
      if (kind === Token.Less) depth++;
      if (kind === Token.Greater || kind === Token.ShiftRight) depth--;
      if (kind === Token.ShiftRight) depth--;
      if (depth <= 0) break;
    }
    return index;
  }

  /** After a dot, `<` opens arguments only in a call such as `buffer.Load<float>(0)`. */
  private seesMethodArguments(isTemplate: boolean): boolean {
    if (!isTemplate && !/^(?:Load|Store)$/.test(this.wordAt(this.index - 1).text)) return false;
    const after = this.tokens.kinds[this.angleEnd(this.index)];
    return after === Token.LeftParen || after === Token.ColonColon;
  }

  private operatorName(): string {
    const { kind, position } = this;
    const { text } = this.word;
    if (kind < Token.LeftParen) {
      fail("unsupported-feature", "conversion operators are not supported", position);
    }
    this.advance();
    if (kind !== Token.LeftParen && kind !== Token.LeftBracket) return `operator${text}`;
    this.expect(kind === Token.LeftParen ? Token.RightParen : Token.RightBracket);
    return kind === Token.LeftParen ? "operator()" : "operator[]";
  }

  protected deepen(): void {
    if (++this.nesting <= MAX_EXPRESSION_NESTING + 1) return;
    const message = `this expression is nested more than ${MAX_EXPRESSION_NESTING} deep`;
    fail("limit-exceeded", message, this.position);
  }
}
