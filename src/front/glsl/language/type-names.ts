// GLSL's built-in types by name, and the name of any type.
import { lazy } from "../../../base/lazy.js";
import {
  ACCELERATION_STRUCTURE,
  BF16,
  BOOL,
  COMPARISON_SAMPLER,
  F16,
  F32,
  F64,
  F8E4M3,
  F8E5M2,
  I16,
  I32,
  I64,
  I8,
  imageOf,
  type ImageShape,
  matrixOf,
  RAY_QUERY,
  sampledImageOf,
  SAMPLER,
  Type,
  TypeKind,
  U16,
  U32,
  U64,
  U8,
  vectorOf,
  VOID,
  withoutArrays,
} from "../../../ir/types.js";
import { Dim, ImageFormat } from "../../../spirv/grammar/enums.generated.js";
import { DOUBLES, FLOAT16, IMAGES, INT16, INT64, INT8, MODERN } from "./features.js";
import type { Availability } from "./language.js";

export interface TypeName {
  readonly availability: Availability;
  /** Most names are never used, so a type is made when it is asked for. */
  readonly type: () => Type;
}

const EXPLICIT = "EXT_shader_explicit_arithmetic_types";

/** A scalar's first row has the name that messages use. */
const SCALARS: readonly (readonly [name: string, prefix: string, Type, Availability])[] = [
  ["float", "", F32, ""],
  ["int", "i", I32, ""],
  ["bool", "b", BOOL, ""],
  ["uint", "u", U32, MODERN],
  ["double", "d", F64, DOUBLES],
  ["float16_t", "f16", F16, `${FLOAT16} EXT_shader_16bit_storage`],
  ["int8_t", "i8", I8, `${INT8} EXT_shader_8bit_storage`],
  ["uint8_t", "u8", U8, `${INT8} EXT_shader_8bit_storage`],
  ["int16_t", "i16", I16, `${INT16} EXT_shader_16bit_storage`],
  ["uint16_t", "u16", U16, `${INT16} EXT_shader_16bit_storage`],
  ["int64_t", "i64", I64, INT64],
  ["uint64_t", "u64", U64, INT64],
  ["int32_t", "i32", I32, `${EXPLICIT}_int32`],
  ["uint32_t", "u32", U32, `${EXPLICIT}_int32`],
  ["float32_t", "f32", F32, `${EXPLICIT}_float32`],
  ["float64_t", "f64", F64, `${EXPLICIT}_float64`],
  ["bfloat16_t", "bf16", BF16, "EXT_bfloat16"],
  ["floate4m3_t", "fe4m3", F8E4M3, "EXT_float_e4m3"],
  ["floate5m2_t", "fe5m2", F8E5M2, "EXT_float_e5m2"],
];

type ShapeRow = readonly [
  suffix: string,
  Dim,
  arrayed: boolean,
  multisampled: boolean,
  Availability,
];

const CUBE_ARRAYS =
  "400 320es ARB_texture_cube_map_array EXT_texture_cube_map_array OES_texture_cube_map_array";
const MULTISAMPLED_ARRAYS =
  "150 320es ARB_texture_multisample OES_texture_storage_multisample_2d_array";

export const SHAPES: readonly ShapeRow[] = [
  ["2D", Dim.Dim2D, false, false, ""],
  ["Cube", Dim.Cube, false, false, ""],
  ["3D", Dim.Dim3D, false, false, "110 300es OES_texture_3D"],
  ["1D", Dim.Dim1D, false, false, "110"],
  ["2DRect", Dim.Rect, false, false, "140 ARB_texture_rectangle"],
  ["1DArray", Dim.Dim1D, true, false, "130 EXT_texture_array"],
  ["2DArray", Dim.Dim2D, true, false, `${MODERN} EXT_texture_array`],
  ["CubeArray", Dim.Cube, true, false, CUBE_ARRAYS],
  ["Buffer", Dim.Buffer, false, false, "140 320es EXT_texture_buffer OES_texture_buffer"],
  ["2DMS", Dim.Dim2D, false, true, "150 310es ARB_texture_multisample"],
  ["2DMSArray", Dim.Dim2D, true, true, MULTISAMPLED_ARRAYS],
  ["", Dim.SubpassData, false, false, "vulkan"],
  ["MS", Dim.SubpassData, false, true, "vulkan"],
];

const OTHERS: readonly (readonly [string, Type, Availability])[] = [
  ["void", VOID, ""],
  ["sampler", SAMPLER, "vulkan"],
  ["samplerShadow", COMPARISON_SAMPLER, "vulkan"],
  [
    "accelerationStructureEXT",
    ACCELERATION_STRUCTURE,
    "EXT_ray_tracing EXT_ray_query NV_displacement_micromap",
  ],
  ["rayQueryEXT", RAY_QUERY, "EXT_ray_query"],
];

type Add = (name: string, availability: Availability, type: () => Type) => void;

