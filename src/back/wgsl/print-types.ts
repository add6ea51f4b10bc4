// Spells types, and remembers the structs that then need a declaration.
import { unsupported } from "../../base/diagnostics.js";
import { NOWHERE, type Position } from "../../base/sources.js";
import type { Instruction } from "../../ir/instruction.js";
import { containsType, isBasic, isHandle, type Type, TypeKind } from "../../ir/types.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Names } from "../text/print/names.js";
import type { Marker } from "../text/print/source-map.js";
import { attributesOf } from "./attributes.js";
import type { WgslContext } from "./context.js";
import { basicTypeName, checkScalar, samplerName, textureName } from "./types.js";

const MAX_ELEMENTS = 65535;

const isTooLong = ({ count }: Type): boolean => count > MAX_ELEMENTS;

export class TypePrinter {
  /** Where to report a type that WebGPU lacks. */
  position: Position = NOWHERE;
  /** The declarations so far, each after those that it uses. */
  declarations = "";
  private readonly fitting = new Set<Type>();
  private readonly spellings = new Map<Type, string>();

  constructor(
    private readonly context: WgslContext,
    private readonly names: Names,
    private readonly constants: readonly Instruction[],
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

  /** For what a variable or a value outside storage buffers holds. */
  checkSize(type: Type): void {
    if (isBasic(type) || this.fitting.has(type)) return;
    if (containsType(type, isTooLong))
      unsupported(
        `outside storage buffers, WebGPU's arrays have at most ${MAX_ELEMENTS} elements`,
        this.position,
      );
    this.fitting.add(type);
  }

  private spell(type: Type): string {
    const { kind, element, count, countValue } = type;
    if (isBasic(type)) {
      if (Math.max(count, element.count) > 4)
        unsupported("WebGPU has no vectors this long", this.position);
      checkScalar(type.scalar, this.position);
      if (type.scalar.width === 16) this.context.enables.add("f16");
      return basicTypeName(type);
    }
    if (kind === TypeKind.Array) {
      const isNamed = countValue && this.constants.includes(countValue);
      const size = isNamed ? this.names.of(countValue) : count;
      return `array<${this.name(element)}${size ? `, ${size}` : ""}>`;
    }
    if (kind === TypeKind.Struct) return this.struct(type);
    if (kind === TypeKind.Sampler) return samplerName(type);
    if (kind === TypeKind.Image) return textureName(type);
    if (kind === TypeKind.Atomic) return `atomic<${this.name(element)}>`;
    if (kind !== TypeKind.Pointer)
      return unsupported("WebGPU has nothing like this type", this.position);
    if (type.storage === StorageClass.PhysicalStorageBuffer)
      unsupported("WebGPU has no buffer addresses", this.position);
    return isHandle(element) ? this.name(element) : `ptr<function, ${this.name(element)}>`;
  }

  private struct(type: Type): string {
    const { structs } = this.context;
    const struct = structs.canonical(type);
    if (struct !== type) return this.name(struct);
    // WGSL has no empty structs.
    let members = struct.members.length === 0 ? "  unused: u32,\n" : "";
    struct.members.forEach((member, i) => {
      const declaration = `${this.names.ofMember(struct, i)}: ${this.name(member.type)}`;
      members += `  ${this.mark(member.position)}${attributesOf(this.context, member)}${declaration},\n`;
    });
    const name = this.names.ofStruct(struct);
    this.declarations += `struct ${name} {\n${members}}\n\n`;
    return name;
  }
}
