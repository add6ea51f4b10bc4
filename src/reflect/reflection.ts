// The reflection as users receive it: plain JSON data, in one shape for every language.
// Later releases add fields and kinds to version 1, and change none.
import type { Stage } from "../base/stage.js";

export interface Reflection {
  version: 1;
  entryPoints: EntryPointInfo[];
  /** Every one that is declared, used or not. */
  resources: Resource[];
  overrides: Override[];
  /** Of WGSL output. */
  requirements?: Requirements;
}

/** What a WebGPU device needs beyond its defaults. */
export interface Requirements {
  /** For `requiredFeatures`. */
  features: string[];
  /** For `requiredLimits`, with each override at its default. */
  limits: Record<string, number>;
  /** What `navigator.gpu.wgslLanguageFeatures` must have. */
  wgslFeatures: string[];
}

export interface EntryPointInfo {
  name: string;
  /** Its name in the source, if the output has another. */
  sourceName?: string;
  stage: Stage;
  inputs: Varying[];
  outputs: Varying[];
  /** With each override at its default. */
  workgroupSize?: number[];
  /** For each axis, the name of the override that sets it, if any axis has one. */
  workgroupSizeOverrides?: (string | null)[];
  /** `keepConventions` has mirrored what it draws, so a pipeline needs the other front face. */
  swapsWinding?: true;
  /** Of a vertex shader that draws points as quads: each point is an instance of these vertices. */
  points?: { topology: "triangle-list"; vertexCount: number; stepMode: "instance" };
  /** Of MSL output. */
  metal?: {
    /** The oldest version of the language that has all that it uses. */
    version: string;
    /** If it needs the sizes of buffers: the index of the buffer that must hold them. */
    bufferSizes?: number;
  };
}

/** A stage's input or output. A block or struct gives one for each member. */
export interface Varying {
  name: string;
  /** The name in the source of it, or of what it is a part of, if the output has another. */
  sourceName?: string;
  location?: number;
  /** SPIR-V's name for it, such as "Position" or "FragCoord". */
  builtin?: string;
  /** Of HLSL output, such as "TEXCOORD2" or "SV_Position". */
  semantic?: string;
  type: DataType;
  used: boolean;
  component?: number;
  /** For dual-source blending. */
  blendSource?: number;
  /** Absent for perspective-correct interpolation. */
  interpolation?: "flat" | "linear";
  sampling?: "centroid" | "sample";
  patch?: true;
  /** The type's outermost array has an element for each vertex or primitive. */
  arrayed?: true;
}

export type ResourceKind =
  | "uniform-buffer"
  | "storage-buffer"
  | "push-constants"
  | "shader-record"
  | "texture"
  | "storage-texture"
  | "sampler"
  | "combined-sampler"
  | "texel-buffer"
  | "storage-texel-buffer"
  | "input-attachment"
  | "acceleration-structure"
  | "other";

export interface BindingPoint {
  group: number;
  binding: number;
}

export interface Resource {
  /** A block with no instance name has the block's name. */
  name: string;
  kind: ResourceKind;
  group?: number;
  binding?: number;
  /** An array, for an array of descriptors. */
  type: DataType;
  /** The names of the entry points that use it. */
  usedBy: string[];
  /** Their stages. */
  stages: Stage[];
  /** Of a block: the members that any entry point uses. */
  usedMembers?: string[];
  /** Of storage, as declared. */
  access?: "read" | "write" | "read-write";
  /** Of a texture: the samplers that it is used with. Of a pair that ESSL combined: its sampler. */
  samplers?: BindingPoint[];
  inputAttachmentIndex?: number;
  /** Of HLSL output, such as "t3". Its space is the `group`. */
  register?: string;
  /** Of a structured buffer in HLSL output: the bytes in an element. Any other storage buffer is raw. */
  structureStride?: number;
  /** Push constants that WGSL output declares as `var<immediate>`. They need no binding. */
  immediate?: true;
  /** What it was in the source, if a translation renamed, moved or split it. */
  source?: ResourceSource;
  /** Of a buffer in WGSL: the other blocks that the source declared at its binding. */
  views?: { name: string; type: DataType }[];
  /** In OpenGL output that declares bindings: its binding point, or its texture or image unit. */
  unit?: number;
  /** Of a block that OpenGL output declares as plain uniforms. */
  uniforms?: LooseUniform[];
  /** Of MSL output. */
  metal?: MetalPlace;
}

