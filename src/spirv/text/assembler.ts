// Reads the syntax of spirv-as. It checks the text against the grammar and no further, so that it
// can make the invalid modules that tests need.
import { fail, type Note } from "../../base/diagnostics.js";
import { float32Bits } from "../../base/floats.js";
import { lazy } from "../../base/lazy.js";
import type { SourceFile } from "../../base/sources.js";
import { didYouMean } from "../../base/suggest.js";
import { isIdKind, isOperation, resultTypeAt } from "../binary/decoder.js";
import type { BinaryModule } from "../binary/module.js";
import { FLOAT32, type NumberType, numberTypeAt, UINT32 } from "../binary/number-type.js";
import { readString } from "../binary/strings.js";
import { Op, OperandKind } from "../grammar/enums.generated.js";
import { type ExtendedSet, extendedSet, kindInfo } from "../grammar/extended.js";
import {
  type GrammarEntry,
  type GrammarTable,
  instructionTable,
  type OperandInfo,
  Quantifier,
} from "../grammar/grammar.js";
import { GENERATOR, SpirvVersion } from "../version.js";
import { IdNumbers, type NamedId } from "./id-numbers.js";
import { Lexicon } from "./lexicon.js";
import { ModuleWriter } from "./module-writer.js";
import { parseNumber, plainFloat32 } from "./parse-number.js";
import { quoted, Scanner, Token } from "./scanner.js";

export interface AssemblySettings {
  /** Default: the header comment's, else the lowest that fits. */
  readonly version?: SpirvVersion;
  readonly preserveNumericIds?: boolean;
}

const INT32: NumberType = { isFloat: false, isSigned: true, width: 32, encoding: undefined };

const UNKNOWN_INSTRUCTION = /OpUnknown\s*\(\s*(\d+)\s*,\s*(\d+)\s*\)/y;

// The names that have been looked up in the grammar, by any assembly so far.
const knownOpcodes = lazy(() => new Lexicon<GrammarEntry>(true));
const knownNames = new Map<GrammarTable, Lexicon<GrammarEntry>>();

class Assembler {
  private readonly scanner: Scanner;
  private readonly writer: ModuleWriter;
  private readonly ids: IdNumbers;
  private readonly instructions = instructionTable();
  private readonly sets = new Map<number, ExtendedSet>();
  /** By id, the offset of the instruction that has defined it. */
  private readonly definitions: (number | undefined)[];

  // The instruction being read.
  private entry: GrammarEntry;
  /** Where its `%name =` is in the text, or its opcode if it has none. */
  private start = 0;
  /** Until it is written. */
  private result: NamedId | undefined = undefined;
  /** After a `!number`, the grammar no longer applies. */
  private isRaw = false;

  constructor(private readonly source: SourceFile) {
    this.scanner = new Scanner(source);
    this.ids = new IdNumbers(source.text.length);
    this.definitions = new Array(source.text.length >> 5);
    this.writer = new ModuleWriter(source.text.length, source.base);
    this.entry = this.instructions.get(Op.Nop) as GrammarEntry;
  }

  assemble({ version, preserveNumericIds }: AssemblySettings): BinaryModule {
    const { scanner, ids } = this;
    version ??= this.commentedVersion();
    if (preserveNumericIds) ids.preserveNumbers(scanner);
    while (scanner.token !== Token.End) this.instruction();
    return this.writer.finish({ version, generator: GENERATOR, bound: ids.bound });
  }

  /** From the comments before the first instruction. */
  private commentedVersion(): SpirvVersion | undefined {
    const comments = this.source.text.slice(0, this.scanner.start);
    const match = /; Version: (\d+)\.(\d+)/.exec(comments);
    if (!match) return undefined;
    const version = SpirvVersion.V1_0 + Number(match[2]) * 0x100;
    if (match[1] === "1" && version <= SpirvVersion.V1_6) return version;
    const message = `unknown SPIR-V version ${match[1]}.${match[2]}; the versions are 1.0 to 1.6`;
    fail("invalid-header", message, this.source.base + match.index, { length: match[0].length });
  }

