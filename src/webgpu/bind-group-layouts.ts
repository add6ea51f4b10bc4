// WebGPU bind group layouts from a reflection.
import type { Stage } from "../base/stage.js";
import type { BindingPoint, Reflection, Resource, TextureType } from "../reflect/reflection.js";
import { unknownName, withViews } from "./names.js";

type ViewDimension = "1d" | "2d" | "2d-array" | "cube" | "cube-array" | "3d";

/** The formats that WGSL has for storage textures. */
export type StorageTextureFormat =
  | `${"r" | "rg" | "rgba"}${"8unorm" | "8snorm" | "16unorm" | "16snorm"}`
  | `${"r" | "rg" | "rgba"}${`${8 | 16 | 32}${"uint" | "sint"}` | `${16 | 32}float`}`
  | "bgra8unorm"
  | "rgb10a2unorm"
  | "rgb10a2uint"
  | "rg11b10ufloat";

/** A `GPUBindGroupLayoutEntry`. */
export interface BindGroupLayoutEntry {
  binding: number;
  visibility: number;
  buffer?: { type: "uniform" | "storage" | "read-only-storage"; hasDynamicOffset?: boolean };
  sampler?: { type: "filtering" | "non-filtering" | "comparison" };
  texture?: {
    sampleType: TextureType["sampleType"] | "unfilterable-float";
    viewDimension: ViewDimension;
    multisampled: boolean;
  };
  externalTexture?: Record<string, never>;
  storageTexture?: {
    access: "read-only" | "write-only" | "read-write";
    format: StorageTextureFormat;
    viewDimension: ViewDimension;
  };
}

/** A `GPUBindGroupLayoutDescriptor`. */
export interface BindGroupLayout {
  entries: BindGroupLayoutEntry[];
}

export interface BindGroupOptions {
  /** The entry points of the pipeline. Default: all. */
  entryPoints?: readonly string[];
  /** Also gives what no entry point uses, visible to no stage. */
  unused?: boolean;
  /** The names of the buffers that are bound with a dynamic offset. */
  dynamicOffsets?: readonly string[];
  /** The names of the textures whose format cannot be filtered, such as "rgba32float". */
  unfilterable?: readonly string[];
}

/** `GPUShaderStage` */
const VISIBILITY: Partial<Record<Stage, number>> = { vertex: 1, fragment: 2, compute: 4 };
const VIEW_DIMENSIONS = ["1d", "2d", "2d-array", "cube", "cube-array", "3d"];
const TEXTURE_ACCESS = {
  read: "read-only",
  write: "write-only",
  "read-write": "read-write",
} as const;
/** Far above any device's limit, and low enough that a list of groups stays small. */
const MAX_GROUP = 1000;

type Layout = Omit<BindGroupLayoutEntry, "binding" | "visibility">;

const isAt = (a: Partial<BindingPoint>, b: Partial<BindingPoint>): boolean =>
  a.group === b.group && a.binding === b.binding;

/** The name of an array stands for all of its elements. */
const namesOf = (resource: Resource): string[] =>
  withViews(resource).flatMap(({ name, source }) =>
    source ? [name, source.name, source.name.replace(/(\[\d+\])+$/, "")] : name,
  );

const isNamedIn = (names: readonly string[] | undefined, resource: Resource): boolean =>
  names !== undefined && namesOf(resource).some((name) => names.includes(name));

function refuse({ name }: Resource, problem: string): never {
  throw new TypeError(`WebGPU cannot bind '${name}': ${problem}`);
}

class LayoutMaker {
  constructor(
    private readonly resources: readonly Resource[],
    private readonly options: BindGroupOptions,
  ) {}

