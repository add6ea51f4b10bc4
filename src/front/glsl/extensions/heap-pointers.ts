// Descriptor heaps in the IR. Until the module is lowered, each view of a heap is a plain variable
// in StorageBuffer. This replaces those by the heaps themselves, which only untyped pointers reach.
import { fail } from "../../../base/diagnostics.js";
import { NOWHERE, type Position } from "../../../base/sources.js";
import { type Annotated, type Annotation, decorate, type Label } from "../../../ir/annotations.js";
import type { Builder } from "../../../ir/builder.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Ir } from "../../../ir/opcodes.js";
import {
  isRuntimeArray,
  Member,
  pointerTo,
  structOf,
  Type,
  TypeKind,
  U32,
  U8,
} from "../../../ir/types.js";
import { rewriteModule } from "../../../ir/walk.js";
import {
  BuiltIn,
  Capability,
  Decoration,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { Variable } from "../../shared/tree.js";
import type { Unit } from "../state/unit.js";
import { declaredType } from "./family.js";

export interface HeapView {
  readonly heap: BuiltIn.ResourceHeapEXT | BuiltIn.SamplerHeapEXT;
  /** In bytes: a constant, or a global that holds the number. */
  readonly offset?: Instruction | Variable;
}

export function heapStruct(name: string, members: readonly Member[]): Type {
  const struct = structOf(name, members);
  // Vulkan has an array without a size only in a block.
  struct.isBlock = members.some(({ type }) => isRuntimeArray(type));
  return struct;
}

export class Heaps {
  readonly views = new Map<Variable, HeapView>();
  /** For a type that holds buffers: the same with their descriptors in their place. */
  readonly descriptorTypes = new Map<Type, Type>();
  /** The storage of each block that is reached through a descriptor. */
  readonly buffers = new Map<Type, StorageClass>();

  constructor(private readonly unit: Unit) {
    // It keeps functions from being lowered before their variables are settled.
    unit.deferred.push(() => undefined);
  }

  /** What stands for a buffer or a handle in a heap. */
  descriptorOf(stored: Type): Type {
    const storage = this.buffers.get(stored);
    if (storage === undefined) return this.descriptorTypes.get(stored) ?? stored;
    return declaredType(this.unit, "buffer", Op.TypeBufferEXT, [this.unit.module.literal(storage)]);
  }

  sizeOf(stored: Type): Instruction {
    const { module } = this.unit;
    const operands = [
      module.literal(Op.ConstantSizeOfEXT),
      module.typeOperand(this.descriptorOf(stored)),
    ];
    return module.specialized(Ir.ForeignConstant, U32, operands, undefined);
  }

  /** An array like `array` of these elements, whose stride is known only when a pipeline is made. */
  arrayOf(
    { count, countValue }: Pick<Type, "count" | "countValue">,
    stored: Type,
    stride: Instruction,
  ): Type {
    const make = (element: Type): Type => {
      const array = Object.assign(new Type(TypeKind.Array, element), { count, countValue });
      decorate(array, Decoration.ArrayStrideIdEXT, stride);
      return array;
    };
    const array = make(stored);
    if (this.descriptorOf(stored) !== stored)
      this.descriptorTypes.set(array, make(this.descriptorOf(stored)));
    return array;
  }
}

const heapsByUnit = new WeakMap<Unit, Heaps>();

export function heapsOf(unit: Unit): Heaps {
  const heaps = heapsByUnit.get(unit) ?? new Heaps(unit);
  heapsByUnit.set(unit, heaps);
  return heaps;
}

const MEMORY_DECORATIONS: readonly Label[] = [
  Decoration.NonWritable,
  Decoration.NonReadable,
  Decoration.Restrict,
  Decoration.Volatile,
  Decoration.Coherent,
];

export const memoryDecorationsOf = ({ annotations }: Annotated): Annotation[] =>
  annotations.filter(({ decoration }) => MEMORY_DECORATIONS.includes(decoration));

class HeapRewriter {
  private readonly module: Module;
  private readonly views = new Map<Instruction, HeapView>();
  private readonly variables = new Map<BuiltIn, Instruction>();
  /** What each untyped pointer points to. */
  private readonly pointees = new Map<Instruction, Type>();
  private readonly wrappers = new Map<Annotated, Type>();

  constructor(
    private readonly unit: Unit,
    private readonly heaps: Heaps,
  ) {
    this.module = unit.module;
    for (const [{ lowered }, view] of heaps.views) this.views.set(lowered as Instruction, view);
  }

  run(): void {
    const { module } = this;
    module.globals = module.globals.filter((global) => !this.views.has(global));
    for (const parameter of module.functions.flatMap(({ operands }) => operands)) {
      const { kind, storage, element } = parameter.type;
      if (
        kind === TypeKind.Pointer &&
        storage === StorageClass.StorageBuffer &&
        element.holdsHandle
      )
        this.untype(parameter);
    }
    rewriteModule(module, (instruction, builder) => this.rewrite(instruction, builder));
  }

  private untypedPointer(storage = StorageClass.UniformConstant): Type {
    const type = declaredType(this.unit, "descriptor_heap", Op.TypeUntypedPointerKHR, [
      this.module.literal(storage),
    ]);
    type.storage = storage;
    type.name = "of a descriptor heap";
    return type;
  }

  private untype(pointer: Instruction, storage?: StorageClass): void {
    this.pointees.set(pointer, pointer.type.element);
    pointer.type = this.untypedPointer(storage);
  }

  private variableOf(heap: BuiltIn, position: Position): Instruction {
    let variable = this.variables.get(heap);
    if (variable) return variable;
    this.variables.set(
      heap,
      (variable = this.module.create(Op.Variable, this.untypedPointer(), [], position)),
    );
    variable.name = heap === BuiltIn.SamplerHeapEXT ? "sampler_heap" : "resource_heap";
    decorate(variable, Decoration.BuiltIn, heap);
    this.module.globals.push(variable);
    this.module.capabilities.add(Capability.UntypedPointersKHR);
    return variable;
  }

  private chain(
    builder: Builder,
    type: Type,
    base: Instruction,
    indices: readonly Instruction[],
  ): Instruction {
    return builder.emit(Op.UntypedAccessChainKHR, this.untypedPointer(), [
      this.module.typeOperand(type),
      base,
      ...indices,
    ]);
  }

  /** Where a view starts. */
  private startOf(
    builder: Builder,
    { position }: Instruction,
    { heap, offset }: HeapView,
  ): Instruction {
    const start = this.variableOf(heap, position);
    if (!offset) return start;
    const bytes = offset instanceof Variable ? builder.load(offset.lowered as Instruction) : offset;
    return this.chain(builder, this.module.arrayOf(U8, 0, 1), start, [bytes]);
  }

  /** `holder` has the memory decorations of the whole. */
  private select(
    builder: Builder,
    chain: Instruction,
    base: Instruction,
    whole: Type,
    holder: Annotated,
  ): Instruction {
    const { heaps, module } = this;
    const indices = chain.operands.slice(1);
    let decorations = memoryDecorationsOf(holder);
    let part = whole;
    let depth = 0;
    for (; depth < indices.length && !heaps.buffers.has(part); depth++) {
      const member = part.members[numberOf(indices[depth])];
      if (member) decorations = memoryDecorationsOf(member);
      part = member?.type ?? part.element;
    }
    const storage = heaps.buffers.get(part);
    let type = heaps.descriptorOf(whole);
    const path = indices.slice(0, depth);
    // Only a member can say how the images in an array are accessed.
    if (storage === undefined && whole.kind === TypeKind.Array && decorations.length > 0) {
      type = this.wrapped(type, holder, decorations);
      path.unshift(module.int(0));
    }
    const descriptor = this.chain(builder, type, base, path);
    descriptor.flags = chain.flags;
    if (storage === undefined) {
      this.pointees.set(descriptor, part);
      return descriptor;
    }
    const buffer = builder.emit(Op.BufferPointerEXT, pointerTo(part, storage), [descriptor]);
    buffer.annotations = decorations;
    const pointer = depth < indices.length ? builder.access(buffer, indices.slice(depth)) : buffer;
    buffer.flags = pointer.flags = chain.flags;
    return pointer;
  }

  private wrapped(array: Type, holder: Annotated, annotations: readonly Annotation[]): Type {
    const member = Object.assign(new Member("", array, NOWHERE), { annotations });
    decorate(member, Decoration.OffsetIdEXT, this.module.uint(0));
    const wrapper = this.wrappers.get(holder) ?? heapStruct("", [member]);
    this.wrappers.set(holder, wrapper);
    return wrapper;
  }

  private rewrite(instruction: Instruction, builder: Builder): Instruction | undefined {
    const { op, type, operands, position } = instruction;
    const [first] = operands;
    const pointee =
      first && (this.views.has(first) ? first.type.element : this.pointees.get(first));
    operands.forEach((operand, i) => {
      const view = this.views.get(operand);
      if (view) operands[i] = this.startOf(builder, operand, view);
    });
    if (!pointee) return undefined;
    if (op === Op.AccessChain)
      return this.select(builder, instruction, operands[0], pointee, first);
    if (op === Op.ImageTexelPointer) {
      instruction.op = Op.UntypedImageTexelPointerEXT;
      instruction.operands = [this.module.typeOperand(pointee), ...operands];
    }
    if (op === Op.ImageTexelPointer || op === Op.CopyObject) {
      this.untype(instruction, type.storage === StorageClass.Image ? type.storage : undefined);
    } else if (
      op === Op.Load
        ? this.heaps.descriptorTypes.has(pointee)
        : operands[0].type.storage !== StorageClass.Image
    ) {
      fail(
        "bad-operands",
        "a heap's contents can only be read, and its buffers only one at a time",
        position,
      );
    }
    return undefined;
  }
}

export function lowerHeaps(unit: Unit): void {
  const heaps = heapsByUnit.get(unit);
  if (heaps) new HeapRewriter(unit, heaps).run();
}
