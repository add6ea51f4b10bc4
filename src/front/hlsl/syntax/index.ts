// Takes the preprocessor's tokens, and leaves the syntax tree of ast.ts. The parser keeps its own
// record of which names are types and templates, because `(a) - b` and `a < b > (c)` cannot be read
// without it. Each class here extends the one before: cursor, types, expressions, statements, and
// this one, which parses declarations and with them a whole file.
import { fail } from "../../../base/diagnostics.js";
import { extended } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import { Token } from "../../preprocess/tokens.js";
import { Assignments } from "./assignments.js";
import {
  type Attribute,
  type BufferSyntax,
  type DeclarationSyntax,
  type Declarator,
  type EnumSyntax,
  type FunctionSyntax,
  Modifier,
  nameOf,
  type NameSyntax,
  type StructSyntax,
  type Suffixes,
  Syntax,
  type TemplateParameter,
  type TemplateSyntax,
  type TypeSyntax,
  type VariablesSyntax,
} from "./ast.js";
import { StatementParser } from "./statements.js";
import { Keyword, WordClass } from "./words.js";

export interface FileSyntax {
  readonly declarations: readonly DeclarationSyntax[];
  readonly assigned: Assignments;
}

const isAssignedOutput = ({ type, name }: Declarator, assigned: Assignments): boolean =>
  (type.modifiers & Modifier.Out) !== 0 && assigned.has(name.text);

export class Parser extends StatementParser {
  /** Whether the next name that is declared is a template's. */
  private declaresTemplate = false;
  private openTemplates = 0;

  file(): FileSyntax {
    const declarations = this.itemsUntil(Token.End, this.member);
    return { declarations, assigned: this.assignedSince(0) };
  }

  protected declaration(attributes: readonly Attribute[]): DeclarationSyntax | undefined {
    if (this.word.keyword === Keyword.Layout)
      attributes = [...attributes, ...this.layoutAttributes()];
    const { position } = this;
    switch (this.word.keyword) {
      case Keyword.None:
        break;
      case Keyword.CBuffer:
      case Keyword.TBuffer:
        return this.buffer(attributes);
      case Keyword.Namespace: {
        this.advance();
        if (this.peek() === Token.Equal) return this.namespaceAlias(position);
        const name = this.sees(Token.LeftBrace) ? "" : this.identifier();
        return { kind: Syntax.Namespace, position, name, members: this.members() };
      }
      case Keyword.Using:
        return this.using();
      case Keyword.Template:
        return this.template(attributes);
      case Keyword.StaticAssert: {
        this.advance();
        const args = this.arguments();
        this.expect(Token.Semicolon);
        return { kind: Syntax.Assertion, position, args };
      }
      case Keyword.Access:
        if (this.peek() !== Token.Colon) break;
        this.moveTo(this.index + 2);
        return undefined;
      case Keyword.Effect:
      case Keyword.Subobject:
        if (!(this.word.meaning & WordClass.Type)) return this.skipForeign();
    }
    const type = this.type();
    if (this.seesFunction()) return this.function(type, attributes);
    const variables = this.declarators(type, attributes);
    this.expect(Token.Semicolon);
    return variables;
  }

  protected variables(attributes: readonly Attribute[]): VariablesSyntax {
    return this.declarators(this.type(), attributes);
  }

  protected definition(): StructSyntax | EnumSyntax {
    const { position } = this;
    const { keyword } = this.word;
    if (keyword === Keyword.Interface)
      fail("unsupported-feature", "interfaces are not supported", position);
    this.advance();
    const isScoped =
      keyword === Keyword.Enum &&
      (this.acceptKeyword(Keyword.Class) || this.acceptKeyword(Keyword.Struct));
    this.attributes();
    const isNamed = this.sees(Token.Identifier);
    const name = isNamed ? this.declaredName(WordClass.Type) : nameOf("", position);
    if (keyword === Keyword.Enum) return this.enum(name, isScoped);
    const bases: NameSyntax[] = [];
    if (this.accept(Token.Colon)) {
      do {
        this.acceptKeyword(Keyword.Access);
        bases.push(this.name());
      } while (this.accept(Token.Comma));
    }
    const members = this.sees(Token.LeftBrace) ? this.members() : undefined;
    return { kind: Syntax.Struct, position, name, bases, members };
  }

  private members(): DeclarationSyntax[] {
    return this.braced(this.member);
  }

  private member(): DeclarationSyntax | undefined {
    return this.declaration(this.attributes());
  }

