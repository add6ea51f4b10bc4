// The public types of the helpers that take a device or a shader's own names. The package cannot
// count on WebGPU's declarations, so it takes WebGPU's types from the device that it is given.
import type { Reflection } from "../reflect/reflection.js";
import type { BindGroupOptions } from "./bind-group-layouts.js";
import type { VertexBufferOptions } from "./vertex-buffers.js";
import type { BlockValue } from "./write-block.js";

/** What the plugin declares of a shader. */
export interface ShaderTypes {
  /** For each block, the value that each name takes, WebGL's names too. */
  blocks: object;
  /** For each resource: a key of `ResourceKinds`, or a list of such. */
  resources: object;
  /** Its keys are the names and locations of the vertex inputs. */
  inputs: object;
  constants: object;
}

/** A reflection whose names TypeScript knows. The extra field is never there at run time. */
export interface TypedReflection<Types extends ShaderTypes> extends Reflection {
  readonly "~types"?: Types;
}

interface HasReflection {
  readonly reflection: Reflection;
}

type Stages<Shader> = { readonly [Stage in "vertex" | "fragment" | "compute"]?: Shader };

/** A reflection, a list of them, a compiled shader, a linked program, or its stages by name. */
export type Reflected = Reflection | readonly Reflection[] | HasReflection | Stages<HasReflection>;

type Wgsl = HasReflection & { readonly code: string };

/** A shader that has all of a pipeline's entry points, or the stages by name. */
export type WgslProgram = Wgsl | Stages<Wgsl>;

interface AnyTypes {
  blocks: Record<string, Record<string, BlockValue>>;
  resources: Record<string, "any" | undefined>;
  inputs: Record<string | number, unknown>;
  constants: Record<string, number | boolean | undefined>;
}

/** A union, with a member for each reflection. */
type EachTypes<Source> = Source extends Reflection
  ? "~types" extends keyof Source
    ? NonNullable<Source["~types"]>
    : AnyTypes
  : Source extends readonly (infer Each)[]
    ? EachTypes<Each>
    : Source extends HasReflection
      ? EachTypes<Source["reflection"]>
      : EachTypes<NonNullable<Source[keyof Source]>>;

type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;

/** If one stage's names are not known, any name may be right. */
type TypesOf<Source, Field extends keyof ShaderTypes> = 0 extends 1 & Source
  ? AnyTypes[Field]
  : string extends KeysOf<EachTypes<Source>["inputs" & keyof EachTypes<Source>]>
    ? AnyTypes[Field]
    : AllOf<EachTypes<Source>[Field & keyof EachTypes<Source>]>;

type KeysOf<Union> = Union extends unknown ? keyof Union : never;

/** TypeScript lets an object type with no keys take any. */
type Exact<Fields> = [keyof Fields] extends [never] ? Record<string, never> : Fields;

/** A value with any of its structs' members, and any of its arrays' elements, left out. */
type Partly<Value> = Value extends
  number | bigint | boolean | undefined | ArrayBufferView | readonly unknown[]
  ? Value
  : number extends keyof Value
    ? ArrayLike<Partly<Value[number & keyof Value]> | undefined>
    : { readonly [Member in keyof Value]?: Partly<Value[Member]> };

export type BlockName<Source> = keyof TypesOf<Source, "blocks"> & string;

export type BlockNames<Source, Name> = TypesOf<Source, "blocks">[Name &
  keyof TypesOf<Source, "blocks">];

/** The name "" is that of a WGSL variable whose type is no struct. */
export type BlockValues<Names> = string extends keyof Names
  ? BlockValue
  : Partly<Names> | Partly<Names["" & keyof Names]>;

export interface BlockWriter<Names = Record<string, BlockValue>, Bytes = ArrayBuffer> {
  readonly bytes: Bytes;
  /** What `values` leaves out stays as it is. */
  set(values: BlockValues<Names>): void;
  set<Name extends keyof Names & string>(
    name: Name,
    value: string extends keyof Names ? BlockValue : Partly<Names[Name]>,
  ): void;
  has(name: string): boolean;
}

