// Reads files, obeys their directives, and hands the names of macros to the expander.
import { quotedToken } from "../../base/characters.js";
import { type Diagnostics, fail } from "../../base/diagnostics.js";
import type { Position, SourceFile } from "../../base/sources.js";
import { didYouMean } from "../../base/suggest.js";
import { ConditionParser } from "./condition.js";
import { Expander, type Input } from "./expander.js";
import { checkIncluded, type Included } from "./included.js";
import type { KnownFile, Language, Preprocessed, PreprocessOptions, Rules } from "./language.js";
import { JoinedText, Lexer } from "./lexer.js";
import { MAX_INCLUDE_DEPTH, MAX_INCLUDES } from "./limits.js";
import { Code, codeOf, type Macro, MacroTable, type Run, wordOf } from "./macros.js";
import { Output } from "./output.js";
import { type Directive, Token } from "./tokens.js";
import { Words } from "./words.js";

const OWN_DIRECTIVES = "define undef if ifdef ifndef elif else endif include line error";

/** Other languages' words for `#elif`, and those that C gained after GLSL and HLSL took theirs. */
const NOT_ELIF = /^(?:else?if|elifn?def)$/;
/** Doubled, or beside characters that are not ASCII. */
const MISTYPED_HASH = /^[#\x7f-\uffff]+$/;

interface Conditional {
  readonly position: Position;
  /** One of its branches has been chosen, or all of it is inside a skipped one. */
  isDecided: boolean;
  hasElse: boolean;
}

interface OpenFile {
  readonly source: SourceFile;
  readonly lexer: Lexer;
  readonly known: KnownFile | undefined;
  readonly conditionals: Conditional[];
  /** The spelling of `__FILE__`, once `#line` has given one. */
  label: string | undefined;
}

export class Preprocessor implements Input {
  private readonly words = new Words();
  private readonly output: Output;
  private readonly directives: Directive[] = [];
  private readonly rules: Rules;
  private readonly macros: MacroTable;
  private readonly expander: Expander;
  private file: OpenFile;
  private readonly includers: OpenFile[] = [];
  private readonly included = new Set<string>();
  private readonly includedOnce = new Set<string>();
  private includeCount = 0;
  private counter = 0;

  constructor(
    text: string,
    private readonly options: PreprocessOptions,
    private readonly language: Language,
    private readonly diagnostics: Diagnostics,
  ) {
    const source = diagnostics.sources.addText(options.fileName, text);
    this.output = new Output(this.words.spellings, (text.length >> 2) + 64);
    this.file = this.open(source);
    const version = this.version(this.file);
    this.rules = language.start(version);
    if (version && this.rules.directives.includes("version")) this.directives.push(version);
    else this.file.lexer.rewind(source.base);
    this.macros = new MacroTable(this.words, language, this.rules, diagnostics);
    this.expander = new Expander(this, this.macros, this.words, this.rules, diagnostics);
  }

  run(): Preprocessed {
    if (this.options.defines) this.defineOptions(this.options.defines);
    for (const { fileName, source } of [...(this.options.preludes ?? [])].reverse()) {
      this.includers.push(this.file);
      this.file = this.open(this.diagnostics.sources.addText(fileName, source));
    }
    for (;;) {
      const kind = this.copyPlainTokens();
      const { word, position } = this.file.lexer;
      if (kind === Token.Hash) this.directive();
      else if (kind === Token.Identifier) this.expand(this.macros.get(word) as Macro);
      else if (!this.close()) {
        this.output.push(Token.End, Token.End, position);
        this.options.reuse?.prune(this.output, this.directives, this.words, this.rules);
        this.words.close();
        return { tokens: this.output, directives: this.directives, includes: [...this.included] };
      }
    }
  }

  get position(): Position {
    return this.file.lexer.position;
  }

  read(): number {
    for (;;) {
      const { lexer } = this.file;
      const kind = lexer.next();
      if (kind === Token.End) return Code.End;
      if (kind !== Token.Hash || !lexer.startsLine) return codeOf(lexer);
      this.directive();
    }
  }

  seesLeftParen(): boolean {
    return this.file.lexer.seesLeftParen();
  }

  compute(name: string, argument: string, at: Position): string | number | undefined {
    const { label, source } = this.file;
    switch (name) {
      case "__FILE__":
        return label ?? (this.rules.followsCpp ? JSON.stringify(source.name) : 0);
      case "__LINE__":
        // Inside a macro, the line is that on which its call ends.
        return this.diagnostics.sources.locate(at < 0 ? this.position : at)?.line;
      case "__COUNTER__":
        return this.counter++;
      case "__has_include":
        return this.find(argument, at) ? 1 : 0;
      default:
        return undefined;
    }
  }

  /** The hot loop. Stops at a macro's name, a directive or the end of the file. */
  private copyPlainTokens(): Token {
    const { output, macros } = this;
    const { lexer, known } = this.file;
    for (;;) {
      const kind = lexer.next();
      if (kind === Token.Identifier) {
        if (macros.get(lexer.word)) return kind;
      } else if (kind === Token.End || (kind === Token.Hash && lexer.startsLine)) {
        return kind;
      }
      output.push(kind, lexer.word, lexer.position);
      known?.copyPlainTokens(lexer, macros, output);
    }
  }

  private expand(macro: Macro): void {
    const { expander, output, words } = this;
    const { word, position } = this.file.lexer;
    try {
      if (!expander.enter(macro, 0, position)) return output.push(Token.Identifier, word, position);
      for (let code = expander.next(); code !== Code.End; code = expander.next()) {
        output.push(words.kindOf(wordOf(code)), wordOf(code), expander.position);
      }
    } catch (caught) {
      this.diagnostics.report(caught);
      this.diagnostics.check();
    }
  }

  private open(source: SourceFile): OpenFile {
    const known = this.options.reuse?.recall(source, this.words);
    const joined = known?.joined ?? new JoinedText(source.text);
    const lexer = new Lexer(joined, source.base, this.words, this.diagnostics);
    return { source, lexer, known, conditionals: [], label: undefined };
  }

  /** Returns to the including file, if there is one. */
  private close(): boolean {
    for (const { position } of this.file.conditionals) {
      this.diagnostics.error("unterminated-conditional", "this #if has no #endif", position);
    }
    this.file.lexer.close();
    const includer = this.includers.pop();
    if (includer) this.file = includer;
    return includer !== undefined;
  }

  /** The version decides the rules, so it is looked for first, in silence. */
  private version({ lexer }: OpenFile): Directive | undefined {
    lexer.diagnostics = undefined;
    const isDirective = lexer.next() === Token.Hash;
    const { position } = lexer;
    lexer.stopsAtLineEnd = true;
    lexer.next();
    lexer.diagnostics = this.diagnostics;
    if (!isDirective || this.words.spellings[lexer.word] !== "version") return undefined;
    lexer.reportsStrays = true;
    const directive = this.readDirective("version", position, lexer);
    lexer.stopsAtLineEnd = lexer.reportsStrays = false;
    return directive;
  }

  private defineOptions(defines: NonNullable<PreprocessOptions["defines"]>): void {
    for (const [name, value] of Object.entries(defines)) {
      const text = `${name} ${typeof value === "boolean" ? Number(value) : value}`;
      const { lexer } = this.open(this.diagnostics.sources.addText("<defines>", text));
      this.attempt(() => this.macros.define(lexer));
      lexer.close();
    }
  }

  private attempt(work: () => void): void {
    try {
      work();
    } catch (caught) {
      this.diagnostics.report(caught);
    }
  }

  private directive(): void {
    const { lexer } = this.file;
    const { position } = lexer;
    lexer.stopsAtLineEnd = lexer.reportsStrays = true;
    if (lexer.next() !== Token.End) {
      this.attempt(() => this.obey(this.words.spellings[lexer.word], position, lexer));
      lexer.skipLine();
    }
    lexer.stopsAtLineEnd = lexer.reportsStrays = false;
  }

  private obey(name: string, position: Position, lexer: Lexer): void {
    switch (name) {
      case "define":
        return this.macros.define(lexer);
      case "undef":
        this.macros.undefine(lexer);
        return this.expectLineEnd(name);
      case "if":
      case "ifdef":
      case "ifndef":
      case "elif":
      case "else":
      case "endif":
        if (this.conditional(name, position, false)) return;
        this.skipInactive();
        return this.diagnostics.observer?.skipped(position, lexer.position);
      case "include":
        return this.include();
      case "line":
        return this.renumber();
      case "error":
        return fail("error-directive", this.message(name), position, { length: 1 });
    }
    if (name === "warning" && this.rules.followsCpp) {
      return this.diagnostics.warning("warning-directive", this.message(name), position);
    }
    const isPassedOn = this.rules.directives.includes(name);
    if (!isPassedOn && name !== "pragma") {
      fail("invalid-directive", `unknown directive ${quotedToken(`#${name}`)}`, lexer.position, {
        hint: didYouMean(name, [...OWN_DIRECTIVES.split(" "), ...this.rules.directives]),
      });
    }
    const directive = this.readDirective(name, position, lexer);
    if (name === "pragma" && directive.operands[0]?.text === "once") {
      this.includedOnce.add(this.file.source.name);
    } else if (isPassedOn) {
      this.directives.push(directive);
      this.language.notice?.(directive);
    }
  }

  private readDirective(name: string, position: Position, lexer: Lexer): Directive {
    const operands: Directive["operands"][number][] = [];
    for (let kind = lexer.next(); kind !== Token.End; kind = lexer.next()) {
      const text = this.words.spellings[lexer.word];
      operands.push({ kind, text, position: lexer.position });
      // What follows a pragma's name is free text.
      if (name === "pragma") lexer.reportsStrays = false;
    }
    return { name, position, operands, tokenIndex: this.output.count };
  }

  private readLine(): Run {
    const { lexer } = this.file;
    const tokens: Run = [];
    while (lexer.next() !== Token.End) tokens.push(codeOf(lexer), lexer.position);
    return tokens;
  }

  private message(name: string): string {
    this.file.lexer.reportsStrays = false;
    return `#${name} ${this.expander.spell(this.readLine())}`.trimEnd();
  }

  private expectLineEnd(name: string): void {
    const { lexer } = this.file;
    lexer.reportsStrays = false;
    if (lexer.next() === Token.End) return;
    const found = quotedToken(this.words.spellings[lexer.word]);
    this.complain(`unexpected ${found} at the end of #${name}`, lexer.position);
  }

  /** About a slip that DXC lets pass, and that glslang does not. */
  private complain(message: string, position: Position): void {
    const severity = this.rules.followsCpp ? "warning" : "error";
    this.diagnostics[severity]("invalid-directive", message, position);
  }

  /** Obeys one directive of the `#if` family. True if the lines after it are active. */
  private conditional(name: string, position: Position, isInSkipped: boolean): boolean {
    const { conditionals } = this.file;
    if (name.startsWith("if")) {
      conditionals.push({ position, isDecided: isInSkipped, hasElse: false });
    }
    const open = conditionals.at(-1);
    if (!open) fail("invalid-directive", `#${name} has no #if`, position, { length: 1 });
    if (!isInSkipped && (name === "else" || name === "endif")) this.expectLineEnd(name);
    if (name === "endif") {
      conditionals.pop();
      return !isInSkipped;
    }
    if (open.hasElse) this.diagnostics.error("invalid-directive", `#${name} after #else`, position);
    if (name === "else") open.hasElse = true;
    if (open.isDecided) return false;
    this.attempt(() => (open.isDecided = name === "else" || this.test(name)));
    return open.isDecided;
  }

  private test(name: string): boolean {
    const { lexer } = this.file;
    lexer.reportsStrays = true;
    if (name === "if" || name === "elif") {
      return this.evaluate(false, (parser) => parser.expression()) !== 0;
    }
    if (lexer.next() !== Token.Identifier) {
      fail("invalid-directive", `expected a macro name after #${name}`, lexer.position);
    }
    const isDefined = this.macros.get(lexer.word) !== undefined;
    this.expectLineEnd(name);
    return isDefined === (name === "ifdef");
  }

  private skipInactive(): void {
    const { diagnostics } = this;
    const { lexer, conditionals, known } = this.file;
    const depth = conditionals.length;
    let branch = -1;
    let reportCount = 0;
    for (;;) {
      if (branch < 0) {
        branch = lexer.offset;
        reportCount = diagnostics.reportedAt.length;
        lexer.offset = known?.skips.get(branch) ?? branch;
      }
      const before = lexer.offset;
      if (!lexer.skipToDirective()) return;
      lexer.reportsStrays = false;
      let kind = lexer.next();
      const { position } = lexer;
      let start = "";
      for (
        ;
        kind === Token.Hash || kind === Token.HashHash || kind === Token.Stray;
        kind = lexer.next()
      )
        start += this.words.spellings[lexer.word];
      const name = this.words.spellings[lexer.word];
      const opens = name === "if" || name === "ifdef" || name === "ifndef";
      if (opens || name === "elif" || name === "else" || name === "endif") {
        if (start === "#") {
          const isNested = opens || conditionals.length > depth;
          if (!isNested) {
            if (diagnostics.reportedAt.length === reportCount) known?.skips.set(branch, before);
            branch = -1;
          }
          if (this.conditional(name, position, isNested)) return;
        } else if (start.includes("#") && MISTYPED_HASH.test(start)) {
          // glslang reads `##else` as `#else`, and DXC skips it.
          this.complain(`${quotedToken(start + name)} is not #${name}, so it is skipped`, position);
        }
      } else if (conditionals.length === depth && start === "#" && NOT_ELIF.test(name)) {
        const message = `'#${name}' is no directive, so it is skipped`;
        this.diagnostics.warning("invalid-directive", message, position, { hint: "write #elif" });
      }
    }
  }

  private evaluate<T>(needsDefinedNames: boolean, read: (parser: ConditionParser) => T): T {
    const { expander, macros, words, rules } = this;
    return expander.within(this.readLine(), () => {
      const end = this.position;
      const parser = new ConditionParser(expander, macros, words, rules, end, needsDefinedNames);
      const result = read(parser);
      parser.expect(Token.End, "an operator or the end of the line");
      return result;
    });
  }

  private renumber(): void {
    const { file } = this;
    let fileName: string | undefined;
    const line = this.evaluate(true, (parser) => {
      const { position } = parser;
      const line = parser.expression();
      if (line < 0) fail("invalid-directive", "a line number cannot be negative", position);
      if (parser.kind === Token.String) {
        file.label = parser.text;
        fileName = parser.text.slice(1, -1).replace(/\\(["\\])/g, "$1");
        parser.advance();
      } else if (parser.kind !== Token.End) {
        file.label = `${parser.expression()}`;
      }
      return line;
    });
    const offset = file.lexer.nextLinePosition() - file.source.base;
    file.source.renumber(offset, this.rules.lineNumbersNextLine ? line : line + 1, fileName);
  }

  /** `header` is a name in its quotes or angle brackets. The result depends on what is found. */
  private find(header: string, position: Position): Included | undefined {
    if (!/^(?:<.+>|".+")$/.test(header))
      fail("invalid-directive", 'expected "name" or <name> to include', position);
    const name = header.slice(1, -1);
    const found = checkIncluded(
      this.options.include?.(name, this.file.source.name, { system: header[0] === "<" }),
      name,
    );
    if (found) this.included.add(found.fileName);
    return found;
  }

  private include(): void {
    const { lexer } = this.file;
    let header = lexer.headerName();
    const { position } = lexer;
    if (header) this.expectLineEnd("include");
    else header = this.expander.spell(this.expander.expand(this.readLine()));
    const found = this.find(header, position);
    // What follows a lost include would only give errors that mislead.
    const stop = (code: string, message: string, hint?: string): void => {
      this.diagnostics.error(code, message, position, { length: header.length, hint });
      this.diagnostics.check();
    };
    if (!found) {
      const hint = this.options.include
        ? undefined
        : "the 'include' option supplies included files";
      const name = quotedToken(header.slice(1, -1));
      return stop("include-not-found", `cannot find the included file ${name}`, hint);
    }
    if (this.includedOnce.has(found.fileName)) return;
    if (this.includers.length >= MAX_INCLUDE_DEPTH) {
      const message = `includes are nested more than ${MAX_INCLUDE_DEPTH} deep`;
      stop("limit-exceeded", message, "a file that includes itself needs a guard or #pragma once");
    }
    if (++this.includeCount > MAX_INCLUDES) {
      stop("limit-exceeded", `the shader includes files more than ${MAX_INCLUDES} times`);
    }
    this.includers.push(this.file);
    const source = this.diagnostics.sources.addText(found.fileName, found.source, position);
    this.file = this.open(source);
  }
}
