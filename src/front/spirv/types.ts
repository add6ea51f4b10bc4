// Reads type declarations. One that the IR has no kind for becomes a foreign type.
import { foreignType, nativeType, newForeignType } from "../../ir/declared-types.js";
import type { Instruction } from "../../ir/instruction.js";
import { isSpecialization } from "../../ir/traits.js";
import {
  Member,
  pointerTo,
  structOf,
  Type,
  TypeKind,
  VOID,
  withoutArrays,
} from "../../ir/types.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Decorations } from "./decorations.js";
import type { Symbols } from "./symbols.js";

const MAX_ARRAY_LENGTH = 0xffffffff;

export class TypeReader {
  /** The structs decorated BufferBlock, which is how SPIR-V 1.0 says "storage buffer". */
  private readonly bufferBlocks = new Set<Type>();

  constructor(
    private readonly symbols: Symbols,
    private readonly decorations: Decorations,
  ) {}

  read(): void {
    const { decoder, types } = this.symbols;
    if (decoder.op === Op.TypeForwardPointer) this.declareForward();
    // A function's parameters say all that its type does.
    else if (decoder.op !== Op.TypeFunction) types[decoder.resultId] = this.declared();
  }

  private declared(): Type {
    const { symbols } = this;
    const { decoder } = symbols;
    switch (decoder.op) {
      case Op.TypeArray:
      case Op.TypeRuntimeArray:
        return this.withStrideId(this.array());
      case Op.TypeStruct:
        return this.struct();
      case Op.TypePointer:
        return this.pointer();
      default: {
        const operands = symbols.operands(1);
        const native = nativeType(symbols.module, decoder.op, operands);
        if (!native && decoder.op === Op.TypeImage)
          symbols.unsupported("an image whose texels are not plain numbers");
        return native ?? this.foreign(operands);
      }
    }
  }

  private array(): Type {
    const { symbols } = this;
    const { decoder, module } = symbols;
    const element = symbols.type(decoder.word(1));
    const stride = this.decorations.valueOf(decoder.resultId, Decoration.ArrayStride);
    if (decoder.op === Op.TypeRuntimeArray) return module.arrayOf(element, 0, stride);
    const length = symbols.value(decoder.word(2));
    if (isSpecialization(length.op)) return module.arrayOf(element, length, stride);
    if (length.value === undefined) symbols.unsupported("an array whose length cannot be computed");
    const count = Number(length.value);
    if (count < 1 || count > MAX_ARRAY_LENGTH) symbols.unsupported(`an array of ${count} elements`);
    return module.arrayOf(element, count, stride);
  }

  /** An array whose stride is a constant's value is not the same as any other. */
  private withStrideId(array: Type): Type {
    const stride = this.decorations.find(
      this.symbols.decoder.resultId,
      Decoration.ArrayStrideIdEXT,
    );
    if (!stride) return array;
    const type = new Type(TypeKind.Array, array.element);
    type.count = array.count;
    type.countValue = array.countValue;
    type.annotations = [stride];
    return type;
  }

  private struct(): Type {
    const { symbols, decorations } = this;
    const { decoder } = symbols;
    const members: Member[] = [];
    for (let i = 1; i < decoder.operandCount; i++) {
      members.push(new Member("", symbols.type(decoder.word(i)), decoder.position));
    }
    const type = structOf("", members);
    decorations.describeType(decoder.resultId, type);
    if (decorations.find(decoder.resultId, Decoration.BufferBlock)) this.bufferBlocks.add(type);
    return type;
  }

  private declareForward(): void {
    const { decoder, types } = this.symbols;
    const id = decoder.word(0);
    const pointer = (types[id] = new Type(TypeKind.Pointer, VOID));
    pointer.storage = decoder.word(1);
  }

  private pointer(): Type {
    const { symbols, decorations } = this;
    const { decoder } = symbols;
    const id = decoder.resultId;
    const pointee = symbols.type(decoder.word(2));
    const isBuffer =
      decoder.word(1) === StorageClass.Uniform && this.bufferBlocks.has(withoutArrays(pointee));
    const storage: StorageClass = isBuffer ? StorageClass.StorageBuffer : decoder.word(1);
    const hasStride = decorations.find(id, Decoration.ArrayStride) !== undefined;
    const isForward = symbols.types[id] !== undefined;
    if (!isForward && !hasStride) return pointerTo(pointee, storage);

    const pointer = isForward ? symbols.type(id) : new Type(TypeKind.Pointer);
    pointer.element = pointee;
    pointer.storage = storage;
    if (hasStride) decorations.describeType(id, pointer);
    // From here on, `pointerTo` gives this one.
    else pointee.pointers = [...pointee.pointers, pointer];
    return pointer;
  }

  private foreign(operands: Instruction[]): Type {
    const { decoder, module } = this.symbols;
    // Equal constants are one here, so the types that name them must be too.
    const type = this.decorations.isDecorated(decoder.resultId)
      ? newForeignType(module.create(decoder.op, VOID, operands, decoder.position))
      : foreignType(module, decoder.op, operands);
    if (decoder.op === Op.TypeUntypedPointerKHR) type.storage = decoder.word(1);
    this.decorations.describeType(decoder.resultId, type);
    type.name ||= `Op${decoder.entry.name}`;
    return type;
  }
}
