// Takes the preprocessor's tokens, and leaves the syntax tree of ast.ts. The parser keeps its own
// record of which names are types and templates, because `(a) - b` and `a < b > (c)` cannot be read
// without it. Each class here extends the one before: cursor, types, expressions, statements, and
// this one, which parses declarations and with them a whole file.
import { fail } from "../../../base/diagnostics.js";
import { extended } from "../../../base/lists.js";
import { Token } from "../../preprocess/tokens.js";
import { Assignments } from "./assignments.js";
import {
  type Attribute,
  type BufferSyntax,
  type DeclarationSyntax,
  Declarator,
  type EnumSyntax,
  FunctionSyntax,
  Modifier,
  NameSyntax,
  StructSyntax,
  Suffixes,
  Syntax,
  type TemplateParameter,
  type TemplateSyntax,
  TypeSyntax,
  VariablesSyntax,
} from "./ast.js";
import { type Entry, NameScope, PLAIN, TYPE_PARAMETER } from "./name-scope.js";
import { StatementParser } from "./statements.js";
import { Keyword, WordClass } from "./words.js";

export interface FileSyntax {
  readonly declarations: readonly DeclarationSyntax[];
  readonly assigned: Assignments;
  /** Set after a syntax error: the names that what is missing from the tree may have declared. */
  readonly suspects: ReadonlySet<string> | undefined;
}

const isAssignedOutput = ({ type, name }: Declarator, assigned: Assignments): boolean =>
  (type.modifiers & Modifier.Out) !== 0 && assigned.has(name.text);

export class Parser extends StatementParser {
  /** Where the next name that is declared goes, if it is a template's. */
  private templateHome: NameScope | undefined = undefined;
  private openTemplates = 0;
  /** In a struct: parses its methods' bodies, which see the members that come after them too. */
  private laterBodies: (() => void)[] | undefined = undefined;

  /** The members of the struct or the enum that was last defined. */
  private defined: NameScope | undefined = undefined;

