// Takes a varying apart for a target that cannot declare it whole.
import { unsupported } from "../../../base/diagnostics.js";
import type { Stage } from "../../../base/stage.js";
import { type Annotated, decorate } from "../../../ir/annotations.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { rootOf } from "../../../ir/pointers.js";
import { childCount, childType, pointerTo, type Type } from "../../../ir/types.js";
import { isVarying, locationCount, locationOf } from "../../../ir/varyings.js";
import { walkModule } from "../../../ir/walk.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";

export interface VaryingPart extends Annotated {
  /** The indices that lead to it. */
  readonly path: readonly number[];
  readonly type: Type;
  readonly name: string;
}

/** No API has more. */
const MAX_LOCATIONS = 4096;

/** Each part has its own location, and the other decorations of all that holds it. */
export function partsOfVarying(
  variable: Instruction,
  isWhole: (type: Type) => boolean,
): VaryingPart[] {
  if (locationCount(variable.type.element) > MAX_LOCATIONS)
    unsupported("no device has a varying this large", variable.position);
  const parts: VaryingPart[] = [];
  let location = locationOf(variable) ?? 0;
  const visit = (part: VaryingPart): void => {
    const { type, path, name, annotations } = part;
    if (isWhole(type)) {
      decorate(part, Decoration.Location, location);
      location += locationCount(type);
      return void parts.push(part);
    }
    for (let i = 0; i < childCount(type); i++) {
      const member = type.members.at(i);
      visit({
        path: [...path, i],
        type: childType(type, i),
        name: `${name || "varying"}_${member?.name || i}`,
        annotations: [...(member?.annotations ?? []), ...annotations],
      });
    }
  };
  const { type, name, annotations } = variable;
  visit({ path: [], type: type.element, name, annotations });
  return parts;
}

/** Vertex attributes and render targets are not interpolated. */
export const isInterpolated = (stage: Stage, storage: StorageClass): boolean =>
  stage !== (storage === StorageClass.Input ? "vertex" : "fragment");

/** Makes these varyings private variables, for an entry point to copy in or out. */
export function makePrivate(module: Module, varyings: ReadonlySet<Instruction>): void {
  const retype = (pointer: Instruction): void => {
    pointer.type = pointerTo(pointer.type.element, StorageClass.Private);
  };
  varyings.forEach(retype);
  walkModule(
    module,
    (pointer) => isVarying(pointer) && varyings.has(rootOf(pointer)) && retype(pointer),
  );
}
