// The methods, members and subscripts of HLSL's objects.
import { lazy } from "../../../base/lazy.js";
import { didYouMean } from "../../../base/suggest.js";
import { VOID } from "../../../ir/types.js";
import { Dim } from "../../../spirv/grammar/enums.generated.js";
import type { Context } from "../state/context.js";
import { Typed } from "../state/typed.js";
import { Form, HlslType } from "../state/types.js";
import { Family, type ObjectKind } from "../syntax/objects.js";
import { toIndex } from "../values/conversions.js";
import { callPointerMethod } from "./addresses.js";
import { structuredElement, structuredMethods } from "./buffers.js";
import { byteMethods } from "./bytes.js";
import { type Call, type Method, noSuchMethod, tableOfRows } from "./call.js";
import { queryMethods } from "./rays.js";
import { samplingMethods } from "./sampling.js";
import { streamMethods } from "./stages.js";
import { texelAt, texelMethods } from "./texels.js";

export const methods = lazy((): Partial<Record<Family, Map<string, Method>>> => ({
  [Family.Texture]: tableOfRows([...samplingMethods(), ...texelMethods()]),
  [Family.Structured]: tableOfRows(structuredMethods()),
  [Family.Bytes]: tableOfRows(byteMethods()),
  [Family.Stream]: tableOfRows(streamMethods()),
  [Family.RayQuery]: tableOfRows(queryMethods()),
}));

export function callMethod(call: Call, object: Typed): Typed {
  if (object.type.pointee) return callPointerMethod(call, object);
  const table = methods()[(object.type.object as ObjectKind).family];
  const method =
    table?.get(call.name) ??
    noSuchMethod(call, object, didYouMean(call.name, [...(table?.keys() ?? [])]));
  return method(call, object);
}

/** `texture.mips[level][place]` and `texture.sample[index][place]` */
export function objectMember(c: Context, object: Typed, name: string): Typed | undefined {
  const kind = object.type.object;
  if (kind?.family !== Family.Texture || name !== (kind.multisampled ? "sample" : "mips"))
    return undefined;
  const indexed = (subscript: (index: Typed) => Typed): Typed =>
    new Typed(
      new HlslType(Form.Other, `${object.type.name}.${name}`, VOID),
      c.tree.sequence([]),
    ).with({ subscript });
  return indexed((level) => indexed((place) => texelAt(c, object, place, level)));
}

export function objectSubscript(c: Context, object: Typed, index: Typed): Typed {
  const { family, dim, isQueue } = object.type.object as ObjectKind;
  if (family === Family.Texture && dim !== Dim.Cube && dim !== Dim.SubpassData)
    return texelAt(c, object, index);
  if (family === Family.Structured && !isQueue)
    return structuredElement(c, object, toIndex(c, index));
  return c.fail("not-indexable", `${object.type.name} cannot be indexed`);
}
