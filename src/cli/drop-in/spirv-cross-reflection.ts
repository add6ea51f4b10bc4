// A reflection in the JSON that `spirv-cross --reflect` prints.

import { STAGE_SUFFIXES } from "../../base/stage.js";
import type {
  ArrayType,
  DataType,
  EntryPointInfo,
  Reflection,
  Resource,
  ResourceKind,
  ScalarName,
  StructType,
  TextureType,
  Varying,
} from "../../reflect/reflection.js";

type Json = Record<string, unknown>;

/** The list that has each kind of resource, in the original's order. */
const LISTS: Partial<Record<ResourceKind, string>> = {
  "input-attachment": "subpass_inputs",
  "combined-sampler": "textures",
  "texel-buffer": "textures",
  texture: "separate_images",
  sampler: "separate_samplers",
  "storage-texture": "images",
  "storage-texel-buffer": "images",
  "storage-buffer": "ssbos",
  "uniform-buffer": "ubos",
  "push-constants": "push_constants",
  "acceleration-structure": "acceleration_structures",
};

/** The name of a scalar, and what the names of its vectors start with. */
const SCALARS: Partial<Record<ScalarName, readonly [string, string]>> = {
  bool: ["bool", "b"],
  i32: ["int", "i"],
  u32: ["uint", "u"],
  f32: ["float", ""],
  f64: ["double", "d"],
};
const FAMILIES: Record<string, string> = { i: "int", u: "uint", f: "float" };

const DIMENSIONS: Record<string, string> = {
  "1d": "1D",
  "2d": "2D",
  "3d": "3D",
  cube: "Cube",
  rectangle: "2DRect",
  buffer: "Buffer",
};

function textureName(
  { dimension, sampleType, multisampled }: TextureType,
  kind?: ResourceKind,
): string {
  const sign = { sint: "i", uint: "u", float: "", depth: "" }[sampleType];
  const samples = multisampled ? "MS" : "";
  if (kind === "input-attachment") return `${sign}subpassInput${samples}`;
  const family = kind === "texture" ? "texture" : kind?.startsWith("storage") ? "image" : "sampler";
  const [shape, array] = dimension.split("-");
  const shadow = family === "sampler" && sampleType === "depth" ? "Shadow" : "";
  return `${sign}${family}${DIMENSIONS[shape]}${samples}${array ? "Array" : ""}${shadow}`;
}

/** WebGPU's "rg16float" is GLSL's "rg16f". */
const formatName = (format: string): string =>
  format
    .replace("rg11b10ufloat", "r11f_g11f_b10f")
    .replace("10a2", "10_a2")
    .replace(
      /unorm|snorm|float|sint|uint/,
      (kind) => ({ snorm: "_snorm", float: "f", sint: "i", uint: "ui" })[kind] ?? "",
    );

class TypeTable {
  readonly structs: Record<string, Json> = {};
  private readonly ids = new Map<string, string>();

  /** The fields that describe a type. */
  describe(type: DataType, kind?: ResourceKind): Json {
    const array: number[] = [];
    for (; type.kind === "array"; type = type.element) array.unshift(type.count ?? 0);
    const sizes = array.length > 0 && { array, array_size_is_literal: array.map(() => true) };
    return { type: this.nameOf(type, kind), ...sizes };
  }

  private nameOf(type: Exclude<DataType, ArrayType>, kind?: ResourceKind): string {
    if (type.kind === "struct") return this.struct(type);
    if (type.kind === "texture") return textureName(type, kind);
    if (type.kind === "sampler") return "sampler";
    if (type.kind === "address") return "uint64_t";
    if (type.kind === "opaque")
      return kind === "acceleration-structure" ? "accelerationStructureEXT" : type.name;
    const { scalar } = type;
    const [name, prefix] = SCALARS[scalar] ?? [
      `${FAMILIES[scalar[0]]}${scalar.slice(1)}_t`,
      scalar,
    ];
    if (type.kind === "scalar") return name;
    if (type.kind === "vector") return `${prefix}vec${type.count}`;
    return `${prefix}mat${type.columns}${type.rows === type.columns ? "" : `x${type.rows}`}`;
  }

  private struct(struct: StructType): string {
    const members = struct.members.map(({ name, type, offset }) => {
      let inner = type;
      while (inner.kind === "array") inner = inner.element;
      return {
        name,
        ...this.describe(type),
        offset,
        ...(type.kind === "array" && { array_stride: type.stride }),
        ...(inner.kind === "matrix" && {
          matrix_stride: inner.stride,
          ...(inner.rowMajor && { row_major: true }),
        }),
      };
    });
    const description = { name: struct.name, members };
    const key = JSON.stringify(description);
    const id = this.ids.get(key) ?? `_${this.ids.size + 1}`;
    this.ids.set(key, id);
    this.structs[id] = description;
    return id;
  }
}

function describeResource(types: TypeTable, resource: Resource): Json {
  const { name, kind, group, binding, access, inputAttachmentIndex } = resource;
  let contents = resource.type;
  while (contents.kind === "array") contents = contents.element;
  const json: Json = { name, ...types.describe(resource.type, kind) };
  if (kind === "push-constants") return { ...json, push_constant: true };
  if (access === "read" || access === "write") json[`${access}only`] = true;
  if (contents.kind === "struct") {
    // It counts no padding at the end.
    const ends = contents.members.map(
      ({ offset, type }) =>
        offset + ("size" in type && (type.kind !== "array" || type.count) ? type.size : 0),
    );
    Object.assign(json, { name: contents.name, block_size: Math.max(0, ...ends) });
  }
  if (contents.kind === "texture" && contents.format) json.format = formatName(contents.format);
  return { ...json, set: group, binding, input_attachment_index: inputAttachmentIndex };
}

export function crossReflection(
  { entryPoints, resources, overrides }: Reflection,
  entry: EntryPointInfo,
): Json {
  const types = new TypeTable();
  const varyings = (list: readonly Varying[]): Json[] =>
    list
      .filter(({ builtin }) => !builtin)
      .map(({ name, type, location }) => ({ name, ...types.describe(type), location }));
  const lists: Record<string, Json[]> = {
    inputs: varyings(entry.inputs),
    outputs: varyings(entry.outputs),
  };
  for (const resource of resources) {
    const list = LISTS[resource.kind];
    if (list) (lists[list] ??= []).push(describeResource(types, resource));
  }
  lists.specialization_constants = overrides.map(({ name, id, type, default: value }) => ({
    name,
    id,
    ...types.describe(type),
    default_value: value,
  }));
  return {
    entryPoints: entryPoints.map(({ name, stage, workgroupSize }) => ({
      name,
      mode: STAGE_SUFFIXES[stage],
      workgroup_size: workgroupSize,
    })),
    ...(Object.keys(types.structs).length > 0 && { types: types.structs }),
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
  };
}
