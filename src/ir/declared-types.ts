// The type that a SPIR-V declaration stands for. SPIR-V input and the inline SPIR-V of GLSL and HLSL
// all come here, because a module may not declare a type twice.
import { Op } from "../spirv/grammar/enums.generated.js";
import { ENCODINGS } from "./encodings.js";
import { type Instruction, numberOf } from "./instruction.js";
import type { Module } from "./module.js";
import type { Opcode } from "./opcodes.js";
import { isSpecialization } from "./traits.js";
import {
  ACCELERATION_STRUCTURE,
  BOOL,
  floatType,
  imageOf,
  intType,
  isScalar,
  matrixOf,
  pointerTo,
  RAY_QUERY,
  sampledImageOf,
  SAMPLER,
  Type,
  TypeKind,
  vectorOf,
  VOID,
} from "./types.js";

/** Their first operand is the type of their numbers. */
const CONTAINERS: readonly Opcode[] = [
  Op.TypeCooperativeMatrixKHR,
  Op.TypeCooperativeMatrixNV,
  Op.TypeVectorIdEXT,
  Op.TypeVector,
];

/** A new type, which nothing else can be the same as. */
export function newForeignType(definition: Instruction): Type {
  const { op, operands } = definition;
  const type = new Type(TypeKind.Foreign, CONTAINERS.includes(op) ? operands[0]?.type : undefined);
  type.definition = definition;
  type.holdsHandle = type.element === type;
  return type;
}

/** The operands are literals, constants, and types as `module.typeOperand` gives them. */
export function foreignType(module: Module, op: Op, operands: Instruction[]): Type {
  const definition = module.specialized(op, VOID, operands, undefined);
  const type = module.foreignTypes.get(definition) ?? newForeignType(definition);
  module.foreignTypes.set(definition, type);
  return type;
}

/** The IR's own type, if it has one. Structs, whose layouts differ by language, are not among them. */
export function nativeType(
  module: Module,
  op: Op,
  operands: readonly Instruction[],
): Type | undefined {
  const [first] = operands.map(({ type }) => type);
  const numbers = operands.map(numberOf);
  const withWidth = (type: Type | undefined): Type | undefined =>
    type?.width === numbers[0] ? type : undefined;
  switch (op) {
    case Op.TypeVoid:
      return VOID;
    case Op.TypeBool:
      return BOOL;
    case Op.TypeInt:
      return withWidth(intType(numbers[0], numbers[1] !== 0));
    case Op.TypeFloat:
      if (operands.length === 1) return withWidth(floatType(numbers[0]));
      return withWidth(
        Object.values(ENCODINGS).find(({ operand }) => operand === numbers[1])?.type,
      );
    case Op.TypeVector:
      // To the IR, a vector of one is a scalar.
      return numbers[1] > 1 && isScalar(first) ? vectorOf(first, numbers[1]) : undefined;
    case Op.TypeMatrix:
      return numbers[1] > 1 && first.kind === TypeKind.Vector
        ? matrixOf(first, numbers[1])
        : undefined;
    case Op.TypeArray:
      if (isSpecialization(operands[1].op)) return module.arrayOf(first, operands[1]);
      return numbers[1] > 0 ? module.arrayOf(first, numbers[1]) : undefined;
    case Op.TypeRuntimeArray:
      return module.arrayOf(first, 0);
    case Op.TypePointer:
      return pointerTo(operands[1].type, numbers[0]);
    case Op.TypeImage: {
      const [, dim, depth, arrayed, multisampled, sampled, format] = numbers;
      const flags = {
        arrayed: arrayed > 0,
        multisampled: multisampled > 0,
        storage: sampled === 2,
      };
      return isScalar(first) ? imageOf(first, { dim, depth, format, ...flags }) : undefined;
    }
    case Op.TypeSampler:
      return SAMPLER;
    case Op.TypeSampledImage:
      return first.kind === TypeKind.Image ? sampledImageOf(first) : undefined;
    case Op.TypeAccelerationStructureKHR:
      return ACCELERATION_STRUCTURE;
    case Op.TypeRayQueryKHR:
      return RAY_QUERY;
    default:
      return undefined;
  }
}
