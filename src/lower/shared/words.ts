// Keeps values of any type and layout in an array of 32-bit words, or of rows of four. Each access
// computes its address. This serves a layout that a target cannot declare, and views of raw bytes.
import { fail, unsupported } from "../../base/diagnostics.js";
import type { Builder } from "../../ir/builder.js";
import { castTo, converted, withSign } from "../../ir/emit/casts.js";
import { gather, type Lane, lanesOf, slice } from "../../ir/emit/lanes.js";
import { accessPath, extractPath } from "../../ir/emit/paths.js";
import { composed, type Place, typeAt } from "../../ir/emit/places.js";
import { type Term, term } from "../../ir/emit/term.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import {
  F16,
  intType,
  isComposite,
  isNarrow,
  isRuntimeArray,
  type Type,
  TypeKind,
  U32,
  vectorOf,
} from "../../ir/types.js";
import { MemorySemantics, Op, Scope, StorageClass } from "../../spirv/grammar/enums.generated.js";

const WORD = 4;

/** In the code of one access. Nested structs can name one struct exponentially often. */
const MAX_WORDS = 65536;

/** A number of bytes that is known only when the shader runs. */
interface Step {
  readonly count: Term;
  readonly stride: number;
}

const commonDivisor = (a: number, b: number): number => (b === 0 ? a : commonDivisor(b, a % b));

/** `bytes`, and each of the steps, after the start of the memory. */
export class Address {
  constructor(
    private readonly builder: Builder,
    private readonly bytes = 0,
    private readonly steps: readonly Step[] = [],
    /** What the steps add to an index, for the addresses that differ only in `bytes`. */
    private readonly sums = new Map<string, Term | undefined>(),
  ) {}

  plusBytes(bytes: number): Address {
    return new Address(this.builder, (this.bytes + bytes) >>> 0, this.steps, this.sums);
  }

  plusSteps(count: Instruction, stride: number): Address {
    if (count.op === Op.Constant) return this.plusBytes(numberOf(count) * stride);
    const step = { count: term(this.builder, count).to(U32), stride };
    return new Address(this.builder, this.bytes, [...this.steps, step]);
  }

  /** Which unit of this many bytes it lies in. */
  indexIn(unit: number): Term {
    const key = `${unit} ${this.fixedWithin(unit) === undefined ? this.bytes % unit : ""}`;
    if (!this.sums.has(key)) {
      const whole = this.steps.filter(({ stride }) => stride % unit === 0);
      const [rest, size] = this.rest(unit);
      this.sums.set(key, sum(whole, unit, rest?.over(unit / size)));
    }
    const fixed = Math.floor(this.bytes / unit);
    return this.sums.get(key)?.plus(fixed) ?? this.constant(fixed);
  }

  /** Where it lies in its unit, counted in smaller units. */
  within(unit: number, smaller: number): Term {
    const [rest, size] = this.rest(unit);
    if (!rest) return this.constant(Math.floor((this.bytes % unit) / smaller));
    const place = rest.rem(unit / size);
    return size > smaller ? place.times(size / smaller) : place.over(smaller / size);
  }

  isMultipleOf(unit: number): boolean {
    return this.fixedWithin(unit) === 0;
  }

  /** The bytes from the start of its unit, if the steps cannot change them. */
  fixedWithin(unit: number): number | undefined {
    return this.steps.every(({ stride }) => stride % unit === 0) ? this.bytes % unit : undefined;
  }

  /** The part that is no whole number of units, if it varies, and the bytes that it counts in. */
  private rest(unit: number): [Term | undefined, size: number] {
    const steps = this.steps.filter(({ stride }) => stride % unit !== 0);
    const fixed = this.bytes % unit;
    const size = steps
      .map(({ stride }) => stride)
      .reduce(commonDivisor, commonDivisor(unit, fixed));
    return [sum(steps, size)?.plus(fixed / size), size];
  }

  private constant(number: number): Term {
    return term(this.builder, this.builder.module.uint(number));
  }
}

