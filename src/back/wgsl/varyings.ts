// Flattens one side of a stage's interface into what WGSL allows: a scalar or a vector at each
// location, and built-ins of fixed types.
import { unsupported } from "../../base/diagnostics.js";
import type { Stage } from "../../base/stage.js";
import {
  type Annotated,
  decorate,
  decorationValue,
  hasDecoration,
  undecorate,
} from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import {
  childCount,
  childType,
  isScalarOrVector,
  pointerTo,
  type Type,
  TypeKind,
  vectorOf,
} from "../../ir/types.js";
import { builtInIn, locationCount } from "../../ir/varyings.js";
import { BuiltIn, Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { builtInValues } from "./built-in-values.js";
import type { Context } from "./context.js";
import { checkScalar } from "./types.js";

/** A scalar or vector in one of the source's variables, and where the output has it. */
export interface Leaf {
  readonly path: readonly number[];
  readonly type: Type;
  slot: Instruction;
  /** Its first component in the slot. */
  readonly component: number;
}

const MAX_CLIP_DISTANCES = 8;
/** WGSL's limit on a function's parameters. No device comes near it. */
const MAX_SLOTS = 255;
/** For the numbers in attributes. No device comes near it. */
export const MAX_INDEX = 2 ** 31 - 1;

/** The slots are variables that no function uses. They are the entry point's new `varyings`. */
export class Slots {
  readonly list: Instruction[] = [];
  readonly leaves = new Map<Instruction, Leaf[]>();
  private readonly byLocation = new Map<number, Instruction>();

  constructor(
    private readonly context: Context,
    private readonly storage: StorageClass,
    private readonly stage: Stage,
  ) {}

  /** Whether this side is between the vertex and the fragment stage. */
  private get isInterpolated(): boolean {
    return this.stage === (this.storage === StorageClass.Input ? "fragment" : "vertex");
  }

  add(variable: Instruction): void {
    const leaves: Leaf[] = [];
    this.leaves.set(variable, leaves);
    const builtIn = builtInIn(variable);
    if (builtIn !== undefined) leaves.push(this.builtInLeaf(variable, builtIn));
    else this.flatten(variable, variable.type.element, variable, variable.name, [], leaves);
  }

  attributesOf(slot: Instruction, hasDualSource: boolean): string {
    const builtIn = builtInIn(slot);
    if (builtIn !== undefined) {
      const isInvariant = builtIn === BuiltIn.Position && hasDecoration(slot, Decoration.Invariant);
      return `@builtin(${builtInValues().get(builtIn)?.name}) ${isInvariant ? "@invariant " : ""}`;
    }
    const location = `@location(${decorationValue(slot, Decoration.Location) ?? 0}) `;
    if (hasDualSource)
      return `${location}@blend_src(${decorationValue(slot, Decoration.Index) ?? 0}) `;
    return this.isInterpolated ? location + interpolationOf(slot) : location;
  }

  private create(source: Instruction, from: Annotated, name: string, type: Type): Instruction {
    checkScalar(type.scalar, source.position);
    if (this.list.length === MAX_SLOTS)
      unsupported("WebGPU has no stage with this many inputs or outputs", source.position);
    const slot = this.context.module.create(
      Op.Variable,
      pointerTo(type, this.storage),
      [],
      source.position,
    );
    slot.name = name;
    slot.annotations = from.annotations;
    this.list.push(slot);
    return slot;
  }

  private builtInLeaf(variable: Instruction, builtIn: BuiltIn): Leaf {
    const { name, position } = variable;
    const declared = variable.type.element;
    const value = builtInValues().get(builtIn);
    const isInput = this.storage === StorageClass.Input;
    const isMisplaced =
      builtIn === BuiltIn.ClipDistance
        ? isInput
        : value?.extension === "subgroups" && this.stage === "vertex";
    if (!value || isMisplaced) {
      const known = name || this.context.input.builtInName?.(builtIn);
      const side = isInput ? "input" : "output";
      unsupported(
        `WebGPU has no built-in ${side} like '${known}' in a ${this.stage} shader`,
        position,
      );
    }
    if (builtIn === BuiltIn.ClipDistance && declared.count > MAX_CLIP_DISTANCES) {
      unsupported(`WebGPU has only ${MAX_CLIP_DISTANCES} clip distances`, position);
    }
    if (value.extension) this.context.enables.add(value.extension);
    if (value.feature) this.context.requires.add(value.feature);
    const ownName = builtIn === BuiltIn.FragCoord ? "frag_coord" : value.name;
    const slot = this.create(
      variable,
      variable,
      name === "" || name.startsWith("gl_") ? ownName : name,
      value.type ?? declared,
    );
    // A sample mask is an array, of which WebGPU's 4 samples need one element.
    const isMask = builtIn === BuiltIn.SampleMask && declared.kind === TypeKind.Array;
    return {
      path: isMask ? [0] : [],
      type: isMask ? declared.element : declared,
      slot,
      component: 0,
    };
  }

  private flatten(
    variable: Instruction,
    type: Type,
    from: Annotated,
    name: string,
    path: number[],
    leaves: Leaf[],
  ): void {
    if (isScalarOrVector(type))
      return void leaves.push(this.locatedLeaf(variable, type, from, name, path));
    let location = decorationValue(from, Decoration.Location) ?? 0;
    for (let i = 0; i < childCount(type); i++) {
      const member = type.kind === TypeKind.Struct ? type.members[i] : undefined;
      const part = { annotations: [...(member?.annotations ?? []), ...from.annotations] };
      decorate(part, Decoration.Location, location);
      const partName = `${name || "varying"}_${member?.name || i}`;
      this.flatten(variable, childType(type, i), part, partName, [...path, i], leaves);
      location += locationCount(childType(type, i));
    }
  }

  private locatedLeaf(
    variable: Instruction,
    type: Type,
    from: Annotated,
    name: string,
    path: number[],
  ): Leaf {
    const location = decorationValue(from, Decoration.Location) ?? 0;
    const component = decorationValue(from, Decoration.Component) ?? 0;
    if (location > MAX_INDEX) unsupported(`WebGPU has no location ${location}`, variable.position);
    const key = 2 * location + (decorationValue(from, Decoration.Index) ?? 0);
    let slot = this.byLocation.get(key);
    const isPacked = slot !== undefined || component > 0;
    slot ??= this.create(variable, from, name || `location_${location}`, type);
    this.byLocation.set(key, slot);
    if (isPacked) {
      // WGSL has no components, so varyings that share a location share a whole vector.
      slot.type = pointerTo(vectorOf(slot.type.element.scalar, 4), this.storage);
      slot.name = `location_${location}`;
      undecorate(slot, Decoration.Component);
    }
    if (this.isInterpolated && type.scalar.kind === TypeKind.Int) decorate(slot, Decoration.Flat);
    return { path, type, slot, component };
  }
}

function interpolationOf(slot: Instruction): string {
  if (hasDecoration(slot, Decoration.Flat)) return "@interpolate(flat) ";
  const isLinear = hasDecoration(slot, Decoration.NoPerspective);
  const sampling = hasDecoration(slot, Decoration.Sample)
    ? ", sample"
    : hasDecoration(slot, Decoration.Centroid)
      ? ", centroid"
      : "";
  return isLinear || sampling
    ? `@interpolate(${isLinear ? "linear" : "perspective"}${sampling}) `
    : "";
}
