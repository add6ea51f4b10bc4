// Spells types, and remembers the structs that then need a declaration.

import { unsupported } from "../../base/diagnostics.js";
import { NOWHERE, type Position } from "../../base/sources.js";
import { Instruction } from "../../ir/instruction.js";
import { isBasic, isRuntimeArray, Type, TypeKind, withoutArrays } from "../../ir/types.js";
import { Names } from "../text/print/names.js";
import type { Marker } from "../text/print/source-map.js";
import { attributesOfSlot } from "./attributes.js";
import { MslContext } from "./context.js";
import { checkMslScalar } from "./instructions.js";
import { interpolantName } from "./interpolants.js";
import { mslTextureName, mslTypeName } from "./types.js";

export class MslTypePrinter {
  /** Where to report a type that Metal lacks. */
  position: Position = NOWHERE;
  /** The structs so far, each after those that it uses. */
  declarations = "";
  private readonly spellings = new Map<Type, string>();

  constructor(
    private readonly context: MslContext,
    private readonly names: Names,
    private readonly mark: Marker,
  ) {}

  name(type: Type): string {
    let spelling = this.spellings.get(type);
    if (spelling === undefined) this.spellings.set(type, (spelling = this.spell(type)));
    return spelling;
  }

  member(struct: Type, index: number): string {
    return this.names.ofMember(this.context.structs.canonical(struct), index);
  }

  /** Of a texture, a sampler, or an array of them. */
  handle(variable: Instruction): string {
    const { element } = variable.type;
    if (!this.context.coherentTextures.has(variable)) return this.name(element);
    const texture = mslTextureName(withoutArrays(element), true);
    return element.kind === TypeKind.Array ? `array<${texture}, ${element.count}>` : texture;
  }

  private spell(type: Type): string {
    const { context, position } = this;
    switch (type.kind) {
      case TypeKind.Void:
        return "void";
      case TypeKind.Array:
        return `array<${this.name(type.element)}, ${Math.max(type.count, 1)}>`;
      case TypeKind.Struct:
        return this.struct(type);
      case TypeKind.Sampler:
        return "sampler";
      case TypeKind.Image:
        return mslTextureName(type, false);
      case TypeKind.Pointer:
        return unsupported("Metal output has no buffer addresses", position);
      default:
        if (!isBasic(type)) context.refuse("type like this", position);
        checkMslScalar(context, type.scalar, position);
        return mslTypeName(type);
    }
  }

  private field(struct: Type, index: number): string {
    const member = struct.members[index];
    const { type } = member;
    const name = this.names.ofMember(struct, index);
    const slot = this.context.carried.get(member);
    const attributes = slot ? ` ${attributesOfSlot(this.context, slot)}` : "";
    if (slot && this.context.interpolants.has(slot))
      return `${interpolantName(slot)} ${name}${attributes}`;
    // C++ lets the last array of a struct go on past its end, if it has one element.
    if (isRuntimeArray(type) || (slot && type.kind === TypeKind.Array))
      return `${this.name(type.element)} ${name}${attributes}${slot ? " " : ""}[${type.count || 1}]`;
    return `${this.name(type)} ${name}${attributes}`;
  }

  private struct(type: Type): string {
    const struct = this.context.structs.canonical(type);
    if (struct !== type) return this.name(struct);
    const own = new Set(struct.members.map((_, i) => this.names.ofMember(struct, i)));
    const lines = struct.members.map((member, i) => {
      const inner = withoutArrays(member.type);
      const held = inner.kind === TypeKind.Struct && this.name(inner);
      const field = this.field(struct, i);
      // A member hides a struct of its name.
      const text =
        held && own.has(held) ? field.replace(new RegExp(`\\b${held}\\b`), "struct $&") : field;
      return `  ${this.mark(member.position)}${text};\n`;
    });
    const name = this.names.ofStruct(struct);
    this.declarations += `struct ${name} {\n${lines.join("")}};\n\n`;
    return name;
  }
}
