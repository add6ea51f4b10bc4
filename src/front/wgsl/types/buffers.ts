// Buffers, whose bytes can be viewed as any type. In the typed tree and the first IR, a buffer is a
// union with a member for each type that is viewed, and a view is the place `buffer.member[window]`.
// So whatever follows a pointer follows a view, until lower/guarantees/buffer-views.ts makes words
// of them. A window is an offset in bytes or, where the type ends in an array without a size, a
// vector of that offset and the array's length.
import { NOWHERE } from "../../../base/sources.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Member, structOf, Type, TypeKind, U32 } from "../../../ir/types.js";

/** Its `count` or its `countValue` is its size in bytes. */
export const isBuffer = (type: Type): boolean => type.kind === TypeKind.Bytes;

export const isRuntimeBuffer = (type: Type): boolean =>
  isBuffer(type) && type.count === 0 && !type.countValue;

/** The member of the union that is all of a buffer's words. */
export const WORDS = 0;

export class BufferTypes {
  readonly union: Type;
  private readonly members: Member[];
  private readonly memberIndices = new Map<Type, number>();
  private readonly bySize = new Map<number | Instruction, Type>();

  constructor(private readonly module: Module) {
    this.members = [new Member("", module.arrayOf(U32, 0), NOWHERE)];
    this.union = structOf("", this.members);
  }

  /** A size of 0 is a buffer without one. */
  ofSize(size: number | Instruction): Type {
    let type = this.bySize.get(size);
    if (type) return type;
    this.bySize.set(size, (type = new Type(TypeKind.Bytes)));
    type.count = typeof size === "number" ? size : 0;
    type.countValue = typeof size === "number" ? undefined : size;
    const spelled = typeof size === "number" ? size : size.name || "an override expression";
    type.name = spelled ? `buffer<${spelled}>` : "buffer";
    return type;
  }

  /** The member of the union through which a buffer is viewed as this type. */
  memberFor(type: Type): number {
    let index = this.memberIndices.get(type);
    if (index !== undefined) return index;
    index = this.members.push(new Member("", this.module.arrayOf(type, 0), NOWHERE)) - 1;
    this.memberIndices.set(type, index);
    return index;
  }
}
