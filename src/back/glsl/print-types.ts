// Spells types, and remembers the structs and buffer references that then need a declaration.
import { NOWHERE, type Position } from "../../base/sources.js";
import type { Instruction } from "../../ir/instruction.js";
import { isRayStage } from "../../ir/stages.js";
import {
  COMPARISON_SAMPLER,
  Member,
  RAY_QUERY,
  structOf,
  type Type,
  TypeKind,
} from "../../ir/types.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Names } from "../text/print/names.js";
import type { Marker } from "../text/print/source-map.js";
import type { GlslContext } from "./context.js";
import { plainTypeName } from "./type-names.js";
import { imageTypeName, noteBasicType } from "./types.js";

export class GlslTypePrinter {
  /** Where to report a type that the target lacks. */
  position: Position = NOWHERE;
  /** The structs so far, each after those that it uses. */
  declarations = "";
  /** The blocks that addresses point to. The set grows while they are declared. */
  readonly addressed = new Set<Type>();
  private readonly structNames = new Map<Type, string>();

  constructor(
    private readonly context: GlslContext,
    private readonly names: Names,
    private readonly mark: Marker,
  ) {}

  name(type: Type): string {
    const [base, sizes] = this.split(type);
    return base + sizes;
  }

  /** A type and a name, with an array's sizes after the name. */
  declaration(type: Type, name: string): string {
    const [base, sizes] = this.split(type);
    return `${base} ${name}${sizes}`;
  }

  /** The sizes of an array of blocks. */
  sizes(type: Type): string {
    return type.kind === TypeKind.Array ? `[${this.size(type)}]${this.sizes(type.element)}` : "";
  }

  member(struct: Type, index: number): string {
    return this.names.ofMember(this.context.structs.canonical(struct), index);
  }

  /** ESSL has no arrays of arrays, so each inner one is the only member of a struct. */
  wrapperOf({ kind, element }: Type): string | undefined {
    const { wrappers } = this.context;
    const isNested = kind === TypeKind.Array && element.kind === TypeKind.Array;
    if (!isNested || this.context.has("arrays of arrays")) return undefined;
    const key = this.name(element);
    const wrapper =
      wrappers.get(key) ?? structOf(`Array_${key}`, [new Member(WRAPPED, element, NOWHERE)]);
    wrappers.set(key, wrapper);
    return this.struct(wrapper);
  }

  /** A block's name is not that of a struct with the same members. */
  blockName(key: Instruction | Type, wanted: string): string {
    const { blocks } = this.context;
    const named = blocks.get(key) ?? structOf(wanted || "Block", []);
    blocks.set(key, named);
    return this.names.ofStruct(named);
  }

  /** The lines between a struct's or a block's braces. */
  members(struct: Type, qualifiers: (member: Member, index: number) => string = () => ""): string {
    // GLSL has no empty structs.
    if (struct.members.length === 0) return "  int unused;\n";
    const lines = struct.members.map(
      (member, i) =>
        `  ${this.mark(member.position)}${qualifiers(member, i)}${this.declaration(member.type, this.member(struct, i))};\n`,
    );
    return lines.join("");
  }

  private size({ count, countValue }: Type): string {
    return (countValue && this.names.of(countValue)) ?? `${count || ""}`;
  }

  private split(type: Type): [base: string, sizes: string] {
    if (type.kind !== TypeKind.Array) return [this.baseName(type), ""];
    const wrapper = this.wrapperOf(type);
    const [base, inner] = wrapper ? [wrapper, ""] : this.split(type.element);
    return [base, `[${this.size(type)}]${inner}`];
  }

  private baseName(type: Type): string {
    const { context, position } = this;
    switch (type.kind) {
      case TypeKind.Void:
        return "void";
      case TypeKind.Struct:
        return this.struct(context.structs.canonical(type));
      case TypeKind.Image:
      case TypeKind.SampledImage:
        return (context.profile.isEs ? "highp " : "") + imageTypeName(context, type, position);
      case TypeKind.Sampler:
        return type === COMPARISON_SAMPLER ? "samplerShadow" : "sampler";
      case TypeKind.AccelerationStructure:
      case TypeKind.RayQuery: {
        const isQuery = type.kind === TypeKind.RayQuery || !isRayStage(context.entry.stage);
        context.need("ray tracing", position, isQuery ? "EXT_ray_query" : "EXT_ray_tracing");
        return type === RAY_QUERY ? "rayQueryEXT" : "accelerationStructureEXT";
      }
      case TypeKind.Pointer:
        if (type.storage !== StorageClass.PhysicalStorageBuffer)
          context.refuse("variable pointers", position);
        context.need("buffer addresses", position, "EXT_buffer_reference");
        this.addressed.add(type.element);
        return this.blockName(type.element, type.element.name);
      case TypeKind.Foreign:
        return context.refuse("type like this", position);
      default:
        noteBasicType(context, type, position);
        return plainTypeName(type);
    }
  }

  private struct(struct: Type): string {
    let name = this.structNames.get(struct);
    if (name !== undefined) return name;
    this.structNames.set(struct, (name = this.names.ofStruct(struct)));
    const members = this.members(struct);
    this.declarations += `struct ${name} {\n${members}};\n\n`;
    return name;
  }
}

/** The member of a wrapper. */
export const WRAPPED = "items";
