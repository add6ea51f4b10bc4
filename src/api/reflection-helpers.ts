// What turns a reflection into WebGPU's descriptors and into bytes. It needs no compiler.
import { lazy } from "../base/lazy.js";
import {
  type BindGroupLayout,
  type BindGroupOptions,
  makeBindGroupLayouts,
} from "../webgpu/bind-group-layouts.js";
import { mergeReflections } from "../reflect/merge.js";
import type { DataType, Reflection, Resource } from "../reflect/reflection.js";
import {
  makeVertexBufferLayouts,
  type VertexBufferLayout,
  type VertexBufferOptions,
} from "../webgpu/vertex-buffers.js";
import { type BlockValue, BlockWriter, byteLengthOf } from "../webgpu/write-block.js";
import { checkOptions, isRecord, ofType, type OptionRule, type OptionRules } from "./options.js";

export type {
  BindGroupLayout,
  BindGroupLayoutEntry,
  BindGroupOptions,
} from "../webgpu/bind-group-layouts.js";
export type * from "../reflect/reflection.js";
export type {
  VertexBufferContents,
  VertexBufferLayout,
  VertexBufferOptions,
  VertexFormat,
} from "../webgpu/vertex-buffers.js";
export type { BlockValue } from "../webgpu/write-block.js";

const NAMES: OptionRule = {
  expected: "an array of strings",
  accepts: (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
};

function isBufferContents(value: unknown): boolean {
  if (!isRecord(value)) return false;
  const { inputs, stepMode = "vertex", ...others } = value;
  const isStepMode = stepMode === "vertex" || stepMode === "instance";
  return Array.isArray(inputs) && isStepMode && Object.keys(others).length === 0;
}

const bindGroupRules = lazy((): OptionRules<BindGroupOptions> => ({
  entryPoints: NAMES,
  unused: ofType("boolean"),
  dynamicOffsets: NAMES,
  unfilterable: NAMES,
}));

const vertexBufferRules = lazy((): OptionRules<VertexBufferOptions> => ({
  entryPoint: ofType("string"),
  buffers: {
    expected: `"interleaved", "separate" or an array of { inputs, stepMode? }`,
    accepts: (value) =>
      Array.isArray(value)
        ? value.every(isBufferContents)
        : value === "interleaved" || value === "separate",
  },
  formats: { expected: "an object of vertex formats", accepts: isRecord },
}));

function merged(reflection: Reflection | readonly Reflection[]): Reflection {
  const all = [reflection].flat();
  if (all.every((each) => isRecord(each) && each.version === 1)) return mergeReflections(all);
  throw new TypeError("expected a reflection of version 1, or an array of them");
}

/** The descriptor for `createBindGroupLayout` of each group of a pipeline's stages, by group. */
export function bindGroupLayouts(
  reflection: Reflection | readonly Reflection[],
  options: BindGroupOptions = {},
): BindGroupLayout[] {
  checkOptions(options, bindGroupRules());
  return makeBindGroupLayouts(merged(reflection), options);
}

/** The `buffers` of a render pipeline's vertex state. */
export function vertexBufferLayouts(
  reflection: Reflection | readonly Reflection[],
  options: VertexBufferOptions = {},
): VertexBufferLayout[] {
  checkOptions(options, vertexBufferRules());
  return makeVertexBufferLayouts(merged(reflection), options);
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
  let type = "type" in block ? block.type : block;
  // Each buffer of an array of descriptors has bytes of its own.
  while (type.kind === "array" && type.stride === 0) type = type.element;
  const size = byteLengthOf(type, values);
  const bytes = target ?? new ArrayBuffer(size);
  const view = ArrayBuffer.isView(bytes)
    ? new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new DataView(bytes);
  if (view.byteLength < size) {
    throw new RangeError(`the block needs ${size} bytes, and the target has ${view.byteLength}`);
  }
  const writer = new BlockWriter(view);
  if (!target && type.kind === "struct")
    writer.write(
      type,
      0,
      type.members.map((member) => member.default),
    );
  writer.write(type, 0, values);
  return bytes;
}
