// Prints a module as `glslang -H` does. Where glslang has no name and prints "Bad", this prints the
// grammar's, so that the listing can be read back.
import { Decoder, isIdKind } from "../../binary/decoder.js";
import { type BinaryModule, HeaderWord } from "../../binary/module.js";
import { utf8Length } from "../../binary/strings.js";
import { MemoryAccess, Op, OperandKind } from "../../grammar/enums.generated.js";
import { kindInfo } from "../../grammar/extended.js";
import { Descriptors } from "./descriptors.js";
import { IMAGE_FLAGS, IMAGE_USES, opcodeVocabulary, vocabularyOf } from "./vocabulary.js";

const RESULT_WIDTH = 16;
const TYPE_WIDTH = 12;
/** SPIR-V's limit on nesting. Indentation stops there, or its size could be quadratic. */
const MAX_DEPTH = 1023;

/** Sets of one instruction, which has the set's name. */
const SELF_NAMED_SETS = ["NonSemantic.DebugPrintf", "NonSemantic.DebugBreak"];

/** Masks whose first parameter has no space of its own, as each name in a mask ends with one. */
const TIGHT_MASKS = [
  OperandKind.ImageOperands,
  OperandKind.MemoryAccess,
  OperandKind.TensorAddressingOperands,
];

/** glslang counts bytes. */
const alignRight = (text: string, width: number): string =>
  text.length >= width ? text : " ".repeat(Math.max(0, width - utf8Length(text))) + text;

class ListingPrinter {
  private readonly decoder: Decoder;
  private readonly descriptors = new Descriptors();
  /** The merge blocks of the constructs that indent the current line. */
  private readonly merges: number[] = [];
  /** Declared by a merge instruction, whose construct starts at the next two-way branch. */
  private nextMerge = 0;

  constructor(module: BinaryModule) {
    this.decoder = new Decoder(module);
  }

  instructions(): string {
    const { decoder, merges } = this;
    let text = "";
    while (decoder.next()) {
      const { op, resultId, typeId } = decoder;
      if (merges.length > 0 && resultId === merges[merges.length - 1]) merges.pop();
      text += this.margin(resultId, typeId) + opcodeVocabulary().spell(op);
      this.followControlFlow();
      text += `${this.operands((resultId && 1) + (typeId && 1))}\n`;
      this.descriptors.learnFrom(decoder);
    }
    return text;
  }

  private margin(resultId: number, typeId: number): string {
    const result = resultId === 0 ? "" : `${this.descriptors.show(resultId)}:`;
    const type = typeId === 0 ? "" : this.descriptors.show(typeId);
    const indent = "  ".repeat(Math.min(this.merges.length, MAX_DEPTH));
    return `${alignRight(result, RESULT_WIDTH + 1)}${alignRight(type, TYPE_WIDTH)} ${indent}`;
  }

  private followControlFlow(): void {
    const { op } = this.decoder;
    if (op === Op.SelectionMerge || op === Op.LoopMerge) {
      this.nextMerge = this.decoder.word(0);
    } else if ((op === Op.BranchConditional || op === Op.Switch) && this.nextMerge !== 0) {
      this.merges.push(this.nextMerge);
      this.nextMerge = 0;
    }
  }

  private operands(first: number): string {
    const { decoder } = this;
    switch (decoder.op) {
      case Op.TypeImage:
        return this.imageType();
      case Op.Switch:
        return this.pairs(2, (i) => `case ${this.numbers(i)}: ${this.id(i + 1)}`);
      case Op.GroupMemberDecorate:
        return this.pairs(1, (i) => `Type ${this.id(i)}, member ${this.numbers(i + 1)}`);
      case Op.ExtInst:
      case Op.ExtInstWithForwardRefsKHR:
        return ` ${this.id(2)} ${this.numbers(3)}${this.extendedName()}${this.restAsIds(4)}`;
      case Op.SpecConstantOp:
        return ` ${this.numbers(2)}${this.restAsIds(3)}`;
      case Op.Decorate:
      case Op.ExecutionMode:
        return this.range(0, 2) + this.parameters(2);
      case Op.MemberDecorate:
        return this.range(0, 3) + this.parameters(3);
      case Op.ExecutionModeId:
        return this.range(0, 2) + this.restAsIds(2);
      default:
        return this.range(first, decoder.operandCount);
    }
  }

  private range(from: number, to: number): string {
    let text = "";
    for (let i = from; i < to; i++) text += (i > from ? this.gapBefore(i) : " ") + this.operand(i);
    return text;
  }

