// Gives locations and bindings to what has none, in declaration order, and checks those that were
// given. The stages of a program are done together, so that one name gets one number.
import { fail } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import {
  type Annotated,
  decorate,
  decorationValue,
  hasDecoration,
} from "../../../ir/annotations.js";
import { isScalarOrVector, type Type, withoutArrays } from "../../../ir/types.js";
import { locationCount } from "../../../ir/varyings.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { Variable } from "../../shared/tree.js";
import { hasGlPrefix } from "../state/names.js";
import type { Unit } from "../state/unit.js";

import { locatedType } from "./varyings.js";

const MAX_LOCATIONS = 4096;
const ALL_COMPONENTS = 0b1111;

/** Blocks match by their block's name, and anything else by its own. */
function linkName({ name, type }: Variable): string {
  const element = withoutArrays(type);
  return element.isBlock ? `block ${element.name}` : name;
}

interface Varying {
  readonly unit: Unit;
  readonly variable: Variable;
  /** Without the array that has an element for each vertex. */
  readonly type: Type;
}

function varyingsOf(unit: Unit, storage: StorageClass): Varying[] {
  const varyings: Varying[] = [];
  for (const variable of unit.globals) {
    if (variable.storage !== storage || hasDecoration(variable, Decoration.BuiltIn)) continue;
    if (hasGlPrefix(withoutArrays(variable.type).name)) continue;
    varyings.push({ unit, variable, type: locatedType(unit, variable) });
  }
  return varyings;
}

/** The components that one side of an interface uses at each location. */
class Locations {
  private readonly used: number[] = [];

  isFree(first: number, count: number): boolean {
    for (let i = 0; i < count; i++) if (this.takenAt(first + i)) return false;
    return true;
  }

  /** Whether the varying, or its members, have locations. */
  claim({ variable, type }: Varying): boolean {
    if (this.claimPart(variable, type)) return true;
    const { isBlock, members } = withoutArrays(type);
    return isBlock && members.every((member) => this.claimPart(member, member.type));
  }

  private takenAt(location: number): number {
    return location < this.used.length ? this.used[location] : 0;
  }

  private claimPart(part: Annotated & Pick<Variable, "name" | "position">, type: Type): boolean {
    const location = decorationValue(part, Decoration.Location);
    if (location === undefined) return false;
    const count = locationCount(type);
    if (location + count > MAX_LOCATIONS) {
      fail("limit-exceeded", `locations end at ${MAX_LOCATIONS - 1}`, part.position);
    }
    const element = withoutArrays(type);
    const width = isScalarOrVector(element)
      ? element.count * (element.scalar.width === 64 ? 2 : 1)
      : 4;
    const component = decorationValue(part, Decoration.Component) ?? 0;
    const mask = width >= 4 ? ALL_COMPONENTS : ((1 << width) - 1) << component;
    // The second source of dual-source blending has locations of its own.
    const first = location + (decorationValue(part, Decoration.Index) ?? 0) * MAX_LOCATIONS;
    for (let at = first; at < first + count; at++) {
      const taken = this.takenAt(at);
      if (taken & mask) {
        const message = `'${part.name}' overlaps another at location ${at % MAX_LOCATIONS}`;
        fail("location-overlap", message, part.position);
      }
      while (this.used.length < at) this.used.push(0);
      this.used[at] = taken | mask;
    }
    return true;
  }
}

/** `sides` are one stage's outputs and the next one's inputs, or just one of those. */
function assignLocations(sides: readonly Varying[][]): void {
  const taken = mapped(sides, () => new Locations());
  const missing = mapped(sides, (side, i) => side.filter((varying) => !taken[i].claim(varying)));
  if (missing.every(({ length }) => length === 0)) return;

  const known = new Map<string, number | undefined>();
  const unplaced = new Set(missing.flat());
  for (const varying of sides.flat()) {
    if (unplaced.has(varying)) continue;
    known.set(linkName(varying.variable), decorationValue(varying.variable, Decoration.Location));
  }
  let next = 0;
  missing.forEach((side, i) => {
    for (const varying of side) {
      const name = linkName(varying.variable);
      let location = known.get(name);
      if (location === undefined) {
        const count = Math.min(locationCount(varying.type), MAX_LOCATIONS + 1);
        while (!taken.every((locations) => locations.isFree(next, count))) next++;
        known.set(name, (location = next));
        next += count;
      }
      decorate(varying.variable, Decoration.Location, location);
      taken[i].claim(varying);
      varying.unit.assigned.push(varying.variable);
    }
  });
}

const lacksBinding = (variable: Variable): boolean =>
  hasDecoration(variable, Decoration.DescriptorSet) && !hasDecoration(variable, Decoration.Binding);

function assignBindings(units: readonly Unit[]): void {
  for (const { globals, assigned } of units)
    for (const variable of globals) if (lacksBinding(variable)) assigned.push(variable);
  const resources = units
    .flatMap(({ globals }) => globals)
    .filter((variable) => hasDecoration(variable, Decoration.DescriptorSet));

  const looseBlocks = units.flatMap(({ looseUniforms }) => looseUniforms.block ?? []);
  const keyOf = (variable: Variable): string =>
    looseBlocks.includes(variable) ? "" : `${variable.storage} ${linkName(variable)}`;
  const taken = new Set<string>();
  const known = new Map<string, readonly [set: number, binding: number]>();
  const setOf = (variable: Variable): number =>
    decorationValue(variable, Decoration.DescriptorSet) ?? 0;
  for (const variable of resources) {
    const binding = decorationValue(variable, Decoration.Binding);
    if (binding === undefined) continue;
    taken.add(`${setOf(variable)} ${binding}`);
    known.set(keyOf(variable), [setOf(variable), binding]);
  }

  const nextBindings = new Map<number, number>();
  for (const variable of [...looseBlocks, ...resources]) {
    if (hasDecoration(variable, Decoration.Binding)) continue;
    let place = known.get(keyOf(variable));
    if (!place) {
      const set = setOf(variable);
      let binding = nextBindings.get(set) ?? 0;
      while (taken.has(`${set} ${binding}`)) binding++;
      nextBindings.set(set, binding + 1);
      known.set(keyOf(variable), (place = [set, binding]));
    }
    decorate(variable, Decoration.DescriptorSet, place[0]);
    decorate(variable, Decoration.Binding, place[1]);
  }
}

/** `units` are in the order of the pipeline. */
export function assignInterface(units: readonly Unit[]): void {
  for (let i = 0; i <= units.length; i++) {
    const outputs = i > 0 ? varyingsOf(units[i - 1], StorageClass.Output) : undefined;
    const inputs = i < units.length ? varyingsOf(units[i], StorageClass.Input) : undefined;

    assignLocations(outputs && inputs ? [outputs, inputs] : [outputs ?? (inputs as Varying[])]);
  }
  if (units.some(({ globals }) => globals.some(lacksBinding))) assignBindings(units);
}
