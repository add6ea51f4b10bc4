// Gives textures and samplers the variables and the types that HLSL has for them.

import { Flag, Instruction } from "../../ir/instruction.js";
import { isAccessChain, rootOf } from "../../ir/pointers.js";
import {
  F32,
  imageOf,
  type ImageShape,
  intType,
  Type,
  TypeKind,
  withoutArrays,
} from "../../ir/types.js";
import { Use } from "../../ir/uses.js";
import { walkModule } from "../../ir/walk.js";
import { Dim, ImageFormat, Op } from "../../spirv/grammar/enums.generated.js";
import { replaceImages } from "../text/emulate/images.js";
import { markNonUniformIndices } from "../text/passes/non-uniform.js";
import { separateSamplers } from "../text/passes/separate-samplers.js";
import { HlslContext } from "./context.js";
import { textureTypeName } from "./types.js";

/** Each use of these must know its variable, which decides their type. */
export const isUnpassable = ({ image }: Type): boolean => image?.storage === true;

/** HLSL says so at an index, which lowerings replace. So it is noted for the whole array. */
export function findNonUniformArrays(context: HlslContext): false {
  markNonUniformIndices(context);
  walkModule(context.module, (each) => {
    if (each.flags & Flag.NonUniform && isAccessChain(each)) context.nonUniform.add(rootOf(each));
  });
  return false;
}

/** Direct3D's atomics need an image of one channel. */
function atomicFormat({ kind, width, signed }: Type): ImageFormat {
  if (kind === TypeKind.Float) return ImageFormat.R32f;
  if (width === 64) return signed ? ImageFormat.R64i : ImageFormat.R64ui;
  return signed ? ImageFormat.R32i : ImageFormat.R32ui;
}

export function declareHandles(context: HlslContext): void {
  const atomic = new Set<Instruction>();
  if (context.scan.finds(Op.ImageTexelPointer))
    walkModule(
      context.module,
      ({ op, operands }) => op === Op.ImageTexelPointer && atomic.add(rootOf(operands[0])),
    );
  const { usedGlobals } = context.scan;
  replaceImages(context);
  separateSamplers(context, (variable, use) => {
    const isNeeded = usedGlobals.includes(variable);
    const declared = withoutArrays(variable.type.element);
    const { element, image } =
      declared.kind === TypeKind.SampledImage ? declared.element : declared;
    const shape = { ...(image as ImageShape) };
    if (atomic.has(variable)) shape.format = atomicFormat(element);
    else if (shape.storage && !(use & Use.Read)) shape.access = "write";
    const type = imageOf(
      element.kind === TypeKind.Float ? F32 : intType(Math.max(element.width, 32), element.signed),
      shape,
    );
    if (isNeeded && shape.storage && shape.multisampled)
      context.need(67, "multisampled storage images", variable.position);
    if (textureTypeName(type)) return type;
    if (!isNeeded) return undefined;
    const what = shape.dim === Dim.Rect ? "rectangle textures" : "such image";
    return context.refuse(what, variable.position);
  });
}