  private gapBefore(operand: number): string {
    const { kinds } = this.decoder;
    if (kinds[operand] === OperandKind.TensorAddressingOperands) {
      // It follows a memory access, which leaves a space of its own unless it ends with an id.
      const access = this.decoder.word(kinds.indexOf(OperandKind.MemoryAccess));
      const hasSpace =
        access === MemoryAccess.None || kinds[operand - 1] === OperandKind.LiteralInteger;
      return hasSpace ? "  " : " ";
    }
    const isTight = TIGHT_MASKS.includes(kinds[operand - 1]) && this.isNamed(operand - 1);
    return isTight && this.decoder.word(operand - 1) !== 0 ? "" : " ";
  }

  /**
   * Of parameters, only a built-in has a name. The second memory access of a copy is a number too,
   * or its names would run into the first's.
   */
  private isNamed(operand: number): boolean {
    const { kinds, entry } = this.decoder;
    const kind = kinds[operand];
    if (kind === OperandKind.MemoryAccess) return kinds.indexOf(kind) === operand;
    return kind === OperandKind.BuiltIn || entry.operands.some((info) => info.kind === kind);
  }

  private operand(operand: number): string {
    const { decoder } = this;
    const kind = decoder.kinds[operand];
    if (isIdKind(kind)) return this.id(operand);
    if (kind === OperandKind.LiteralString) return ` "${decoder.string(operand)}"`;
    const vocabulary = vocabularyOf(kind);
    if (!vocabulary || !this.isNamed(operand)) return this.numbers(operand);
    const value = decoder.word(operand);
    if (!kindInfo(kind).isMask || value === 0) return vocabulary.spell(value);
    let text = "";
    for (let rest = value | 0; rest !== 0; rest &= rest - 1) {
      text += `${vocabulary.spell((rest & -rest) >>> 0)} `;
    }
    return text;
  }

  private id(operand: number): string {
    return this.descriptors.show(this.decoder.word(operand));
  }

  /** An operand's words, in decimal. */
  private numbers(operand: number): string {
    const { words, starts } = this.decoder;
    let text = `${words[starts[operand]]}`;
    for (let at = starts[operand] + 1; at < starts[operand + 1]; at++) text += ` ${words[at]}`;
    return text;
  }

  /** Of a decoration or an execution mode: even strings are numbers here. */
  private parameters(from: number): string {
    const { kinds, operandCount } = this.decoder;
    let text = "";
    for (let i = from; i < operandCount; i++) {
      text += ` ${kinds[i] === OperandKind.BuiltIn ? this.operand(i) : this.numbers(i)}`;
    }
    return text;
  }

  /** glslang shows literals here as if they were ids. */
  private restAsIds(from: number): string {
    const { words, starts, end } = this.decoder;
    let text = "";
    for (let at = starts[from]; at < end; at++) text += ` ${this.descriptors.show(words[at])}`;
    return text;
  }

  private pairs(from: number, show: (operand: number) => string): string {
    let text = this.range(0, from) + (this.decoder.operandCount > from ? " " : "");
    for (let i = from; i < this.decoder.operandCount; i += 2) {
      text += `\n${this.margin(0, 0)}     ${show(i)}`;
    }
    return text;
  }

  private extendedName(): string {
    const { set, innerEntry } = this.decoder;
    if (!set || set.name.startsWith("OpenCL")) return "";
    if (SELF_NAMED_SETS.includes(set.name)) return `(${set.name.split(".")[1]})`;
    return innerEntry ? `(${innerEntry.name})` : "";
  }

  private imageType(): string {
    const { decoder } = this;
    const flags = IMAGE_FLAGS.filter((_, i) => decoder.word(3 + i) !== 0);
    const use = IMAGE_USES[decoder.word(6)] ?? decoder.word(6);
    const described = [...flags, use, `format:${this.operand(7)}`].join(" ");
    return `${this.range(1, 3)} ${described}${this.range(8, decoder.operandCount)}`;
  }
}

export function printListing(module: BinaryModule, withHeader = true): string {
  const header =
    `// Module Version ${module.version.toString(16)}\n` +
    `// Generated by (magic number): ${module.words[HeaderWord.Generator].toString(16)}\n` +
    `// Id's are bound by ${module.bound}\n\n`;
  return (withHeader ? header : "") + new ListingPrinter(module).instructions();
}
