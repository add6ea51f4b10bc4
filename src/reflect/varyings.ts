// Lists a stage's inputs and outputs. Blocks and structs are taken apart, so that a shader reflects
// the same however it groups them.
import { type Annotated, decorationValue, hasDecoration } from "../ir/annotations.js";
import type { Instruction } from "../ir/instruction.js";
import { type Type, TypeKind } from "../ir/types.js";
import { isArrayed, locationCount } from "../ir/varyings.js";
import { Decoration, type StorageClass } from "../spirv/grammar/enums.generated.js";
import type { Describer } from "./describer.js";
import { namesOf } from "./names.js";
import type { Varying } from "./reflection.js";
import type { User } from "./user.js";

const QUALIFIERS: readonly (readonly [Decoration, Partial<Varying>])[] = [
  [Decoration.NoPerspective, { interpolation: "linear" }],
  [Decoration.Flat, { interpolation: "flat" }],
  [Decoration.Centroid, { sampling: "centroid" }],
  [Decoration.Sample, { sampling: "sample" }],
  [Decoration.Patch, { patch: true }],
];

function qualifiersOf(target: Annotated): Partial<Varying> {
  const qualifiers: Partial<Varying> = {};
  const component = decorationValue(target, Decoration.Component);
  const blendSource = decorationValue(target, Decoration.Index);
  if (component !== undefined) qualifiers.component = component;
  if (blendSource !== undefined) qualifiers.blendSource = blendSource;
  for (const [decoration, meaning] of QUALIFIERS) {
    if (hasDecoration(target, decoration)) Object.assign(qualifiers, meaning);
  }
  return qualifiers;
}

function flatten(
  variable: Instruction,
  user: User,
  { types, builtInName, changes }: Describer,
): Varying[] {
  const varyings: Varying[] = [];
  const declared = variable.type.element;
  const arrayed = isArrayed(variable, user.entry.stage);
  const used = changes?.carried.get(variable) ?? user.uses(variable);
  const sourceName = changes?.sourceNames.get(variable) ?? variable.name;
  let location: number | undefined;

  function visit(name: string, type: Type, holder: Annotated, outer: Partial<Varying>): void {
    const qualifiers = { ...outer, ...qualifiersOf(holder) };
    const builtIn = decorationValue(holder, Decoration.BuiltIn);
    location = decorationValue(holder, Decoration.Location) ?? location;
    if (type.kind === TypeKind.Struct && builtIn === undefined) {
      type.members.forEach((member, i) => {
        const used = holder === variable ? user.usesMember(variable, i) : outer.used;
        const path = name && member.name ? `${name}.${member.name}` : name || member.name;
        visit(path, member.type, member, { ...qualifiers, used });
      });
      return;
    }
    const place: Partial<Varying> = {};
    if (builtIn !== undefined) {
      place.builtin = builtInName(builtIn);
    } else if (location !== undefined) {
      place.location = location;
      location += locationCount(type);
    }
    const own = types.describe(type);
    const whole = arrayed ? types.array(declared, own) : own;
    varyings.push({
      ...namesOf(holder === variable ? sourceName : name, name),
      ...place,
      type: whole,
      used,
      ...qualifiers,
    });
  }

  const name = changes?.outputNames.get(variable) ?? variable.name;
  visit(name, arrayed ? declared.element : declared, variable, arrayed ? { arrayed } : {});
  return varyings;
}

export function reflectVaryings(
  user: User,
  storage: StorageClass,
  describer: Describer,
): Varying[] {
  return user.entry.varyings
    .filter(({ type }) => type.storage === storage)
    .flatMap((variable) => flatten(variable, user, describer));
}
