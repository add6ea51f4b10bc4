// Leaves the formats of storage images to the views that are bound. No function may take an image
// as a parameter, and none does in a module from HLSL.
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { isAccessChain, rootOf } from "../../ir/pointers.js";
import { imageOf, pointerTo, type Type, TypeKind, withoutArrays } from "../../ir/types.js";
import { walkModule } from "../../ir/walk.js";
import { ImageFormat, Op } from "../../spirv/grammar/enums.generated.js";

function withoutFormat(module: Module, type: Type): Type {
  const { element, image, kind, storage } = type;
  if (image) return imageOf(element, { ...image, format: ImageFormat.Unknown });
  const inner = withoutFormat(module, element);
  return kind === TypeKind.Pointer ? pointerTo(inner, storage) : module.arrayLike(type, inner);
}

const isStorageImage = ({ type }: Instruction): boolean =>
  withoutArrays(type.element).image?.storage === true;

export function forgetFormats(module: Module): void {
  const images = new Set(module.globals.filter(isStorageImage));
  // Vulkan allows atomics only on an image whose format is declared.
  walkModule(module, ({ op, operands }) => {
    if (op === Op.ImageTexelPointer) images.delete(rootOf(operands[0]));
  });
  walkModule(module, (each) => {
    const passesOn = each.op === Op.Load || each.op === Op.CopyObject || isAccessChain(each);
    if (passesOn && images.has(each.operands[0])) images.add(each);
  });
  for (const image of images) image.type = withoutFormat(module, image.type);
}
