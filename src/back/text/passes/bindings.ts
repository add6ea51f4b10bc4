import { bind, groupOf, isBound, isResource, slotOf } from "../../../ir/resources.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

/** For a target that wants a binding on every resource. One without takes the first free one of its set. */
export function bindTheUnbound({ module: { globals } }: TextContext): false {
  const resources = globals.filter(
    (variable) => isResource(variable) && variable.type.storage !== StorageClass.PushConstant,
  );
  const taken = new Set(resources.filter(isBound).map(slotOf));
  const nextBindings = new Map<number, number>();
  for (const resource of resources.filter((each) => !isBound(each))) {
    const group = groupOf(resource);
    let binding = nextBindings.get(group) ?? 0;
    do bind(resource, group, binding++);
    while (taken.has(slotOf(resource)));
    nextBindings.set(group, binding);
  }
  return false;
}
