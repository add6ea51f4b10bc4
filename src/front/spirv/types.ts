// Reads type declarations. One that the IR has no kind for becomes a foreign type.
import { isSpecialization } from "../../ir/traits.js";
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
const MAX_ARRAY_LENGTH = 0xffffffff;

export class TypeReader {
  /** The structs decorated BufferBlock, which is how SPIR-V 1.0 says "storage buffer". */
  private readonly bufferBlocks = new Set<Type>();
  /** By opcode and operands. Equal constants are one here, so types that name them must be too. */
  private readonly foreignTypes = new Map<string, Type>();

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
      case Op.TypeMatrix: {
        const element = symbols.type(decoder.word(1));
        // To the IR, a vector of one is a scalar.
        if (element.kind === TypeKind.Foreign || decoder.word(2) === 1) return this.foreign();
        return (decoder.op === Op.TypeVector ? vectorOf : matrixOf)(element, decoder.word(2));
      }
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
      case Op.TypeSampledImage:
        return sampledImageOf(symbols.type(decoder.word(1)));
      case Op.TypeAccelerationStructureKHR:
        return ACCELERATION_STRUCTURE;
      case Op.TypeRayQueryKHR:
        return RAY_QUERY;
      default:
        return this.foreign();
    }
  }

  private array(): Type {
    const { symbols } = this;
    const { decoder, module } = symbols;
    const element = symbols.type(decoder.word(1));
    const stride = this.decorations.valueOf(decoder.resultId, Decoration.ArrayStride);
    if (decoder.op === Op.TypeRuntimeArray) return module.arrayOf(element, 0, stride);
    const length = symbols.value(decoder.word(2));
    if (length.value === undefined) symbols.unsupported("an array whose length cannot be computed");
    if (isSpecialization(length.op)) return module.arrayOf(element, length, stride);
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

  private image(): Type {
    const { symbols } = this;
    const { decoder } = symbols;
    const texel = symbols.type(decoder.word(1));
    if (!isScalar(texel)) symbols.unsupported("an image whose texels are not plain numbers");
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
    const operands = symbols.operands(1);
    const isPlain = !this.decorations.isDecorated(decoder.resultId);
    const key = `${decoder.op} ${operands.map(({ index }) => index).join()}`;
    const known = isPlain && this.foreignTypes.get(key);
    if (known) return known;
    const type = new Type(TypeKind.Foreign);
    if (isPlain) this.foreignTypes.set(key, type);
    type.definition = module.create(decoder.op, VOID, operands, decoder.position);
    if (decoder.op === Op.TypeUntypedPointerKHR) type.storage = decoder.word(1);
    this.decorations.describeType(decoder.resultId, type);
    type.name ||= `Op${decoder.entry.name}`;
    return type;
  }
}
