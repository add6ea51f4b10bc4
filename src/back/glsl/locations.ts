// GLSL wants a location on every input and output, and is strict about those that share one.
import { decorate, decorationValue, hasDecoration } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import { isScalarOrVector, type Type, withoutArrays } from "../../ir/types.js";
import { isArrayed, locationCount } from "../../ir/varyings.js";
import { Decoration, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { GlslContext } from "./context.js";
import { type Holder, MAX_LOCATION, varyingQualifiers } from "./qualifiers.js";

const COMPONENT_COUNT = 4;

/** What one location holds so far. */
interface Slot {
  /** A bit for each. */
  readonly components: number;
  /** The kind of number and the qualifiers, in which all its occupants must agree. */
  readonly manner: string;
}

/** The components that a type takes in one of its locations, counted from its first. */
function componentsOf(type: Type, first: number, location: number): number {
  const element = withoutArrays(type);
  if (!isScalarOrVector(element)) return (1 << COMPONENT_COUNT) - 1;
  const words = element.count * (element.scalar.width === 64 ? 2 : 1);
  const left = words - COMPONENT_COUNT * (location % locationCount(element));
  return ((1 << Math.min(left, COMPONENT_COUNT)) - 1) << first;
}

class Locations {
  private readonly slots = new Map<string, Slot>();

  constructor(private readonly context: GlslContext) {}

  /** A missing location is 0, as in the other languages, or for a member the next one. */
  place(variable: Instruction): void {
    const { context } = this;
    const { element } = variable.type;
    const type = isArrayed(variable, context.entry.stage) ? element.element : element;
    const { isBlock, members } = withoutArrays(type);
    let location = decorationValue(variable, Decoration.Location) ?? 0;
    const isPlaced = (member: Holder): boolean =>
      hasDecoration(member, Decoration.Location) || hasDecoration(member, Decoration.Component);
    if (!isBlock || !members.some(isPlaced)) {
      decorate(variable, Decoration.Location, location);
      return this.claim(variable, variable, type, varyingQualifiers(context, variable));
    }
    if (!type.isBlock) context.refuse("locations inside an array of blocks", variable.position);
    for (const member of members) {
      location = decorationValue(member, Decoration.Location) ?? location;
      decorate(member, Decoration.Location, location);
      const qualifiers =
        varyingQualifiers(context, variable, member) + varyingQualifiers(context, variable);
      this.claim(variable, member, member.type, qualifiers);
      location += locationCount(member.type);
    }
  }

  private claim(variable: Instruction, holder: Holder, type: Type, qualifiers: string): void {
    const { context, slots } = this;
    const refuse = (what: string): never => context.refuse(what, variable.position);
    const start = decorationValue(holder, Decoration.Location) ?? 0;
    const first = decorationValue(holder, Decoration.Component) ?? 0;
    const isOutput = variable.type.storage === StorageClass.Output;
    const index = isOutput ? (decorationValue(variable, Decoration.Index) ?? 0) : 0;
    const count = locationCount(type);
    if (start + count - 1 > MAX_LOCATION) refuse(`location ${start + count - 1}`);
    if (index > 1) refuse(`blend source ${index}`);
    const { kind, width } = withoutArrays(type).scalar;
    const manner = `${kind} ${width} ${qualifiers.replace("invariant ", "")}`;
    for (let i = 0; i < count; i++) {
      const key = `${variable.type.storage} ${index} ${start + i}`;
      const slot = slots.get(key) ?? { components: 0, manner };
      const components = componentsOf(type, first, i);
      if (slot.components & components) refuse(`way to overlap at location ${start + i}`);
      if (slot.manner !== manner)
        refuse(`way to mix kinds of number or interpolation at location ${start + i}`);
      slots.set(key, { components: slot.components | components, manner });
    }
  }
}

export function settleLocations(context: GlslContext, varyings: readonly Instruction[]): void {
  const locations = new Locations(context);
  for (const variable of varyings) locations.place(variable);
}