function addNumbers(add: Add): void {
  for (const [name, prefix, scalar, availability] of SCALARS) {
    add(name, availability, () => scalar);
    for (let size = 2; size <= 4; size++) {
      add(`${prefix}vec${size}`, availability, () => vectorOf(scalar, size));
      if (scalar.kind !== TypeKind.Float || scalar.encoding) continue;
      add(`${prefix}mat${size}`, availability, () => matrixOf(vectorOf(scalar, size), size));
      for (let rows = 2; rows <= 4; rows++) {
        const matrix = (): Type => matrixOf(vectorOf(scalar, rows), size);
        add(`${prefix}mat${size}x${rows}`, `120 300es & ${availability}`, matrix);
      }
    }
  }
}

function addImages(add: Add, [suffix, dim, arrayed, multisampled, ofShape]: ShapeRow): void {
  const format = ImageFormat.Unknown;
  const image = (texel: Type, storage: boolean, depth = 0): Type =>
    imageOf(texel, { dim, depth, arrayed, multisampled, storage, format });

  for (const texel of [F32, I32, U32]) {
    const prefix = prefixOf(texel);
    const where = texel === F32 ? ofShape : `${MODERN} & ${ofShape}`;
    if (dim === Dim.SubpassData) {
      add(`${prefix}subpassInput${suffix}`, where, () => image(texel, true));
      continue;
    }
    add(`${prefix}sampler${suffix}`, where, () => sampledImageOf(image(texel, false)));
    add(`${prefix}texture${suffix}`, `vulkan & ${where}`, () => image(texel, false));
    add(`${prefix}image${suffix}`, `${IMAGES} & ${multisampled ? "150" : where}`, () =>
      image(texel, true),
    );
  }
  if (dim === Dim.SubpassData) return;
  if (multisampled || dim === Dim.Dim3D || dim === Dim.Buffer) return;
  add(`sampler${suffix}Shadow`, `110 300es EXT_shadow_samplers & ${ofShape}`, () =>
    sampledImageOf(image(F32, false, 1)),
  );
}

export const typeNames = lazy(() => {
  const names = new Map<string, TypeName>();
  const add: Add = (name, availability, type) => void names.set(name, { availability, type });
  addNumbers(add);
  for (const shape of SHAPES) addImages(add, shape);
  for (const [name, type, availability] of OTHERS) add(name, availability, () => type);
  return names;
});

export const typeNamed = (name: string): Type => (typeNames().get(name) as TypeName).type();

const signatureTypes = new Map<string, Type>();

/** Also `vec3[3]`. Arrays belong to a module and signatures to none, so it stands for any module's. */
export function typeInSignature(text: string): Type {
  let type = signatureTypes.get(text);
  if (type) return type;
  const [name, size] = text.split("[");
  type = typeNamed(name);
  if (size) {
    type = new Type(TypeKind.Array, type);
    type.count = parseInt(size) || 0;
  }
  signatureTypes.set(text, type);
  return type;
}

const rowOf = (scalar: Type): (typeof SCALARS)[number] =>
  SCALARS.find((row) => row[2] === scalar) as (typeof SCALARS)[number];

const prefixOf = (scalar: Type): string => rowOf(scalar)[1];

/** Where a scalar type can be computed with, which takes more than being stored. */
export function arithmeticAvailability(scalar: Type): Availability {
  const { kind, width, encoding } = scalar;
  if (encoding) return rowOf(scalar)[3];
  if (width === 8) return INT8;
  if (width === 16) return kind === TypeKind.Float ? FLOAT16 : INT16;
  if (width === 64) return kind === TypeKind.Float ? DOUBLES : INT64;
  return "";
}

function imageName(image: Type, isCombined: boolean): string {
  const { dim, depth, arrayed, multisampled, storage } = image.image as ImageShape;
  const shape = SHAPES.find(
    (row) => row[1] === dim && row[2] === arrayed && row[3] === multisampled,
  );
  const storageStem = dim === Dim.SubpassData ? "subpassInput" : shape ? "image" : "attachmentEXT";

  const stem = isCombined ? "sampler" : storage ? storageStem : "texture";
  return `${prefixOf(image.element)}${stem}${shape?.[0] ?? ""}${depth ? "Shadow" : ""}`;
}

export function typeName(type: Type): string {
  const { kind, element, count, scalar } = type;
  switch (kind) {
    case TypeKind.Bool:
    case TypeKind.Int:
    case TypeKind.Float:
      return rowOf(type)[0];
    case TypeKind.Vector:
      return count > 4 ? `vector<${typeName(scalar)}, ${count}>` : `${prefixOf(scalar)}vec${count}`;
    case TypeKind.Matrix:
      return `${prefixOf(scalar)}mat${count}${element.count === count ? "" : `x${element.count}`}`;
    case TypeKind.Array: {
      if (type.name) return type.name;
      let sizes = "";
      for (let array = type; array.kind === TypeKind.Array; array = array.element) {
        sizes += `[${array.countValue?.name || array.count || ""}]`;
      }
      return typeName(withoutArrays(type)) + sizes;
    }
    case TypeKind.Struct:
      return type.name || "struct";
    case TypeKind.Pointer:
      return element.name || `a pointer to ${typeName(element)}`;
    case TypeKind.Image:
      return imageName(type, false);
    case TypeKind.SampledImage:
      return imageName(element, true);
    default:
      return OTHERS.find((row) => row[1] === type)?.[0] ?? type.name;
  }
}
