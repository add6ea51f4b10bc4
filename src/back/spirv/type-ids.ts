import type { Type } from "../../ir/types.js";

/**
 * The ids of a module's types, found without hashing. Modules share types, so a type's `slot` may be
 * left from another: it counts only if that slot here holds the type.
 */
export class TypeIds {
  /** In the order in which they were declared. */
  readonly types: Type[] = [];
  private readonly ids: number[] = [];

  get(type: Type): number | undefined {
    const { slot } = type;
    return slot < this.types.length && this.types[slot] === type ? this.ids[slot] : undefined;
  }

  add(type: Type, id: number): void {
    type.slot = this.ids.length;
    this.types.push(type);
    this.ids.push(id);
  }
}
