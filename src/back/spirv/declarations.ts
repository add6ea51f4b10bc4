// Gives ids, and writes types, constants and global variables when they are first needed.
import { float32Bits } from "../../base/floats.js";
import { mapped } from "../../base/lists.js";
import { wordPool } from "../../base/pool.js";
import type { Stage } from "../../base/stage.js";
import { type Annotated, type Annotation, hasDecoration, isNote } from "../../ir/annotations.js";
import { ENCODINGS } from "../../ir/encodings.js";
import { Flag, type Instruction, type Scalar } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { visitOperandsFirst } from "../../ir/operands-first.js";
import { isFloating } from "../../ir/traits.js";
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
  Dim,
  Op,
  OperandKind,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { instructionTable } from "../../spirv/grammar/grammar.js";
import { SpirvVersion } from "../../spirv/version.js";
import { isSpecializedExpression } from "../text/passes/specializations.js";
import { isOptionalMember, requireBuiltIn, requireType } from "./capabilities.js";
import type { ModuleLayout } from "./module-layout.js";
import type { Requirements } from "./requirements.js";
import { legalSpecialization } from "./specializations.js";
import { TypeIds } from "./type-ids.js";

/** Stands for the whole of a type or value, where a member's index could stand. */
export const WHOLE = -1;

const isAddress = ({ kind, storage }: Type): boolean =>
  kind === TypeKind.Pointer && storage === StorageClass.PhysicalStorageBuffer;

/** From SPIR-V 1.6 on, a texel buffer has no sampler, so its sampled image is the image itself. */
export const isBareTexelBuffer = ({ image }: Type, version: SpirvVersion): boolean =>
  version >= SpirvVersion.V1_6 && image?.dim === Dim.Buffer;

/** A number as the words of OpConstant or of a switch's case. */
export function numberWords(value: Scalar, type: Type): number[] {
  if (type.width < 64) return [numberWord(value as number, type)];
  const bits = scalarBits(value, type);
  return [Number(bits & 0xffffffffn) | 0, Number(bits >> 32n) | 0];
}

function numberWord(value: number, type: Type): number {
  if (type.kind === TypeKind.Int) return value | 0;
  return type.width === 32 ? float32Bits(value) | 0 : Number(scalarBits(value, type));
}

/** A tree of function types, which branches at the result's type and then at each parameter's. */
interface FunctionTypes {
  id: number;
  longer: Map<number, FunctionTypes> | undefined;
}

/** For the instructions that writing makes, such as the lengths of arrays. */
const SPARE_IDS = 64;

const NO_WORDS: readonly number[] = [];

export class Declarations {
  readonly typeIds = new TypeIds();
  /** What stands for each value that promotion to phis took out of the code. */
  substitutes: Map<Instruction, Instruction> | undefined = undefined;
  /** The scalar types of 8 or 16 bits. */
  readonly narrowTypes: Type[] = [];
  readonly stages: Stage[];
  bound = 1;

  /** By instruction index. 0 is no id yet. */
  private ids: Int32Array;
  private idCount: number;
  private readonly functionTypes: FunctionTypes = { id: 0, longer: undefined };
  /** Pointers that are declared forward, and are completed once no type is being written. */
  private readonly forwardPointers: Type[] = [];
  private typeDepth = 0;

  constructor(
    readonly layout: ModuleLayout,
    readonly module: Module,
    readonly needs: Requirements,
    /** The blocks of storage buffers, if they are written the old way: Uniform and BufferBlock. */
    private readonly bufferBlocks: readonly Type[] | undefined,
    private readonly keepsNames: boolean,
  ) {
    this.idCount = module.instructionCount + SPARE_IDS;
    this.ids = wordPool.borrowZeroed(this.idCount);
    this.stages = mapped(module.entryPoints, ({ stage }) => stage);
  }

  /** No more ids can be asked for after this. */
  close(): void {
    wordPool.giveBack(this.ids);
  }

  newId(): number {
    return this.bound++;
  }

  /** The word for an operand: its id, or a literal's value. */
  wordOf(operand: Instruction): number {
    const { index } = operand;
    return (index < this.idCount && this.ids[index]) || this.declare(operand);
  }

  /** Gives an instruction's result an id, with its name and decorations. */
  define(instruction: Instruction): number {
    const id = this.alias(instruction, this.bound++);
    if (instruction.name !== "") this.name(id, WHOLE, instruction.name);
    if (instruction.flags !== Flag.None) this.decorateFlags(id, instruction);
    if (instruction.annotations.length > 0) this.annotate(id, WHOLE, instruction);
    return id;
  }

  /** Makes an instruction another name for an id. */
  private alias({ index }: Instruction, id: number): number {
    if (index >= this.idCount) {
      const count = index * 2;
      this.ids = wordPool.grow(this.ids, count).fill(0, this.idCount, count);
      this.idCount = count;
    }
    return (this.ids[index] = id);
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
    return this.typeIds.get(type) ?? this.addType(type);
  }

