// The shader's descriptors, and the variables that stand for them.
import { decorate } from "../../../ir/annotations.js";
import { I32, Member, pointerTo, structOf, type Type, U64 } from "../../../ir/types.js";
import { Decoration, MemoryModel, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Access, Role, Variable } from "../../shared/tree.js";
import type { Register } from "../syntax/ast.js";
import type { ObjectKind } from "../syntax/objects.js";
import { arrayBlock, storageOf, storedType } from "./resource-types.js";
import type { Companion, HlslType, Pointers } from "./types.js";
import type { Unit } from "./unit.js";

/** What a declaration says of its binding. */
export interface BindingWishes {
  /** From `vk::binding`. */
  readonly explicit?: { readonly binding: number; readonly group: number };
  readonly register?: Register;
  readonly counterBinding?: number;
  /** All the variables of this name are views of one binding. */
  readonly isShared?: boolean;
}

/** Something that takes a binding. */
export interface Bound {
  readonly variable: Variable;
  readonly wishes: BindingWishes;
  /** Undefined if it is no array, and 0 if it has no size. */
  readonly count?: number;
  /** For a counter: its buffer. */
  readonly owner?: Bound;
}

/** A resource, or an array of them. */
export class Descriptor implements Bound {
  counter: Variable | undefined = undefined;
  longs: Variable | undefined = undefined;
  /** What is wrong with its declaration, but is an error only if it is used. */
  flaw: string | undefined = undefined;

  constructor(
    /** What tickets call it. 0 is for a ticket that was never set. */
    readonly id: number,
    /** Of one element. */
    readonly type: HlslType,
    readonly count: number | undefined,
    readonly variable: Variable,
    readonly wishes: BindingWishes,
  ) {}
}

export class ResourceTable {
  /** In declaration order. */
  readonly bound: Bound[] = [];
  readonly descriptors: Descriptor[] = [];
  /** Those whose binding the source leaves open. */
  readonly assigned: Variable[] = [];
  /** The descriptors that a heap is seen as, by type. */
  heapViews: Map<HlslType, Descriptor> | undefined = undefined;
  /** The types that something is declared `globallycoherent` with. */
  coherentTypes: Set<HlslType> | undefined = undefined;

  /** Some global struct holds resources, which makes DXC keep a binding for each element of an array. */
  hasStructs = false;
  /** Some ticket is redeemed that is not known from the source. */
  hasOpenTickets = false;
  /** The types of buffer that have a companion reached through such a ticket. */
  openCompanions: Map<HlslType, Companion> | undefined = undefined;

  constructor(private readonly unit: Unit) {}

  pointersOf(type: HlslType): Pointers {
    if (type.pointers) return type.pointers;
    const { unit } = this;
    const object = type.object as ObjectKind;
    const storage = storageOf(object);
    const contents = pointerTo(storedType(unit, type, storage), storage);
    return (type.pointers = { contents });
  }

  companionPointer(type: HlslType, which: Companion): Type {
    const { unit } = this;
    const storage = StorageClass.StorageBuffer;
    const block = (): Type =>
      which === "longs"
        ? arrayBlock(unit, type, unit.types.scalarFor(U64))
        : unit.layouts.block(
            structOf("Counter", [new Member("count", I32, unit.tree.position)]),
            storage,
          );
    return (this.pointersOf(type)[which] ??= pointerTo(block(), storage));
  }

  add(
    name: string,
    type: HlslType,
    count: number | undefined,
    wishes: BindingWishes,
    stored?: Type,
  ): Descriptor {
    const { element, storage } = this.pointersOf(type).contents;
    const variable = this.variable(name, stored ?? element, storage, count);
    if (storage === StorageClass.StorageBuffer && !type.object?.isWritable)
      decorate(variable, Decoration.NonWritable);
    const descriptor = new Descriptor(this.descriptors.length + 1, type, count, variable, wishes);
    this.descriptors.push(descriptor);
    this.bound.push(descriptor);
    return descriptor;
  }

  /** Under Vulkan's memory model each access says so, which must be known before the first. */
  makeCoherent(descriptor: Descriptor, isLate = false): void {
    const { variable } = descriptor;
    if (this.unit.module.memoryModel !== MemoryModel.Vulkan)
      decorate(variable, Decoration.Coherent);
    else if (!isLate && variable.storage === StorageClass.StorageBuffer)
      variable.access = Access.QueueFamilyCoherent;
    else descriptor.flaw = `'${variable.name}' cannot be coherent under Vulkan's memory model`;
  }

  /** A buffer has one only if something uses it. A view shares its buffer's binding. */
  companionOf(descriptor: Descriptor, which: Companion): Variable {
    const known = descriptor[which];
    if (known) return known;
    const { variable: buffer, type, count, wishes } = descriptor;
    const { element, storage } = this.companionPointer(type, which);
    const name = `${buffer.name}${which === "counter" ? "Counter" : "Longs"}`;
    const variable = this.variable(name, element, storage, count, buffer.position);
    if (which === "counter") this.bound.push({ variable, wishes, owner: descriptor });
    else if (this.unit.isReachable) decorate(buffer, Decoration.Aliased);
    return (descriptor[which] = variable);
  }

  private variable(
    name: string,
    stored: Type,
    storage: StorageClass,
    count: number | undefined,
    position = this.unit.tree.position,
  ): Variable {
    const { module, globals } = this.unit;
    const type = count === undefined ? stored.logical : module.arrayOf(stored.logical, count);
    const variable = new Variable(Role.Global, name, type, storage, position);
    variable.storedType = count === undefined ? stored : module.arrayOf(stored, count);
    globals.push(variable);
    return variable;
  }
}
