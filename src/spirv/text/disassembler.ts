// Prints a module as spirv-dis does.
import { lazy } from "../../base/lazy.js";
import { Decoder, isIdKind } from "../binary/decoder.js";
import { type BinaryModule, HeaderWord, hexWord } from "../binary/module.js";
import { FLOAT32 } from "../binary/number-type.js";
import { utf8Length } from "../binary/strings.js";
import { OperandKind } from "../grammar/enums.generated.js";
import { kindInfo } from "../grammar/extended.js";
import { GENERATORS } from "../grammar/generators.generated.js";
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
/** The widest name that `%name = ` fits before the opcode. */
const NAME_WIDTH = OPCODE_COLUMN - 4;
const FIRST_COMMENT_COLUMN = 50;

const BLUE = "\x1b[34m";
const GREEN = "\x1b[32m";
const GREY = "\x1b[1;30m";
const RED = "\x1b[31m";
const YELLOW = "\x1b[33m";
const RESET = "\x1b[0m";

/** What goes before a result's name, by the name's length. */
const margins = lazy(() =>
  Array.from({ length: NAME_WIDTH + 1 }, (_, length) => `${" ".repeat(NAME_WIDTH - length)}%`),
);
const NO_RESULT_MARGIN = "               Op";

function headerText({ words, version, bound }: BinaryModule): string {
  const tool = words[HeaderWord.Generator] >>> 16;
  const generator = `${GENERATORS[tool] ?? `Unknown(${tool})`}; ${words[HeaderWord.Generator] & 0xffff}`;
  return (
    `; SPIR-V\n; Version: ${versionText(version)}\n; Generator: ${generator}\n` +
    `; Bound: ${bound}\n; Schema: ${words[HeaderWord.Schema]}\n`
  );
}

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
    let text = decoder.resultId === 0 ? opcodeMargin(indent) : `${this.result(indent)} = Op`;
    text += decoder.entry.name;
    for (let i = 0; i < operandCount; i++) {
      const kind = kinds[i];
      if (kind === OperandKind.IdResult) continue;
      text += isIdKind(kind) ? ` %${names.of(decoder.word(i))}` : ` ${this.literal(i)}`;
    }
    return text;
  }

  private result(indent: boolean): string {
    const name = this.names.of(this.decoder.resultId);
    return margins()[indent ? Math.min(name.length, NAME_WIDTH) : NAME_WIDTH] + name;
  }

  /** Any operand but an id. */
  private literal(operand: number): string {
    const { decoder } = this;
    const kind = decoder.kinds[operand];
    switch (kind) {
      case OperandKind.LiteralInteger:
        return `${decoder.word(operand)}`;
      case OperandKind.LiteralString:
        return `"${decoder.string(operand).replace(/["\\]/g, "\\$&")}"`;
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
    let text = resultId === 0 ? opcodeMargin(indent) : `${BLUE}${this.result(indent)}${RESET} = Op`;
    text += entry.name;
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

const opcodeMargin = (indent: boolean): string => (indent ? NO_RESULT_MARGIN : "Op");
