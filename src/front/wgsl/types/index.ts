// WGSL's types. This folder takes the IR's types, which serve as they are wherever they say enough,
// and leaves the rules about them: names, conversions, layout and what each holds. Atomics, buffers,
// pointers and textures say more in WGSL, so they are types of their own, and `erased` gives what the
// typed tree holds. It reports no errors, since a type does not know where it was written.
import { lazy } from "../../../base/lazy.js";
import { mapped } from "../../../base/lists.js";
import { Layout, type MemberWishes, type Placement, STD430 } from "../../../ir/layout.js";
import type { Module } from "../../../ir/module.js";
import {
  BOOL,
  COMPARISON_SAMPLER,
  F16,
  F32,
  I32,
  isBasic,
  isRuntimeArray,
  matrixOf,
  Member,
  SAMPLER,
  structOf,
  Type,
  TypeKind,
  U32,
  U64,
  vectorOf,
  withScalar,
} from "../../../ir/types.js";
import { ABSTRACT_FLOAT, ABSTRACT_INT, leafOf } from "./abstract.js";
import { BufferTypes, isBuffer } from "./buffers.js";
import { isStorage, type Space, SPACES } from "./spaces.js";
import { textureOf } from "./textures.js";

/** What a type is, or holds at any depth. */
export const enum Holds {
  Nothing = 0,
  Bool = 1 << 0,
  Atomic = 1 << 1,
  Array = 1 << 2,
  RuntimeArray = 1 << 3,
  OverrideArray = 1 << 4,
  /** A pointer, a texture, a sampler or no value: nothing that a composite can hold. */
  Opaque = 1 << 5,
  WideAtomic = 1 << 6,
  Buffer = 1 << 7,
  NotFixed = RuntimeArray | OverrideArray,
  NotConstructible = Atomic | NotFixed | Opaque | Buffer,
}

/** The types whose names take no template arguments, but for textures. */
export const namedTypes = lazy(() => {
  const types = new Map<string, Type>([
    ["bool", BOOL],
    ["i32", I32],
    ["u32", U32],
    ["f32", F32],
    ["f16", F16],
    ["sampler", SAMPLER],
    ["sampler_comparison", COMPARISON_SAMPLER],
  ]);
  for (const [suffix, scalar] of Object.entries({ i: I32, u: U32, f: F32, h: F16 })) {
    for (const rows of [2, 3, 4]) {
      const vector = vectorOf(scalar, rows);
      types.set(`vec${rows}${suffix}`, vector);
      if (scalar.kind !== TypeKind.Float) continue;
      for (const columns of [2, 3, 4]) {
        types.set(`mat${columns}x${rows}${suffix}`, matrixOf(vector, columns));
      }
    }
  }
  return types;
});

export function typeName(type: Type): string {
  const { kind, element, count, width } = type;
  switch (kind) {
    case TypeKind.Void:
      return "no value";
    case TypeKind.Bool:
      return "bool";
    case TypeKind.Int:
      return type === ABSTRACT_INT ? "abstract-int" : type.signed ? "i32" : "u32";
    case TypeKind.Float:
      return type === ABSTRACT_FLOAT ? "abstract-float" : `f${width}`;
    case TypeKind.Vector:
      return `vec${count}<${typeName(element)}>`;
    case TypeKind.Matrix:
      return `mat${count}x${element.count}<${typeName(type.scalar)}>`;
    case TypeKind.Array: {
      const size = type.countValue ? type.countValue.name || "an override expression" : count;
      return `array<${typeName(element)}${size ? `, ${size}` : ""}>`;
    }
    case TypeKind.Sampler:
      return type === SAMPLER ? "sampler" : "sampler_comparison";
    default:
      return type.name;
  }
}

export const isAtomic = (type: Type): boolean => type.kind === TypeKind.Atomic;

export const isHandleType = ({ kind }: Type): boolean =>
  kind === TypeKind.Image || kind === TypeKind.Sampler;

/** A larger struct gets a table of its members. */
const MAX_SEARCHED_MEMBERS = 16;

interface StructFacts {
  readonly holds: Holds;
  readonly depth: number;
  readonly erased: Type;
}

/** The types of one module. */
export class Types {
  /** What `@align` and `@size` say. */
  readonly wishes = new Map<Member, MemberWishes>();
  readonly layout: Layout;
  readonly buffers: BufferTypes;
  private readonly structs = new Map<Type, StructFacts>();
  private readonly memberIndices = new Map<Type, Map<string, number>>();
  private readonly uniformBlocks = new Map<Type, Type>();
  private readonly storageBlocks = new Map<Type, Type>();
  private readonly derived = new Map<string, Type>();
  private readonly pointers = new Map<Type, Type[]>();

  constructor(private readonly module: Module) {
    this.layout = new Layout(module, STD430, (member) => this.wishes.get(member));
    this.buffers = new BufferTypes(module);
  }

  holds(type: Type): Holds {
    if (isBasic(type)) return type.scalar === BOOL ? Holds.Bool : Holds.Nothing;
    if (type.kind === TypeKind.Struct) return this.factsOf(type).holds;
    if (isBuffer(type)) return Holds.Buffer;
    if (isAtomic(type))
      return type.element.count > 1 ? Holds.Atomic | Holds.WideAtomic : Holds.Atomic;
    if (type.kind !== TypeKind.Array) return Holds.Opaque;
    const size = isRuntimeArray(type)
      ? Holds.RuntimeArray
      : type.countValue
        ? Holds.OverrideArray
        : 0;
    return Holds.Array | size | this.holds(type.element);
  }

