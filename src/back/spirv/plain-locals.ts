// From SPIR-V 1.5 on, Vulkan forbids offsets and strides in Function and Private memory. This gives
// such memory the same types without a layout, and converts the values that go in and out.
import type { Builder } from "../../ir/builder.js";
import type { Instruction, Value } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import {
  childType,
  Member,
  NO_OFFSET,
  pointerTo,
  structOf,
  type Type,
  TypeKind,
} from "../../ir/types.js";
import { rewriteModule } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";

const differInPointee = (a: Type, b: Type): boolean =>
  a.kind === TypeKind.Pointer && b.kind === TypeKind.Pointer && a.element !== b.element;

const pointsToLocalAggregate = ({ kind, storage, element }: Type): boolean =>
  kind === TypeKind.Pointer &&
  (storage === StorageClass.Function || storage === StorageClass.Private) &&
  (element.kind === TypeKind.Array || element.kind === TypeKind.Struct);

const isLocalAggregate = ({ type }: Instruction): boolean => pointsToLocalAggregate(type);

class LayoutStripper {
  private readonly structs = new Map<Type, Type>();

  constructor(private readonly module: Module) {}

  /** The type that a pointer should have. Any other type stays as it is. */
  pointer(type: Type): Type {
    if (!pointsToLocalAggregate(type)) return type;
    const { storage, element } = type;
    const plain = this.plain(element);
    return plain === element ? type : pointerTo(plain, storage);
  }

  retype(holder: Instruction, builder?: Builder): void {
    const { op, type, operands } = holder;
    holder.type = this.pointer(type);
    if (op === Op.Variable && holder.type !== type && operands.length > 0) {
      operands[0] = this.converted(operands[0], holder.type.element, builder);
    }
  }

  rewrite(instruction: Instruction, builder: Builder): Instruction | undefined {
    const { op, type, operands } = instruction;
    const [target, source] = operands;
    if (op === Op.Load && target.type.kind === TypeKind.Pointer && target.type.element !== type) {
      return this.converted(builder.emit(op, target.type.element, operands), type, builder);
    }
    if (op === Op.Store && target.type.kind === TypeKind.Pointer) {
      operands[1] = this.converted(source, target.type.element, builder);
    } else if (op === Op.CopyMemory && differInPointee(target.type, source.type)) {
      const value = this.converted(builder.load(source), target.type.element, builder);
      return builder.store(target, value);
    }
    this.retype(instruction, builder);
    return undefined;
  }

  private plain(type: Type): Type {
    if (type.kind === TypeKind.Array)
      return this.module.arrayLike(type, this.plain(type.element), 0);
    if (type.kind !== TypeKind.Struct) return type;
    let plain = this.structs.get(type);
    if (!plain) this.structs.set(type, (plain = this.plainStruct(type)));
    return plain;
  }

  private plainStruct(type: Type): Type {
    const members = type.members.map((x) => new Member(x.name, this.plain(x.type), x.position));
    const isPlain = type.members.every(
      (member, i) =>
        member.offset === NO_OFFSET && !member.matrixStride && member.type === members[i].type,
    );
    return isPlain && !type.isBlock ? type : structOf(type.name, members);
  }

  /** Only a constant can be converted without a builder. */
  private converted(value: Instruction, type: Type, builder?: Builder): Instruction {
    const { module } = this;
    if (value.type === type) return value;
    if (value.op === Op.Constant) return module.constant(type, value.value as Value);
    if (value.op === Op.Undef) return module.undefined(type);
    if (value.op === Op.ConstantNull) return module.null(type);
    if (value.op !== Op.SpecConstantComposite) {
      return builder ? builder.emit(Op.CopyLogical, type, [value]) : value;
    }
    const parts = value.operands.map((part, i) => this.converted(part, childType(type, i)));
    return module.specialized(value.op, type, parts, value.value);
  }
}

/** `locals` are the variables in the functions' bodies that hold an array or a struct. */
export function stripLayoutsFromLocals(module: Module, locals: readonly Instruction[]): void {
  const holders = module.globals.filter(isLocalAggregate);
  for (const fn of module.functions)
    for (const parameter of fn.operands) if (isLocalAggregate(parameter)) holders.push(parameter);
  if (holders.length === 0 && locals.length === 0) return;
  const stripper = new LayoutStripper(module);
  const hasLayout = ({ type }: Instruction): boolean => stripper.pointer(type) !== type;
  if (!holders.some(hasLayout) && !locals.some(hasLayout)) return;
  for (const holder of holders) stripper.retype(holder);
  rewriteModule(module, (instruction, builder) => stripper.rewrite(instruction, builder));
}
