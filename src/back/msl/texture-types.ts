// Gives a texture the type that its uses need: in Metal it says whether it holds depth, and how it
// is accessed.

import { Instruction } from "../../ir/instruction.js";
import { rootOf } from "../../ir/pointers.js";
import {
  F32,
  imageOf,
  type ImageShape,
  isHandle,
  Type,
  TypeKind,
  withoutArrays,
} from "../../ir/types.js";
import { Use } from "../../ir/uses.js";
import { walkModule } from "../../ir/walk.js";
import { Dim, Op } from "../../spirv/grammar/enums.generated.js";
import { isCoherent } from "../text/passes/memory-qualifiers.js";
import { isResourceArray } from "../text/passes/resource-arrays.js";
import { separateSamplers } from "../text/passes/separate-samplers.js";
import { MslContext } from "./context.js";
import { isAttachment } from "./types.js";

function shapeProblem({
  dim,
  arrayed,
  multisampled,
  storage,
  depth,
}: ImageShape): string | undefined {
  if (dim === Dim.SubpassData) return multisampled ? "multisampled input attachments" : undefined;
  if (storage && multisampled) return "multisampled storage textures";
  if (arrayed && (dim === Dim.Dim3D || dim === Dim.Buffer)) return "such arrays of textures";
  const isFlat = dim === Dim.Dim2D || dim === Dim.Rect;
  return depth === 1 && !isFlat && dim !== Dim.Cube ? "1D or 3D depth textures" : undefined;
}

function textureType(
  context: MslContext,
  variable: Instruction,
  use: Use,
  isNeeded: boolean,
): Type {
  const declared = withoutArrays(variable.type.element);
  const { image, element: texel } =
    declared.kind === TypeKind.SampledImage ? declared.element : declared;
  const { dim, storage, depth } = image as ImageShape;
  const canBeDepth = texel === F32 && !storage && (dim === Dim.Dim2D || dim === Dim.Cube);
  const isDepth =
    use & Use.Compared ||
    (depth === 1 && canBeDepth && (context.isFromWgsl || !(use & Use.SampledFreely)));
  const access = use & Use.Written ? (use & Use.Read ? "read-write" : "write") : "read";
  const shape: ImageShape = {
    ...(image as ImageShape),
    depth: isDepth ? 1 : 0,
    access: storage ? access : undefined,
  };
  const problem =
    shapeProblem(shape) ??
    (texel.width === 8 || texel.width === 64 ? `${texel.width}-bit texels` : undefined);
  if (problem && isNeeded)
    context.refuse(`${problem}, such as '${variable.name}'`, variable.position);
  if (isNeeded && dim === Dim.SubpassData)
    context.need(2.3, "input attachments", variable.position);
  return imageOf(isDepth ? F32 : texel, shape);
}

function makeCoherent(context: MslContext, texture: Instruction): void {
  if (context.mayUse(3.2)) return void context.coherentTextures.add(texture);
  const difference = `Metal ${context.options.mslVersion} has no textures that are coherent between threadgroups`;
  context.diagnostics.inexact(
    "memory-order",
    difference,
    texture.position,
    "use an mslVersion of 3.2",
  );
}

export function typeTextures(context: MslContext): void {
  const atomic = new Set<Instruction>();
  if (context.scan.finds(Op.ImageTexelPointer))
    walkModule(
      context.module,
      ({ op, operands }) => op === Op.ImageTexelPointer && atomic.add(rootOf(operands[0])),
    );
  separateSamplers(context, (variable, use, isNeeded) => {
    if (!withoutArrays(variable.type.element).image) return undefined;
    const isAtomic = atomic.has(variable);
    const type = textureType(
      context,
      variable,
      isAtomic ? Use.Read | Use.Written : use,
      isNeeded || isAtomic,
    );
    const isSeenByOthers =
      use & Use.Read && type.image?.access === "read-write" && isCoherent(variable);
    if (isSeenByOthers && !context.isFromWgsl) makeCoherent(context, variable);
    return type;
  });
}

/** Metal has arrays of textures and of samplers, with one index. */
export function needsSplitting(variable: Instruction): boolean {
  if (!isResourceArray(variable)) return false;
  const { element } = variable.type.element;
  return !isHandle(element) || isAttachment(variable);
}