  isConstructible(type: Type): boolean {
    return (this.holds(type) & Holds.NotConstructible) === 0;
  }

  /** How many arrays and structs lie inside one another. */
  depthOf(type: Type): number {
    if (type.kind === TypeKind.Array) return 1 + this.depthOf(type.element);
    return type.kind === TypeKind.Struct ? this.factsOf(type).depth : 0;
  }

  /** Gives -1 if the type has no such member. */
  memberIndex(type: Type, name: string): number {
    const { members } = type;
    if (members.length <= MAX_SEARCHED_MEMBERS)
      return members.findIndex((member) => member.name === name);
    let indices = this.memberIndices.get(type);
    if (!indices)
      this.memberIndices.set(
        type,
        (indices = new Map(mapped(members, (member, i) => [member.name, i]))),
      );
    return indices.get(name) ?? -1;
  }

  erased(type: Type): Type {
    switch (type.kind) {
      case TypeKind.Struct:
        return this.factsOf(type).erased;
      case TypeKind.Array: {
        const element = this.erased(type.element);
        return element === type.element ? type : this.module.arrayLike(type, element);
      }
      case TypeKind.Bytes:
        return this.buffers.union;
      case TypeKind.Atomic:
        return type.element.count > 1 ? U64 : type.element;
      case TypeKind.Image:
        return textureOf(type)?.image ?? type;
      default:
        return type;
    }
  }

  placed(type: Type): Placement {
    return this.layout.place(this.erased(type));
  }

  /** An erased struct as the whole of a buffer. The same struct inside another is no block. */
  block(struct: Type, space: Space): Type {
    const { name, members, size } = this.layout.place(struct).type;
    // Before SPIR-V 1.3, the blocks of uniform and storage buffers are decorated differently.
    const blocks = isStorage(space) ? this.storageBlocks : this.uniformBlocks;
    let block = blocks.get(struct);
    if (!block) {
      block = structOf(name, members);
      block.logical = struct;
      block.isBlock = true;
      block.size = size;
      blocks.set(struct, block);
    }
    return block;
  }

  atomic(element: Type): Type {
    const name = `atomic<${typeName(element)}>`;
    return this.once(name, () => Object.assign(new Type(TypeKind.Atomic, element), { name }));
  }

  pointer(space: Space, store: Type): Type {
    let bySpace = this.pointers.get(store);
    if (!bySpace) this.pointers.set(store, (bySpace = []));
    if (bySpace[space]) return bySpace[space];
    const { name, isWritable, storage } = SPACES[space];
    const mode = name !== "storage" ? "" : isWritable ? ", read_write" : ", read";
    const pointer = new Type(TypeKind.Pointer, store);
    pointer.storage = storage;
    pointer.name = `ptr<${name}, ${typeName(store)}${mode}>`;
    return (bySpace[space] = pointer);
  }

  spaceOf(pointer: Type): Space {
    return (this.pointers.get(pointer.element) as Type[]).indexOf(pointer);
  }

  /** What `frexp`, `modf` or `atomicCompareExchangeWeak` gives for a first member of this type. */
  resultStruct(kind: "frexp" | "modf" | "atomic_compare_exchange", first: Type): Type {
    const isAbstract = first.scalar === ABSTRACT_FLOAT;
    const shape = first.count > 1 ? `vec${first.count}_` : "";
    const name = `__${kind}_result_${shape}${isAbstract ? "abstract" : typeName(first.scalar)}`;
    return this.once(name, () => {
      const members = {
        frexp: { fract: first, exp: withScalar(first, isAbstract ? ABSTRACT_INT : I32) },
        modf: { fract: first, whole: first },
        atomic_compare_exchange: { old_value: first, exchanged: BOOL },
      }[kind];
      return structOf(
        name,
        Object.entries(members).map(([member, type]) => new Member(member, type, 0)),
      );
    });
  }

  /** The type that an abstract one becomes where nothing asks for another. */
  concrete(type: Type): Type {
    const leaf = leafOf(type);
    if (leaf.width !== 64) return type;
    if (type.kind === TypeKind.Array)
      return this.module.arrayLike(type, this.concrete(type.element));
    if (type.kind !== TypeKind.Struct) return withScalar(type, leaf === ABSTRACT_INT ? I32 : F32);
    const [fraction, { name }] = type.members;
    return this.resultStruct(name === "exp" ? "frexp" : "modf", this.concrete(fraction.type));
  }

  private once(name: string, create: () => Type): Type {
    let type = this.derived.get(name);
    if (!type) this.derived.set(name, (type = create()));
    return type;
  }

  private factsOf(struct: Type): StructFacts {
    const known = this.structs.get(struct);
    if (known) return known;
    let holds = Holds.Nothing;
    let depth = 0;
    for (const { type } of struct.members) {
      holds |= this.holds(type);
      depth = Math.max(depth, this.depthOf(type));
    }
    const erased = holds & Holds.Atomic ? this.withoutAtomics(struct) : struct;
    const facts = { holds, depth: depth + 1, erased };
    this.structs.set(struct, facts);
    return facts;
  }

  private withoutAtomics({ name, members }: Type): Type {
    const erase = (member: Member): Member => {
      const erased = member.withType(this.erased(member.type));
      this.wishes.set(erased, this.wishes.get(member) ?? {});
      return erased;
    };
    return structOf(name, members.map(erase));
  }
}
