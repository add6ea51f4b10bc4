// Adds to a reflection what a host needs to know in Metal's terms.

import { Instruction } from "../../ir/instruction.js";
import { containsType, isRuntimeArray } from "../../ir/types.js";
import type { MetalPlace, Reflection } from "../../reflect/reflection.js";
import { resourceKind } from "../../reflect/resources.js";
import { isInArgumentBuffer, placeOfResource, sizesIndexOf } from "./arguments.js";
import { MslContext } from "./context.js";
import { attachmentIndexOf } from "./stages.js";
import { isAttachment } from "./types.js";

function metalPlaceOf(context: MslContext, variable: Instruction): MetalPlace | undefined {
  if (isAttachment(variable))
    return { table: "color", index: attachmentIndexOf(context, variable) };
  const placed = placeOfResource(context, variable);
  if (!placed) return undefined;
  const { argument, index, sizeIndex } = placed;
  const place: MetalPlace = { table: argument.table, index };
  if (isInArgumentBuffer(context, argument)) place.argumentBuffer = argument.group;
  const declared = context.changes.declaredTypes.get(variable) ?? variable.type.element;
  if (argument.table === "buffer" && containsType(declared, isRuntimeArray))
    place.sizeIndex = sizeIndex;
  return place;
}

export function withMetalPlaces(context: MslContext, reflection: Reflection): Reflection {
  const variables = context.module.globals.filter(({ type }) => resourceKind(type));
  reflection.resources = reflection.resources.flatMap((resource, i) => {
    if (variables[i] === context.sizes) return [];
    const metal = metalPlaceOf(context, variables[i]);
    return metal ? { ...resource, metal } : resource;
  });
  reflection.entryPoints[0].metal = {
    version: context.version.toFixed(1),
    ...(context.sizes && { bufferSizes: sizesIndexOf(context) }),
  };
  return reflection;
}
