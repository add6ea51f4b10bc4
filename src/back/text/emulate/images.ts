// The images that are another kind under a different name: a cube that is written is an array of its
// faces, and an input attachment is a texture that is read at the fragment's own place.
import type { Builder } from "../../../ir/builder.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { composite, term } from "../../../ir/emit/term.js";
import type { Instruction } from "../../../ir/instruction.js";
import { has, OpTrait } from "../../../ir/traits.js";
import { F32, I32, imageOf, type ImageShape, pointerTo, vectorOf } from "../../../ir/types.js";
import { sharedInput } from "../../../ir/varyings.js";
import { rewriteModule } from "../../../ir/walk.js";
import { BuiltIn, Dim, Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

const FACES = 6;

function sizeOfCube(builder: Builder, { type, operands }: Instruction): Instruction {
  const size = term(builder, builder.emit(Op.ImageQuerySize, vectorOf(type.scalar, 3), operands));
  const side = size.slice(0, 2);
  return (type.count === 2 ? side : composite(builder, type, [side, size.at(2).over(FACES)])).value;
}

function readAttachment(builder: Builder, { type, operands }: Instruction): Instruction {
  const position = term(
    builder,
    builder.load(sharedInput(builder.module, BuiltIn.FragCoord, vectorOf(F32, 4))),
  );
  const place = position.slice(0, 2).emit(Op.ConvertFToS, vectorOf(I32, 2));
  // The coordinate that it had can only be zero.
  return builder.emit(Op.ImageFetch, type, [operands[0], place.value, ...operands.slice(2)]);
}

export function replaceImages({ module, changes }: TextContext): void {
  const replaced = new Map<Instruction, Dim>();
  for (const variable of module.globals) {
    const { image, element } = variable.type.element;
    if (!image?.storage || (image.dim !== Dim.Cube && image.dim !== Dim.SubpassData)) continue;
    const isCube = image.dim === Dim.Cube;
    const shape: ImageShape = { ...image, dim: Dim.Dim2D, arrayed: isCube, storage: isCube };
    variable.type = pointerTo(imageOf(element, shape), variable.type.storage);
    if (!isCube)
      changes.origins.set(variable, { ...changes.originOf(variable), kind: "input-attachment" });
    replaced.set(variable, image.dim);
  }
  if (replaced.size === 0) return;
  const rewriter = keepingNames((instruction, builder) => {
    const { op, operands } = instruction;
    const dim = has(op, OpTrait.Image) && replaced.get(operands[0]);
    if (dim === Dim.SubpassData) return readAttachment(builder, instruction);
    return dim === Dim.Cube && op === Op.ImageQuerySize
      ? sizeOfCube(builder, instruction)
      : undefined;
  });
  rewriteModule(module, rewriter);
}
