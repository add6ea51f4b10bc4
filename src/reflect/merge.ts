// Joins the reflections of stages that were compiled one by one.
import type { Override, Reflection, Requirements, Resource } from "./reflection.js";

function union<Item>(a: readonly Item[], b: readonly Item[]): Item[] {
  return [...new Map([...a, ...b].map((item) => [JSON.stringify(item), item])).values()];
}

function mergeResource(a: Resource, b: Resource): Resource {
  const merged = { ...a, usedBy: union(a.usedBy, b.usedBy), stages: union(a.stages, b.stages) };
  if (a.usedMembers) merged.usedMembers = union(a.usedMembers, b.usedMembers ?? []);
  if (a.samplers) merged.samplers = union(a.samplers, b.samplers ?? []);
  return merged;
}

function mergeBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => unknown,
  merge: (a: Item, b: Item) => Item,
): Item[] {
  const merged = new Map<string, Item>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    const known = merged.get(key);
    merged.set(key, known ? merge(known, item) : item);
  }
  return [...merged.values()];
}

function mergeRequirements(a: Requirements, b: Requirements): Requirements {
  const limits = { ...a.limits };
  for (const [name, amount] of Object.entries(b.limits))
    limits[name] = Math.max(amount, limits[name] ?? 0);
  return {
    features: union(a.features, b.features),
    limits,
    wgslFeatures: union(a.wgslFeatures, b.wgslFeatures),
  };
}

/** What several stages declare alike becomes one. What they declare differently stays apart. */
export function mergeReflections(stages: readonly Reflection[]): Reflection {
  const requirements = stages.flatMap((stage) => stage.requirements ?? []);
  return {
    version: 1,
    entryPoints: stages.flatMap(({ entryPoints }) => entryPoints),
    resources: mergeBy(
      stages.flatMap(({ resources }) => resources),
      ({ name, kind, group, binding, type, access }) => [name, kind, group, binding, type, access],
      mergeResource,
    ),
    overrides: mergeBy(
      stages.flatMap(({ overrides }) => overrides),
      ({ name, id, type }) => [name, id, type],
      (a, b): Override => ({ ...a, usedBy: union(a.usedBy, b.usedBy) }),
    ),
    ...(requirements.length > 0 && { requirements: requirements.reduce(mergeRequirements) }),
  };
}