function sum(steps: readonly Step[], unit: number, last?: Term): Term | undefined {
  const parts = [
    ...steps.map(({ count, stride }) => count.times(stride / unit)),
    ...(last ? [last] : []),
  ];
  return parts.length > 0 ? parts.reduce((total, part) => total.plus(part)) : undefined;
}

/** How a value lies in memory: a type with offsets and strides, and what its place adds to that. */
export interface Arrangement {
  readonly type: Type;
  readonly matrixStride: number;
  readonly rowMajor: boolean;
}

export const arranged = (type: Type): Arrangement => ({ type, matrixStride: 0, rowMajor: false });

/** How and where a part lies. `spacing` is the bytes between a vector's components, if they are not side by side. */
export function childAt(
  laid: Arrangement,
  address: Address,
  spacing: number,
  index: Instruction,
): [Arrangement, Address, spacing: number] {
  const { kind, members, scalar, stride, element } = laid.type;
  if (kind === TypeKind.Struct) {
    const member = members[numberOf(index)];
    return [member, address.plusBytes(member.offset), 0];
  }
  const bytes = scalar.width / 8;
  const lines = laid.rowMajor ? [bytes, laid.matrixStride] : [laid.matrixStride, 0];
  const [step, inner] = kind === TypeKind.Matrix ? lines : [stride || spacing || bytes, 0];
  return [{ ...laid, type: element }, address.plusSteps(index, step), inner];
}

/** The accesses of one instruction to one array. */
export class Words {
  private count = 0;

  constructor(
    private readonly builder: Builder,
    /** The variable that holds the array, and the indices that lead to it there. */
    private readonly variable: Instruction,
    private readonly path: readonly Instruction[],
    /** Of an array without a size, if that does not reach to the end of the memory. */
    private readonly viewedLength?: () => Instruction,
  ) {}

  place(type: Type, laid: Arrangement, address: Address, spacing = 0): Place {
    const child = (index: Instruction): Place =>
      this.place(typeAt(type, index), ...childAt(laid, address, spacing, index));
    const byParts = composed(this.builder, type, child);
    if (isRuntimeArray(type))
      return {
        ...byParts,
        length: this.viewedLength ?? (() => this.length(address, laid.type.stride)),
      };
    if (type.kind === TypeKind.Vector && !spacing) {
      if (isNarrow(type.scalar) && address.isMultipleOf(WORD))
        return this.narrowVector(byParts, address);
      return { ...byParts, load: () => this.loadRow(type, address) ?? byParts.load() };
    }
    if (isComposite(type)) return byParts;
    if (!address.isMultipleOf(Math.min(type.width / 8, WORD)))
      unsupported(
        "text has no layout for this buffer, in which a number is not aligned",
        this.builder.position,
      );
    return {
      ...byParts,
      load: () => this.load(type, address),
      store: (value) => this.store(value, address),
      pointer: type.width === 32 ? () => this.word(address) : undefined,
    };
  }

  private get rowBytes(): number {
    return WORD * this.path.reduce(typeAt, this.variable.type.element).element.count;
  }

  private access(...indices: Term[]): Instruction {
    const { builder } = this;
    if (++this.count > MAX_WORDS)
      fail(
        "limit-exceeded",
        "this value has too many parts to copy word by word",
        builder.position,
      );
    return builder.access(this.variable, [...this.path, ...indices.map(({ value }) => value)]);
  }

  private word(address: Address): Instruction {
    const { rowBytes } = this;
    const row = address.indexIn(rowBytes);
    return rowBytes === WORD ? this.access(row) : this.access(row, address.within(rowBytes, WORD));
  }

  private length(address: Address, stride: number): Instruction {
    const { builder, path } = this;
    const block = accessPath(builder, this.variable, path.slice(0, -1));
    const rows = builder.emit(Op.ArrayLength, U32, [
      block,
      builder.module.literal(numberOf(path[path.length - 1])),
    ]);
    const unit = commonDivisor(commonDivisor(stride, WORD), address.fixedWithin(WORD) ?? 0);
    return term(builder, rows)
      .times(this.rowBytes / unit)
      .minus(address.indexIn(unit))
      .over(stride / unit).value;
  }

