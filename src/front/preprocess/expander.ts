// Macro expansion, as in C. Each expansion is a context on a stack, and its macro cannot expand
// again until that context has been read to its end.
import { type Diagnostics, fail } from "../../base/diagnostics.js";
import { NOWHERE, type Position } from "../../base/sources.js";
import type { Rules } from "./language.js";
import { JoinedText, Lexer } from "./lexer.js";
import { MAX_EXPANDED_TOKENS, MAX_EXPANSION_DEPTH, MAX_TOKEN_LENGTH } from "./limits.js";
import { Code, isPunctuator, type Macro, type MacroTable, type Run, wordOf } from "./macros.js";
import { Token } from "./tokens.js";
import type { Words } from "./words.js";

/** The text that lies under every expansion. */
export interface Input {
  /** The code of its next token, whose position is then `position`. */
  read(): number;
  readonly position: Position;
  seesLeftParen(): boolean;
  /** The spelling of a predefined macro, or undefined if that is always the same. */
  compute(name: string, argument: string, at: Position): string | number | undefined;
}

interface Context {
  readonly tokens: Run;
  index: number;
  /** None for an argument or a directive's line, whose end is the end of all input. */
  readonly macro: Macro | undefined;
  readonly outer: Context | undefined;
  readonly depth: number;
}

export class Expander {
  /** Of the last token read. */
  position: Position = NOWHERE;
  private context: Context | undefined = undefined;
  private tokenCount = 0;

  constructor(
    private readonly input: Input,
    private readonly macros: MacroTable,
    private readonly words: Words,
    private readonly rules: Rules,
    private readonly diagnostics: Diagnostics,
  ) {}

  /** Starts to expand a macro whose name has just been read. False if it lacks its arguments. */
  enter(macro: Macro, code: number, position: Position): boolean {
    if (macro.parameters && !this.seesLeftParen()) return false;
    const args = macro.parameters ? this.readArguments(macro, macro.parameters, position) : [];
    const tokens = args ? this.substitute(macro, args, position) : [];
    if (tokens.length > 0) tokens[0] = (tokens[0] & ~Code.Spaced) | (code & Code.Spaced);
    this.push(tokens, macro, position);
    macro.isActive = true;
    return true;
  }

  /** The next token that expands no further, or the end when every expansion has been read. */
  next(): number {
    for (;;) {
      const context = this.innermost();
      if (!context) return Code.End;
      const code = this.take(context);
      const macro = code & Code.Painted ? undefined : this.macros.get(wordOf(code));
      if (macro?.isActive) return code | Code.Painted;
      if (!macro || !this.enter(macro, code, this.position)) return code;
    }
  }

  /** The next token as it stands. */
  read(): number {
    const context = this.innermost();
    if (!context) {
      const code = this.input.read();
      this.position = this.input.position;
      return code;
    }
    const code = this.take(context);
    return this.macros.get(wordOf(code))?.isActive ? code | Code.Painted : code;
  }

  /** Runs `work` with `tokens` as the whole input. */
  within<T>(tokens: Run, work: () => T): T {
    const outer = this.context;
    this.push(tokens, undefined, tokens[1] ?? this.position);
    try {
      return work();
    } finally {
      while (this.context && this.context !== outer) this.pop(this.context);
    }
  }

  expand(tokens: Run): Run {
    let i = 0;
    while (i < tokens.length && !this.macros.get(wordOf(tokens[i]))) i += 2;
    if (i === tokens.length) return tokens;
    return this.within(tokens, () => {
      const expanded: Run = [];
      for (let code = this.next(); code !== Code.End; code = this.next()) {
        expanded.push(code, this.position);
      }
      return expanded;
    });
  }

  spell(tokens: Run): string {
    let text = "";
    for (let i = 0; i < tokens.length; i += 2) {
      if (i > 0 && tokens[i] & Code.Spaced) text += " ";
      text += this.words.spellings[wordOf(tokens[i])];
    }
    return text;
  }

  private take(context: Context): number {
    const { tokens, index } = context;
    if (index === tokens.length) return Code.End;
    context.index = index + 2;
    this.position = tokens[index + 1];
    return tokens[index];
  }

  private push(tokens: Run, macro: Macro | undefined, position: Position): void {
    const outer = this.context;
    const depth = outer ? outer.depth + 1 : 1;
    this.context = { tokens, index: 0, macro, outer, depth };
    if (depth > MAX_EXPANSION_DEPTH) {
      this.exceed(`macros are nested more than ${MAX_EXPANSION_DEPTH} deep`, position);
    }
  }

  private pop({ macro, outer }: Context): void {
    this.context = outer;
    if (macro) macro.isActive = false;
  }

  private count(tokens: number, position: Position): void {
    this.tokenCount += tokens;
    if (this.tokenCount > MAX_EXPANDED_TOKENS) {
      this.exceed(`macros expand to more than ${MAX_EXPANDED_TOKENS} tokens`, position);
    }
  }

  private exceed(message: string, position: Position): void {
    this.diagnostics.error("limit-exceeded", message, position);
    this.diagnostics.check();
  }

  /** Leaves the expansions that have been read to their end. */
  private innermost(): Context | undefined {
    for (let { context } = this; context; context = context.outer) {
      if (context.index < context.tokens.length || !context.macro) return context;
      this.pop(context);
    }
    return undefined;
  }

  private seesLeftParen(): boolean {
    const context = this.innermost();
    if (!context) return this.input.seesLeftParen();
    const { tokens, index } = context;
    return index < tokens.length && wordOf(tokens[index]) === Token.LeftParen;
  }

