// Makes each of WGSL's buffers an array of words, and each access through a view accesses of those.
// A view arrives as `buffer.member[window]`: see front/wgsl/types/buffers.ts.
import { fail } from "../../base/diagnostics.js";
import type { Builder } from "../../ir/builder.js";
import { buildByParts, forEachPart } from "../../ir/emit/composites.js";
import { slice } from "../../ir/emit/lanes.js";
import { keepingNames } from "../../ir/emit/names.js";
import { extractPath } from "../../ir/emit/paths.js";
import { evaluate } from "../../ir/evaluate/index.js";
import { type Instruction, numberOf, type Value } from "../../ir/instruction.js";
import type { Layout } from "../../ir/layout.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { fixedIndex, indicesOf, rootOf } from "../../ir/pointers.js";
import {
  childType,
  F16,
  isRuntimeArray,
  isScalarOrVector,
  pointerTo,
  type Type,
  TypeKind,
  U32,
  vectorOf,
} from "../../ir/types.js";
import { rewriteModule } from "../../ir/walk.js";
import { MemorySemantics, Op, Scope, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { below, unsigned } from "./indices.js";

/** In the code of one access. Nested structs can name one struct exponentially often. */
const MAX_WORDS = 65536;

/** Where a value of some type lies in a buffer: `bytes` after `base`, which is known only later. */
interface Place {
  readonly type: Type;
  readonly base: Instruction | undefined;
  readonly bytes: number;
}

/** One access of one buffer. */
class Access {
  private wordCount = 0;

  constructor(
    private readonly builder: Builder,
    private readonly buffer: Instruction,
    private readonly layout: Layout,
  ) {}

  /** `path` is a view's window and the indices after it. */
  find(viewed: Type, [window, ...path]: Instruction[], clampsIndices: boolean): Place {
    const { builder } = this;
    const offset = window.type === U32 ? window : builder.extract(window, 0);
    let place = this.advance({ type: viewed, base: undefined, bytes: 0 }, offset, 1);
    for (let index of path) {
      const { type } = place;
      const known = type.kind === TypeKind.Struct ? Infinity : type.count || 1;
      if (clampsIndices && fixedIndex(index, known) === undefined) {
        const count = isRuntimeArray(type)
          ? builder.extract(window, 1)
          : builder.module.uint(type.count);
        index = below(builder, index, count);
      }
      place = this.child(place, index);
    }
    return place;
  }

  child(place: Place, index: Instruction): Place {
    const { type, base, bytes } = place;
    const { type: placed, matrixStride } = this.layout.place(type);
    if (type.kind === TypeKind.Struct) {
      const member = numberOf(index);
      return { type: childType(type, member), base, bytes: bytes + placed.members[member].offset };
    }
    const stride = placed.stride || matrixStride || type.scalar.width / 8;
    return this.advance({ type: type.element, base, bytes }, unsigned(this.builder, index), stride);
  }

  load(place: Place): Instruction {
    const { builder } = this;
    const { type } = place;
    if (!isScalarOrVector(type))
      return buildByParts(builder, type, (index) => this.load(this.child(place, index)));
    if (type === F16) {
      const halves = this.cast(builder.load(this.word(this.indexOfHalf(place))), vectorOf(F16, 2));
      return extractPath(builder, halves, [this.laneOfHalf(place)]);
    }
    // The word after three halves is in the buffer, since they start at a multiple of 8 bytes.
    const words = this.words(place, Math.ceil((type.count * type.scalar.width) / 32)).map((word) =>
      builder.load(word),
    );
    const bits =
      words.length > 1 ? builder.construct(vectorOf(U32, words.length), words) : words[0];
    const value = this.cast(bits, vectorOf(type.scalar, (words.length * 32) / type.scalar.width));
    return slice(builder, value, 0, type.count);
  }

  store(place: Place, value: Instruction): void {
    const { builder } = this;
    const { type } = place;
    if (type === F16) return this.storeHalf(place, value);
    if (!isScalarOrVector(type)) {
      return forEachPart(builder, type, (index) =>
        this.store(this.child(place, index), extractPath(builder, value, [index])),
      );
    }
    if (type === vectorOf(F16, 3)) {
      this.store({ ...place, type: vectorOf(F16, 2) }, slice(builder, value, 0, 2));
      return this.store(this.child(place, builder.module.uint(2)), builder.extract(value, 2));
    }
    const count = (type.count * type.scalar.width) / 32;
    const bits = this.cast(value, vectorOf(U32, count));
    this.words(place, count).forEach((word, i) =>
      builder.store(word, count > 1 ? builder.extract(bits, i) : bits),
    );
  }

  /** Another invocation may own the other half of the word, so this one is changed atomically. */
  private storeHalf(place: Place, value: Instruction): void {
    const { builder } = this;
    const { module } = builder;
    const shift = this.compute(Op.IMul, this.laneOfHalf(place), 16);
    const halves = builder.construct(vectorOf(F16, 2), [value, module.filled(F16, 0)]);
    const others = this.compute(Op.ShiftRightLogical, module.uint(0xffff0000), shift);
    const own = this.compute(Op.ShiftLeftLogical, this.cast(halves, U32), shift);
    const isShared = this.buffer.type.storage === StorageClass.Workgroup;
    const on = [
      this.word(this.indexOfHalf(place)),
      module.uint(isShared ? Scope.Workgroup : Scope.Device),
      module.uint(MemorySemantics.Relaxed),
    ];
    builder.emit(Op.AtomicAnd, U32, [...on, others]);
    builder.emit(Op.AtomicOr, U32, [...on, own]);
  }

  private advance({ type, base, bytes }: Place, count: Instruction, stride: number): Place {
    if (count.op === Op.Constant)
      return { type, base, bytes: (bytes + numberOf(count) * stride) >>> 0 };
    const step = stride === 1 ? count : this.compute(Op.IMul, count, stride);
    return { type, base: base ? this.compute(Op.IAdd, base, step) : step, bytes };
  }

  private plus(base: Instruction | undefined, number: number): Instruction {
    if (!base) return this.builder.module.uint(number);
    return number === 0 ? base : this.compute(Op.IAdd, base, number);
  }

  private indexOfHalf({ base, bytes }: Place): Instruction {
    return this.compute(Op.UDiv, this.plus(base, bytes), 4);
  }

  private laneOfHalf({ base, bytes }: Place): Instruction {
    return this.compute(Op.BitwiseAnd, this.compute(Op.UDiv, this.plus(base, bytes), 2), 1);
  }

  /** Pointers to the words from a place on, which starts at a word. */
  private words({ base, bytes }: Place, count: number): Instruction[] {
    const first = base && this.compute(Op.UDiv, base, 4);
    return Array.from({ length: count }, (_, i) => this.word(this.plus(first, bytes / 4 + i)));
  }

  private word(index: Instruction): Instruction {
    const { builder, buffer } = this;
    if (++this.wordCount > MAX_WORDS)
      fail(
        "limit-exceeded",
        "this value has too many parts to copy through a view",
        builder.position,
      );
    const { isBlock, members } = buffer.type.element;
    if (!isBlock) return builder.access(buffer, [index]);
    const isInRows = members[0].type.element !== U32;
    const path = isInRows
      ? [this.compute(Op.UDiv, index, 4), this.compute(Op.UMod, index, 4)]
      : [index];
    return builder.access(buffer, [builder.module.int(0), ...path]);
  }

  private cast(value: Instruction, type: Type): Instruction {
    return value.type === type ? value : this.builder.emit(Op.Bitcast, type, [value]);
  }

  private compute(op: Op, a: Instruction, b: Instruction | number): Instruction {
    const { module } = this.builder;
    const operands = [a, typeof b === "number" ? module.uint(b) : b];
    if (operands.some((operand) => operand.op !== Op.Constant))
      return this.builder.emit(op, U32, operands);
    return module.constant(U32, evaluate(op, U32, operands) as Value);
  }
}

/** `buffers` gives each its type in memory. Every pointer must lead back to its variable. */
export function flattenBufferViews(
  module: Module,
  buffers: ReadonlyMap<Instruction, Type>,
  layout: Layout,
  clampsIndices: boolean,
): void {
  const [first] = buffers.keys();
  const union = first.type.element;
  for (const [buffer, words] of buffers) buffer.type = pointerTo(words, buffer.type.storage);

  const rewriter = keepingNames((instruction, builder) => {
    const { op, operands } = instruction;
    const buffer = operands.length > 0 ? rootOf(operands[0]) : undefined;
    if (!buffer || !buffers.has(buffer)) return undefined;
    if (op === Op.AccessChain) return null;
    const [member, ...path] = indicesOf(operands[0]);
    if (op === Op.ArrayLength) return member && builder.extract(path[0], 1);

    const access = new Access(builder, buffer, layout);
    const place = access.find(childType(union, numberOf(member)).element, path, clampsIndices);
    if (op === Op.Load) return access.load(place);
    const [, value, ...lanes] = operands;
    if (op !== Ir.StoreSwizzle) access.store(place, value);
    else
      lanes.forEach((lane, i) =>
        access.store(access.child(place, module.uint(numberOf(lane))), builder.extract(value, i)),
      );
    return null;
  });
  rewriteModule(module, rewriter);
}
