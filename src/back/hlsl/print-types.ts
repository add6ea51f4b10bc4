// Spells types, and remembers the structs that then need a declaration.

import { NOWHERE, type Position } from "../../base/sources.js";
import {
  COMPARISON_SAMPLER,
  isBasic,
  structOf,
  Type,
  TypeKind,
  withoutArrays,
} from "../../ir/types.js";
import { Names } from "../text/print/names.js";
import type { Marker } from "../text/print/source-map.js";
import { HlslContext } from "./context.js";
import { checkScalar } from "./instructions.js";
import type { Packing } from "./packing.js";
import { rayDescription } from "./rays.js";
import { hlslTypeName, textureTypeName } from "./types.js";

export class HlslTypePrinter {
  /** Where to report a type that the target lacks. */
  position: Position = NOWHERE;
  /** The structs and the names of arrays so far, each after those that it uses. */
  declarations = "";
  private readonly spellings = new Map<Type, string>();
  private readonly arrayNames = new Set<string>();

  constructor(
    private readonly context: HlslContext,
    private readonly names: Names,
    private readonly mark: Marker,
  ) {}

  /** As a cast has it. */
  name(type: Type): string {
    return type.kind === TypeKind.Array
      ? this.name(withoutArrays(type)) + this.sizes(type)
      : this.baseName(type);
  }

  declaration(type: Type, name: string): string {
    return `${this.baseName(withoutArrays(type))} ${name}${this.sizes(type)}`;
  }

  /** A function can give an array only under a name. */
  result(type: Type): string {
    if (type.kind !== TypeKind.Array) return this.baseName(type);
    const name = this.extraName(`${this.name(type).replace(/\W+/g, "_")}array`);
    const declaration = `typedef ${this.declaration(type, name)};\n\n`;
    if (!this.arrayNames.has(name)) this.declarations += declaration;
    this.arrayNames.add(name);
    return name;
  }

  /** A global name that nothing in the IR has. */
  extraName(wanted: string): string {
    const { extraNames } = this.context;
    if (!extraNames.has(wanted)) extraNames.set(wanted, structOf(wanted, []));
    return this.names.ofStruct(extraNames.get(wanted) as Type);
  }

  sizes({ kind, count, countValue, element }: Type): string {
    if (kind !== TypeKind.Array) return "";
    return `[${(countValue && this.names.of(countValue)) ?? (count || "")}]${this.sizes(element)}`;
  }

  member(struct: Type, index: number): string {
    return this.names.ofMember(this.context.structs.canonical(struct), index);
  }

  packingOf(struct: Type): Packing | undefined {
    return this.context.packings.get(this.context.structs.canonical(struct));
  }

  /** A member's declaration, without what follows its name. */
  memberDeclaration(struct: Type, index: number): string {
    const { type, position } = struct.members[index];
    const isRowMajor = this.packingOf(struct)?.rowMajor[index];
    const isOriented = isRowMajor !== undefined && withoutArrays(type).kind === TypeKind.Matrix;
    // A column of the IR is a row of HLSL, so the two words swap.
    const orientation = isOriented ? (isRowMajor ? "column_major " : "row_major ") : "";
    return this.mark(position) + orientation + this.declaration(type, this.member(struct, index));
  }

  private baseName(type: Type): string {
    let spelling = this.spellings.get(type);
    if (spelling === undefined) this.spellings.set(type, (spelling = this.spell(type)));
    return spelling;
  }

  private spell(type: Type): string {
    const { context, position } = this;
    switch (type.kind) {
      case TypeKind.Void:
        return "void";
      case TypeKind.Struct:
        return this.struct(type);
      case TypeKind.Image:
        return textureTypeName(type) ?? context.refuse("such texture", position);
      case TypeKind.Sampler:
        return type === COMPARISON_SAMPLER ? "SamplerComparisonState" : "SamplerState";
      case TypeKind.AccelerationStructure:
        context.need(63, "ray tracing", position);
        return "RaytracingAccelerationStructure";
      case TypeKind.RayQuery:
        context.need(65, "ray queries", position);
        return "RayQuery<RAY_FLAG_NONE>";
      case TypeKind.Pointer:
        return context.refuse("buffer addresses", position);
      default:
        if (!isBasic(type)) context.refuse("type like this", position);
        checkScalar(context, type.scalar, position);
        return hlslTypeName(type);
    }
  }

  private struct(type: Type): string {
    const { structs, labels, rayPayloads } = this.context;
    if (structs.areSame(type, rayDescription())) return "RayDesc";
    const struct = structs.canonical(type);
    if (struct !== type) return this.baseName(struct);
    const { members } = struct;
    const fillers = this.packingOf(struct)?.fillers;
    const taken = members.map((_, i) => this.member(struct, i));
    let count = 0;
    const filler = (each: Type): string => {
      while (taken.includes(`padding${count}`)) count++;
      return `  ${this.declaration(each, `padding${count++}`)};\n`;
    };
    const padding = (index: number): string => fillers?.[index].map(filler).join("") ?? "";
    const lines = members.map((member, i) => {
      const label = labels.get(member);
      const declaration = this.memberDeclaration(struct, i);
      return `${padding(i)}  ${label ? `${label.qualifiers}${declaration} : ${label.semantic}` : declaration};\n`;
    });
    const body = lines.join("") + padding(members.length) || "  int unused;\n";
    const name = this.names.ofStruct(struct);
    this.declarations += `struct ${rayPayloads.has(struct) ? "[raypayload] " : ""}${name} {\n${body}};\n\n`;
    return name;
  }
}