  private assignedSince(start: number): Assignments {
    return new Assignments(this.targets, start, this.targets.length);
  }

  private enum(name: NameSyntax, isScoped: boolean): EnumSyntax {
    const underlying = this.accept(Token.Colon) ? this.type() : undefined;
    const values: EnumSyntax["values"][number][] = [];
    if (this.accept(Token.LeftBrace)) {
      while (!this.accept(Token.RightBrace)) {
        const name = this.name();
        values.push({ name, value: this.accept(Token.Equal) ? this.assignment() : undefined });
        if (!this.accept(Token.Comma) && !this.sees(Token.RightBrace)) this.expected("',' or '}'");
      }
    }
    return { kind: Syntax.Enum, position: name.position, name, isScoped, underlying, values };
  }

  /** Reads the name of a type, a function or a variable, and notes what it now means. */
  private declaredName(meaning: WordClass): NameSyntax {
    const isQualified = this.nameEnd() > this.index + 1;
    if (!isQualified && !(this.word.meaning & WordClass.Reserved) && this.sees(Token.Identifier)) {
      if (this.declaresTemplate) this.define(meaning | WordClass.Template);
      else if (meaning === WordClass.Type) this.define(meaning);
      else if (this.peek() !== Token.LeftParen) this.shadow(meaning);
      else this.define(WordClass.None);
    }
    this.declaresTemplate = false;
    return this.name();
  }

  private seesFunction(): boolean {
    if (this.word.keyword === Keyword.Operator) return true;
    const end = this.nameEnd();
    if (end === this.index) return false;
    return (
      this.tokens.kinds[end] === Token.LeftParen ||
      this.wordAt(end - 1).keyword === Keyword.Operator
    );
  }

  private declarator(
    name: NameSyntax,
    type: TypeSyntax,
    attributes: readonly Attribute[],
  ): Declarator {
    return {
      name,
      type,
      attributes,
      sizes: this.arraySizes(),
      initializer: undefined,
      namesItself: false,
      semantic: undefined,
      register: undefined,
      offset: undefined,
      bitWidth: undefined,
    };
  }

  private declarators(type: TypeSyntax, attributes: readonly Attribute[]): VariablesSyntax {
    const { position, base, modifiers } = type;
    if (this.sees(Token.Semicolon) && base.kind !== Syntax.Name) {
      return { kind: Syntax.Variables, position, type, declarators: [] };
    }
    const meaning = modifiers & Modifier.Typedef ? WordClass.Type : WordClass.Plain;
    const declarators = [this.variable(this.variableName(meaning), type, attributes)];
    while (this.accept(Token.Comma)) {
      declarators.push(this.variable(this.variableName(meaning), type, attributes));
    }
    return { kind: Syntax.Variables, position, type, declarators };
  }

  /** A bit field may have none. */
  private variableName(meaning: WordClass): NameSyntax {
    return this.sees(Token.Colon) ? nameOf("", this.position) : this.declaredName(meaning);
  }

  private variable(
    name: NameSyntax,
    type: TypeSyntax,
    attributes: readonly Attribute[],
  ): Declarator {
    const declarator = this.declarator(name, type, attributes);
    this.suffixes(declarator);
    const isAssigned = this.accept(Token.Equal);
    if (isAssigned ? this.acceptKeyword(Keyword.SamplerState) : this.sees(Token.LeftBrace)) {
      this.ignoreEffect("a state block");
      this.skipGroup(Token.LeftBrace, Token.RightBrace);
    } else if (isAssigned) {
      const start = this.index;
      declarator.initializer = this.initializer();
      declarator.namesItself = this.mentionsSince(start, name.text);
    }
    return declarator;
  }

  /** Whether the tokens from `start` on have this name for a value, and not for a member. */
  private mentionsSince(start: number, text: string): boolean {
    const { kinds, words, spellings } = this.tokens;
    for (let i = start; i < this.index; i++) {
      if (spellings[words[i]] !== text || kinds[i + 1] === Token.LeftParen) continue;
      if (kinds[i - 1] !== Token.Dot && kinds[i - 1] !== Token.ColonColon) return true;
    }
    return false;
  }

