// A stage's inputs or outputs by the places at which its neighbour finds them.
import type { Position } from "../../base/sources.js";
import { type Annotated, decorationValue, Note } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import type { EntryPoint } from "../../ir/module.js";
import type { Type } from "../../ir/types.js";
import { isArrayed, locationCount } from "../../ir/varyings.js";
import { Decoration, type StorageClass } from "../../spirv/grammar/enums.generated.js";

/** A variable or a block's member that has a location. */
interface Slot {
  readonly holder: Annotated;
  readonly variable: Instruction;
  readonly name: string;
  readonly type: Type;
  readonly position: Position;
  readonly location: number;
  readonly component: number;
}

export const INTERPOLATION = [
  Decoration.Flat,
  Decoration.NoPerspective,
  Decoration.Centroid,
  Decoration.Sample,
  Note.EitherVertex,
];

export const keyOfPlace = (location: number, component: number): string =>
  `${location}.${component}`;

/** By location and component. */
export function slotsOf({ stage, varyings }: EntryPoint, storage: StorageClass): Map<string, Slot> {
  const slots = new Map<string, Slot>();
  for (const variable of varyings.filter(({ type }) => type.storage === storage)) {
    const declared = variable.type.element;
    const whole = isArrayed(variable, stage) ? declared.element : declared;
    let location = decorationValue(variable, Decoration.Location);
    for (const holder of whole.isBlock ? whole.members : [variable]) {
      const type = holder === variable ? whole : holder.type;
      location = decorationValue(holder, Decoration.Location) ?? location;
      if (location === undefined) continue;
      const { name, position } = holder;
      const component = decorationValue(holder, Decoration.Component) ?? 0;
      slots.set(keyOfPlace(location, component), {
        holder,
        variable,
        name,
        type,
        position,
        location,
        component,
      });
      location += locationCount(type);
    }
  }
  return slots;
}

/** The first location after all that are taken. */
export function endOfLocations(entry: EntryPoint, storage: StorageClass): number {
  let end = 0;
  for (const { location, type } of slotsOf(entry, storage).values())
    end = Math.max(end, location + locationCount(type));
  return end;
}
