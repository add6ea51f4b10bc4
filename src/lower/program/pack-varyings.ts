// WebGPU counts whole locations between a vertex and a fragment shader, and some built-ins with them.
// Where a program would not fit, what the fragment shader does not read is dropped, and the rest is
// packed side by side.
import { hasDecoration, type Label } from "../../ir/annotations.js";
import type { Module } from "../../ir/module.js";
import { childCount, childType, F16, isScalarOrVector, type Type, U32 } from "../../ir/types.js";
import { builtInIn, locationCount } from "../../ir/varyings.js";
import { reachedBy } from "../../ir/walk.js";
import { BuiltIn, Decoration, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { findOutput } from "./conventions.js";
import { endOfLocations, INTERPOLATION, keyOfPlace, slotsOf } from "./varying-slots.js";

export interface PackedPlace {
  readonly location: number;
  readonly component: number;
  /** All that its location holds. */
  readonly row: Row;
}

interface Row {
  /** Only varyings that are interpolated alike can share a location. */
  readonly kind: string;
  /** Of the vector that they share. */
  readonly scalar: Type;
  components: number;
  count: number;
}

/** By the source's location and component. What it does not list is dropped. */
export type PackedVaryings = ReadonlyMap<string, PackedPlace>;

/** The fragment shader's inputs that each take the room of a location. */
export const COUNTED_BUILT_INS: readonly (BuiltIn | undefined)[] = [
  ...[BuiltIn.FrontFacing, BuiltIn.SampleId, BuiltIn.SampleMask, BuiltIn.PrimitiveId],
  ...[BuiltIn.SubgroupSize, BuiltIn.SubgroupLocalInvocationId],
];

const COMPONENTS = 4;
/** More would fit no device, even as four to a location. */
const MAX_PACKED = 128;

const leavesOf = (type: Type): Type[] =>
  isScalarOrVector(type)
    ? [type]
    : Array.from({ length: childCount(type) }, (_, i) => leavesOf(childType(type, i))).flat();

/** Undefined if the varyings fit in `limit` locations as they are. */
export function packVaryings(
  vertex: Module,
  fragment: Module,
  limit: number,
): PackedVaryings | undefined {
  const [[from], [to]] = [vertex.entryPoints, fragment.entryPoints];
  const end = endOfLocations(from, StorageClass.Output);
  const clips = findOutput(from, BuiltIn.ClipDistance);
  const clipCount = clips ? clips.path.reduce(childType, clips.variable.type.element).count : 0;
  const inVertex =
    Math.ceil(clipCount / COMPONENTS) + Number(!!findOutput(from, BuiltIn.PointSize));
  const inFragment = to.varyings.filter((each) =>
    COUNTED_BUILT_INS.includes(builtInIn(each)),
  ).length;
  if (end + Math.max(inVertex, inFragment) <= limit) return undefined;

  const used = reachedBy(fragment).globals;
  const read = [...slotsOf(to, StorageClass.Input).values()].filter(({ variable }) =>
    used.includes(variable),
  );
  if (read.reduce((sum, { type }) => sum + locationCount(type), 0) > MAX_PACKED) return undefined;
  const leaves = read.flatMap((slot) =>
    leavesOf(slot.type).map((type, i) => ({
      slot,
      type,
      key: keyOfPlace(slot.location + i, slot.component),
    })),
  );
  const rows: Row[] = [];
  const places = new Map<string, PackedPlace>();
  for (const { slot, type, key } of leaves.sort((a, b) => b.type.count - a.type.count)) {
    const says = (label: Label): boolean =>
      hasDecoration(slot.holder, label) || hasDecoration(slot.variable, label);
    // The bits of a flat varying arrive as they are, whatever their type.
    const scalar = says(Decoration.Flat) && type.scalar.width === 32 ? U32 : type.scalar;
    const kind = INTERPOLATION.map(says).join();
    const components = scalar.width === 32 || scalar === F16 ? type.count : COMPONENTS;
    let row = rows.find(
      (each) =>
        each.kind === kind && each.scalar === scalar && each.components + components <= COMPONENTS,
    );
    if (!row) rows.push((row = { kind, scalar, components: 0, count: 0 }));
    places.set(key, { location: rows.indexOf(row), component: row.components, row });
    row.components += components;
    row.count++;
  }
  return places;
}
