// A cursor over a module's instructions, driven by the grammar:
//
//   const decoder = new Decoder(readModule(input, diagnostics));
//   while (decoder.next()) use(decoder.op, decoder.resultId, decoder.word(2));
//
// It allocates nothing for an instruction, so what it holds is good until the next move. It throws
// a Fault for whatever does not fit the grammar, and checks nothing else: an id may be undefined,
// defined twice, or past the bound.
import { fail } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import type { Position } from "../../base/sources.js";
import { Op, OperandKind } from "../grammar/enums.generated.js";
import { type ExtendedSet, extendedSet, type KindInfo, kindInfo } from "../grammar/extended.js";
import {
  type GrammarEntry,
  instructionTable,
  type OperandInfo,
  Quantifier,
} from "../grammar/grammar.js";
import { IdTable } from "./id-table.js";
import { type BinaryModule, HEADER_WORDS, hexWord } from "./module.js";
import { type NumberType, numberTypeAt, UINT32 } from "./number-type.js";
import { readString, stringEnd } from "./strings.js";
import { ValueTable } from "./value-table.js";

/** Whether an operand is an id: a result, its type, or a reference. */
export const isIdKind = (kind: OperandKind): boolean =>
  kind >= OperandKind.IdResultType && kind <= OperandKind.IdRef;

/** What can be worked out once for an opcode. */
interface Form {
  readonly entry: GrammarEntry;
  /** The kinds of the ids that it always starts with. Most instructions are little else. */
  readonly leadingIds: readonly OperandKind[];
  readonly hasType: boolean;
  readonly hasResult: boolean;
}

function formOf(op: Op): Form | undefined {
  const entry = instructionTable().get(op);
  if (!entry) return undefined;
  const leadingIds: OperandKind[] = [];
  for (const { kind, quantifier } of entry.operands) {
    if (!isIdKind(kind) || quantifier !== Quantifier.One) break;
    leadingIds.push(kind);
  }
  const hasType = leadingIds.includes(OperandKind.IdResultType);
  return { entry, leadingIds, hasType, hasResult: leadingIds.includes(OperandKind.IdResult) };
}

const forms = lazy(() => new ValueTable(formOf));

export class Decoder {
  readonly words: Uint32Array;
  /** The offset of the first instruction that defines each id met so far, else 0. */
  readonly definitions: IdTable;

  /** The instruction is `words[offset]` up to `words[end]`. */
  offset = 0;
  end = HEADER_WORDS;
  op: Op = Op.Nop;
  entry: GrammarEntry;
  /** 0 if the instruction has none. */
  typeId = 0;
  resultId = 0;

  /**
   * Operands as they lie in the words, the result type and result included. An enumerant's
   * parameters follow it, and each half of a pair is an operand of its own.
   */
  operandCount = 0;
  readonly kinds: OperandKind[] = [];
  /** Each operand's offset in `words`, and after the last of them, `end`. */
  readonly starts: number[] = [];

  hasEnumerants = false;

  /** Of the LiteralContextDependentNumber operands: a constant's value, or a switch's cases. */
  numberType: NumberType = UINT32;
  /** Of an OpExtInst. */
  set: ExtendedSet | undefined = undefined;
  /** What an OpExtInst or OpSpecConstantOp performs, if the grammar has it. */
  innerEntry: GrammarEntry | undefined = undefined;

  private at = 0;
  private readonly instructions = instructionTable();
  private readonly forms = forms();
  private readonly sets = new Map<number, ExtendedSet>();

  constructor(readonly module: BinaryModule) {
    this.words = module.words;
    this.definitions = new IdTable(module);
    this.entry = this.instructions.get(Op.Nop) as GrammarEntry;
  }

  /** Moves to the next instruction, if there is one. */
  next(): boolean {
    if (this.end >= this.words.length) return false;
    this.seek(this.end);
    return true;
  }

  /** Goes back to before the first instruction. Definitions are kept. */
  rewind(): void {
    this.end = HEADER_WORDS;
  }

  /** Moves to an instruction that `next` has already passed. */
  seek(offset: number): void {
    const first = this.words[offset];
    const end = offset + (first >>> 16);
    const form = this.forms.get(first & 0xffff);
    this.offset = offset;
    if (!form || end === offset || end > this.words.length) this.refuseFirstWord(form?.entry);
    const { operands } = (this.entry = form.entry);
    this.end = end;
    this.op = first & 0xffff;
    this.hasEnumerants = false;
    const leading = this.readLeadingIds(form);
    if (leading < operands.length) this.readOperands(operands, leading);
    if (this.at < end) {
      this.refuse(`has ${end - offset} words, but its operands end after ${this.at - offset}`);
    }
    this.starts[this.operandCount] = end;
    if (this.resultId !== 0 && this.definitions.get(this.resultId) === 0) {
      this.definitions.set(this.resultId, offset);
    }
  }

