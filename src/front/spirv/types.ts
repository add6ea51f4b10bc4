// Reads type declarations. One that the IR has no kind for becomes a foreign type.
import { fail } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import { isSpecialization } from "../../ir/opcodes.js";
import {
  ACCELERATION_STRUCTURE,
  BOOL,
  floatType,
  imageOf,
  intType,
  isScalar,
  matrixOf,
  Member,
  pointerTo,
  RAY_QUERY,
  sampledImageOf,
  SAMPLER,
  structOf,
  Type,
  TypeKind,
  vectorOf,
  VOID,
  withoutArrays,
} from "../../ir/types.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Decorations } from "./decorations.js";
import type { Symbols } from "./symbols.js";

/** The `Sampled` operand of an image that is used without a sampler. */
const STORAGE_IMAGE = 2;
/** With SPV_EXT_long_vector. */
const MAX_COMPONENTS = 1024;

export class TypeReader {
  /** The structs decorated BufferBlock, which is how SPIR-V 1.0 says "storage buffer". */
  private readonly bufferBlocks = new Set<Type>();
  /** The pointers that are declared forward and have no pointee yet, by id. */
  private readonly incomplete = new Map<number, Position>();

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

  /** After the last declaration. */
  finish(): void {
    for (const [id, position] of this.incomplete) {
      fail("invalid-id", `no OpTypePointer completes the forward pointer %${id}`, position);
    }
  }

  private declared(): Type {
    const { symbols } = this;
    const { decoder } = symbols;
    switch (decoder.op) {
      case Op.TypeVoid:
        return VOID;
      case Op.TypeBool:
        return BOOL;
      case Op.TypeInt: {
        const type = intType(decoder.word(1), decoder.word(2) !== 0);
        return type.width === decoder.word(1) ? type : this.foreign();
      }
      case Op.TypeFloat: {
        const type = floatType(decoder.word(1));
        return type.width === decoder.word(1) && decoder.operandCount === 2 ? type : this.foreign();
      }
      case Op.TypeVector:
        return this.vector(symbols.type(decoder.word(1)), decoder.word(2));
      case Op.TypeMatrix:
        return this.matrix(symbols.type(decoder.word(1)), decoder.word(2));
      case Op.TypeArray:
      case Op.TypeRuntimeArray:
        return this.withStrideId(this.array());
      case Op.TypeStruct:
        return this.struct();
      case Op.TypePointer:
        return this.pointer();
      case Op.TypeImage:
        return this.image();
      case Op.TypeSampler:
        return SAMPLER;
      case Op.TypeSampledImage: {
        const image = symbols.type(decoder.word(1));
        if (image.kind !== TypeKind.Image) symbols.refuse("needs an image type");
        return sampledImageOf(image);
      }
      case Op.TypeAccelerationStructureKHR:
        return ACCELERATION_STRUCTURE;
      case Op.TypeRayQueryKHR:
        return RAY_QUERY;
      default:
        return this.foreign();
    }
  }

  private vector(component: Type, count: number): Type {
    if (count < 2 || count > MAX_COMPONENTS) this.symbols.refuse(`cannot have ${count} components`);
    return isScalar(component) ? vectorOf(component, count) : this.foreign();
  }

  private matrix(column: Type, count: number): Type {
    if (column.kind === TypeKind.Foreign) return this.foreign();
    const isColumn = column.kind === TypeKind.Vector && column.scalar.kind === TypeKind.Float;
    if (!isColumn || count < 2 || count > 4) {
      this.symbols.refuse("needs two to four columns that are vectors of floats");
    }
    return matrixOf(column, count);
  }

  private array(): Type {
    const { symbols } = this;
    const { decoder, module } = symbols;
    const element = symbols.dataType(decoder.word(1));
    const stride = this.decorations.valueOf(decoder.resultId, Decoration.ArrayStride);
    if (decoder.op === Op.TypeRuntimeArray) return module.arrayOf(element, 0, stride);
    const length = symbols.value(decoder.word(2));
    const isInteger = length.type.kind === TypeKind.Int && length.value !== undefined;
    if (isInteger && isSpecialization(length.op)) return module.arrayOf(element, length, stride);
    if (!isInteger || Number(length.value) < 1) {
      symbols.refuse("needs a length that is a positive integer constant");
    }
    return module.arrayOf(element, Number(length.value), stride);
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
      members.push(new Member("", symbols.dataType(decoder.word(i)), decoder.position));
    }
    const type = structOf("", members);
    decorations.describeType(decoder.resultId, type);
    if (decorations.find(decoder.resultId, Decoration.BufferBlock)) this.bufferBlocks.add(type);
    return type;
  }

  private declareForward(): void {
    const { decoder, types } = this.symbols;
    const id = decoder.word(0);
    if (types[id]) return;
    if (decoder.word(1) !== StorageClass.PhysicalStorageBuffer) {
      this.symbols.refuse("needs the storage class PhysicalStorageBuffer");
    }
    const pointer = (types[id] = new Type(TypeKind.Pointer, VOID));
    pointer.storage = StorageClass.PhysicalStorageBuffer;
    this.incomplete.set(id, decoder.position);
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
    const isForward = this.incomplete.delete(id);
    if (!isForward && !hasStride) return pointerTo(pointee, storage);
    if (isForward && pointee.kind !== TypeKind.Struct) {
      symbols.refuse("is declared forward, so it must point to a struct");
    }

    const pointer = isForward ? symbols.type(id) : new Type(TypeKind.Pointer);
    pointer.element = pointee;
    pointer.storage = storage;
    if (hasStride) decorations.describeType(id, pointer);
    // From here on, `pointerTo` gives this one.
    else pointee.pointers.push(pointer);
    return pointer;
  }

  private image(): Type {
    const { symbols } = this;
    const { decoder } = symbols;
    const texel = symbols.type(decoder.word(1));
    if (texel.kind !== TypeKind.Int && texel.kind !== TypeKind.Float) {
      symbols.refuse("needs a sampled type that is an integer or a float");
    }
    if (decoder.word(3) > 2) symbols.refuse("needs a depth of 0, 1 or 2");
    return imageOf(texel, {
      dim: decoder.word(2),
      depth: decoder.word(3),
      arrayed: decoder.word(4) !== 0,
      multisampled: decoder.word(5) !== 0,
      storage: decoder.word(6) === STORAGE_IMAGE,
      format: decoder.word(7),
    });
  }

  private foreign(): Type {
    const { symbols } = this;
    const { decoder, module } = symbols;
    const type = new Type(TypeKind.Foreign);
    type.definition = module.create(decoder.op, VOID, symbols.operands(1), decoder.position);
    if (decoder.op === Op.TypeUntypedPointerKHR) type.storage = decoder.word(1);
    this.decorations.describeType(decoder.resultId, type);
    type.name ||= `Op${decoder.entry.name}`;
    return type;
  }
}
