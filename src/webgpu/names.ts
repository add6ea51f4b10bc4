// Finds a reflection's resources by the names that their source gave them.
import { didYouMean } from "../base/suggest.js";
import { sizeOf } from "../reflect/data-types.js";
import type { Resource } from "../reflect/reflection.js";

export function unknownName(what: string, name: string, known: readonly string[]): TypeError {
  const hint = didYouMean(name, known);
  const all = [...new Set(known)].join(", ") || "none";
  return new TypeError(`there is no ${what} '${name}'; ${hint ?? `there are ${all}`}`);
}

/** One resource of the source, or one element of an array of them. */
export interface Slot {
  /** What it has become: a texture and its samplers, or the same buffer as each stage declares it. */
  readonly parts: Resource[];
  /** The source's name, the block's, the output's and `group:binding`. An earlier one counts more. */
  readonly names: readonly string[];
}

export type Occupant = readonly [slot: Slot, part: Resource];

/** Those at the end of the name of an array's element. */
const indicesIn = (name: string): string => /(\[\d+\])+$/.exec(name)?.[0] ?? "";

/** WebGL's `lights[1].map` is the reflection's `lights.map[1]`. */
const indicesLast = (name: string): string =>
  name.replace(/\[\d+\]/g, "") + (name.match(/\[\d+\]/g)?.join("") ?? "");

/** Each of the blocks that the source declared at a buffer's binding, as a resource of its own. */
export function withViews(resource: Resource): Resource[] {
  const { views = [], source = resource } = resource;
  const element = indicesIn(source.name);
  const all = [resource, ...views];
  return [
    resource,
    ...views.map(({ name, type }) => {
      const own = {
        name: name + element,
        kind: source.kind,
        group: source.group,
        binding: source.binding,
      };
      while (type.kind === "array" && type.stride === 0) type = type.element;
      return { ...resource, name: own.name, type, views: all, source: own };
    }),
  ];
}

export class Slots {
  readonly all: readonly Slot[];
  /** More than one, if a name is ambiguous. */
  private readonly byName = new Map<string, Slot[]>();
  private readonly byPlace = new Map<string, Occupant[]>();

  constructor(resources: readonly Resource[]) {
    const bySource = new Map<string, Slot>();
    for (const resource of resources.flatMap(withViews)) {
      const { name, kind, group, binding } = resource.source ?? resource;
      const key = [name, kind, group, binding].join();
      const { type } = resource;
      const block = type.kind === "struct" && type.name ? type.name + indicesIn(name) : "";
      const place = `${resource.group}:${resource.binding}`;
      const names = [name, block, resource.name, place];
      if (!bySource.has(key)) bySource.set(key, { parts: [], names });
      const slot = bySource.get(key) as Slot;
      slot.parts.push(resource);
      this.byPlace.set(place, [...(this.byPlace.get(place) ?? []), [slot, resource]]);
    }
    this.all = [...bySource.values()];
    const claim = ({ names }: Slot, name: string): number =>
      names.reduce((sum, each) => 2 * sum + Number(each === name), 0);
    for (const slot of this.all) {
      for (const name of new Set(slot.names.filter(Boolean))) {
        const rivals = this.byName.get(name);
        const lead = rivals ? claim(slot, name) - claim(rivals[0], name) : 1;
        if (lead > 0) this.byName.set(name, [slot]);
        else if (lead === 0) rivals?.push(slot);
      }
    }
  }

  /** The best name that leads to it and to nothing else. */
  nameOf(slot: Slot): string {
    const isOwn = (name: string): boolean => {
      const found = this.byName.get(name);
      return found?.length === 1 && found[0] === slot;
    };
    return slot.names.find(isOwn) ?? slot.names[0];
  }

  /** What the output has at a binding. */
  at(group: number, binding: number): readonly Occupant[] {
    return this.byPlace.get(`${group}:${binding}`) ?? [];
  }

  has(name: string): boolean {
    return this.byName.has(indicesLast(name));
  }

  find(name: string): Slot {
    const found = this.byName.get(name) ?? this.byName.get(indicesLast(name));
    if (found?.length === 1) return found[0];
    const names = (found ?? this.all).map((slot) => this.nameOf(slot));
    if (found)
      throw new TypeError(`several resources are named '${name}'; use ${names.join(" or ")}`);
    if (this.has(`${name}[0]`))
      throw new TypeError(`'${name}' is an array of resources, so it needs a list or an index`);
    const owner = this.all.find(({ parts: [{ type }] }) =>
      type.kind === "struct" ? type.members.some((member) => member.name === name) : false,
    );
    if (owner)
      throw new TypeError(`'${name}' is no resource, but a member of '${this.nameOf(owner)}'`);
    throw unknownName("resource", name, names);
  }

  /** The elements of an array of blocks have one type, so the array's name will do for them. */
  findBlock(name: string): Resource {
    const isArray = !this.has(name) && this.has(`${name}[0]`);
    const block = widestPart(this.find(isArray ? `${name}[0]` : name));
    if (!("size" in block.type))
      throw new TypeError(`'${name}' is a ${block.kind}, and not a block`);
    return block;
  }
}

/** A stage may declare only the start of a block. */
export const widestPart = ({ parts }: Slot): Resource =>
  parts.reduce((a, b) => (sizeOf(b.type) > sizeOf(a.type) ? b : a));

const slots = new WeakMap<readonly Resource[], Slots>();

export function slotsOf(resources: readonly Resource[]): Slots {
  let found = slots.get(resources);
  if (!found) slots.set(resources, (found = new Slots(resources)));
  return found;
}
