// What turns a reflection into WebGPU's objects and into bytes. It needs no compiler.
import { lazy } from "../base/lazy.js";
import { mergeReflections } from "../reflect/merge.js";
import type { DataType, Reflection, Resource } from "../reflect/reflection.js";
import {
  type BindGroupLayout,
  type BindGroupOptions,
  makeBindGroupLayouts,
} from "../webgpu/bind-group-layouts.js";
import { type BindOptions, makeBindGroups } from "../webgpu/bind-groups.js";
import { planOfBlock } from "../webgpu/block-plan.js";
import { BufferWriter, Writer } from "../webgpu/block-writer.js";
import {
  DRAW_MODES,
  type DrawMode,
  type Indices,
  makeIndices,
  type ReorderedIndices,
} from "../webgpu/indices.js";
import { Memory, memoryOf } from "../webgpu/memory.js";
import { slotsOf } from "../webgpu/names.js";
import {
  type CommonOptions,
  type CompiledShader,
  makeComputePipeline,
  makeRenderPipeline,
  type RenderOptions,
} from "../webgpu/pipelines.js";
import type {
  BlockBuffer,
  BlockName,
  BlockNames,
  BlockValues,
  BlockWriter,
  ComputePipelineOptions,
  Device,
  InputName,
  Pipeline,
  Reflected,
  RenderDescriptor,
  RenderPipelineOptions,
  Resources,
  WgslProgram,
} from "../webgpu/types.js";
import {
  makeVertexBufferLayouts,
  type VertexBufferLayout,
  type VertexBufferOptions,
} from "../webgpu/vertex-buffers.js";
import {
  type BlockValue,
  byteLengthOf,
  writeDefaults,
  writeValues,
} from "../webgpu/write-block.js";
import { checkOptions, isRecord, ofType } from "./options.js";
import {
  bindGroupRules,
  bindRules,
  computeRules,
  renderRules,
  vertexBufferRules,
} from "./reflection-options.js";

export type * from "../reflect/reflection.js";
export type {
  BindGroupLayout,
  BindGroupLayoutEntry,
  BindGroupOptions,
} from "../webgpu/bind-group-layouts.js";
export type { BindOptions } from "../webgpu/bind-groups.js";
export type { DrawMode, ReorderedIndices } from "../webgpu/indices.js";
export type {
  BlockBuffer,
  BlockWriter,
  ComputePipelineOptions,
  Reflected,
  RenderPipelineOptions,
  Resources,
  TypedReflection,
} from "../webgpu/types.js";
export type {
  VertexBufferContents,
  VertexBufferLayout,
  VertexBufferOptions,
  VertexFormat,
} from "../webgpu/vertex-buffers.js";
export type { BlockValue } from "../webgpu/write-block.js";

function reflectionsIn(source: unknown): unknown[] {
  if (Array.isArray(source)) return source;
  if (!isRecord(source) || "version" in source) return [source];
  if ("reflection" in source) return [source.reflection];
  const stages = [source.vertex, source.fragment, source.compute].filter(Boolean);
  return stages.length > 0 ? stages.flatMap(reflectionsIn) : [source];
}

function merged(source: Reflected): Reflection {
  const all = reflectionsIn(source);
  if (!all.every((each): each is Reflection => isRecord(each) && each.version === 1))
    throw new TypeError("expected a reflection of version 1, an array of them, or a program");
  return all.length === 1 ? all[0] : mergeReflections(all);
}

function stageOf(
  program: WgslProgram,
  stage: "vertex" | "fragment" | "compute",
): CompiledShader | undefined {
  if (!isRecord(program)) throw new TypeError("expected a compiled shader or a linked program");
  const shader = ("code" in program ? program : program[stage]) as CompiledShader | undefined;
  return shader && { code: shader.code, reflection: merged(shader) };
}

function checkedDevice(device: Device): GPUDevice {
  if (typeof device?.createBindGroup !== "function")
    throw new TypeError("expected a GPUDevice first");
  return device as GPUDevice;
}

/** The descriptor for `requestDevice`, with the features and the limits that these programs need. */
export function deviceDescriptor<Feature extends string = never>(
  ...programs: readonly Reflected[]
): { requiredFeatures: Feature[]; requiredLimits: Record<string, number> } {
  const { features = [], limits = {} } = mergeReflections(programs.map(merged)).requirements ?? {};
  return { requiredFeatures: [...features] as Feature[], requiredLimits: { ...limits } };
}

/** The descriptor for `createRenderPipeline`, with its modules and its layout. */
export function renderPipeline<Gpu extends Device, Source extends WgslProgram>(
  device: Gpu,
  program: Source,
  options: NoInfer<RenderPipelineOptions<Gpu, Source>>,
): RenderDescriptor<Gpu> {
  const given = options as RenderOptions;
  checkOptions(given, renderRules());
  const gpu = checkedDevice(device);
  const stages = { vertex: stageOf(program, "vertex"), fragment: stageOf(program, "fragment") };
  return makeRenderPipeline(gpu, stages, given) as RenderDescriptor<Gpu>;
}