  /** One load for a vector that lies in one row. */
  private loadRow(type: Type, address: Address): Instruction | undefined {
    const { builder, rowBytes } = this;
    const start = address.fixedWithin(rowBytes);
    if (
      type.scalar.width !== 32 ||
      start === undefined ||
      start % WORD !== 0 ||
      start + WORD * type.count > rowBytes
    )
      return undefined;
    const row = builder.load(this.access(address.indexIn(rowBytes)));
    return castTo(builder, slice(builder, row, start / WORD, type.count), type);
  }

  /** It starts at a word, so the components that fill one go together. */
  private narrowVector(byParts: Place, address: Address): Place {
    const { builder } = this;
    const { count, scalar } = byParts.type;
    const group = vectorOf(scalar, 32 / scalar.width);
    const wordAt = (lane: number): Instruction =>
      this.word(address.plusBytes((lane * scalar.width) / 8));
    return {
      ...byParts,
      load() {
        const lanes: Lane[] = [];
        while (lanes.length < count)
          lanes.push(
            ...lanesOf(builder.emit(Op.Bitcast, group, [builder.load(wordAt(lanes.length))])),
          );
        return gather(builder, lanes.slice(0, count));
      },
      store(value) {
        let lane = 0;
        for (; lane + group.count <= count; lane += group.count)
          builder.store(
            wordAt(lane),
            builder.emit(Op.Bitcast, U32, [slice(builder, value, lane, group.count)]),
          );
        for (; lane < count; lane++)
          byParts.child(builder.module.int(lane)).store(builder.extract(value, lane));
      },
    };
  }

  private load(type: Type, address: Address): Instruction {
    const { builder } = this;
    const word = term(builder, builder.load(this.word(address)));
    if (type.width === 32) return word.as(type).value;
    if (type === F16) {
      const halves = word.emit(Op.Bitcast, vectorOf(F16, 2)).value;
      return extractPath(builder, halves, [address.within(WORD, 2).value]);
    }
    if (isNarrow(type))
      return word
        .shr(address.within(WORD, 1).times(8))
        .emit(Op.UConvert, intType(type.width, false))
        .as(type).value;
    const high = builder.load(this.word(address.plusBytes(WORD)));
    return builder.emit(Op.Bitcast, type, [
      builder.construct(vectorOf(U32, 2), [word.value, high]),
    ]);
  }

  private store(value: Instruction, address: Address): void {
    const { builder } = this;
    if (isNarrow(value.type)) return this.storePart(value, address);
    if (value.type.width === 32)
      return void builder.store(this.word(address), castTo(builder, value, U32));
    const pair = builder.emit(Op.Bitcast, vectorOf(U32, 2), [value]);
    for (const i of [0, 1])
      builder.store(this.word(address.plusBytes(i * WORD)), builder.extract(pair, i));
  }

  /** Another invocation may own the rest of the word, so this part is changed atomically. */
  private storePart(value: Instruction, address: Address): void {
    const { builder } = this;
    const { module } = builder;
    const { width } = value.type;
    const bits =
      value.type === F16
        ? builder.emit(Op.Bitcast, U32, [
            builder.construct(vectorOf(F16, 2), [value, module.filled(F16, 0)]),
          ])
        : converted(builder, withSign(builder, value, false), U32);
    const shift = address.within(WORD, width / 8).times(width);
    const isShared = this.variable.type.storage === StorageClass.Workgroup;
    const on = [
      this.word(address),
      module.uint(isShared ? Scope.Workgroup : Scope.Device),
      module.uint(MemorySemantics.Relaxed),
    ];
    builder.emit(Op.AtomicAnd, U32, [
      ...on,
      shift
        .filled(2 ** width - 1)
        .shl(shift)
        .not().value,
    ]);
    builder.emit(Op.AtomicOr, U32, [...on, term(builder, bits).shl(shift).value]);
  }
}
