// Gives ids, and writes types, constants and global variables when they are first needed.
import { float32Bits } from "../../base/floats.js";
import type { Stage } from "../../base/stage.js";
import { type Annotated, hasDecoration } from "../../ir/annotations.js";
import { Flag, type Instruction, type Scalar } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir, isFloating } from "../../ir/opcodes.js";
import {
  COMPARISON_SAMPLER,
  type ImageShape,
  isComposite,
  isRuntimeArray,
  type Member,
  NO_OFFSET,
  SAMPLER,
  type Type,
  TypeKind,
  withoutArrays,
} from "../../ir/types.js";
import { scalarBits } from "../../ir/values.js";
import {
  type BuiltIn,
  Capability,
  Decoration,
  Op,
  OperandKind,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { isOptionalMember, requireBuiltIn, requireType } from "./capabilities.js";
import type { Requirements } from "./requirements.js";
import { Section } from "./section.js";
import { legalSpecialization } from "./specializations.js";

/** Stands for the whole of a type or value, where a member's index could stand. */
export const WHOLE = -1;

const isAddress = ({ kind, storage }: Type): boolean =>
  kind === TypeKind.Pointer && storage === StorageClass.PhysicalStorageBuffer;

/** A number as the words of OpConstant or of a switch's case. */
export function numberWords(value: Scalar, type: Type): number[] {
  if (type.kind === TypeKind.Int && type.width <= 32) return [value as number];
  if (type.width === 32) return [float32Bits(value as number)];
  const bits = scalarBits(value, type);
  return type.width === 64 ? [Number(bits & 0xffffffffn), Number(bits >> 32n)] : [Number(bits)];
}

export class Declarations {
  readonly imports = new Section();
  readonly strings = new Section();
  readonly names = new Section();
  readonly annotations = new Section();
  readonly globals = new Section();
  readonly typeIds = new Map<Type, number>();
  /** What stands for each value that promotion to phis took out of the code. */
  readonly substitutes = new Map<Instruction, Instruction>();
  readonly stages: Stage[];
  bound = 1;

  /** By instruction index. 0 is no id yet. */
  private readonly ids: number[];
  private readonly functionTypes = new Map<string, number>();
  /** Pointers that are declared forward, and are completed once no type is being written. */
  private readonly forwardPointers: Type[] = [];
  private typeDepth = 0;

  constructor(
    readonly module: Module,
    readonly needs: Requirements,
    /** The blocks of storage buffers, if they are written the old way: Uniform and BufferBlock. */
    private readonly bufferBlocks: readonly Type[] | undefined,
    private readonly keepsNames: boolean,
  ) {
    this.ids = new Array<number>(module.instructionCount).fill(0);
    this.stages = module.entryPoints.map(({ stage }) => stage);
  }

  newId(): number {
    return this.bound++;
  }

  /** The word for an operand: its id, or a literal's value. */
  wordOf(operand: Instruction): number {
    return this.ids[operand.index] || this.declare(operand);
  }

  /** Gives an instruction's result an id, with its name and decorations. */
  define(instruction: Instruction): number {
    const id = (this.ids[instruction.index] = this.bound++);
    if (instruction.name) this.name(id, WHOLE, instruction.name);
    if (instruction.flags) this.decorateFlags(id, instruction);
    if (instruction.annotations.length > 0) this.annotate(id, WHOLE, instruction);
    return id;
  }

  /** Makes an instruction another name for an id. */
  alias(instruction: Instruction, id: number): number {
    return (this.ids[instruction.index] = id);
  }

  /** Like `define`. What holds an address must also say whether that address can alias. */
  defineHolder(holder: Instruction): number {
    const id = this.define(holder);
    const { type } = holder;
    if (isAddress(type)) {
      this.decorateUnless(id, holder, Decoration.Aliased, Decoration.Restrict);
    } else if (type.kind === TypeKind.Pointer && isAddress(withoutArrays(type.element))) {
      this.decorateUnless(id, holder, Decoration.AliasedPointer, Decoration.RestrictPointer);
    }
    return id;
  }

  typeId(type: Type): number {
    const known = this.typeIds.get(type);
    if (known) return known;
    this.typeDepth++;
    const id = this.declareType(type);
    this.typeIds.set(type, id);
    if (this.typeDepth === 1) this.completeForwardPointers();
    this.typeDepth--;
    return id;
  }

  functionTypeId({ type, operands }: Instruction): number {
    const words = [this.typeId(type)];
    for (const parameter of operands) words.push(this.typeId(parameter.type));
    const key = words.join();
    let id = this.functionTypes.get(key);
    if (!id) this.functionTypes.set(key, (id = this.writeType(Op.TypeFunction, words)));
    return id;
  }

  decorate(id: number, member: number, decoration: Decoration, value?: number): void {
    this.beginDecoration(Op.Decorate, id, member, decoration);
    if (value !== undefined) this.annotations.word(value);
    this.annotations.end();
  }

  private declare(operand: Instruction): number {
    const { op, type, operands } = operand;
    switch (op) {
      case Ir.Literal:
        return operand.value as number;
      case Ir.TypeOperand:
        return this.typeId(type);
      case Ir.ForeignConstant: {
        const [opcode, ...words] = this.wordsOf(operands);
        return this.declareValue(operand, opcode, words);
      }
      case Op.Function:
        return this.define(operand);
      case Op.Variable:
        return this.declareVariable(operand);
      case Op.String:
      case Op.ExtInstImport: {
        const id = this.alias(operand, this.newId());
        (op === Op.String ? this.strings : this.imports)
          .begin(op)
          .word(id)
          .string(operand.name)
          .end();
        return id;
      }
      case Op.SpecConstantOp:
      case Op.SpecConstantComposite: {
        const legal = legalSpecialization(this.module, operand, this.needs.version);
        return this.declareValue(operand, legal.op as Op, this.wordsOf(legal.operands));
      }
      case Op.Constant:
      case Op.SpecConstant:
        return this.declareConstant(operand);
      default: {
        if (isFloating(op)) return this.declareValue(operand, op as Op, this.wordsOf(operands));
        const substitute = this.substitutes.get(operand);
        if (!substitute) throw new Error(`a value of opcode ${op} is used before it is made`);
        return this.alias(operand, this.wordOf(substitute));
      }
    }
  }

  private wordsOf(operands: readonly Instruction[]): number[] {
    return operands.map((operand) => this.wordOf(operand));
  }

  private declareConstant(constant: Instruction): number {
    const { op, type, value, operands } = constant;
    if (isComposite(type)) {
      return this.declareValue(constant, Op.ConstantComposite, this.wordsOf(operands));
    }
    if (type.kind !== TypeKind.Bool) {
      return this.declareValue(constant, op as Op, numberWords(value as Scalar, type));
    }
    if (op === Op.Constant) {
      return this.declareValue(constant, value ? Op.ConstantTrue : Op.ConstantFalse, []);
    }
    return this.declareValue(constant, value ? Op.SpecConstantTrue : Op.SpecConstantFalse, []);
  }

  private declareValue(value: Instruction, op: Op, words: readonly number[]): number {
    const typeId = this.typeId(value.type);
    const id = this.define(value);
    this.globals.begin(op).word(typeId).word(id).all(words).end(this.needs.position);
    return id;
  }

  private declareVariable(variable: Instruction): number {
    const { type, operands, position } = variable;
    this.needs.position = position;
    if (isRuntimeArray(type.element)) this.needs.capability(Capability.RuntimeDescriptorArray);
    if (type.storage === StorageClass.Workgroup && type.element.isBlock) {
      this.needs.capability(Capability.WorkgroupMemoryExplicitLayoutKHR);
    }
    const typeId = this.typeId(type);
    // Workgroup memory can start only as zeros, and they must be spelled this way.
    const isZeroed = type.storage === StorageClass.Workgroup && operands[0]?.op === Op.Constant;
    const words = this.wordsOf(isZeroed ? [this.module.null(type.element)] : operands);
    const id = this.defineHolder(variable);
    this.globals
      .begin(type.kind === TypeKind.Foreign ? Op.UntypedVariableKHR : Op.Variable)
      .word(typeId)
      .word(id)
      .word(this.storageOf(type))
      .all(words)
      .end();
    return id;
  }

  private storageOf({ storage }: Type): StorageClass {
    return storage === StorageClass.StorageBuffer && this.bufferBlocks
      ? StorageClass.Uniform
      : storage;
  }

  private declareType(type: Type): number {
    if (this.storageOf(type) === type.storage) requireType(this.needs, type);
    switch (type.kind) {
      case TypeKind.Void:
        return this.writeType(Op.TypeVoid, []);
      case TypeKind.Bool:
        return this.writeType(Op.TypeBool, []);
      case TypeKind.Int:
        return this.writeType(Op.TypeInt, [type.width, Number(type.signed)]);
      case TypeKind.Float:
        return this.writeType(Op.TypeFloat, [type.width]);
      case TypeKind.Vector:
        return this.writeType(Op.TypeVector, [this.typeId(type.element), type.count]);
      case TypeKind.Matrix:
        return this.writeType(Op.TypeMatrix, [this.typeId(type.element), type.count]);
      case TypeKind.Array:
        return this.declareArray(type);
      case TypeKind.Struct:
        return this.declareStruct(type);
      case TypeKind.Pointer:
        return this.declarePointer(type);
      case TypeKind.Image: {
        const { dim, depth, arrayed, multisampled, storage, format } = type.image as ImageShape;
        const shape = [dim, depth, Number(arrayed), Number(multisampled), storage ? 2 : 1, format];
        return this.writeType(Op.TypeImage, [this.typeId(type.element), ...shape]);
      }
      case TypeKind.Sampler:
        return type === COMPARISON_SAMPLER
          ? this.typeId(SAMPLER)
          : this.writeType(Op.TypeSampler, []);
      case TypeKind.SampledImage:
        return this.writeType(Op.TypeSampledImage, [this.typeId(type.element)]);
      case TypeKind.AccelerationStructure:
        return this.writeType(Op.TypeAccelerationStructureKHR, []);
      case TypeKind.RayQuery:
        return this.writeType(Op.TypeRayQueryKHR, []);
      case TypeKind.Foreign: {
        const { op, operands } = type.definition as Instruction;
        const id = this.writeType(op as Op, this.wordsOf(operands));
        this.annotate(id, WHOLE, type);
        return id;
      }
    }
  }

  private writeType(op: Op, words: readonly number[], id = this.newId()): number {
    this.globals.begin(op).word(id).all(words).end(this.needs.position);
    return id;
  }

  private declareArray(type: Type): number {
    const words = [this.typeId(type.element)];
    if (!isRuntimeArray(type))
      words.push(this.wordOf(type.countValue ?? this.module.uint(type.count)));
    // An id that a decoration names is declared before the decoration's target.
    const id = this.newId();
    this.annotate(id, WHOLE, type);
    this.writeType(words.length > 1 ? Op.TypeArray : Op.TypeRuntimeArray, words, id);
    if (type.stride) this.decorate(id, WHOLE, Decoration.ArrayStride, type.stride);
    return id;
  }

  private declareStruct(type: Type): number {
    const words = type.members.map((member) => this.typeId(member.type));
    const id = this.newId();
    if (type.name) this.name(id, WHOLE, type.name);
    if (type.isBlock) {
      const isOldStyle = this.bufferBlocks?.includes(type);
      this.decorate(id, WHOLE, isOldStyle ? Decoration.BufferBlock : Decoration.Block);
    }
    this.annotate(id, WHOLE, type);
    type.members.forEach((member, index) => this.describeMember(id, index, member));
    return this.writeType(Op.TypeStruct, words, id);
  }

  private describeMember(id: number, index: number, member: Member): void {
    if (member.name) this.name(id, index, member.name);
    if (member.offset !== NO_OFFSET) this.decorate(id, index, Decoration.Offset, member.offset);
    if (member.matrixStride) {
      this.decorate(id, index, member.rowMajor ? Decoration.RowMajor : Decoration.ColMajor);
      this.decorate(id, index, Decoration.MatrixStride, member.matrixStride);
    }
    this.annotate(id, index, member);
  }

  private declarePointer(type: Type, id?: number): number {
    const { element } = type;
    // Only a struct behind an address can hold pointers to itself.
    if (isAddress(type) && element.kind === TypeKind.Struct && !id && !this.typeIds.has(element)) {
      this.forwardPointers.push(type);
      return this.writeType(Op.TypeForwardPointer, [type.storage]);
    }
    const pointerId = this.writeType(
      Op.TypePointer,
      [this.storageOf(type), this.typeId(element)],
      id,
    );
    this.annotate(pointerId, WHOLE, type);
    return pointerId;
  }

  private completeForwardPointers(): void {
    for (let type = this.forwardPointers.pop(); type; type = this.forwardPointers.pop()) {
      this.declarePointer(type, this.typeIds.get(type));
    }
  }

  private name(id: number, member: number, name: string): void {
    if (!this.keepsNames) return;
    if (member === WHOLE) this.names.begin(Op.Name).word(id);
    else this.names.begin(Op.MemberName).word(id).word(member);
    this.names.string(name).end(this.needs.position);
  }

  private decorateFlags(id: number, { op, flags }: Instruction): void {
    if (flags & Flag.Relaxed) this.decorate(id, WHOLE, Decoration.RelaxedPrecision);
    if (flags & Flag.Precise && op !== Op.Variable && op !== Op.FunctionParameter) {
      this.decorate(id, WHOLE, Decoration.NoContraction);
    }
    if (flags & Flag.NonUniform) {
      this.needs.enumerant(OperandKind.Decoration, Decoration.NonUniform);
      this.decorate(id, WHOLE, Decoration.NonUniform);
    }
  }

  private decorateUnless(
    id: number,
    target: Annotated,
    usual: Decoration,
    other: Decoration,
  ): void {
    if (hasDecoration(target, usual) || hasDecoration(target, other)) return;
    this.decorate(id, WHOLE, usual);
  }

  private annotate(id: number, member: number, target: Annotated): void {
    for (const { decoration, operands } of target.annotations) {
      const first = operands.length > 0 ? operands[0] : undefined;
      if (decoration !== Decoration.BuiltIn) {
        this.needs.enumerant(OperandKind.Decoration, decoration);
      } else if (member === WHOLE || !isOptionalMember(first as BuiltIn)) {
        requireBuiltIn(this.needs, first as BuiltIn, this.stages);
      }
      if (operands.length === 0 || (operands.length === 1 && typeof first === "number")) {
        this.decorate(id, member, decoration, first as number | undefined);
        continue;
      }
      const words = operands.map((x) => (typeof x === "object" ? this.wordOf(x) : x));
      const isText = typeof first === "string" && decoration !== Decoration.LinkageAttributes;
      const op =
        typeof first === "object" ? Op.DecorateId : isText ? Op.DecorateString : Op.Decorate;
      this.beginDecoration(op, id, member, decoration);
      for (const word of words) {
        if (typeof word === "string") this.annotations.string(word);
        else this.annotations.word(word);
      }
      this.annotations.end();
    }
  }

  private beginDecoration(op: Op, id: number, member: number, decoration: Decoration): void {
    if (member === WHOLE) this.annotations.begin(op).word(id);
    else this.annotations.begin(MEMBER_FORMS[op]).word(id).word(member);
    this.annotations.word(decoration);
  }
}

const MEMBER_FORMS: Record<number, Op> = {
  [Op.Decorate]: Op.MemberDecorate,
  [Op.DecorateId]: Op.MemberDecorateIdEXT,
  [Op.DecorateString]: Op.MemberDecorateString,
};
