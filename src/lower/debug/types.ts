// Describes types as they lie in the module, under the names of the source's language.
import { NOWHERE } from "../../base/sources.js";
import { Debug, type DebugInfo } from "../../ir/debug.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { BOOL, containsType, NO_OFFSET, type Type, TypeKind } from "../../ir/types.js";
import { SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import type { Files } from "./files.js";

const enum Encoding {
  Boolean = 2,
  Float = 3,
  Signed = 4,
  Unsigned = 6,
}

export const enum DebugFlag {
  None = 0,
  Public = 3,
  Local = 1 << 2,
  Definition = 1 << 3,
  ForwardDeclaration = 1 << 4,
  Artificial = 1 << 5,
}

const STRUCT_TAG = 1;

function scalarName({ kind, width, signed, encoding }: Type, language: SourceLanguage): string {
  if (kind === TypeKind.Bool) return "bool";
  const family = kind === TypeKind.Float ? "float" : signed ? "int" : "uint";
  if (encoding || language === SourceLanguage.WGSL) return encoding ?? `${family[0]}${width}`;
  if (width === 32) return family;
  return family === "float" && width === 64 ? "double" : `${family}${width}_t`;
}

const HANDLE_NAMES: Partial<Record<TypeKind, string>> = {
  [TypeKind.Image]: "image",
  [TypeKind.Sampler]: "sampler",
  [TypeKind.SampledImage]: "sampled.image",
  [TypeKind.AccelerationStructure]: "acceleration.structure",
  [TypeKind.RayQuery]: "ray.query",
};

export class TypeDescriber {
  private readonly nodes = new Map<Type, Instruction>();
  private none: Instruction | undefined = undefined;

  constructor(
    private readonly module: Module,
    private readonly debug: DebugInfo,
    private readonly files: Files,
    private readonly language: SourceLanguage,
  ) {}

  of(type: Type): Instruction {
    let node = this.nodes.get(type);
    if (!node) this.nodes.set(type, (node = this.describe(type)));
    return node;
  }

  private describe(type: Type): Instruction {
    const { module, debug } = this;
    const { kind, element, count, width } = type;
    switch (kind) {
      case TypeKind.Void:
        return module.typeOperand(type);
      case TypeKind.Bool:
      case TypeKind.Int:
      case TypeKind.Float: {
        const ofNumber =
          kind === TypeKind.Float
            ? Encoding.Float
            : type.signed
              ? Encoding.Signed
              : Encoding.Unsigned;
        const encoding = kind === TypeKind.Bool ? Encoding.Boolean : ofNumber;
        return debug.node(
          Debug.TypeBasic,
          scalarName(type, this.language),
          width || 32,
          encoding,
          DebugFlag.None,
        );
      }
      case TypeKind.Vector:
        return debug.node(count > 4 ? Debug.TypeArray : Debug.TypeVector, this.of(element), count);
      case TypeKind.Matrix:
        return debug.node(Debug.TypeMatrix, this.of(element), count, module.constant(BOOL, true));
      case TypeKind.Array:
        return debug.node(Debug.TypeArray, this.of(element), type.countValue ?? count);
      case TypeKind.Struct:
        return this.struct(type);
      case TypeKind.Pointer:
        return debug.node(Debug.TypePointer, this.of(element), type.storage, DebugFlag.None);
      default:
        return this.opaque(type.name || `type.${HANDLE_NAMES[kind] ?? "opaque"}`, DebugFlag.Public);
    }
  }

  private struct(type: Type): Instruction {
    const { debug, files } = this;
    const { name, members, size } = type;
    // A pointer among its members may lead back to it, and a node can name only earlier ones.
    if (
      members.some((member) => containsType(member.type, ({ kind }) => kind === TypeKind.Pointer))
    )
      this.nodes.set(type, this.opaque(name, DebugFlag.Public | DebugFlag.ForwardDeclaration));
    const parts = members.map(({ name, type, position, offset }) => {
      const bits = offset === NO_OFFSET ? 0 : offset * 8;
      return debug.node(
        Debug.TypeMember,
        name,
        this.of(type),
        ...files.locate(position),
        bits >>> 0,
        0,
        DebugFlag.Public,
      );
    });
    const at = files.locate(members[0]?.position ?? NOWHERE);
    return debug.node(
      Debug.TypeComposite,
      name,
      STRUCT_TAG,
      ...at,
      files.unit,
      name,
      (size * 8) >>> 0,
      DebugFlag.Public,
      ...parts,
    );
  }

  /** The set marks a type without members by a leading `@`. */
  private opaque(name: string, flags: DebugFlag): Instruction {
    const { debug, files } = this;
    const none = (this.none ??= debug.node(Debug.InfoNone));
    return debug.node(
      Debug.TypeComposite,
      name,
      STRUCT_TAG,
      ...files.locate(NOWHERE),
      files.unit,
      `@${name}`,
      none,
      flags,
    );
  }
}