/** Each `set` also writes the bytes to `buffer`, on the device's queue. */
export interface BlockBuffer<
  Names = Record<string, BlockValue>,
  Buffer = BufferLike,
> extends BlockWriter<Names> {
  readonly buffer: Buffer;
  readonly size: number;
}

/** A `GPUDevice`. */
export interface Device {
  createBuffer(descriptor: never): unknown;
  createBindGroup(descriptor: never): unknown;
  createComputePipeline(descriptor: never): unknown;
  createRenderPipeline(descriptor: never): unknown;
}

/** A `GPURenderPipeline` or a `GPUComputePipeline`. */
export interface Pipeline {
  getBindGroupLayout(index: number): unknown;
}

interface BufferLike {
  readonly mapAsync: unknown;
}

/** Views and samplers have only a label, and in `@webgpu/types` a brand. */
interface Handle<Brand> {
  readonly label: string;
  readonly __brand?: Brand;
  readonly destroy?: never;
}

type BufferResource =
  BufferLike | { readonly buffer: BufferLike; readonly offset?: number; readonly size?: number };
type TextureResource =
  { readonly createView: unknown } | Handle<"GPUTextureView" | "GPUExternalTexture">;
type SamplerResource = Handle<"GPUSampler">;

interface Samplers {
  readonly sampler: SamplerResource;
  /** For a sampler that both filters and compares. */
  readonly comparison?: SamplerResource;
}

interface ResourceKinds<Names> {
  buffer: BufferResource | ([Names] extends [never] ? never : BlockValues<Names>);
  "written-buffer": BufferResource;
  texture: TextureResource | ({ readonly texture: TextureResource } & Partial<Samplers>);
  sampler: SamplerResource | Samplers;
  "combined-sampler": { readonly texture: TextureResource } & Samplers;
  any: object | number | boolean;
}

type ResourceFor<Kind, Names> = Kind extends keyof ResourceKinds<Names>
  ? ResourceKinds<Names>[Kind]
  : Kind extends readonly unknown[]
    ? { readonly [Index in keyof Kind]: ResourceFor<Kind[Index], Names> }
    : undefined;

/** The object that `bindGroups` takes for a shader. */
export type Resources<Source, Kinds = TypesOf<Source, "resources">> = Exact<{
  readonly [Name in keyof Kinds]: ResourceFor<Kinds[Name], BlockNames<Source, Name>>;
}>;

export type InputName<Source> = keyof TypesOf<Source, "inputs"> & (string | number);

export type RenderDescriptor<Gpu extends Device> = Parameters<Gpu["createRenderPipeline"]>[0];

type Field<Type, Name> = NonNullable<NonNullable<Type>[Name & keyof NonNullable<Type>]>;
type OrFormat<State> = State | Field<State, "format">;
type ElementOf<List> = List extends Iterable<infer Element> ? NonNullable<Element> : never;

export interface ComputePipelineOptions<Source = Reflection> extends BindGroupOptions {
  label?: string;
  /** The values of overrides, by the source's name or by id. */
  constants?: Exact<TypesOf<Source, "constants">>;
}

export interface RenderPipelineOptions<Gpu extends Device, Source = Reflection>
  extends
    ComputePipelineOptions<Source>,
    Omit<VertexBufferOptions<InputName<Source>>, "entryPoint"> {
  /** By location: a format, a `GPUColorTargetState` or null. */
  targets?: readonly (OrFormat<
    ElementOf<Field<Field<RenderDescriptor<Gpu>, "fragment">, "targets">>
  > | null)[];
  /** A `GPUDepthStencilState`, or a format for a test with "less" that writes depth. */
  depthStencil?: OrFormat<Field<RenderDescriptor<Gpu>, "depthStencil">>;
  /** Its `frontFace` is the one that the source's own API had. */
  primitive?: Field<RenderDescriptor<Gpu>, "primitive">;
  multisample?: Field<RenderDescriptor<Gpu>, "multisample">;
}
