// HLSL's built-in object types.
import { lazy } from "../../../base/lazy.js";
import { Dim } from "../../../spirv/grammar/enums.generated.js";

export const enum Family {
  // Resources, which have a descriptor.
  Texture,
  Sampler,
  Structured,
  Bytes,
  /** `ConstantBuffer` and `TextureBuffer` */
  Constants,
  AccelerationStructure,

  Stream,
  Patch,
  RayQuery,
}

export interface ObjectKind {
  readonly name: string;
  readonly family: Family;
  /** The letter of its registers: b, t, s or u. */
  readonly letter: string;
  readonly isWritable: boolean;
  /** A rasterizer ordered view. */
  readonly isOrdered: boolean;
  /** It is only appended to or consumed, by its counter. */
  readonly isQueue: boolean;
  readonly dim: Dim;
  readonly arrayed: boolean;
  readonly multisampled: boolean;
}

const TEXTURES: readonly (readonly [names: string, dim: Dim])[] = [
  ["Buffer", Dim.Buffer],
  ["Texture1D Texture1DArray", Dim.Dim1D],
  ["Texture2D Texture2DArray Texture2DMS Texture2DMSArray", Dim.Dim2D],
  ["Texture3D", Dim.Dim3D],
];

export const OBJECT_KINDS = lazy(() => {
  const kinds = new Map<string, ObjectKind>();
  function add(names: string, family: Family, letter: string, dim = Dim.Dim2D): void {
    for (const name of names.split(" ")) {
      kinds.set(name, {
        name,
        family,
        letter,
        isWritable: letter === "u",
        isOrdered: name.startsWith("RasterizerOrdered"),
        isQueue: /^(?:Append|Consume)/.test(name),
        dim,
        arrayed: name.endsWith("Array"),
        multisampled: name.includes("MS"),
      });
    }
  }
  function addViews(names: string, family: Family, dim?: Dim): void {
    add(names, family, "t", dim);
    add(names.replace(/\w+/g, "RW$& RasterizerOrdered$&"), family, "u", dim);
  }

  for (const [names, dim] of TEXTURES) addViews(names, Family.Texture, dim);
  add("TextureCube TextureCubeArray", Family.Texture, "t", Dim.Cube);
  add("SubpassInput SubpassInputMS", Family.Texture, "t", Dim.SubpassData);
  addViews("StructuredBuffer", Family.Structured);
  add("AppendStructuredBuffer ConsumeStructuredBuffer", Family.Structured, "u");
  addViews("ByteAddressBuffer", Family.Bytes);
  add("ConstantBuffer", Family.Constants, "b");
  add("TextureBuffer", Family.Constants, "t");
  add("SamplerState SamplerComparisonState", Family.Sampler, "s");
  // Direct3D 9's names. Its functions, such as tex2D, are refused.
  for (const name of ["sampler", "sampler1D", "sampler2D", "sampler3D", "samplerCUBE"]) {
    kinds.set(name, kinds.get("SamplerState") as ObjectKind);
  }
  add("RaytracingAccelerationStructure", Family.AccelerationStructure, "t");
  add("PointStream LineStream TriangleStream", Family.Stream, "");
  add("InputPatch OutputPatch", Family.Patch, "");
  add("RayQuery", Family.RayQuery, "");
  return kinds;
});
