// Flattens one side of a stage's interface into what a parameter or a result can carry: a scalar or
// a vector at each location, and built-ins of the target's types.
import { mapped } from "../../../base/lists.js";
import type { Stage } from "../../../base/stage.js";
import { type Annotated, decorate, decorationValue, undecorate } from "../../../ir/annotations.js";
import type { Instruction } from "../../../ir/instruction.js";
import { isScalarOrVector, pointerTo, type Type, TypeKind, vectorOf } from "../../../ir/types.js";
import { builtInIn, locationOf } from "../../../ir/varyings.js";
import { keyOfPlace } from "../../../lower/program/varying-slots.js";
import { BuiltIn, Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";
import { isInterpolated, partsOfVarying, type VaryingPart } from "./varying-parts.js";

/** A scalar or vector in one of the source's variables, and where the output has it. */
export interface Leaf {
  readonly path: readonly number[];
  readonly type: Type;
  slot: Instruction;
  /** Its first component in the slot. */
  readonly component: number;
}

/** How a target has a built-in input or output. */
export interface BuiltInSlot {
  /** For its parameter or member, if the source has no name for it. */
  readonly name: string;
  /** None if it is the declared one. */
  readonly type: Type | undefined;
}

/** It refuses a built-in that code needs and the target lacks. A number is the one value that an input can have. */
export type BuiltInRule = (
  variable: Instruction,
  stage: Stage,
  isNeeded: boolean,
) => BuiltInSlot | number;

/** WGSL's limit on a function's parameters. No device comes near it. */
const MAX_SLOTS = 255;
/** The slots are variables that no function uses. They are the entry point's new `varyings`. */
export class Slots {
  readonly list: Instruction[] = [];
  readonly leaves = new Map<Instruction, Leaf[]>();
  /** The inputs that need no slot. */
  readonly constants = new Map<Instruction, number>();
  private readonly byLocation = new Map<number, Instruction>();

  constructor(
    private readonly context: TextContext,
    private readonly storage: StorageClass,
    private readonly stage: Stage,
    private readonly builtInRule: BuiltInRule,
  ) {}

  add(variable: Instruction, isNeeded: boolean): void {
    const builtIn =
      builtInIn(variable) === undefined
        ? undefined
        : this.builtInRule(variable, this.stage, isNeeded);
    if (typeof builtIn === "number") return void this.constants.set(variable, builtIn);
    const leaves = builtIn
      ? [this.builtInLeaf(variable, builtIn)]
      : mapped(partsOfVarying(variable, isScalarOrVector), (part) =>
          this.locatedLeaf(variable, part),
        ).filter((leaf) => leaf !== undefined);
    this.leaves.set(variable, leaves);
  }

  private create(source: Instruction, from: Annotated, name: string, type: Type): Instruction {
    if (this.list.length === MAX_SLOTS)
      this.context.refuse("stage with this many inputs or outputs", source.position);
    const slot = this.context.module.create(
      Op.Variable,
      pointerTo(type, this.storage),
      [],
      source.position,
    );
    slot.name = name;
    slot.annotations = from.annotations;
    this.context.changes.sourceNames.set(
      slot,
      this.context.changes.sourceNames.get(source) ?? source.name,
    );
    this.list.push(slot);
    return slot;
  }

  private builtInLeaf(variable: Instruction, builtIn: BuiltInSlot): Leaf {
    const { name } = variable;
    const declared = variable.type.element;
    const isOwnName = name !== "" && !name.startsWith("gl_");
    const slot = this.create(
      variable,
      variable,
      isOwnName ? name : builtIn.name,
      builtIn.type ?? declared,
    );
    // A sample mask is an array, of which 32 samples need one element.
    const isMask = builtInIn(variable) === BuiltIn.SampleMask && declared.kind === TypeKind.Array;
    return {
      path: isMask ? [0] : [],
      type: isMask ? declared.element : declared,
      slot,
      component: 0,
    };
  }

  /** Undefined for what the next stage does not read, and there is no room for. */
  private locatedLeaf(variable: Instruction, from: VaryingPart): Leaf | undefined {
    const { path, type, name } = from;
    const isBetweenStages = isInterpolated(this.stage, this.storage);
    const declared = {
      location: locationOf(from) ?? 0,
      component: decorationValue(from, Decoration.Component) ?? 0,
    };
    const packing = isBetweenStages && this.context.options.programBindings?.varyings;
    const packed = packing
      ? packing.get(keyOfPlace(declared.location, declared.component))
      : undefined;
    if (packing && !packed) return undefined;
    const { location, component } = packed ?? declared;
    const key = 2 * location + (decorationValue(from, Decoration.Index) ?? 0);
    let slot = this.byLocation.get(key);
    const isShared = packed ? packed.row.count > 1 : slot !== undefined || component > 0;
    slot ??= this.create(variable, from, name || `location_${location}`, type);
    this.byLocation.set(key, slot);
    if (packed) decorate(slot, Decoration.Location, location);
    undecorate(slot, Decoration.Component);
    // Text has no components here, so varyings that share a location share a whole vector. And no
    // render target has three channels.
    const isColour =
      !isBetweenStages && this.storage === StorageClass.Output && !this.context.isFromWgsl;
    if (isShared || (isColour && type.count === 3))
      slot.type = pointerTo(
        vectorOf(packed?.row.scalar ?? slot.type.element.scalar, 4),
        this.storage,
      );
    if (isShared) slot.name = `location_${location}`;
    if (isBetweenStages && type.scalar.kind === TypeKind.Int) decorate(slot, Decoration.Flat);
    return { path, type, slot, component };
  }
}