  private suffixes(target: Suffixes): void {
    while (this.accept(Token.Colon)) {
      const { text } = this.word;
      if (this.seesBitWidth()) target.bitWidth = this.assignment();
      else if (this.acceptKeyword(Keyword.Register)) this.register(target);
      else if (this.acceptKeyword(Keyword.PackOffset)) this.packOffset(target);
      else if (this.peek() !== Token.LeftParen) target.semantic = this.identifier("a semantic");
      else if (text !== "read" && text !== "write") this.expected("a semantic");
      else {
        // A ray payload's access qualifiers are only hints.
        this.advance();
        this.skipGroup(Token.LeftParen, Token.RightParen);
      }
    }
    if (this.sees(Token.Less)) {
      this.ignoreEffect("an annotation");
      this.skipGroup(Token.Less, Token.Greater);
    }
  }

  /** A lone name is taken for a semantic, which `<` or `=` may follow. */
  private seesBitWidth(): boolean {
    const next = this.peek();
    if (!this.sees(Token.Identifier) || next === Token.ColonColon) return true;
    return next >= Token.Plus && next < Token.Less;
  }

  private register(target: Suffixes): void {
    this.expect(Token.LeftParen);
    const register = { letter: "", index: 0, space: 0 };
    do {
      const match = /^(?:([a-z]|space)(\d+)|[vphdgc]s(?:_\w+)?)$/.exec(
        this.word.text.toLowerCase(),
      );
      if (!match) return this.expected("a register such as t0, or a space such as space1");
      this.advance();
      if (match[1] === "space") register.space = Number(match[2]);
      else if (match[1]) [register.letter, register.index] = [match[1], Number(match[2])];
      if (this.accept(Token.LeftBracket)) {
        register.index += Number(this.word.text);
        if (!this.accept(Token.Number)) this.expected("a number");
        this.expect(Token.RightBracket);
      }
    } while (this.accept(Token.Comma));
    this.expect(Token.RightParen);
    if (register.letter === "c") target.offset = { bytes: register.index * 16, source: "register" };
    else target.register = register;
  }

  private packOffset(target: Suffixes): void {
    this.expect(Token.LeftParen);
    if (!/^c\d+$/i.test(this.word.text)) this.expected("a register such as c0");
    let bytes = Number(this.identifier().slice(1)) * 16;
    if (this.accept(Token.Dot)) {
      if (!/^[xyzwrgba]$/.test(this.word.text)) this.expected("x, y, z or w");
      bytes += ("xyzwrgba".indexOf(this.identifier()) % 4) * 4;
    }
    target.offset = { bytes, source: "packoffset" };
    this.expect(Token.RightParen);
  }

  private function(type: TypeSyntax, attributes: readonly Attribute[]): FunctionSyntax {
    const name = this.declaredName(WordClass.Plain);
    const scope = this.openScope();
    const parameters = this.parameters();
    const head = this.declarator(name, type, attributes);
    if (this.word.modifier === Modifier.Const) this.advance();
    this.suffixes(head);
    const start = this.targets.length;
    const body = this.accept(Token.Semicolon) ? undefined : this.block();
    this.closeScope(scope);
    const assigned = this.assignedSince(start);
    if (this.openTemplates > 0 && parameters.some((each) => isAssignedOutput(each, assigned))) {
      (this.assigners ??= new Set()).add(name.text);
    }
    return { kind: Syntax.Function, position: name.position, head, parameters, body, assigned };
  }

  private parameters(): Declarator[] {
    this.expect(Token.LeftParen);
    let parameters: Declarator[] = [];
    if (this.peek() === Token.RightParen) this.acceptKeyword(Keyword.Void);
    if (this.accept(Token.RightParen)) return parameters;
    do {
      const attributes = this.attributes();
      const type = this.type();
      if (this.sees(Token.Ampersand) || this.sees(Token.Star)) {
        fail("unsupported-feature", "HLSL has no references or pointers", this.position, {
          hint: "use an inout parameter",
        });
      }
      const isNamed = this.sees(Token.Identifier);
      const name = isNamed ? this.declaredName(WordClass.Plain) : nameOf("", type.position);
      parameters = extended(parameters, this.variable(name, type, attributes));
    } while (this.accept(Token.Comma));
    if (!this.accept(Token.RightParen)) this.expected("',' or ')'");
    return parameters;
  }

  private buffer(attributes: readonly Attribute[]): BufferSyntax {
    const isTexture = this.word.keyword === Keyword.TBuffer;
    this.advance();
    const { position } = this;
    const name = this.sees(Token.Identifier) ? this.identifier() : "";
    const suffixes: Suffixes = {
      semantic: undefined,
      register: undefined,
      offset: undefined,
      bitWidth: undefined,
    };
    this.suffixes(suffixes);
    const { register } = suffixes;
    const members = this.members();
    return { kind: Syntax.Buffer, position, name, isTexture, register, attributes, members };
  }

