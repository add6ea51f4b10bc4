// The variables through which a stage talks, and their locations.
import { fail } from "../../../base/diagnostics.js";
import type { Stage } from "../../../base/stage.js";
import { decorate, Note, undecorate } from "../../../ir/annotations.js";
import { F32, type Type, TypeKind, withoutArrays } from "../../../ir/types.js";
import { locationCount } from "../../../ir/varyings.js";
import { BuiltIn, Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { Variable } from "../../shared/tree.js";
import type { Unit } from "./unit.js";

export interface Direction {
  readonly storage: StorageClass.Input | StorageClass.Output;
  /** How many vertices or primitives there are, if each varying is an array of them. */
  readonly count?: number;
  /** What each varying gets: Patch or PerPrimitiveEXT. */
  readonly decoration?: Decoration;
  readonly stream?: number;
  /** These are outputs that are declared already, which a patch constant function reads. */
  readonly isReadBack?: boolean;
}

interface Located {
  readonly variable: Variable;
  readonly direction: Direction;
  /** In upper case, without its index. Empty if it has none. */
  readonly semantic: string;
  readonly index: number;
  readonly slots: number;
  /** The components at each of its locations. */
  readonly width: number;
  /** 1 for the second source of a blend. */
  readonly source: number;
  location: number | undefined;
}

/** No device comes near it. */
const MAX_LOCATIONS = 4096;

const spelled = ({ semantic, index }: Located): string => semantic && semantic + index;

const isSameWay = (a: Direction, b: Direction): boolean =>
  a.storage === b.storage && (a.stream ?? 0) === (b.stream ?? 0);

function findOverlap(
  placed: readonly Located[],
  first: number,
  { slots, source }: Located,
): Located | undefined {
  for (const other of placed) {
    if (other.source !== source) continue;
    const start = other.location as number;
    if (start < first + slots && first < start + other.slots) return other;
  }
  return undefined;
}

function place(varying: Located, location: number, placed: Located[]): void {
  const { variable } = varying;
  decorate(variable, Decoration.Location, (varying.location = location));

  const other = findOverlap(placed, location, varying);
  if (other) {
    const at = Math.max(location, other.location as number);
    const message = `'${variable.name}' and '${other.variable.name}' both take location ${at}`;
    fail("overlapping-locations", message, variable.position);
  }
  placed.push(varying);
}

/** `given` are the outputs of the stage before. */
function placeAll(own: readonly Located[], given: readonly Located[]): void {
  const placed: Located[] = [];
  for (const each of own) {
    const location =
      each.location ??
      (each.semantic ? findSemantic(given, each.semantic, each.index)?.location : undefined);
    if (location !== undefined) place(each, location, placed);
  }
  // An input that the stage before does not give must not land on another of its outputs.
  let next = 0;
  for (const { location, slots } of given) next = Math.max(next, (location as number) + slots);
  for (const each of own) {
    if (each.location !== undefined) continue;
    for (let other; (other = findOverlap(placed, next, each));)
      next = (other.location as number) + other.slots;
    place(each, next, placed);
  }
}

/** The last that has it. */
function findSemantic(
  list: readonly Located[],
  semantic: string,
  index: number,
  direction?: Direction,
): Located | undefined {
  for (let i = list.length - 1; i >= 0; i--) {
    const each = list[i];
    if (each.index !== index || each.semantic !== semantic) continue;
    if (
      !direction ||
      (isSameWay(each.direction, direction) && each.direction.decoration === direction.decoration)
    )
      return each;
  }
  return undefined;
}

const overlap = (a: Located, b: Located): boolean =>
  a.semantic !== "" &&
  a.semantic === b.semantic &&
  a.index < b.index + b.slots &&
  b.index < a.index + a.slots;

/**
 * Direct3D matches stages by each index of a semantic, and lets an input have fewer components
 * than its output. Other APIs match whole variables of one type. This says how to get there.
 */
export class Fitting {
  /** The semantics whose arrays and matrices take a varying for each element or row. */
  readonly splitInputs = new Set<string>();
  readonly splitOutputs = new Set<string>();
  /** By semantic and index: the components that the stage before writes, where that is more. */
  readonly widths = new Map<string, number>();

  get isNeeded(): boolean {
    return this.splitInputs.size + this.splitOutputs.size + this.widths.size > 0;
  }
}

export const INPUT: Direction = { storage: StorageClass.Input };
export const OUTPUT: Direction = { storage: StorageClass.Output };

export class Varyings {
  readonly all: Variable[] = [];
  fitting: Fitting | undefined = undefined;
  private readonly builtIns: { builtIn: BuiltIn; direction: Direction; variable: Variable }[] = [];
  private readonly inputs: Located[] = [];
  private readonly outputs: Located[] = [];
  private sharedInputs = 0;
  /** For a clip or cull array: how many distances each semantic index has. */
  private distances: Map<Variable, number[]> | undefined = undefined;

  constructor(
    private readonly unit: Unit,
    private readonly stage: Stage,
  ) {}

  inherit({ all, builtIns }: Varyings): void {
    this.all.push(...all);
    this.builtIns.push(...builtIns);
  }

  builtIn(builtIn: BuiltIn, type: Type, direction: Direction, name: string): Variable {
    for (const earlier of this.builtIns) {
      if (earlier.builtIn === builtIn && isSameWay(earlier.direction, direction))
        return earlier.variable;
    }
    const variable = this.declare(name, type, direction);
    this.builtIns.push({ builtIn, direction, variable });
    decorate(variable, Decoration.BuiltIn, builtIn);
    if (builtIn !== BuiltIn.TessLevelOuter && builtIn !== BuiltIn.TessLevelInner)
      undecorate(variable, Decoration.Patch);
    return variable;
  }

  located(
    name: string,
    type: Type,
    direction: Direction,
    semantic: string,
    index: number,
    location: number | undefined,
    source = 0,
  ): Variable {
    const { unit } = this;
    const isInput = direction.storage === StorageClass.Input;
    const list = isInput ? this.inputs : this.outputs;
    const earlier = semantic ? findSemantic(list, semantic, index, direction) : undefined;
    if (earlier) {
      const { variable } = earlier;
      const isSame =
        variable.type === (direction.count ? unit.module.arrayOf(type, direction.count) : type);
      const isShared =
        location === undefined
          ? list.indexOf(earlier) < this.sharedInputs
          : location === earlier.location;
      if (isSame && (isInput ? isShared : direction.isReadBack)) return variable;
    }
    if (direction.isReadBack)
      unit.fail("invalid-parameter", `the control points have no ${semantic}${index} of this type`);
    if (earlier) {
      const { variable } = earlier;
      const message = `the semantic ${semantic}${index} is used twice`;
      if (!isInput && location === undefined) {
        unit.fail("invalid-semantic", message, {
          notes: [{ message: "the earlier use is here", position: variable.position }],
        });
      }
      unit.warn(
        "glslang-hlsl",
        `${message}. DXC refuses that. Each gets a location, as in glslang`,
      );
    }
    const slots = locationCount(type);
    if (list.length + slots > MAX_LOCATIONS)
      unit.fail("limit-exceeded", `a stage cannot have more than ${MAX_LOCATIONS} locations`);
    const variable = this.declare(name, type, direction);
    const leaf = withoutArrays(type);
    const width = (leaf.kind === TypeKind.Matrix ? leaf.element : leaf).count;
    if (semantic && !earlier) decorate(variable, Note.Semantic, semantic + index);
    list.push({ variable, direction, semantic, index, slots, width, source, location });
    return variable;
  }

  isSplit(semantic: string, { storage }: Direction): boolean {
    const which = storage === StorageClass.Input ? "splitInputs" : "splitOutputs";
    return this.fitting?.[which].has(semantic) ?? false;
  }

  /** 0 unless the input must be declared wider than the user did. */
  writtenWidth(semantic: string, index: number): number {
    return this.fitting?.widths.get(semantic + index) ?? 0;
  }

  /** Notes in both stages' fittings where its inputs differ from the outputs of the stage before. */
  fitTo({ outputs }: Varyings, own: Fitting, before: Fitting): void {
    for (const input of this.inputs) {
      for (const output of outputs) {
        if (!overlap(input, output)) continue;
        const { semantic } = input;
        const isNarrower = input.width < output.width;
        for (let i = 0; isNarrower && i < output.slots; i++)
          own.widths.set(semantic + (output.index + i), output.width);
        const isAskew = input.index !== output.index || input.slots !== output.slots;
        if (!isAskew && !(isNarrower && input.variable.type.depth + input.slots > 1)) continue;
        own.splitInputs.add(semantic);
        before.splitOutputs.add(semantic);
      }
    }
  }

  has(builtIn: BuiltIn): boolean {
    return this.builtIns.some((each) => each.builtIn === builtIn);
  }

  isInOtherStream(builtIn: BuiltIn, { stream }: Direction): boolean {
    return (
      stream !== undefined &&
      this.builtIns.some(
        (each) => each.builtIn === builtIn && (each.direction.stream ?? stream) !== stream,
      )
    );
  }

  /** A hull shader's second function reads the same patch as its first. */
  shareInputs(): void {
    this.sharedInputs = this.inputs.length;
  }

  /** Distances are packed in the order of their indices. Gives a function for where these start. */
  addDistances(
    variable: Variable,
    { count }: Direction,
    index: number,
    size: number,
  ): () => number {
    const { module } = this.unit;
    if (index > 7)
      this.unit.fail("invalid-semantic", "the index of a clip or cull distance is at most 7");
    this.distances ??= new Map();
    const sizes = this.distances.get(variable) ?? [];
    const sumBelow = (end: number): number =>
      sizes.slice(0, end).reduce((sum, each) => sum + each, 0);
    this.distances.set(variable, sizes);
    sizes[index] = size;
    const array = module.arrayOf(F32, sumBelow(Infinity));
    variable.type = count ? module.arrayOf(array, count) : array;
    return () => sumBelow(index);
  }

  assignLocations(previous: Varyings | undefined): void {
    const { stage } = this;
    // Between hull and domain, constants and control points can be declared in either order.
    const sorted =
      stage === "tess-evaluation"
        ? this.inputs
        : stage === "tess-control"
          ? this.outputs
          : undefined;
    sorted?.sort((a, b) => (spelled(a) < spelled(b) ? -1 : 1));
    placeAll(this.inputs, previous?.outputs ?? []);
    placeAll(this.outputs, []);
  }

  private declare(
    name: string,
    type: Type,
    { storage, count, decoration, stream }: Direction,
  ): Variable {
    const { unit } = this;
    const variable = unit.global(name, count ? unit.module.arrayOf(type, count) : type, storage);
    const { kind, width } = withoutArrays(type).scalar;
    const isWhole = kind === TypeKind.Int || width === 64;
    if (isWhole && storage === StorageClass.Input && this.stage === "fragment")
      decorate(variable, Decoration.Flat);
    if (decoration !== undefined) decorate(variable, decoration);
    if (stream) decorate(variable, Decoration.Stream, stream);
    this.all.push(variable);
    return variable;
  }
}