  get position(): Position {
    return this.module.positionOf(this.offset);
  }

  /** An operand's first word, which for most is the only one. */
  word(operand: number): number {
    return this.words[this.starts[operand]];
  }

  string(operand: number): string {
    return readString(this.words, this.starts[operand]);
  }

  /** The set that an OpExtInstImport met so far gave this id. */
  importedSet(id: number): ExtendedSet | undefined {
    let set = this.sets.get(id);
    if (set) return set;
    const offset = this.definitions.get(id);
    if (offset === 0 || (this.words[offset] & 0xffff) !== Op.ExtInstImport) return undefined;
    set = extendedSet(readString(this.words, offset + 2));
    this.sets.set(id, set);
    return set;
  }

  /** The result type of a value met so far, else 0. */
  typeOf(id: number): number {
    return resultTypeAt(this.words, this.definitions.get(id));
  }

  /** What a type id met so far stands for, if it is an integer or float type. */
  numberTypeOf(typeId: number): NumberType | undefined {
    const offset = this.definitions.get(typeId);
    return offset === 0 ? undefined : numberTypeAt(this.words, offset);
  }

  /** Gives how many it read: none if one is missing or is 0, which `readOperands` then reports. */
  private readLeadingIds({ leadingIds, hasType, hasResult }: Form): number {
    const { words, kinds, starts } = this;
    const first = this.offset + 1;
    let count = first + leadingIds.length <= this.end ? leadingIds.length : 0;
    for (let i = 0; i < count; i++) {
      if (words[first + i] === 0) count = 0;
      kinds[i] = leadingIds[i];
      starts[i] = first + i;
    }
    this.typeId = hasType && count > 0 ? words[first] : 0;
    this.resultId = hasResult && count > 0 ? words[hasType ? first + 1 : first] : 0;
    this.at = first + count;
    return (this.operandCount = count);
  }

  private readOperands(operands: readonly OperandInfo[], from: number): void {
    for (let i = from; i < operands.length; i++) {
      const { kind, quantifier } = operands[i];
      if (quantifier === Quantifier.One) this.readOperand(kind);
      else if (quantifier === Quantifier.Many) while (this.at < this.end) this.readOperand(kind);
      else if (this.at < this.end) this.readOperand(kind);
    }
  }

  private readOperand(kind: OperandKind): void {
    switch (kind) {
      case OperandKind.IdResultType:
        this.typeId = this.takeId(kind);
        break;
      case OperandKind.IdResult:
        this.resultId = this.takeId(kind);
        break;
      case OperandKind.IdMemorySemantics:
      case OperandKind.IdScope:
      case OperandKind.IdRef:
        this.takeId(kind);
        break;
      case OperandKind.LiteralInteger:
      case OperandKind.LiteralFloat:
        this.take(kind, 1);
        break;
      default:
        this.readComplexOperand(kind);
    }
  }

  private readComplexOperand(kind: OperandKind): void {
    switch (kind) {
      case OperandKind.LiteralString:
        return this.readLiteralString();
      case OperandKind.LiteralContextDependentNumber:
        return this.readNumber(this.typeId);
      case OperandKind.LiteralExtInstInteger:
        return this.readExtendedInstruction();
      case OperandKind.LiteralSpecConstantOpInteger:
        return this.readSpecConstantOperation();
      case OperandKind.PairLiteralIntegerIdRef:
        if (this.op === Op.Switch) this.readNumber(this.typeOf(this.word(0)));
        else this.readOperand(OperandKind.LiteralInteger);
        return this.readOperand(OperandKind.IdRef);
      case OperandKind.PairIdRefLiteralInteger:
        this.readOperand(OperandKind.IdRef);
        return this.readOperand(OperandKind.LiteralInteger);
      case OperandKind.PairIdRefIdRef:
        this.readOperand(OperandKind.IdRef);
        return this.readOperand(OperandKind.IdRef);
      default:
        return this.readEnumerants(kind);
    }
  }

  private take(kind: OperandKind, size: number): number {
    const { at } = this;
    if (at + size > this.end) this.refuse(`ends before its ${kindInfo(kind).name} operand does`);
    this.kinds[this.operandCount] = kind;
    this.starts[this.operandCount++] = at;
    this.at = at + size;
    return this.words[at];
  }