/** A scalar, vector or matrix, or an array of those. */
export interface LooseUniform {
  /** What `getUniformLocation` takes, such as "lights[1].color". */
  name: string;
  /** Where the block has it. */
  offset: number;
  type: DataType;
}

export interface MetalPlace {
  /** An input attachment is a "color" of the render pass. */
  table: "buffer" | "texture" | "sampler" | "color";
  /** In that table, or as an id in its argument buffer. An array's other elements follow it. */
  index: number;
  /** The index of the argument buffer that holds it. */
  argumentBuffer?: number;
  /** Of a buffer that ends in an array without a size: its place among the sizes. */
  sizeIndex?: number;
}

export interface ResourceSource {
  /** With the way to it, for a part of an array or struct: "shadows[2]", "material.albedo". */
  name: string;
  kind: ResourceKind;
  group?: number;
  binding?: number;
  /** Of a texel buffer that became a storage buffer: the format that its bytes must have. */
  format?: string;
}

/** A specialization constant, or a WGSL `override`. */
export interface Override {
  name: string;
  /** Its name in the source, if the output has another. */
  sourceName?: string;
  id?: number;
  type: DataType;
  default?: number | boolean;
  usedBy: string[];
}

export type ScalarName =
  "bool" | `${"i" | "u"}${8 | 16 | 32 | 64}` | `f${16 | 32 | 64}` | "bf16" | "f8e4m3" | "f8e5m2";

export type DataType =
  | ScalarType
  | VectorType
  | MatrixType
  | ArrayType
  | StructType
  | AddressType
  | TextureType
  | SamplerType
  | OpaqueType;

// Sizes, offsets and strides are in bytes.

export interface ScalarType {
  kind: "scalar";
  scalar: ScalarName;
  size: number;
}

export interface VectorType {
  kind: "vector";
  scalar: ScalarName;
  count: number;
  size: number;
}

export interface MatrixType {
  kind: "matrix";
  scalar: ScalarName;
  columns: number;
  rows: number;
  /** Between columns, or between rows if it is row-major. */
  stride: number;
  rowMajor: boolean;
  size: number;
}

export interface ArrayType {
  kind: "array";
  element: DataType;
  /** Absent if the buffer's size, or the descriptor set, decides it. */
  count?: number;
  /** The name of the override that sets the count. */
  countOverride?: string;
  /** It and the size are 0 for an array of descriptors. */
  stride: number;
  size: number;
}

export interface StructType {
  kind: "struct";
  name: string;
  /** If it ends in an array with no count: where that array starts. */
  size: number;
  members: StructMember[];
}

export interface StructMember {
  name: string;
  offset: number;
  type: DataType;
  /** A uniform's initializer, as nested lists. `writeBlock` starts a new buffer with it. */
  default?: DefaultValue;
}

export type DefaultValue = number | boolean | DefaultValue[];

/** A buffer device address. */
export interface AddressType {
  kind: "address";
  /** The name of the struct that it points to. */
  pointee: string;
  size: number;
}

export type TextureDimension =
  `${"1d" | "2d" | "cube"}${"" | "-array"}` | "3d" | "rectangle" | "buffer";

export interface TextureType {
  kind: "texture";
  dimension: TextureDimension;
  /** "depth" if it is declared so, or compared with a reference. */
  sampleType: "float" | "sint" | "uint" | "depth";
  multisampled: boolean;
  /** Of storage, if declared, spelled as in WebGPU: "rgba8unorm". */
  format?: string;
  /** WGSL's `texture_external`. */
  external?: true;
}

export interface SamplerType {
  kind: "sampler";
  comparison: boolean;
}

export interface OpaqueType {
  kind: "opaque";
  name: string;
}