  layoutOf(resource: Resource): Layout {
    const { kind, type, access = "read-write" } = resource;
    const isDescriptorArray = type.kind === "array" && type.stride === 0;
    if (isDescriptorArray || kind === "combined-sampler" || kind === "push-constants") {
      const what = isDescriptorArray ? "an array of resources" : `of the kind "${kind}"`;
      refuse(resource, `it is ${what}; use the reflection of a compile to WGSL`);
    }
    if (kind === "uniform-buffer" || kind === "storage-buffer") {
      const storage = access === "read" ? "read-only-storage" : "storage";
      const buffer: Layout["buffer"] = { type: kind === "uniform-buffer" ? "uniform" : storage };
      if (isNamedIn(this.options.dynamicOffsets, resource)) buffer.hasDynamicOffset = true;
      return { buffer };
    }
    if (type.kind === "sampler") {
      return { sampler: { type: type.comparison ? "comparison" : this.samplerType(resource) } };
    }
    if (type.kind !== "texture" || (kind !== "texture" && kind !== "storage-texture")) {
      refuse(resource, `it is of the kind "${kind}"`);
    }
    if (type.external) return { externalTexture: {} };
    if (!VIEW_DIMENSIONS.includes(type.dimension)) refuse(resource, `it is ${type.dimension}`);
    const viewDimension = type.dimension as ViewDimension;
    if (kind === "texture") {
      const sampleType = this.sampleType(resource, type);
      return { texture: { sampleType, viewDimension, multisampled: type.multisampled } };
    }
    if (!type.format) refuse(resource, "it has no format");
    const format = type.format as StorageTextureFormat;
    return { storageTexture: { access: TEXTURE_ACCESS[access], format, viewDimension } };
  }

  /** A texture that no stage samples takes any float format. */
  private sampleType(
    texture: Resource,
    type: TextureType,
  ): NonNullable<Layout["texture"]>["sampleType"] {
    if (type.sampleType !== "float") return type.sampleType;
    const isSampled = this.resources.some((each) => isAt(each, texture) && each.samplers?.length);
    const isFiltered = isSampled && !isNamedIn(this.options.unfilterable, texture);
    return isFiltered ? "float" : "unfilterable-float";
  }

  private samplerType(sampler: Resource): "filtering" | "non-filtering" {
    const cannotFilter = (each: Resource): boolean =>
      each.type.kind === "texture" &&
      Boolean(each.samplers?.some((point) => isAt(point, sampler))) &&
      this.sampleType(each, each.type) !== "float";
    return this.resources.some(cannotFilter) ? "non-filtering" : "filtering";
  }
}

function checkNames(what: string, wanted: readonly string[] = [], known: string[]): void {
  for (const name of wanted) if (!known.includes(name)) throw unknownName(what, name, known);
}

function visibilityOf(
  resource: Resource,
  { entryPoints }: Reflection,
  chosen?: readonly string[],
): number {
  let visibility = 0;
  for (const { name, stage } of entryPoints) {
    const isUser = resource.usedBy.includes(name) && resource.stages.includes(stage);
    if (isUser && (chosen?.includes(name) ?? true)) visibility |= VISIBILITY[stage] ?? 0;
  }
  return visibility;
}

export function makeBindGroupLayouts(
  reflection: Reflection,
  options: BindGroupOptions,
): BindGroupLayout[] {
  const { resources, entryPoints } = reflection;
  checkNames(
    "entry point",
    options.entryPoints,
    entryPoints.map(({ name }) => name),
  );
  const named = [...(options.dynamicOffsets ?? []), ...(options.unfilterable ?? [])];
  if (named.length > 0) checkNames("resource", named, resources.flatMap(namesOf));

  const maker = new LayoutMaker(resources, options);
  const groups: BindGroupLayout[] = [];
  const visible = resources.map((resource) => ({
    resource,
    visibility: visibilityOf(resource, reflection, options.entryPoints),
  }));
  // What is used comes first, and so decides a binding that it shares with what is not.
  visible.sort((a, b) => Number(b.visibility > 0) - Number(a.visibility > 0));
  for (const { resource, visibility } of visible) {
    if (resource.immediate || (visibility === 0 && !options.unused)) continue;
    const layout = maker.layoutOf(resource);
    const { group, binding } = resource;
    if (group === undefined || binding === undefined) refuse(resource, "it has no binding");
    if (group > MAX_GROUP) refuse(resource, `it is in group ${group}`);
    while (groups.length <= group) groups.push({ entries: [] });
    const entry = { binding, visibility, ...layout };
    const known = groups[group].entries.find((each) => each.binding === binding);
    if (!known) groups[group].entries.push(entry);
    else if (JSON.stringify({ ...known, visibility }) === JSON.stringify(entry))
      known.visibility |= visibility;
    else if (visibility !== 0)
      refuse(resource, `something else needs group ${group}, binding ${binding} in another way`);
  }
  for (const { entries } of groups) entries.sort((a, b) => a.binding - b.binding);
  return groups;
}