/** The descriptor for `createComputePipeline`, with its module and its layout. */
export function computePipeline<Gpu extends Device, Source extends WgslProgram>(
  device: Gpu,
  program: Source,
  options: NoInfer<ComputePipelineOptions<Source>> = {},
): Parameters<Gpu["createComputePipeline"]>[0] {
  const given = options as CommonOptions;
  checkOptions(given, computeRules());
  return makeComputePipeline(checkedDevice(device), stageOf(program, "compute"), given) as never;
}

/** A pipeline's bind groups, from resources under the names that the source gave them. */
export function bindGroups<
  Gpu extends Device,
  Source extends Reflected,
  Options extends BindOptions = Record<never, never>,
>(
  device: Gpu,
  pipeline: Pipeline,
  program: Source,
  // Some groups, or some entry points, need only some of the resources.
  resources: NoInfer<
    [keyof Options] extends [never] ? Resources<Source> : Partial<Resources<Source>>
  >,
  options?: Options,
): ReturnType<Gpu["createBindGroup"]>[] {
  const given: BindOptions = options ?? {};
  checkOptions(given, bindRules());
  const gpu = checkedDevice(device);
  if (typeof pipeline?.getBindGroupLayout !== "function")
    throw new TypeError("expected a pipeline after the device");
  if (!isRecord(resources)) throw new TypeError("the resources must be an object");
  return makeBindGroups(
    gpu,
    pipeline as GPUPipelineBase,
    merged(program),
    resources,
    given,
  ) as never;
}

/** The descriptor for `createBindGroupLayout` of each group of a pipeline's stages, by group. */
export function bindGroupLayouts(
  program: Reflected,
  options: BindGroupOptions = {},
): BindGroupLayout[] {
  checkOptions(options, bindGroupRules());
  return makeBindGroupLayouts(merged(program), options);
}

/** The `buffers` of a render pipeline's vertex state. */
export function vertexBufferLayouts<Source extends Reflected>(
  program: Source,
  options: NoInfer<VertexBufferOptions<InputName<Source>>> = {},
): VertexBufferLayout[] {
  const given = options as VertexBufferOptions;
  checkOptions(given, vertexBufferRules());
  return makeVertexBufferLayouts(merged(program), given);
}

function blockOf(program: Reflected, name: string): Resource {
  if (typeof name !== "string") throw new TypeError("expected the name of a block");
  return slotsOf(merged(program).resources).findBlock(name);
}

/** Sets a block's values by name: in `target`, or in a new ArrayBuffer of the block's size. */
export function blockWriter<
  Source extends Reflected,
  Name extends BlockName<Source>,
  Target extends ArrayBufferLike | ArrayBufferView = ArrayBuffer,
>(program: Source, name: Name, target?: Target): BlockWriter<BlockNames<Source, Name>, Target> {
  return new Writer(planOfBlock(blockOf(program, name).type), target) as never;
}

/** A buffer for a block, which can be given to `bindGroups`, with a writer that uploads to it. */
export function blockBuffer<
  Gpu extends Device,
  Source extends Reflected,
  Name extends BlockName<Source>,
>(
  device: Gpu,
  program: Source,
  name: Name,
  values?: NoInfer<BlockValues<BlockNames<Source, Name>>>,
): BlockBuffer<BlockNames<Source, Name>, ReturnType<Gpu["createBuffer"]>> {
  const block = blockOf(program, name);
  return new BufferWriter(checkedDevice(device), block, values as BlockValue) as never;
}

/**
 * Writes values into a buffer's bytes: into `target`, or into a new ArrayBuffer of the right size.
 * What `values` leaves out stays as it is.
 */
export function writeBlock(block: Resource | DataType, values: BlockValue): ArrayBuffer;
export function writeBlock<Target extends ArrayBufferLike | ArrayBufferView>(
  block: Resource | DataType,
  values: BlockValue,
  target: Target,
): Target;
export function writeBlock(
  block: Resource | DataType,
  values: BlockValue,
  target?: ArrayBufferLike | ArrayBufferView,
): ArrayBufferLike | ArrayBufferView {
  if (typeof block?.kind !== "string") {
    throw new TypeError("expected a resource of a reflection, or its type");
  }
  const plan = planOfBlock("type" in block ? block.type : block);
  const bytes = target ?? new ArrayBuffer(byteLengthOf(plan, values));
  const memory = target ? memoryOf(target) : new Memory(bytes);
  if (!target) writeDefaults(memory, plan);
  writeValues(memory, plan, values);
  return bytes;
}

const indexRules = lazy(() => ({ restart: ofType("boolean") }));

/**
 * Indices that make WebGPU draw what WebGL would, with flat varyings from the same vertices. `mode`
 * may be WebGL's number, and `indices` the number of vertices of a draw that has none.
 */
export function reorderIndices(
  mode: DrawMode | number,
  indices: Indices | number,
  options: { restart?: boolean } = {},
): ReorderedIndices {
  checkOptions(options, indexRules());
  const name = typeof mode === "number" ? DRAW_MODES[mode] : mode;
  if (!DRAW_MODES.includes(name))
    throw new TypeError(
      `the mode must be one of ${DRAW_MODES.join(", ")}, or WebGL's number for it`,
    );
  const isList = Array.isArray(indices) || (ArrayBuffer.isView(indices) && "length" in indices);
  if (!isList && (typeof indices !== "number" || indices >>> 0 !== indices))
    throw new TypeError("expected an array of indices, or a number of vertices");
  return makeIndices(name, indices, options.restart ?? true);
}
