// Explicit layout: that buffer types have offsets and strides, and that their values are in order.
import {
  AddressingModel,
  Capability,
  Decoration,
  Op,
  StorageClass,
} from "../grammar/enums.generated.js";
import { isBlock } from "./instructions/types.js";
import { dataTypeOf } from "./instructions/variables.js";
import { type Decorations, findDecoration, type Instruction, type Module } from "./module.js";
import { Form, Holds, type Type } from "./type.js";
import { reject } from "./violation.js";

const enum Rules {
  /** The decorations must be there, but may have any values. */
  Any,
  Scalar,
  /** Base alignment, as std430. */
  Storage,
  /** Extended alignment, as std140. */
  Uniform,
}

const RULE_NAMES = ["explicit", "scalar block", "storage buffer", "uniform buffer"];

interface Extent {
  readonly size: number;
  readonly alignment: number;
}

/** Stands for what a pointer type points to, where the index of a struct's member could stand. */
const POINTEE = -1;

const roundUp = (size: number, alignment: number): number =>
  Math.ceil(size / alignment) * alignment;

/** Measures and checks structs under one set of rules, each once. */
class Layout {
  /** By struct id, and by the struct's own offset modulo 16, on which straddling depends. */
  private readonly extents = new Map<number, Extent>();

  constructor(
    private readonly rules: Rules,
    /** From Vulkan 1.1 on, a vector needs only the alignment of its components. */
    private readonly isRelaxed: boolean,
  ) {}

  struct(struct: Type, base = 0): Extent {
    const key = struct.declaration.id * 16 + (base % 16);
    let extent = this.extents.get(key);
    if (!extent) this.extents.set(key, (extent = this.measureStruct(struct, base % 16)));
    return extent;
  }

  pointee(pointer: Type): void {
    this.measure(pointer.element, pointer, POINTEE, 0);
  }

  private measureStruct(struct: Type, base: number): Extent {
    const { declaration } = struct;
    const members = struct.members.map((type, index) => {
      const offset = findDecoration(declaration.member(index), Decoration.Offset)?.value;
      if (offset === undefined) this.refuse(struct, index, "has no Offset");
      return { type, index, offset };
    });
    let size = 0;
    let free = 0;
    let alignment = 1;
    for (const { type, index, offset } of members.sort((a, b) => a.offset - b.offset)) {
      const extent = this.measure(type, struct, index, base + offset);
      alignment = Math.max(alignment, extent.alignment);
      if (this.rules === Rules.Any) continue;
      const isLoose = type.form === Form.Vector && this.isRelaxed && this.rules !== Rules.Scalar;
      this.expectMultiple(
        struct,
        index,
        "Offset",
        offset,
        isLoose ? type.width / 8 : extent.alignment,
      );
      const start = (base + offset) % 16;
      if (isLoose && start !== 0 && start + extent.size > 16) {
        this.refuse(struct, index, `is a vector at offset ${offset} that straddles 16 bytes`);
      }
      if (offset < free) {
        this.refuse(struct, index, `is at offset ${offset}, but the one before reaches to ${free}`);
      }
      if (type.op === Op.TypeRuntimeArray && index !== members[members.length - 1].index) {
        this.refuse(struct, index, "is a runtime array with another member at a later offset");
      }
      size = offset + extent.size;
      const isPadded =
        this.rules !== Rules.Scalar && type.form !== Form.Scalar && type.form !== Form.Vector;
      free = isPadded ? roundUp(size, extent.alignment) : size;
    }
    return { size, alignment: this.extend(alignment) };
  }

  /** `type` is that of a member, which starts at `start`. */
  private measure(type: Type, struct: Type, index: number, start: number): Extent {
    const levels: Type[] = [];
    for (let level = type; level.isArray; level = level.element) levels.push(level);
    let { size, alignment } = this.measureElement(type.unarrayed, struct, index, start);
    for (const array of levels.reverse()) {
      const stride = array.declaration.decoration(Decoration.ArrayStride);
      if (stride === undefined)
        this.refuse(struct, index, `has an array, ${array}, with no ArrayStride`);
      if (this.rules === Rules.Any) continue;
      alignment = this.extend(alignment);
      this.expectMultiple(struct, index, "ArrayStride", stride, alignment);
      if (stride < Math.max(size, 1)) {
        this.refuse(struct, index, `has an ArrayStride of ${stride} for elements of ${size} bytes`);
      }
      if (array.element.op === Op.TypeStruct) {
        // Later elements can straddle where the first does not.
        const count = Math.min(array.count, 16);
        for (let i = 1; i < count; i++) this.struct(array.element, start + i * stride);
      }
      size = array.count === 0 ? 0 : (array.count - 1) * stride + size;
    }
    return { size, alignment };
  }

