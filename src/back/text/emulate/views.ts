// Several buffers at one binding are views of the same bytes. A target that allows one variable for a
// binding gets the first of them.
import type { Instruction } from "../../../ir/instruction.js";
import { isBuffer, slotOf } from "../../../ir/resources.js";
import { reachableFrom } from "../../../ir/walk.js";
import type { TextContext } from "../context.js";

/** The buffers that share a place, where some entry point uses more than one of them. */
function findViews({ module, changes }: TextContext): Instruction[][] {
  const places = new Map<string, Instruction[]>();
  for (const buffer of module.globals.filter(isBuffer)) {
    const { element } = changes.originOf(buffer);
    const key = `${buffer.type.storage} ${slotOf(buffer)} ${element.some(Boolean) ? element : ""}`;
    places.set(key, [...(places.get(key) ?? []), buffer]);
  }
  const usage = module.entryPoints.map((entry) => {
    const named = new Set(reachableFrom(module, [entry.fn]).globals);
    return (buffer: Instruction) => named.has(buffer) || changes.isDeclaredUse(entry, buffer);
  });
  const groups = [...places.values()];
  // Two arrays that clash in one element are joined in all, so that their bindings stay in a row.
  const clashing = new Set(
    groups
      .filter((views) => usage.some((uses) => views.filter(uses).length > 1))
      .flat()
      .map(slotOf),
  );
  return groups.filter((views) => views.length > 1 && clashing.has(slotOf(views[0])));
}

/** Leaves only the first of each list among the globals. The code still names the others. */
export function joinViews(context: TextContext): Instruction[][] {
  const { module, changes } = context;
  const lengthOf = (view: Instruction): number => changes.originOf(view).source.type.element.count;
  const groups = findViews(context);
  for (const views of groups) {
    const [owner, ...others] = views.sort((a, b) => lengthOf(b) - lengthOf(a));
    changes.origins.set(owner, { ...changes.originOf(owner), views: others });
    module.globals = module.globals.filter((each) => !others.includes(each));
  }
  return groups;
}
