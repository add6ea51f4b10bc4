// One source struct can be several types in the IR: one for each layout, and one without. Text
// needs only one declaration for all that have the same name and members.
import { type Type, TypeKind } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

export class StructTable {
  /** Short stand-ins for types and for the keys of structs. */
  private readonly ids = new Map<Type | string, number>();
  private readonly keys = new Map<Type, string>();
  private readonly declarations = new Map<string, Type>();

  /** The struct whose declaration stands for this one. It has the same members, in order. */
  canonical(struct: Type): Type {
    const key = this.keyOf(struct);
    const known = this.declarations.get(key);
    if (!known) this.declarations.set(key, struct);
    return known ?? struct;
  }

  /** Keeps a struct apart from all others. This must come before any other question about it. */
  isolate(struct: Type): void {
    this.keys.set(struct, this.idOf(struct));
  }

  /** Whether two types print alike. */
  areSame(a: Type, b: Type): boolean {
    return a === b || this.spelling(a) === this.spelling(b);
  }

  /** The same for structs with the same name and members, whatever their layouts are. */
  keyOf(struct: Type): string {
    let key = this.keys.get(struct);
    if (key !== undefined) return key;
    key = struct.name;
    for (const { name, type } of struct.members) key += `\n${name}:${this.spelling(type)}`;
    this.keys.set(struct, key);
    return key;
  }

  /** The same for types that print alike. */
  spelling(type: Type): string {
    if (type.kind === TypeKind.Array) {
      const { element, count, countValue } = type;
      const size = countValue?.op === Op.SpecConstant ? `%${countValue.index}` : count;
      return `${this.spelling(element)}[${size}]`;
    }
    return this.idOf(type.kind === TypeKind.Struct ? this.keyOf(type) : type);
  }

  private idOf(thing: Type | string): string {
    if (!this.ids.has(thing)) this.ids.set(thing, this.ids.size);
    return `#${this.ids.get(thing)}`;
  }
}
