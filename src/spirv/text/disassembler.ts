// Prints a module as spirv-dis does.
import { lazy } from "../../base/lazy.js";
import { Decoder, isIdKind } from "../binary/decoder.js";
import { type BinaryModule, HeaderWord, hexWord } from "../binary/module.js";
import { FLOAT32 } from "../binary/number-type.js";
import { utf8Length } from "../binary/strings.js";
import { OperandKind } from "../grammar/enums.generated.js";
import { kindInfo } from "../grammar/extended.js";
import { GENERATORS } from "../grammar/generators.generated.js";
import type { GrammarEntry } from "../grammar/grammar.js";
import { versionText } from "../version.js";
import { formatNumber } from "./format-number.js";
import { Names } from "./names.js";

export interface Style {
  /** Shows ids as numbers, not as friendly names. */
  rawIds?: boolean;
  /** Starts with the header, as comments. Default: true. */
  header?: boolean;
  /** Lines the opcodes up. Default: true. */
  indent?: boolean;
  /** Ends each line with the instruction's byte offset. */
  offsets?: boolean;
  /** Colours the text with ANSI escapes. */
  color?: boolean;
}

const OPCODE_COLUMN = 15;
const FIRST_COMMENT_COLUMN = 50;

const BLUE = "\x1b[34m";
const GREEN = "\x1b[32m";
const GREY = "\x1b[1;30m";
const RED = "\x1b[31m";
const YELLOW = "\x1b[33m";
const RESET = "\x1b[0m";

const RESULT_WIDTH = OPCODE_COLUMN - " = ".length;

const spaces = lazy(() => Array.from({ length: OPCODE_COLUMN + 1 }, (_, n) => " ".repeat(n)));

/** The fixed text around a name of the grammar, made once. */
interface Spellings {
  /** An indented instruction with no result. */
  readonly alone: string;
  readonly afterResult: string;
}

const knownSpellings = new Map<number, Spellings>();

function spellingsOf({ value, name }: GrammarEntry): Spellings {
  let spellings = knownSpellings.get(value);
  if (spellings) return spellings;
  // Joining makes one piece of text, where `+` would make two.
  const alone = [spaces()[OPCODE_COLUMN], "Op", name].join("");
  knownSpellings.set(value, (spellings = { alone, afterResult: [" = Op", name].join("") }));
  return spellings;
}

function headerText({ words, version, bound }: BinaryModule): string {
  const tool = words[HeaderWord.Generator] >>> 16;
  const generator = `${GENERATORS[tool] ?? `Unknown(${tool})`}; ${words[HeaderWord.Generator] & 0xffff}`;
  return (
    `; SPIR-V\n; Version: ${versionText(version)}\n; Generator: ${generator}\n` +
    `; Bound: ${bound}\n; Schema: ${words[HeaderWord.Schema]}\n`
  );
}

const quote = (text: string): string =>
  `"${/["\\]/.test(text) ? text.replace(/["\\]/g, "\\$&") : text}"`;

/** The decoder has checked that every enumerant is known. */
function enumerantText(kind: OperandKind, value: number): string {
  const { isMask, enumerants } = kindInfo(kind);
  if (!isMask || value === 0) return enumerants.get(value)?.name ?? "None";
  let text = "";
  for (let rest = value | 0; rest !== 0; rest &= rest - 1) {
    text += `${text && "|"}${enumerants.get((rest & -rest) >>> 0)?.name}`;
  }
  return text;
}

export class Disassembler {
  private readonly decoder: Decoder;
  private readonly names: Names;

  constructor(
    module: BinaryModule,
    private readonly style: Style = {},
  ) {
    this.decoder = new Decoder(module);
    this.names = new Names(module);
    if (!style.rawIds) this.names.befriend(this.decoder);
  }