  functionTypeId({ type, operands }: Instruction): number {
    const words = [this.typeId(type)];
    for (const parameter of operands) words.push(this.typeId(parameter.type));
    let node = this.functionTypes;
    for (const word of words) {
      let next = (node.longer ??= new Map()).get(word);
      if (!next) node.longer.set(word, (next = { id: 0, longer: undefined }));
      node = next;
    }
    return (node.id ||= this.writeType(Op.TypeFunction, words));
  }

  decorate(id: number, member: number, decoration: Decoration, value?: number): void {
    const { annotations } = this.layout;
    if (member === WHOLE) annotations.put(Op.Decorate, id, decoration, value);
    else annotations.put(Op.MemberDecorate, id, member, decoration, value);
  }

  private addType(type: Type): number {
    this.typeDepth++;
    const id = this.declareType(type);
    this.typeIds.add(type, id);
    if (type.width === 8 || type.width === 16) this.narrowTypes.push(type);
    if (this.typeDepth === 1) this.completeForwardPointers();
    this.typeDepth--;
    return id;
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
        this.needs.entry(instructionTable().get(opcode));
        return this.declareValue(operand, opcode, words);
      }
      case Op.Function:
        return this.define(operand);
      case Op.Variable:
        return this.declareVariable(operand);
      case Op.String:
      case Op.ExtInstImport: {
        const id = this.alias(operand, this.newId());
        (op === Op.String ? this.layout.strings : this.layout.imports)
          .begin(op)
          .word(id)
          .string(operand.name)
          .end();
        return id;
      }
      case Op.SpecConstantOp:
      case Op.SpecConstantComposite:
        return this.declareExpression(operand);
      case Op.Constant:
      case Op.SpecConstant:
        return this.declareConstant(operand);
      default: {
        if (isFloating(op)) return this.declareValue(operand, op as Op, this.wordsOf(operands));
        const substitute = this.substitutes?.get(operand);
        if (!substitute) throw new Error(`a value of opcode ${op} is used before it is made`);
        return this.alias(operand, this.wordOf(substitute));
      }
    }
  }

  private declareExpression(expression: Instruction): number {
    visitOperandsFirst(
      expression,
      (part) =>
        isSpecializedExpression(part) && !(part.index < this.idCount && this.ids[part.index]),
      (part) => {
        const legal = legalSpecialization(this.module, part, this.needs.version);
        this.declareValue(part, legal.op as Op, this.wordsOf(legal.operands));
      },
    );
    return this.wordOf(expression);
  }

  private wordsOf(operands: readonly Instruction[]): readonly number[] {
    if (operands.length === 0) return NO_WORDS;
    const words: number[] = [];
    for (const operand of operands) words.push(this.wordOf(operand));
    return words;
  }

  private declareConstant(constant: Instruction): number {
    const { op, type, value, operands } = constant;
    if (isComposite(type)) {
      return this.declareValue(constant, Op.ConstantComposite, this.wordsOf(operands));
    }
    if (type.width === 64) {
      return this.declareValue(constant, op as Op, numberWords(value as Scalar, type));
    }
    if (type.kind !== TypeKind.Bool) {
      const typeId = this.typeId(type);
      const id = this.define(constant);
      this.layout.globals.put(op as Op, typeId, id, numberWord(value as number, type));
      return id;
    }
    if (op === Op.Constant) {
      return this.declareValue(constant, value ? Op.ConstantTrue : Op.ConstantFalse, []);
    }
    return this.declareValue(constant, value ? Op.SpecConstantTrue : Op.SpecConstantFalse, []);
  }

  private declareValue(value: Instruction, op: Op, words: readonly number[]): number {
    const typeId = this.typeId(value.type);
    const id = this.define(value);
    this.layout.globals.begin(op).word(typeId).word(id).all(words).end(this.needs.position);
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
    const op = type.kind === TypeKind.Foreign ? Op.UntypedVariableKHR : Op.Variable;
    // Workgroup memory can start only as zeros, and they must be spelled this way.
    const isZeroed = type.storage === StorageClass.Workgroup && operands[0]?.op === Op.Constant;
    const words = this.wordsOf(isZeroed ? [this.module.null(type.element)] : operands);
    const id = this.defineHolder(variable);
    this.layout.globals.begin(op).word(typeId).word(id).word(this.storageOf(type)).all(words).end();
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
        return this.putType(Op.TypeVoid);
      case TypeKind.Bool:
        return this.putType(Op.TypeBool);
      case TypeKind.Int:
        return this.putType(Op.TypeInt, type.width, type.signed ? 1 : 0);
      case TypeKind.Float:
        return this.putType(
          Op.TypeFloat,
          type.width,
          type.encoding && ENCODINGS[type.encoding].operand,
        );
      case TypeKind.Vector:
        return this.putType(Op.TypeVector, this.typeId(type.element), type.count);
      case TypeKind.Matrix:
        return this.putType(Op.TypeMatrix, this.typeId(type.element), type.count);
      case TypeKind.Array:
        return this.declareArray(type);
      case TypeKind.Struct:
        return this.declareStruct(type);
      case TypeKind.Pointer:
        return this.declarePointer(type);
      case TypeKind.Image:
        return this.declareImage(type.element, type.image as ImageShape);
      case TypeKind.Sampler:
        return type === COMPARISON_SAMPLER ? this.typeId(SAMPLER) : this.putType(Op.TypeSampler);
      case TypeKind.SampledImage:
        if (isBareTexelBuffer(type, this.needs.version)) return this.typeId(type.element);
        return this.putType(Op.TypeSampledImage, this.typeId(type.element));
      case TypeKind.AccelerationStructure:
        return this.putType(Op.TypeAccelerationStructureKHR);
      case TypeKind.RayQuery:
        return this.putType(Op.TypeRayQueryKHR);
      case TypeKind.Foreign: {
        const { op, operands } = type.definition as Instruction;
        const id = this.writeType(op as Op, this.wordsOf(operands));
        this.annotate(id, WHOLE, type);
        return id;
      }
      default:
        throw new Error("a type of WGSL's own has reached the SPIR-V writer");
    }
  }

  private putType(op: Op, a?: number, b?: number): number {
    const id = this.newId();
    this.layout.globals.put(op, id, a, b);
    return id;
  }

  private writeType(op: Op, words: readonly number[], id = this.newId()): number {
    this.layout.globals.begin(op).word(id).all(words).end(this.needs.position);
    return id;
  }

  private declareImage(texel: Type, shape: ImageShape): number {
    const { dim, depth, arrayed, multisampled, storage, format } = shape;
    return this.writeType(Op.TypeImage, [
      this.typeId(texel),
      dim,
      depth,
      arrayed ? 1 : 0,
      multisampled ? 1 : 0,
      storage ? 2 : 1,
      format,
    ]);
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
    const { members } = type;
    const words: number[] = [];
    for (const member of members) words.push(this.typeId(member.type));
    const id = this.newId();
    if (type.name) this.name(id, WHOLE, type.name);
    if (type.isBlock) {
      const isOldStyle = this.bufferBlocks?.includes(type);
      this.decorate(id, WHOLE, isOldStyle ? Decoration.BufferBlock : Decoration.Block);
    }
    this.annotate(id, WHOLE, type);
    for (let i = 0; i < members.length; i++) this.describeMember(id, i, members[i]);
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
    if (isAddress(type) && element.kind === TypeKind.Struct && !id && !this.typeIds.get(element)) {
      this.forwardPointers.push(type);
      return this.putType(Op.TypeForwardPointer, type.storage);
    }
    const pointee = this.typeId(element);
    const pointerId = id ?? this.newId();
    this.layout.globals.put(Op.TypePointer, pointerId, this.storageOf(type), pointee);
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
    const { names } = this.layout;
    names.begin(member === WHOLE ? Op.Name : Op.MemberName).word(id);
    if (member !== WHOLE) names.word(member);
    names.string(name).end(this.needs.position);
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
      if (isNote(decoration)) continue;
      const first = operands.length > 0 ? operands[0] : undefined;
      if (decoration !== Decoration.BuiltIn) {
        this.needs.enumerant(OperandKind.Decoration, decoration);
      } else if (member === WHOLE || !isOptionalMember(first as BuiltIn)) {
        requireBuiltIn(this.needs, first as BuiltIn, this.stages);
      }
      if (operands.length === 0 || (operands.length === 1 && typeof first === "number")) {
        this.decorate(id, member, decoration, first as number | undefined);
      } else {
        this.writeAnnotation(id, member, { decoration, operands });
      }
    }
  }

  /** One that has ids, strings or several numbers. */
  private writeAnnotation(id: number, member: number, { decoration, operands }: Annotation): void {
    const { annotations } = this.layout;
    const [first] = operands;
    const words = operands.map((x) => (typeof x === "object" ? this.wordOf(x) : x));
    const isText = typeof first === "string" && decoration !== Decoration.LinkageAttributes;
    const op = typeof first === "object" ? Op.DecorateId : isText ? Op.DecorateString : Op.Decorate;
    if (op === Op.DecorateId) this.needs.entry(instructionTable().get(op));
    if (member === WHOLE) annotations.begin(op).word(id);
    else annotations.begin(MEMBER_FORMS[op]).word(id).word(member);
    annotations.word(decoration);
    for (const word of words) {
      if (typeof word === "string") annotations.string(word);
      else annotations.word(word);
    }
    annotations.end();
  }
}

const MEMBER_FORMS: Record<number, Op> = {
  [Op.Decorate]: Op.MemberDecorate,
  [Op.DecorateId]: Op.MemberDecorateIdEXT,
  [Op.DecorateString]: Op.MemberDecorateString,
};