  private instruction(): void {
    const { scanner, writer } = this;
    this.start = scanner.start;
    this.isRaw = false;
    if (scanner.token === Token.Raw) return this.rawInstruction();
    if (scanner.token === Token.Result) {
      this.result = this.ids.named(scanner);
      scanner.next();
    }
    if (scanner.token !== Token.Opcode) this.refuseNonInstruction();
    const entry = this.opcode();
    if (!entry) return this.unknownInstruction();
    this.entry = entry;
    writer.begin(entry.value, this.source.base + this.start);
    scanner.next();
    this.operands(entry.operands, 0);
    if (this.isRaw) this.rawOperands();
    if (this.result) this.refuse(`Op${entry.name} has no result to call ${this.firstWord()}`);
    writer.end();
  }

  private opcode(): GrammarEntry | undefined {
    const { scanner } = this;
    const known = knownOpcodes().get(scanner);
    if (known) return known.value;
    const entry = this.instructions.named(scanner.spelling.slice(2));
    return entry && knownOpcodes().add(scanner, entry).value;
  }

  /** `!number`, and the values after it. */
  private rawInstruction(): void {
    this.writer.begin(this.rawWord(), this.source.base + this.start);
    this.rawOperands();
  }

  /** `OpUnknown(opcode, word count)`, and the values after it. */
  private unknownInstruction(): void {
    const { scanner, writer } = this;
    UNKNOWN_INSTRUCTION.lastIndex = scanner.start;
    const match = UNKNOWN_INSTRUCTION.exec(scanner.text);
    if (!match)
      this.refuseOpcode("unknown-opcode", `unknown instruction ${quoted(scanner.spelling)}`);
    const [op, count] = [Number(match[1]), Number(match[2])];
    if (this.result) this.refuse("OpUnknown takes its result among its operands");
    if (op > 0xffff) this.refuse(`opcode ${op} does not fit in 16 bits`);
    while (scanner.start < UNKNOWN_INSTRUCTION.lastIndex) scanner.next();
    writer.begin(op, this.source.base + this.start);
    while (writer.length - writer.start < count && this.hasOperand()) this.rawOperand();
    const written = writer.length - writer.start;
    if (written !== count) this.refuse(`this instruction has ${written} words, not ${count}`);
    writer.end();
  }

  private hasOperand(): boolean {
    return this.scanner.token >= Token.Id;
  }

  private operands(operands: readonly OperandInfo[], from: number): void {
    for (let i = from; i < operands.length; i++) {
      const { kind, quantifier } = operands[i];
      if (kind === OperandKind.IdResult) this.define();
      else if (quantifier === Quantifier.One || this.hasOperand()) {
        do this.operand(kind);
        while (quantifier === Quantifier.Many && this.hasOperand() && !this.isRaw);
      }
    }
  }

  private define(): void {
    const { result, writer, entry } = this;
    if (!result) this.refuse(`Op${entry.name} needs a result, as in '%name = Op${entry.name}'`);
    const id = this.ids.numberOf(result);
    const earlier = this.definitions[id];
    if (earlier) {
      const notes = [{ message: "first defined here", position: writer.positionOf(earlier) }];
      this.refuse(`${this.firstWord()} is defined twice`, "redefinition", notes);
    }
    this.definitions[id] = writer.start;
    writer.word(id);
    this.result = undefined;
  }

  private operand(kind: OperandKind): void {
    if (this.isRaw) return;
    if (this.scanner.token === Token.Id && isIdKind(kind)) this.id();
    else this.otherOperand(kind);
  }

  /** What is not simply an id where an id belongs. */
  private otherOperand(kind: OperandKind): void {
    if (!this.hasOperand()) {
      this.refuse(`Op${this.entry.name} is missing an operand: ${describeKind(kind)}`);
    }
    if (this.scanner.token === Token.Raw) {
      this.isRaw = true;
      return this.writer.word(this.rawWord());
    }
    if (isIdKind(kind)) this.refuseOperand(kind);
    switch (kind) {
      case OperandKind.LiteralInteger:
        return this.number(UINT32);
      case OperandKind.LiteralFloat:
        return this.number(FLOAT32);
      case OperandKind.LiteralString:
        return this.string();
      case OperandKind.LiteralContextDependentNumber:
        return this.constant();
      case OperandKind.LiteralExtInstInteger:
        return this.extendedInstruction();
      case OperandKind.LiteralSpecConstantOpInteger:
        return this.specConstantOperation();
      case OperandKind.PairLiteralIntegerIdRef:
        this.number(this.entry.value === Op.Switch ? this.selectorType() : UINT32);
        return this.operand(OperandKind.IdRef);
      case OperandKind.PairIdRefLiteralInteger:
        this.id();
        return this.operand(OperandKind.LiteralInteger);
      case OperandKind.PairIdRefIdRef:
        this.id();
        return this.operand(OperandKind.IdRef);
      default:
        return this.enumerants(kind);
    }
  }

