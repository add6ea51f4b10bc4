// A buffer that no layout of GLSL's fits becomes an array of words, and each access computes its
// address.
import { decorate, hasDecoration } from "../../ir/annotations.js";
import type { Builder } from "../../ir/builder.js";
import { castTo, converted } from "../../ir/emit/casts.js";
import { buildByParts, forEachPart } from "../../ir/emit/composites.js";
import { slice } from "../../ir/emit/lanes.js";
import { keepingNames } from "../../ir/emit/names.js";
import { accessPath, extractPath } from "../../ir/emit/paths.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { indicesOf, isPlace, rootOf } from "../../ir/pointers.js";
import {
  containsType,
  isComposite,
  isRuntimeArray,
  Member,
  pointerTo,
  structOf,
  type Type,
  TypeKind,
  U32,
  vectorOf,
  withoutArrays,
} from "../../ir/types.js";
import { rewriteModule } from "../../ir/walk.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Context } from "./context.js";

const WORD_BYTES = 4;
const LAYOUT_HINT = "use std140, std430 or scalar layout";

/** A part of a buffer, as the source laid it out. */
interface Part {
  readonly type: Type;
  /** The address is `fixed` and `varying` words after the start of element `row` of the array. */
  readonly row: Instruction | undefined;
  readonly fixed: number;
  readonly varying: Instruction | undefined;
  /** The member that it is in, which says how its matrices lie. */
  readonly member: Member | undefined;
  /** The bytes between its components, if it is a vector. */
  readonly spacing: number;
}

class Words {
  constructor(
    private readonly context: Context,
    private readonly builder: Builder,
    /** To the array. */
    private readonly array: Instruction,
  ) {}

  child(part: Part, index: Instruction): Part {
    const { builder } = this;
    const { type, member } = part;
    if (type.kind === TypeKind.Struct) {
      const chosen = type.members[numberOf(index)];
      return {
        ...part,
        type: chosen.type,
        fixed: part.fixed + chosen.offset / WORD_BYTES,
        member: chosen,
      };
    }
    const bytes = type.scalar.width / 8;
    let stride = type.kind === TypeKind.Array ? type.stride : part.spacing || bytes;
    let spacing = 0;
    if (type.kind === TypeKind.Matrix && member) {
      [stride, spacing] = member.rowMajor ? [bytes, member.matrixStride] : [member.matrixStride, 0];
    }
    const child = { ...part, type: type.element, spacing };
    const step = stride / WORD_BYTES;
    if (index.op === Op.Constant) return { ...child, fixed: part.fixed + step * numberOf(index) };
    if (!Number.isInteger(step)) this.refuse();
    const plus = (sum: Instruction | undefined, factor: number): Instruction => {
      const distance = this.compute(Op.IMul, converted(builder, index, U32), factor);
      return sum ? builder.emit(Op.IAdd, U32, [sum, distance]) : distance;
    };
    if (step % this.rowWords === 0) return { ...child, row: plus(part.row, step / this.rowWords) };
    return { ...child, varying: plus(part.varying, step) };
  }

  private get rowWords(): number {
    return this.array.type.element.element.count;
  }

  /** The index of the element that a part starts in, if `varying` is left aside. */
  private rowOf({ row, fixed }: Part): Instruction {
    const rows = Math.floor(fixed / this.rowWords);
    return row ? this.compute(Op.IAdd, row, rows) : this.builder.module.uint(rows);
  }

  pointer(part: Part): Instruction {
    const { builder, array } = this;
    const { type, fixed, varying } = part;
    if (type.width !== 32 || !Number.isInteger(fixed)) this.refuse();
    const row = this.rowOf(part);
    if (this.rowWords === 1) return builder.access(array, [row]);
    if (!varying) return builder.access(array, [row, builder.module.int(fixed % 4)]);
    const word = this.compute(Op.IAdd, varying, fixed % 4);
    return builder.access(array, [
      builder.emit(Op.IAdd, U32, [row, this.compute(Op.UDiv, word, 4)]),
      this.compute(Op.UMod, word, 4),
    ]);
  }

  load(part: Part): Instruction {
    const { builder } = this;
    const { type, fixed, varying, spacing } = part;
    const isInOneRow =
      !varying &&
      !spacing &&
      Number.isInteger(fixed) &&
      type.scalar.width === 32 &&
      (fixed % this.rowWords) + type.count <= this.rowWords;
    if (type.kind === TypeKind.Vector && isInOneRow) {
      const row = builder.load(builder.access(this.array, [this.rowOf(part)]));
      return castTo(builder, slice(builder, row, fixed % 4, type.count), type);
    }
    if (isComposite(part.type))
      return buildByParts(builder, part.type, (index) => this.load(this.child(part, index)));
    return castTo(builder, builder.load(this.pointer(part)), part.type);
  }

  store(part: Part, value: Instruction): void {
    const { builder } = this;
    if (!isComposite(part.type))
      return void builder.store(this.pointer(part), castTo(builder, value, U32));
    forEachPart(builder, part.type, (index) =>
      this.store(this.child(part, index), extractPath(builder, value, [index])),
    );
  }