  private measureElement(type: Type, struct: Type, index: number, start: number): Extent {
    if (type.op === Op.TypeStruct) return this.struct(type, start);
    if (type.form === Form.Other) return { size: 8, alignment: 8 }; // A pointer or a handle.
    if (type.form !== Form.Matrix) return this.vector(type.width || 32, type.count);
    // Only a member can say how its matrix lies, so this is the least that one can take.
    if (index === POINTEE) {
      const { size, alignment } = this.vector(type.width, 1);
      return { size: size * type.count * type.element.count, alignment };
    }
    const decorations: Decorations = struct.declaration.member(index);
    const stride = findDecoration(decorations, Decoration.MatrixStride)?.value;
    const isRowMajor = findDecoration(decorations, Decoration.RowMajor) !== undefined;
    if (stride === undefined) this.refuse(struct, index, "is a matrix with no MatrixStride");
    if (!isRowMajor && !findDecoration(decorations, Decoration.ColMajor)) {
      this.refuse(struct, index, "is a matrix with neither RowMajor nor ColMajor");
    }
    const line = this.vector(type.width, isRowMajor ? type.count : type.element.count);
    const alignment = this.extend(line.alignment);
    if (this.rules !== Rules.Any)
      this.expectMultiple(struct, index, "MatrixStride", stride, alignment);
    const lines = isRowMajor ? type.element.count : type.count;
    return { size: (lines - 1) * stride + line.size, alignment };
  }

  private vector(width: number, count: number): Extent {
    const aligned = this.rules === Rules.Scalar || count === 1 ? 1 : count === 2 ? 2 : 4;
    return { size: (width / 8) * count, alignment: (width / 8) * aligned };
  }

  private extend(alignment: number): number {
    return this.rules === Rules.Uniform ? roundUp(alignment, 16) : alignment;
  }

  private expectMultiple(
    struct: Type,
    index: number,
    name: string,
    value: number,
    of: number,
  ): void {
    if (value % of !== 0)
      this.refuse(struct, index, `has ${name} ${value}, not a multiple of ${of}`);
  }

  private refuse(struct: Type, index: number, problem: string): never {
    const layout = `${RULE_NAMES[this.rules]} layout`;
    const part = index === POINTEE ? "the pointee" : `member ${index}`;
    reject(struct.declaration, `${part} of ${struct} ${problem}, which breaks the ${layout}`);
  }
}

/** The struct that a variable or a physical pointer type lays out, if any. */
function laidOutStruct(instruction: Instruction, storage: StorageClass): Type | undefined {
  const isPointerType = instruction.op === Op.TypePointer;
  const struct = (isPointerType ? instruction.declared.element : dataTypeOf(instruction)).unarrayed;
  if (struct.op !== Op.TypeStruct) return undefined;
  switch (storage) {
    case StorageClass.PhysicalStorageBuffer:
      return struct;
    case StorageClass.Uniform:
    case StorageClass.StorageBuffer:
    case StorageClass.PushConstant:
    case StorageClass.ShaderRecordBufferKHR:
      return isBlock(struct) && !(struct.holds & Holds.Opaque) ? struct : undefined;
    case StorageClass.Workgroup: {
      const isExplicit = instruction.module.has(Capability.WorkgroupMemoryExplicitLayoutKHR);
      return isExplicit && isBlock(struct) ? struct : undefined;
    }
    default:
      return undefined;
  }
}

const isRelaxed = (module: Module): boolean =>
  module.settings.vulkan !== 0 || module.allows("relax-block-layout");

function rulesFor(module: Module, struct: Type, storage: StorageClass): Rules {
  if (!module.isVulkan || module.allows("skip-block-layout")) return Rules.Any;
  const isShared = storage === StorageClass.Workgroup;
  if (module.allows(isShared ? "workgroup-scalar-block-layout" : "scalar-block-layout"))
    return Rules.Scalar;
  if (module.allows("uniform-buffer-standard-layout")) return Rules.Storage;
  const isUniform = storage === StorageClass.Uniform && struct.declaration.has(Decoration.Block);
  return isUniform ? Rules.Uniform : Rules.Storage;
}

/** What an address leads to has a sound layout in every environment: at the least, the scalar one. */
function checkAddressedLayouts(module: Module): void {
  const rules =
    module.isVulkan && !module.allows("scalar-block-layout") ? Rules.Storage : Rules.Scalar;
  const layout = new Layout(
    module.allows("skip-block-layout") ? Rules.Any : rules,
    isRelaxed(module),
  );
  const mark = module.newMark();
  for (const { type } of module.instructions) {
    if (type.storage !== StorageClass.PhysicalStorageBuffer || type.declaration.mark === mark)
      continue;
    type.declaration.mark = mark;
    if (type.op === Op.TypePointer) layout.pointee(type);
  }
}

export function checkBlockLayouts(module: Module): void {
  if (!module.isShader) return;
  if (module.addressing === AddressingModel.PhysicalStorageBuffer64) checkAddressedLayouts(module);
  const layouts: Layout[] = [];
  for (const instruction of module.instructions) {
    if (instruction.op === Op.Function) return;
    const { isVariable, type, declared } = instruction;
    if (!isVariable && !(declared.isPointer && declared.holds & Holds.PhysicalPointer)) continue;
    const { storage } = isVariable ? type : declared;
    const struct = laidOutStruct(instruction, storage);
    if (!struct) continue;
    const rules = rulesFor(module, struct, storage);
    (layouts[rules] ??= new Layout(rules, isRelaxed(module))).struct(struct);
  }
}
