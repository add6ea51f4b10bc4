// `layout(descriptor_heap)`: an array of resources that is a view of a whole heap.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { undecorate } from "../../../ir/annotations.js";
import { type Type, TypeKind } from "../../../ir/types.js";
import { BuiltIn, Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Variable } from "../../shared/tree.js";
import { isObject } from "../declarations/declarators.js";
import { takeAlignment } from "../interface/blocks.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import type { Qualifiers } from "../syntax/qualifiers.js";
import type { Family } from "./family.js";
import { heapsOf, lowerHeaps } from "./heap-pointers.js";

export const HEAPS = "EXT_descriptor_heap";

const RESOURCE_STORAGE = [
  StorageClass.UniformConstant,
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
];

export function checkHeapHandle(type: Type, position: Position): void {
  if (type.kind === TypeKind.SampledImage || isObject(type))
    fail("bad-type", `a heap cannot hold ${typeName(type)}`, position, {
      hint: "keep textures and samplers apart",
    });
}

function declareView(unit: Unit, variable: Variable, { layout }: Qualifiers): void {
  const { type, storage, position } = variable;
  const stride = takeAlignment(layout, "descriptor_stride");
  if (type.kind !== TypeKind.Array || !RESOURCE_STORAGE.includes(storage))
    fail("bad-layout", "descriptor_heap is for an array of resources", position);
  checkHeapHandle(type.element, position);
  const bound = layout.take(["set", "binding"]);
  if (bound)
    fail("bad-layout", "what is in a descriptor heap has no set and no binding", bound.position);
  const heaps = heapsOf(unit);
  heaps.views.set(variable, {
    heap: type.element.kind === TypeKind.Sampler ? BuiltIn.SamplerHeapEXT : BuiltIn.ResourceHeapEXT,
  });
  // It goes after all that is deferred now, when an image has its format and a block its layout.
  unit.deferred.push(() =>
    unit.deferred.push(() => {
      const { element } = variable.storedType ?? variable.type;
      undecorate(variable, Decoration.DescriptorSet);
      if (element.isBlock) heaps.buffers.set(element, storage);
      else variable.storage = StorageClass.StorageBuffer;
      const size = stride === undefined ? heaps.sizeOf(element) : unit.module.uint(stride);
      variable.storedType = heaps.arrayOf(type, element, size);
    }),
  );
}

export const descriptorHeaps = (): Family => ({
  extensions: [[NOT_WEBGL, HEAPS]],
  layouts: [[HEAPS, "descriptor_heap descriptor_stride="]],

  qualify(unit, target, qualifiers) {
    if (target instanceof Variable && qualifiers.layout.take("descriptor_heap"))
      declareView(unit, target, qualifiers);
  },

  lowered: lowerHeaps,
});