  length(block: Instruction, { type, fixed }: Part): Instruction {
    const { builder } = this;
    if (!Number.isInteger(fixed) || type.stride % WORD_BYTES !== 0) this.refuse();
    const all = builder.emit(Op.ArrayLength, U32, [block, builder.module.literal(0)]);
    return this.compute(Op.UDiv, this.compute(Op.ISub, all, fixed), type.stride / WORD_BYTES);
  }

  /** For a part that is not made of whole words. */
  private refuse(): never {
    return this.context.refuse("layout for this buffer", this.builder.position, LAYOUT_HINT);
  }

  private compute(op: Op, value: Instruction, number: number): Instruction {
    const isNeutral = number === (op === Op.IAdd || op === Op.ISub ? 0 : 1);
    return isNeutral
      ? value
      : this.builder.emit(op, U32, [value, this.builder.module.uint(number)]);
  }
}

/** Where the last byte of a type ends. */
function extentOf(type: Type, member?: Member): number {
  switch (type.kind) {
    case TypeKind.Struct:
      return Math.max(0, ...type.members.map((each) => each.offset + extentOf(each.type, each)));
    case TypeKind.Array:
      return type.stride * (type.count - 1) + extentOf(type.element, member);
    case TypeKind.Matrix: {
      const [lines, length] = member?.rowMajor
        ? [type.element.count, type.count]
        : [type.count, type.element.count];
      return (member?.matrixStride ?? 0) * (lines - 1) + (length * type.scalar.width) / 8;
    }
    default:
      return (type.count * type.scalar.width) / 8;
  }
}

/** One member stands for all, so it promises what all did and demands what any did. */
function keepMemoryQualifiers({ members }: Type, words: Member): void {
  for (const promise of [Decoration.NonWritable, Decoration.NonReadable])
    if (members.every((member) => hasDecoration(member, promise))) decorate(words, promise);
  for (const demand of [Decoration.Coherent, Decoration.Volatile])
    if (members.some((member) => hasDecoration(member, demand))) decorate(words, demand);
}

function retype(context: Context, variable: Instruction): void {
  const { module, layouts, changes, isEs } = context;
  const { storage, element: declared } = variable.type;
  const block = withoutArrays(declared);
  const isStd140 = isEs || storage === StorageClass.Uniform;
  const element = isStd140 ? vectorOf(U32, 4) : U32;
  const stride = WORD_BYTES * element.count;
  const canGrow = containsType(block, ({ countValue }) => countValue?.op === Op.SpecConstant);
  if (canGrow && storage !== StorageClass.StorageBuffer) {
    const what = "such layout for a block whose size depends on a specialization constant";
    context.refuse(what, variable.position, LAYOUT_HINT);
  }
  const isOpen = canGrow || containsType(block, isRuntimeArray);
  const count = isOpen ? 0 : Math.ceil(extentOf(block) / stride);
  const member = new Member("words", module.arrayOf(element, count, stride), variable.position);
  member.offset = 0;
  keepMemoryQualifiers(block, member);
  const flat = structOf(block.name, [member]);
  flat.isBlock = true;
  const around = (type: Type): Type =>
    type === block ? flat : module.arrayLike(type, around(type.element));
  variable.type = pointerTo(around(declared), storage);
  changes.declaredTypes.set(variable, declared);
  layouts.set(variable, { rules: isStd140 ? "std140" : "std430", members: [[]] });
}

export function flattenBuffers(context: Context, variables: readonly Instruction[]): void {
  const { module, changes } = context;
  for (const variable of variables) retype(context, variable);
  rewriteModule(
    module,
    keepingNames((instruction, builder) => {
      const { op, type, operands } = instruction;
      const variable = operands.length > 0 ? rootOf(operands[0]) : undefined;
      const declared = variable && changes.declaredTypes.get(variable);
      if (!declared) return undefined;
      if (isPlace(instruction)) return null;

      const indices = indicesOf(operands[0]);
      const block = accessPath(
        builder,
        variable,
        indices.splice(0, declared.depth - withoutArrays(declared).depth),
      );
      const words = new Words(context, builder, builder.access(block, [module.int(0)]));
      const whole: Part = {
        type: withoutArrays(declared),
        row: undefined,
        fixed: 0,
        varying: undefined,
        member: undefined,
        spacing: 0,
      };
      const part = indices.reduce((outer, index) => words.child(outer, index), whole);
      switch (op) {
        case Op.Load:
          return words.load(part);
        case Op.Store:
          words.store(part, operands[1]);
          return null;
        case Ir.StoreSwizzle:
          operands
            .slice(2)
            .forEach((lane, i) =>
              words.store(
                words.child(part, module.int(numberOf(lane))),
                builder.extract(operands[1], i),
              ),
            );
          return null;
        case Op.ArrayLength:
          return castTo(builder, words.length(block, words.child(part, operands[1])), type);
        case Op.AtomicFAddEXT:
        case Op.AtomicFMinEXT:
        case Op.AtomicFMaxEXT:
          return context.refuse("atomics on floats in this layout", builder.position, LAYOUT_HINT);
        default:
          operands[0] = words.pointer(part);
          return undefined;
      }
    }),
  );
}