  private takeId(kind: OperandKind): number {
    const id = this.take(kind, 1);
    if (id === 0) this.refuse("uses id 0, and ids start at 1", "invalid-id");
    return id;
  }

  private readLiteralString(): void {
    const end = stringEnd(this.words, this.at, this.end);
    this.take(OperandKind.LiteralString, (end < 0 ? this.end + 1 : end) - this.at);
  }

  private readNumber(typeId: number): void {
    const type = this.numberTypeOf(typeId);
    if (this.op === Op.Switch && (!type || type.isFloat)) {
      this.refuse(
        `needs an integer defined before it as its selector, and %${this.word(0)} is not one`,
      );
    }
    if (!type || type.width === 0) {
      this.refuse(`needs an integer or float type declared before it, and %${typeId} is not one`);
    }
    this.numberType = type;
    this.take(OperandKind.LiteralContextDependentNumber, Math.ceil(type.width / 32));
  }

  private readEnumerants(kind: OperandKind): void {
    const value = this.take(kind, 1);
    const info = kindInfo(kind);
    this.hasEnumerants = true;
    if (!info.isMask) return this.readParameters(info, value);
    for (let rest = value | 0; rest !== 0; rest &= rest - 1) {
      this.readParameters(info, (rest & -rest) >>> 0);
    }
  }

  private readParameters({ name, isMask, enumerants }: KindInfo, value: number): void {
    const enumerant = enumerants.get(value);
    if (!enumerant) {
      const shown = isMask ? `bit ${hexWord(value)}` : value;
      this.refuse(`has an unknown ${name}: ${shown}`, "unknown-enumerant");
    }
    this.readOperands(enumerant.operands, 0);
  }

  /** The core grammar reads whatever is left after this as ids. */
  private readExtendedInstruction(): void {
    const number = this.take(OperandKind.LiteralExtInstInteger, 1);
    const set = this.importedSet(this.word(2));
    if (!set) this.refuse(`needs an OpExtInstImport as its set, and %${this.word(2)} is not one`);
    const entry = set.instructions.get(number);
    this.set = set;
    this.innerEntry = entry;
    if (set.isNonSemantic) return;
    if (!entry) {
      const what = set.isKnown ? `instruction ${number} of` : "instruction set";
      this.refuse(`uses the unknown ${what} "${set.name}"`, "unknown-opcode");
    }
    this.readOperands(entry.operands, 0);
    if (this.at < this.end) this.refuse(`has too many operands for ${entry.name}`);
  }

  private readSpecConstantOperation(): void {
    const op = this.take(OperandKind.LiteralSpecConstantOpInteger, 1);
    const entry = this.instructions.get(op);
    if (!entry || !isOperation(entry)) {
      this.refuse(`cannot perform ${entry ? `Op${entry.name}` : `opcode ${op}`}`, "unknown-opcode");
    }
    this.innerEntry = entry;
    this.readOperands(entry.operands, 2);
  }

  private refuseFirstWord(entry: GrammarEntry | undefined): never {
    const first = this.words[this.offset];
    if (!entry) fail("unknown-opcode", `unknown opcode ${first & 0xffff}`, this.position);
    this.entry = entry;
    if (first >>> 16 === 0) this.refuse("has a word count of 0");
    const left = this.words.length - this.offset;
    this.refuse(`has ${first >>> 16} words, but the module ends after ${left}`, "truncated-module");
  }

  private refuse(problem: string, code = "malformed-instruction"): never {
    fail(code, `Op${this.entry.name} ${problem}`, this.position);
  }
}

/** The result type of a definition. It is 0 if that has none, or if `offset` is 0. */
export function resultTypeAt(words: Uint32Array, offset: number): number {
  const entry = offset === 0 ? undefined : instructionTable().get(words[offset] & 0xffff);
  return entry?.operands[0].kind === OperandKind.IdResultType ? words[offset + 1] : 0;
}

/** Whether an instruction has the form that OpSpecConstantOp wraps: a value made from others. */
export function isOperation({ value, operands }: GrammarEntry): boolean {
  const isNesting =
    value === Op.SpecConstantOp || value === Op.ExtInst || value === Op.ExtInstWithForwardRefsKHR;
  return (
    !isNesting &&
    operands[0]?.kind === OperandKind.IdResultType &&
    operands[2]?.kind === OperandKind.IdRef
  );
}