  file(): FileSyntax {
    const declarations = this.itemsUntil(Token.End, this.member);
    return { declarations, assigned: this.assignedSince(0), suspects: this.suspects };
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
      case Keyword.Namespace:
        return this.namespace();
      case Keyword.Using:
        return this.using(attributes);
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
        if (!this.seesClass(WordClass.Type)) return this.skipForeign();
    }
    const start = this.index;
    const type = this.type();
    if (type.modifiers & Modifier.Typedef) return this.typedef(type, start, attributes);
    if (this.seesFunction()) return this.function(type, attributes);
    const variables = this.declarators(type, attributes);
    this.expect(Token.Semicolon);
    return variables;
  }

  protected variables(attributes: readonly Attribute[]): VariablesSyntax {
    return this.declarators(this.type(), attributes);
  }

  protected definition(): TypeSyntax["base"] {
    const { position } = this;
    const { keyword } = this.word;
    this.advance();
    const isScoped =
      keyword === Keyword.Enum &&
      (this.acceptKeyword(Keyword.Class) || this.acceptKeyword(Keyword.Struct));
    const attributes = this.attributes();
    const end = this.nameEnd();
    const after = this.tokens.kinds[end];
    const isMention = after === Token.Identifier && this.scanned.wordClass & WordClass.Type;
    // A specialization, or a definition after a declaration, adds to what the name has.
    const isKnown = isMention || end > this.index + 1 || this.homeScope.own(this.word);
    const scope = (isKnown && this.scanned.members) || new NameScope();
    let name = new NameSyntax("", position);
    if (isMention) {
      name = this.name();
      if (name.args || name.qualifier) return name;
    } else if (this.sees(Token.Identifier)) {
      name = this.declaredName({ wordClass: WordClass.Type, members: scope });
    }
    this.defined = scope;
    if (keyword === Keyword.Enum) return this.enum(name, isScoped, scope);

    const inner = new NameScope(this.scope);
    const bases: NameSyntax[] = [];
    if (this.accept(Token.Colon)) {
      do {
        this.acceptKeyword(Keyword.Access);
        inner.import(this.membersAhead());
        bases.push(this.name());
      } while (this.accept(Token.Comma));
    }
    let members: DeclarationSyntax[] | undefined;
    if (this.sees(Token.LeftBrace)) {
      scope.import(inner);
      members = this.structMembers(inner);
    } else if (name.text === "") {
      this.expected("a name or '{'");
    }
    this.defined = scope;
    const isInterface = keyword === Keyword.Interface;
    return new StructSyntax(position, name, attributes, isInterface, bases, members);
  }

  private get homeScope(): NameScope {
    return this.templateHome ?? this.scope;
  }

  private structMembers(scope: NameScope): DeclarationSyntax[] {
    if (this.laterBodies) return this.members(scope);
    const bodies: (() => void)[] = (this.laterBodies = []);
    let members: DeclarationSyntax[];
    try {
      members = this.members(scope);
    } finally {
      this.laterBodies = undefined;
    }
    const { index, scope: outer } = this;
    for (const parse of bodies) parse();
    this.scope = outer;
    this.moveTo(index);
    return members;
  }

  private members(scope: NameScope): DeclarationSyntax[] {
    return this.braced(this.member, scope);
  }

  private member(): DeclarationSyntax | undefined {
    return this.declaration(this.attributes());
  }

  private assignedSince(start: number): Assignments {
    return new Assignments(this.targets, start, this.targets.length);
  }

  private enum(name: NameSyntax, isScoped: boolean, scope: NameScope): EnumSyntax {
    const underlying = this.accept(Token.Colon) ? this.type() : undefined;
    const values: EnumSyntax["values"][number][] = [];
    if (this.accept(Token.LeftBrace)) {
      while (!this.accept(Token.RightBrace)) {
        const { word } = this;
        const name = this.name();
        this.enter(word, PLAIN, scope);
        if (!isScoped) this.enter(word, PLAIN);
        values.push({ name, value: this.accept(Token.Equal) ? this.assignment() : undefined });
        if (!this.accept(Token.Comma) && !this.sees(Token.RightBrace)) this.expected("',' or '}'");
      }
    }
    return { kind: Syntax.Enum, position: name.position, name, isScoped, underlying, values };
  }

  /** Reads the name of a type, a function or a variable, and notes what it now means. */
  private declaredName(entry: Entry): NameSyntax {
    const { word, homeScope, templateHome } = this;
    this.templateHome = undefined;
    // A local hides only what is declared already, and most words have never been types.
    if (entry === PLAIN && word.wordClass === WordClass.Plain && !templateHome && this.depth > 0)
      return this.name();
    const next = this.peek();
    const mayGoOn = next === Token.ColonColon || next === Token.Less;
    const isSimple = this.sees(Token.Identifier) && (!mayGoOn || this.nameEnd() === this.index + 1);
    if (!isSimple || word.wordClass & WordClass.Reserved) return this.name();
    // A plain overload leaves the name a template's, and a variable leaves a struct's members.
    const earlier = homeScope.own(word);
    if (earlier || templateHome) {
      const template = (templateHome ? WordClass.Template : earlier?.wordClass) ?? WordClass.None;
      const wordClass = entry.wordClass | (template & WordClass.Template);
      entry = { wordClass, members: entry.members ?? earlier?.members };
    }
    this.enter(word, entry, homeScope);
    return this.name();
  }

  /** `start` is where the type is. */
  private typedef(
    type: TypeSyntax,
    start: number,
    attributes: readonly Attribute[],
  ): VariablesSyntax {
    const variables = this.declarators(type, attributes, this.aliasOf(type, start));
    this.expect(Token.Semicolon);
    return variables;
  }

  private aliasOf({ base }: TypeSyntax, start: number): Entry {
    if (base.kind !== Syntax.Name) return { wordClass: WordClass.Type, members: this.defined };
    const { index } = this;
    this.moveTo(start);
    this.modifiers();
    this.acceptKeyword(Keyword.TypeName);
    const members = this.membersAhead();
    this.moveTo(index);
    return this.scanned === TYPE_PARAMETER
      ? TYPE_PARAMETER
      : { wordClass: WordClass.Type, members };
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
    return new Declarator(name, type, attributes, this.arraySizes());
  }

  private declarators(
    type: TypeSyntax,
    attributes: readonly Attribute[],
    entry = PLAIN,
  ): VariablesSyntax {
    const { position, base } = type;
    if (this.sees(Token.Semicolon) && (base.kind !== Syntax.Name || base.numeric)) {
      return new VariablesSyntax(position, type, []);
    }

    let declarators: Declarator[] = [];
    do {
      const declarator = this.variable(this.variableName(entry), type, attributes);
      declarators = extended(declarators, declarator);
    } while (this.accept(Token.Comma));
    return new VariablesSyntax(position, type, declarators);
  }

  /** A bit field may have none. */
  private variableName(entry: Entry): NameSyntax {
    return this.sees(Token.Colon) ? new NameSyntax("", this.position) : this.declaredName(entry);
  }

  private variable(
    name: NameSyntax,
    type: TypeSyntax,
    attributes: readonly Attribute[],
  ): Declarator {
    const spelling = this.tokens.words[this.index - 1];
    const declarator = this.declarator(name, type, attributes);
    this.suffixes(declarator);
    const isAssigned = this.accept(Token.Equal);
    if (isAssigned ? this.acceptKeyword(Keyword.SamplerState) : this.sees(Token.LeftBrace)) {
      // What looks like one after an unknown name is more likely a struct with a misspelled keyword.
      if (!this.isKnownType(type)) this.expected("';'");
      this.ignoreEffect("a state block");
      this.skipGroup(Token.LeftBrace, Token.RightBrace);
    } else if (isAssigned) {
      const start = this.index;
      declarator.initializer = this.initializer();
      declarator.namesItself = name.text !== "" && this.mentionsSince(start, spelling);
    }
    return declarator;
  }

  /** For the type of the declaration that is being parsed. */
  private isKnownType({ base }: TypeSyntax): boolean {
    if (base.kind !== Syntax.Name || base.qualifier || /^texture/.test(base.text)) return true;
    let { index } = this;
    while (index > 0 && this.wordAt(index).text !== base.text) index--;
    return (this.wordAt(index).wordClass & WordClass.Type) !== 0;
  }

  /** Whether the tokens from `start` on have this name for a value, and not for a member. */
  private mentionsSince(start: number, spelling: number): boolean {
    const { kinds, words } = this.tokens;
    for (let i = start; i < this.index; i++) {
      if (words[i] !== spelling || kinds[i + 1] === Token.LeftParen) continue;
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
      const match = /^(?:([a-z]|space)(\d+)|[a-z]|[vphdgc]s(?:_\w+)?)$/.exec(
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
    // A member that is defined outside its struct or namespace sees their names.
    const owner = this.scannedQualifier?.members;
    const name = this.declaredName(PLAIN);
    const outer = this.openScope();
    this.scope.import(owner);
    const parameters = this.parameters();
    const head = this.declarator(name, type, attributes);
    if (this.word.modifier === Modifier.Const) this.advance();
    this.suffixes(head);
    const assigned = this.assignedSince(this.targets.length);
    const fn = new FunctionSyntax(name.position, head, parameters, assigned);
    if (!this.accept(Token.Semicolon)) this.bodyOrLater(fn);
    this.scope = outer;
    return fn;
  }

  private bodyOrLater(fn: FunctionSyntax): void {
    const { index, scope } = this;
    const isInTemplate = this.openTemplates > 0;
    if (!this.laterBodies || !this.sees(Token.LeftBrace)) return this.body(fn, isInTemplate);
    this.skipGroup(Token.LeftBrace, Token.RightBrace);
    this.laterBodies.push(() => {
      this.moveTo(index);
      this.scope = scope;
      this.body(fn, isInTemplate);
    });
  }

  private body(fn: FunctionSyntax, isInTemplate: boolean): void {
    const start = this.targets.length;
    fn.body = this.block();
    fn.end = this.tokens.positions[this.index - 1];
    fn.assigned = this.assignedSince(start);
    if (isInTemplate && fn.parameters.some((each) => isAssignedOutput(each, fn.assigned)))
      (this.assigners ??= new Set()).add(fn.head.name.text);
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
      const isPlain = this.word.wordClass === WordClass.Plain;
      const name = isPlain
        ? this.name()
        : isNamed
          ? this.declaredName(PLAIN)
          : new NameSyntax("", type.position);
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
    const suffixes = new Suffixes();
    this.suffixes(suffixes);
    const { register } = suffixes;
    const members = this.members(this.scope);
    return { kind: Syntax.Buffer, position, name, isTexture, register, attributes, members };
  }

  private namespace(): DeclarationSyntax {
    const { position, scope } = this;
    this.advance();
    if (this.sees(Token.LeftBrace))
      return { kind: Syntax.Namespace, position, name: "", members: this.members(scope) };
    const { word } = this;
    const name = this.identifier();
    const members = scope.own(word)?.members ?? new NameScope(scope);
    this.enter(word, { wordClass: WordClass.Namespace, members });
    if (!this.accept(Token.Equal))
      return { kind: Syntax.Namespace, position, name, members: this.members(members) };
    // `namespace A = B;` means a namespace that has only `using namespace B`.
    members.import(this.membersAhead());
    const using: DeclarationSyntax = {
      kind: Syntax.Using,
      position,
      name: this.name(),
      isNamespace: true,
    };
    this.expect(Token.Semicolon);
    return { kind: Syntax.Namespace, position, name, members: [using] };
  }

  private using(attributes: readonly Attribute[]): DeclarationSyntax {
    const { position } = this;
    this.advance();
    let declaration: DeclarationSyntax;
    if (this.peek() === Token.Equal || this.peek() === Token.LeftBracket) {
      // The alias is not in scope in what it names.
      const { word, homeScope } = this;
      const template = this.templateHome ? WordClass.Template : WordClass.None;
      this.templateHome = undefined;
      const name = this.name();
      attributes = [...attributes, ...this.attributes()];
      this.expect(Token.Equal);
      const start = this.index;
      const aliased = this.abstractType();
      const entry = this.aliasOf(aliased, start);
      this.enter(
        word,
        template ? { ...entry, wordClass: WordClass.Type | template } : entry,
        homeScope,
      );
      const { base, modifiers, sizes } = aliased;
      const type = new TypeSyntax(aliased.position, base, modifiers | Modifier.Typedef, sizes);
      const declarators = [this.declarator(name, type, attributes)];
      declaration = new VariablesSyntax(position, type, declarators);
    } else {
      const isNamespace = this.acceptKeyword(Keyword.Namespace);
      const last = this.wordAt(this.nameEnd() - 1);
      if (isNamespace) this.scope.import(this.scanned.members);
      else this.enter(last, this.scanned);
      declaration = { kind: Syntax.Using, position, name: this.name(), isNamespace };
    }
    this.expect(Token.Semicolon);
    return declaration;
  }

  private template(attributes: readonly Attribute[]): TemplateSyntax | undefined {
    const { position } = this;
    this.advance();
    if (!this.sees(Token.Less)) {
      // An explicit instantiation changes nothing in a whole program.
      while (!this.accept(Token.Semicolon) && !this.sees(Token.End)) this.advance();
      return undefined;
    }
    const home = this.homeScope;
    this.templateHome = undefined;
    const outer = this.openScope();
    const parameters = this.templateParameters();
    let declaration: DeclarationSyntax | undefined;
    this.templateHome = home;
    this.openTemplates++;
    try {
      declaration = this.declaration([...attributes, ...this.attributes()]);
    } finally {
      this.openTemplates--;
      this.templateHome = undefined;
      this.scope = outer;
    }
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

  private templateParameters(): TemplateParameter[] {
    const parameters: TemplateParameter[] = [];
    this.expect(Token.Less);
    if (!this.sees(Token.Greater)) {
      do parameters.push(this.templateParameter());
      while (this.accept(Token.Comma));
    }
    this.closeAngle();
    return parameters;
  }

  private templateParameter(): TemplateParameter {
    const isTemplate = this.acceptKeyword(Keyword.Template);
    if (isTemplate) {
      // What its own parameters are shows when it is used.
      const outer = this.openScope();
      this.deepen();
      this.templateParameters();
      this.nesting--;
      this.scope = outer;
    }
    const isQualified = this.peek(2) === Token.ColonColon || this.peek(2) === Token.Less;
    const isType =
      !isQualified && (this.acceptKeyword(Keyword.TypeName) || this.acceptKeyword(Keyword.Class));
    const type = isType ? undefined : this.type();
    if (this.sees(Token.Dot)) {
      fail("unsupported-feature", "HLSL has no variadic templates", this.position);
    }
    const isNamed = this.sees(Token.Identifier);
    const entry = isTemplate ? { wordClass: WordClass.Type | WordClass.Template } : TYPE_PARAMETER;
    if (isNamed) this.enter(this.word, isType ? entry : PLAIN);
    const name = isNamed ? this.identifier() : "";
    return {
      name,
      isTemplate,
      type,
      fallback: this.accept(Token.Equal) ? this.templateArgument() : undefined,
    };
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