  /** The whole module. A malformed instruction throws a Fault. */
  text(): string {
    const { decoder } = this;
    const { header = true, indent = true, offsets, color } = this.style;
    let text = header ? headerText(decoder.module) : "";
    let commentColumn = FIRST_COMMENT_COLUMN;
    for (decoder.rewind(); decoder.next();) {
      const line = this.line(indent);
      text += color ? this.coloredLine(indent) : line;
      if (offsets) {
        // Comments move right for a long line, in steps of four bytes, and never move back.
        const length = utf8Length(line);
        commentColumn = (Math.max(commentColumn, length + 2) + 3) & ~3;
        const offset = hexWord(decoder.offset * 4);
        text += `${" ".repeat(commentColumn - length)}; ${color ? GREY + offset + RESET : offset}`;
      }
      text += "\n";
    }
    return text;
  }

  /** An id as the text shows it, such as `%v4float`. */
  nameOf(id: number): string {
    return `%${this.names.of(id)}`;
  }

  /** One instruction, for a message. It and those before it must be well formed. */
  instructionAt(offset: number): string {
    const { decoder } = this;
    if (decoder.end > offset) decoder.rewind();
    while (decoder.end <= offset && decoder.next());
    return this.line(false);
  }

  private line(indent: boolean): string {
    const { decoder, names } = this;
    const { kinds, operandCount } = decoder;
    const { alone, afterResult } = spellingsOf(decoder.entry);
    let text =
      decoder.resultId !== 0
        ? this.result(indent) + afterResult
        : indent
          ? alone
          : alone.trimStart();
    for (let i = 0; i < operandCount; i++) {
      const kind = kinds[i];
      if (kind === OperandKind.IdResult) continue;
      text += isIdKind(kind) ? names.asOperand(decoder.word(i)) : " " + this.literal(i);
    }
    return text;
  }

  private result(indent: boolean): string {
    const { resultId } = this.decoder;
    const spaced = this.names.asOperand(resultId);
    if (indent && spaced.length <= RESULT_WIDTH)
      return spaces()[RESULT_WIDTH - spaced.length] + spaced;
    return "%" + this.names.of(resultId);
  }

  /** Any operand but an id. */
  private literal(operand: number): string {
    const { decoder } = this;
    const kind = decoder.kinds[operand];
    switch (kind) {
      case OperandKind.LiteralInteger:
        return `${decoder.word(operand)}`;
      case OperandKind.LiteralString:
        return quote(decoder.string(operand));
      case OperandKind.LiteralFloat:
        return formatNumber(decoder.words, decoder.starts[operand], FLOAT32);
      case OperandKind.LiteralContextDependentNumber:
        return formatNumber(decoder.words, decoder.starts[operand], decoder.numberType);
      case OperandKind.LiteralExtInstInteger:
      case OperandKind.LiteralSpecConstantOpInteger:
        return decoder.innerEntry?.name ?? `${decoder.word(operand)}`;
      default:
        return enumerantText(kind, decoder.word(operand));
    }
  }

  private coloredLine(indent: boolean): string {
    const { resultId, entry, kinds, operandCount } = this.decoder;
    const { alone, afterResult } = spellingsOf(entry);
    let text = indent ? alone : alone.trimStart();
    if (resultId !== 0) text = BLUE + this.result(indent) + RESET + afterResult;
    for (let i = 0; i < operandCount; i++) {
      if (kinds[i] !== OperandKind.IdResult) text += ` ${this.coloredOperand(i)}${RESET}`;
    }
    return text;
  }

  private coloredOperand(operand: number): string {
    const kind = this.decoder.kinds[operand];
    if (isIdKind(kind)) return YELLOW + this.nameOf(this.decoder.word(operand));
    const text = this.literal(operand);
    switch (kind) {
      case OperandKind.LiteralString:
        return `"${GREEN}${text.slice(1, -1)}${RESET}"`;
      case OperandKind.LiteralInteger:
      case OperandKind.LiteralFloat:
      case OperandKind.LiteralContextDependentNumber:
        return RED + text + RESET;
      case OperandKind.LiteralExtInstInteger:
      case OperandKind.LiteralSpecConstantOpInteger:
        return RED + text;
      default:
        return text;
    }
  }
}
