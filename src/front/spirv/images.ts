// SPIR-V allows uses of images that no graphics API has, and that the IR has no way to say.
import type { Instruction } from "../../ir/instruction.js";
import { TypeKind } from "../../ir/types.js";
import { Dim, Op } from "../../spirv/grammar/enums.generated.js";

/** An image whose Sampled operand is 0 is read as a sampled one, so it must be used as one. */
const UNDECIDED = "using an image whose Sampled operand is 0 as a storage image";

/** The feature that an instruction needs, if it is one of those. */
export function unsupportedImageUse({ op, operands }: Instruction): string | undefined {
  switch (op) {
    case Op.ImageWrite:
      if (operands[1].type.scalar.kind === TypeKind.Float)
        return "writing a texel at a float coordinate";
      return operands[0].type.image?.storage ? undefined : UNDECIDED;
    case Op.ImageRead:
    case Op.ImageSparseRead:
      return operands[0].type.image?.storage ? undefined : UNDECIDED;
    case Op.ImageQuerySize: {
      const { image } = operands[0].type;
      return image && !image.storage && !image.multisampled && image.dim <= Dim.Cube
        ? UNDECIDED
        : undefined;
    }
    default:
      return undefined;
  }
}