  /** `namespace A = B;` means a namespace that has only `using namespace B`. */
  private namespaceAlias(position: Position): DeclarationSyntax {
    const name = this.identifier();
    this.advance();
    const using: DeclarationSyntax = {
      kind: Syntax.Using,
      position,
      name: this.name(),
      isNamespace: true,
    };
    this.expect(Token.Semicolon);
    return { kind: Syntax.Namespace, position, name, members: [using] };
  }

  private using(): DeclarationSyntax {
    const { position } = this;
    this.advance();
    let declaration: DeclarationSyntax;
    if (this.peek() === Token.Equal) {
      const name = this.declaredName(WordClass.Type);
      this.advance();
      const aliased = this.abstractType();
      const type = { ...aliased, modifiers: aliased.modifiers | Modifier.Typedef };
      const declarators = [this.declarator(name, type, [])];
      declaration = { kind: Syntax.Variables, position, type, declarators };
    } else {
      const isNamespace = this.acceptKeyword(Keyword.Namespace);
      declaration = { kind: Syntax.Using, position, name: this.name(), isNamespace };
    }
    this.expect(Token.Semicolon);
    return declaration;
  }

  private template(attributes: readonly Attribute[]): TemplateSyntax | undefined {
    const { position } = this;
    this.advance();
    if (!this.accept(Token.Less)) {
      // An explicit instantiation changes nothing in a whole program.
      while (!this.accept(Token.Semicolon) && !this.sees(Token.End)) this.advance();
      return undefined;
    }
    const scope = this.openScope();
    const parameters: TemplateParameter[] = [];
    if (!this.sees(Token.Greater)) {
      do parameters.push(this.templateParameter());
      while (this.accept(Token.Comma));
    }
    this.closeAngle();
    this.declaresTemplate = true;
    this.openTemplates++;
    const declaration = this.declaration([...attributes, ...this.attributes()]);
    this.openTemplates--;
    this.closeScope(scope);
    if (
      declaration?.kind === Syntax.Template &&
      declaration.declaration.kind === Syntax.Function &&
      !declaration.ownParameters
    )
      return { ...declaration, position, parameters, ownParameters: declaration.parameters };
    if (declaration?.kind !== Syntax.Function && declaration?.kind !== Syntax.Variables) {
      const message = "only a function, a struct, a variable or an alias can be a template";
      return fail("unsupported-feature", message, position);
    }
    return { kind: Syntax.Template, position, parameters, ownParameters: undefined, declaration };
  }

  private templateParameter(): TemplateParameter {
    if (this.word.keyword === Keyword.Template) {
      fail("unsupported-feature", "template template parameters are not supported", this.position);
    }
    const isQualified = this.peek(2) === Token.ColonColon || this.peek(2) === Token.Less;
    const isType =
      !isQualified && (this.acceptKeyword(Keyword.TypeName) || this.acceptKeyword(Keyword.Class));
    const type = isType ? undefined : this.type();
    if (this.sees(Token.Dot)) {
      fail("unsupported-feature", "HLSL has no variadic templates", this.position);
    }
    const isNamed = this.sees(Token.Identifier);
    if (isNamed) this.shadow(isType ? WordClass.Type : WordClass.Plain);
    const name = isNamed ? this.identifier() : "";
    return { name, type, fallback: this.accept(Token.Equal) ? this.templateArgument() : undefined };
  }

  private ignoreEffect(what: string): void {
    const message = `${what} belongs to the effects framework, and is ignored`;
    this.diagnostics.warning("effect-ignored", message, this.position);
  }

  /** Skips a declaration that is meant for one of Direct3D's runtimes. */
  private skipForeign(): undefined {
    const { text, keyword } = this.word;
    if (keyword === Keyword.Effect) this.ignoreEffect(`'${text}'`);
    else
      this.diagnostics.warning(
        "subobject-ignored",
        `Vulkan has no '${text}', so it is ignored`,
        this.position,
      );
    while (!this.sees(Token.LeftBrace)) {
      if (this.accept(Token.Semicolon) || this.sees(Token.End)) return;
      if (this.sees(Token.Less)) this.skipGroup(Token.Less, Token.Greater);
      else this.advance();
    }
    this.skipGroup(Token.LeftBrace, Token.RightBrace);
  }
}