  private id(): void {
    const { scanner, ids } = this;
    if (scanner.token !== Token.Id) this.refuseOperand(OperandKind.IdRef);
    this.writer.word(ids.numberOf(ids.named(scanner)));
    scanner.next();
  }

  private string(): void {
    const { scanner, writer } = this;
    if (scanner.token !== Token.String) this.refuseOperand(OperandKind.LiteralString);
    if (scanner.isVerbatim) writer.string(scanner.text, scanner.start + 1, scanner.end - 1);
    else writer.string(scanner.stringValue);
    scanner.next();
  }

  private number(type: NumberType): void {
    const { scanner, writer } = this;
    const word = type.width === 32 ? this.plainWord(type) : -1;
    if (word >= 0) {
      writer.word(word);
    } else {
      const bits = this.bits(scanner.spelling, type);
      writer.word(Number(BigInt.asUintN(32, bits)));
      if (type.width > 32) writer.word(Number(BigInt.asUintN(32, bits >> 32n)));
    }
    scanner.next();
  }

  /** Nearly every 32-bit literal can be read without big integers. For the others this gives -1. */
  private plainWord({ isFloat, encoding }: NumberType): number {
    const small = this.scanner.smallDecimal();
    if (!isFloat) return small;
    if (encoding !== undefined) return -1;
    return small >= 0 ? float32Bits(small) : plainFloat32(this.scanner.spelling);
  }

  private bits(text: string, type: NumberType): bigint {
    const bits = parseNumber(text, type);
    if (typeof bits === "bigint") return bits;
    return this.scanner.refuse("invalid-literal", `${quoted(text)} ${bits}`);
  }

  /** A word of the instruction being read, which has been written. */
  private written(index: number): number {
    return this.writer.words[this.writer.start + index];
  }

  private numberTypeOf(typeId: number): NumberType | undefined {
    const offset = this.definitions[typeId];
    return offset ? numberTypeAt(this.writer.words, offset) : undefined;
  }

  private constant(): void {
    const type = this.numberTypeOf(this.written(1));
    if (!type)
      this.refuse(`Op${this.entry.name} needs an integer or float type declared before it`);
    this.number(type);
  }

  private selectorType(): NumberType {
    const selector = this.definitions[this.written(1)] ?? 0;
    const type = this.numberTypeOf(resultTypeAt(this.writer.words, selector));
    if (type && !type.isFloat) return type;
    this.refuse("OpSwitch needs an integer defined before it as its selector");
  }

  /** The entry that the token names, if any. */
  private find(table: GrammarTable): GrammarEntry | undefined {
    const { scanner } = this;
    if (scanner.token !== Token.Word) return undefined;
    let lexicon = knownNames.get(table);
    if (!lexicon) knownNames.set(table, (lexicon = new Lexicon(true)));
    const known = lexicon.get(scanner);
    if (known) return known.value;
    const entry = table.named(scanner.spelling);
    return entry && lexicon.add(scanner, entry).value;
  }

  private refuseName(table: GrammarTable, what: string, name = this.scanner.spelling): never {
    const hint = didYouMean(name, table.names());
    return this.scanner.refuse("unknown-enumerant", `unknown ${what} ${quoted(name)}`, { hint });
  }

