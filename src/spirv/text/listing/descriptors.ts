// What a listing puts in parentheses after an id, as in `7(fvec4)`. It shows from the instruction
// that gives it onward.
import type { Decoder } from "../../binary/decoder.js";
import { FPEncoding, Op } from "../../grammar/enums.generated.js";

const ENCODED_FLOATS: Readonly<Record<number, string | undefined>> = {
  [FPEncoding.BFloat16KHR]: "bfloat16_t",
  [FPEncoding.Float8E4M3EXT]: "floate4m3_t",
  [FPEncoding.Float8E5M2EXT]: "floate5m2_t",
};

const FIXED: Readonly<Record<number, string | undefined>> = {
  [Op.TypeBool]: "bool",
  [Op.TypeStruct]: "struct",
  [Op.TypePointer]: "ptr",
  [Op.TypeUntypedPointerKHR]: "ptr",
};

const SHOWN_WIDTHS = [8, 16, 64];
const SHOWN_COUNTS = [2, 3, 4, 8, 16, 32];

function scalarDescriptor(base: string, width: number): string {
  return SHOWN_WIDTHS.includes(width) ? `${base}${width}_t` : base;
}

function vectorDescriptor(component: string, count: number): string {
  const letters = component.startsWith("bf") ? "bf" : component.slice(0, 1);
  const width = SHOWN_WIDTHS.filter((bits) => component.includes(`${bits}`)).join("");
  return `${letters}${width}vec${SHOWN_COUNTS.includes(count) ? count : ""}`;
}

export class Descriptors {
  private readonly byId = new Map<number, string>();

  /** Such as `12` or `12(color)`. */
  show(id: number): string {
    const descriptor = this.byId.get(id);
    return descriptor ? `${id}(${descriptor})` : `${id}`;
  }

  learnFrom(instruction: Decoder): void {
    const { op, resultId } = instruction;
    if (op === Op.Name || op === Op.ExtInstImport) {
      this.byId.set(instruction.word(0), instruction.string(1));
    } else if (resultId !== 0 && !this.byId.get(resultId)) {
      const descriptor = this.describeType(instruction);
      if (descriptor) this.byId.set(resultId, descriptor);
    }
  }

  private describeType(type: Decoder): string | undefined {
    switch (type.op) {
      case Op.TypeInt:
        return scalarDescriptor("int", type.word(1));
      case Op.TypeFloat:
        if (type.operandCount > 2) return ENCODED_FLOATS[type.word(2)];
        return scalarDescriptor("float", type.word(1));
      case Op.TypeVector:
        return vectorDescriptor(this.byId.get(type.word(1)) ?? "", type.word(2));
      default:
        return FIXED[type.op];
    }
  }
}
