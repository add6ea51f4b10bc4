// OpenGL packs small varyings side by side. A program that counts on it to fit gets the same here.
import { decorate, hasDecoration } from "../../../ir/annotations.js";
import { F32, isScalarOrVector, withoutArrays } from "../../../ir/types.js";
import { locationCount } from "../../../ir/varyings.js";
import { Decoration } from "../../../spirv/grammar/enums.generated.js";
import type { Variable } from "../../shared/tree.js";

/** What every device has, in WebGPU and in Vulkan. */
const PORTABLE_LOCATIONS = 16;
/** More would fit no device, even as four to a location. */
const MAX_PACKED = 128;
const COMPONENTS = 4;

/** Varyings that share a location must have one type of number, and be interpolated alike. */
function widthOf({ type, annotations }: Variable): number {
  const element = withoutArrays(type);
  const isPlain = isScalarOrVector(element) && element.scalar === F32 && annotations.length === 0;
  return isPlain ? element.count : COMPONENTS;
}

/** Places a vertex shader's outputs and a fragment shader's inputs, if they would not fit otherwise. */
export function packVaryings(variables: readonly Variable[]): void {
  const shapes = new Map<string, { first: Variable; width: number; count: number }>();
  for (const variable of variables) {
    const { name, type } = variable;
    if (hasDecoration(variable, Decoration.Location) || withoutArrays(type).isBlock) return;
    const first = shapes.get(name)?.first ?? variable;
    // Each stage must know all that a location holds, so what only one declares shares none.
    const width = first === variable ? COMPONENTS : Math.max(widthOf(first), widthOf(variable));
    shapes.set(name, { first, width, count: locationCount(type) });
  }
  const total = [...shapes.values()].reduce((sum, { count }) => sum + count, 0);
  if (total <= PORTABLE_LOCATIONS || total > MAX_PACKED) return;

  const used = new Array<number>(total).fill(0);
  for (const [name, { width, count }] of [...shapes].sort(([, a], [, b]) => b.width - a.width)) {
    const componentAt = (first: number): number => Math.max(...used.slice(first, first + count));
    const location = used.findIndex((_, first) => componentAt(first) + width <= COMPONENTS);
    const component = componentAt(location);
    used.fill(component + width, location, location + count);
    for (const variable of variables.filter((each) => each.name === name)) {
      decorate(variable, Decoration.Location, location);
      if (component > 0) decorate(variable, Decoration.Component, component);
    }
  }
}