  private readArguments(macro: Macro, parameters: number[], at: Position): Run[] | undefined {
    this.read();
    let argument: Run = [];
    const args = [argument];
    for (let depth = 0; ;) {
      const code = this.read();
      const word = wordOf(code);
      if (word === Token.End) {
        fail("macro-arguments", `the arguments of macro '${macro.name}' have no ')'`, at);
      }
      if (word === Token.LeftParen) depth++;
      else if (word === Token.RightParen && depth-- === 0) break;
      const isInRest = macro.isVariadic && args.length === parameters.length;
      if (word === Token.Comma && depth === 0 && !isInRest) args.push((argument = []));
      else argument.push(code, this.position);
    }
    if (parameters.length === 0 && args.length === 1 && argument.length === 0) return [];
    if (macro.isVariadic && args.length === parameters.length - 1) args.push([]);
    if (args.length === parameters.length) return args;

    const count = parameters.length - (macro.isVariadic ? 1 : 0);
    const wanted = `${macro.isVariadic ? "at least " : ""}${count} argument${count === 1 ? "" : "s"}`;
    const message = `macro '${macro.name}' takes ${wanted}, not ${args.length}`;
    this.diagnostics.error("macro-arguments", message, at, {
      notes: [{ message: "it is defined here", position: macro.position }],
    });
    return undefined;
  }

  private substitute(macro: Macro, args: Run[], at: Position): Run {
    if (macro.position === NOWHERE) return this.predefined(macro, args, at);
    const { body, name, positions } = macro;
    const first = this.diagnostics.sources.addExpansion(name, positions, at);
    if (body.length === 1 && !macro.parameters) {
      this.count(2, at);
      return [body[0], first];
    }
    const result: Run = [];
    const expanded: (Run | undefined)[] = [];
    /** The position of a `##` that waits for its right operand. */
    let pasteAt = NOWHERE;
    /** Where the left operand of a `##` would start. It may be empty. */
    let operandStart = 0;
    for (let i = 0; i < body.length; i++) {
      const code = body[i];
      const position = first - i;
      const start = result.length;
      if (code & Code.Parameter) {
        const index = wordOf(code);
        const pastes =
          pasteAt || (i + 1 < body.length && isPunctuator(body[i + 1], Token.HashHash));
        const tokens = pastes ? args[index] : (expanded[index] ??= this.expand(args[index]));
        for (let j = 0; j < tokens.length; j++) result.push(tokens[j]);
        if (tokens.length > 0) result[start] = (tokens[0] & ~Code.Spaced) | (code & Code.Spaced);
        // `, ## __VA_ARGS__` drops the comma if there is nothing after it.
        const isRest = macro.isVariadic && index === args.length - 1;
        if (pasteAt && isRest && isPunctuator(body[i - 2], Token.Comma)) {
          if (tokens.length === 0) result.length -= 2;
          pasteAt = NOWHERE;
        }
      } else if (wordOf(code) === Token.HashHash) {
        pasteAt = position;
        continue;
      } else if (wordOf(code) === Token.Hash && macro.parameters && this.rules.allowsPasting) {
        result.push(this.quote(args[wordOf(body[++i])], at) | (code & Code.Spaced), position);
      } else {
        result.push(code, position);
      }
      this.count((result.length - start) >> 1, at);
      if (!pasteAt) operandStart = start;
      else if (operandStart < start && start < result.length) this.paste(result, start, pasteAt);
      pasteAt = NOWHERE;
    }
    // A long body that gives few tokens still uses up positions.
    this.count(Math.max(1, (body.length - result.length) >> 4), at);
    return result;
  }

  private predefined({ name, body }: Macro, [argument = []]: Run[], at: Position): Run {
    // The words of `<a/b.h>` are no macros.
    const operand = wordOf(argument[0]) === Token.Less ? argument : this.expand(argument);
    const value = this.input.compute(name, this.spell(operand), at);
    if (value === undefined) return body.flatMap((code) => [code, at]);
    const spelling = `${value}`;
    const kind = spelling.startsWith('"') ? Token.String : Token.Number;
    return [this.words.intern(spelling, kind) << Code.Shift, at];
  }

  private quote(tokens: Run, at: Position): number {
    const text = this.spell(tokens).replace(/["\\]/g, "\\$&");
    this.checkLength(text, at);
    return this.words.intern(`"${text}"`, Token.String) << Code.Shift;
  }

  /** Joins the token at `right` to the one before it. */
  private paste(tokens: Run, right: number, at: Position): void {
    const { words, diagnostics } = this;
    const first = words.spellings[wordOf(tokens[right - 2])];
    const second = words.spellings[wordOf(tokens[right])];
    const text = first + second;
    this.checkLength(text, at);
    if (!this.rules.allowsPasting) {
      diagnostics.error("invalid-paste", "this version of the language has no '##' operator", at);
    }
    const lexer = new Lexer(new JoinedText(text), NOWHERE, words, undefined);
    lexer.next();
    lexer.close();
    if (words.spellings[lexer.word] !== text) {
      const message = `pasting '${first}' and '${second}' does not give one token`;
      diagnostics[this.rules.followsCpp ? "warning" : "error"]("invalid-paste", message, at);
      return;
    }
    tokens.splice(right - 2, 4, (lexer.word << Code.Shift) | (tokens[right - 2] & Code.Spaced), at);
  }

  private checkLength(spelling: string, at: Position): void {
    this.count(spelling.length >> 3, at);
    if (spelling.length > MAX_TOKEN_LENGTH) {
      this.exceed(`a macro makes a token of more than ${MAX_TOKEN_LENGTH} characters`, at);
    }
  }
}