  private enumerants(kind: OperandKind): void {
    const { scanner, writer } = this;
    const { name, isMask, enumerants } = kindInfo(kind);
    const entry = this.find(enumerants);
    if (entry) {
      writer.word(entry.value);
      scanner.next();
      return this.operands(entry.operands, 0);
    }
    if (!isMask) this.refuseName(enumerants, name);
    let mask = 0;
    for (const bit of scanner.spelling.split("|")) {
      mask |= (enumerants.named(bit) ?? this.refuseName(enumerants, name, bit)).value;
    }
    writer.word(mask);
    scanner.next();
    // Parameters follow in the order of the bits, whatever the order of the names.
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      this.operands(enumerants.get((rest & -rest) >>> 0)?.operands ?? [], 0);
    }
  }

  private importedSet(id: number): ExtendedSet {
    const { words } = this.writer;
    let set = this.sets.get(id);
    if (set) return set;
    const offset = this.definitions[id];
    if (!offset || (words[offset] & 0xffff) !== Op.ExtInstImport) {
      this.refuse(`Op${this.entry.name} needs an earlier OpExtInstImport as its set`);
    }
    set = extendedSet(readString(words, offset + 2));
    this.sets.set(id, set);
    return set;
  }

  private extendedInstruction(): void {
    const { scanner } = this;
    const set = this.importedSet(this.written(3));
    // What is given by number takes ids, as the core grammar goes on to say.
    if (set.isNonSemantic && /^\d/.test(scanner.spelling)) return this.number(UINT32);
    const { value, operands } =
      this.find(set.instructions) ?? this.refuseName(set.instructions, `${set.name} instruction`);
    this.writer.word(value);
    scanner.next();
    this.operands(operands, 0);
    if (!set.isNonSemantic && !this.isRaw && scanner.token === Token.Id)
      this.refuseNonInstruction();
  }

  private specConstantOperation(): void {
    const { scanner } = this;
    const entry = this.find(this.instructions) ?? this.refuseName(this.instructions, "operation");
    if (!isOperation(entry)) {
      scanner.refuse("syntax-error", `OpSpecConstantOp cannot perform ${entry.name}`);
    }
    this.writer.word(entry.value);
    scanner.next();
    this.operands(entry.operands, 2);
  }

  private rawWord(): number {
    const word = Number(this.bits(this.scanner.spelling.slice(1), UINT32));
    this.scanner.next();
    return word;
  }

  private rawOperands(): void {
    while (this.hasOperand()) this.rawOperand();
  }

  /** A value whose own spelling tells its type. */
  private rawOperand(): void {
    const { token, spelling } = this.scanner;
    if (token === Token.Id) this.id();
    else if (token === Token.String) this.string();
    else if (token === Token.Raw) this.writer.word(this.rawWord());
    else this.number(spelling.includes(".") ? FLOAT32 : spelling[0] === "-" ? INT32 : UINT32);
  }

  /** The instruction's `%name`, or its opcode if it has none. */
  private firstWord(): string {
    const rest = this.source.text.slice(this.start);
    return rest.slice(0, rest.search(/[\s;=]|$/));
  }

  /** Blames the instruction as a whole. */
  private refuse(message: string, code = "syntax-error", notes?: Note[]): never {
    fail(code, message, this.source.base + this.start, { length: this.firstWord().length, notes });
  }

  private refuseOperand(kind: OperandKind): never {
    const message = `expected ${describeKind(kind)}, found ${quoted(this.scanner.spelling)}`;
    return this.scanner.refuse("syntax-error", message);
  }

  private refuseOpcode(code: string, message: string): never {
    const opcodes = Array.from(this.instructions.names(), (name) => `Op${name}`);
    return this.scanner.refuse(code, message, { hint: didYouMean(this.scanner.spelling, opcodes) });
  }

  private refuseNonInstruction(): never {
    const { scanner, source } = this;
    if (scanner.token === Token.End) this.refuse("expected an instruction after '='");
    const found = quoted(scanner.spelling);
    const { column } = source.locate(scanner.start);
    const startsLine = source.text.slice(scanner.start - column + 1, scanner.start).trim() === "";
    if (startsLine && scanner.token === Token.Id) {
      scanner.refuse("syntax-error", `expected '=' after ${found}`);
    }
    if (!startsLine && !this.result) {
      scanner.refuse(
        "syntax-error",
        `Op${this.entry.name} has too many operands, from ${found} on`,
      );
    }
    this.refuseOpcode("syntax-error", `expected an instruction, found ${found}`);
  }
}

/** Such as "an id" or "a StorageClass". */
function describeKind(kind: OperandKind): string {
  const { name } = kindInfo(kind);
  if (name.startsWith("Id") || name.startsWith("PairId")) return "an id";
  if (kind === OperandKind.LiteralString) return "a string in quotes";
  if (
    kind === OperandKind.LiteralExtInstInteger ||
    kind === OperandKind.LiteralSpecConstantOpInteger
  ) {
    return "the name of an instruction";
  }
  return name.includes("Literal") ? "a number" : `${/^[AEIO]/.test(name) ? "an" : "a"} ${name}`;
}

export function assembleSource(source: SourceFile, settings: AssemblySettings): BinaryModule {
  return new Assembler(source).assemble(settings);
}
