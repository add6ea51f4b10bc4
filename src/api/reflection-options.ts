// What the options of the reflection helpers may be.
import { lazy } from "../base/lazy.js";
import type { BindGroupOptions } from "../webgpu/bind-group-layouts.js";
import type { BindOptions } from "../webgpu/bind-groups.js";
import type { CommonOptions, RenderOptions } from "../webgpu/pipelines.js";
import type { VertexBufferOptions } from "../webgpu/vertex-buffers.js";
import { isRecord, listOf, ofType, type OptionRule, type OptionRules } from "./options.js";

const NAMES: OptionRule = {
  expected: "an array of strings",
  accepts: (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
};

const isWhole = (value: unknown): boolean => typeof value === "number" && value >>> 0 === value;

const isRecordOf = (value: unknown, accepts: OptionRule["accepts"]): boolean =>
  isRecord(value) && Object.values(value).every((each) => each === undefined || accepts(each));

const isFormatOrState = (value: unknown): boolean =>
  typeof (isRecord(value) ? value.format : value) === "string";

function isBufferContents(value: unknown): boolean {
  if (!isRecord(value)) return false;
  const { inputs, stepMode = "vertex", arrayStride = 0, offsets = {}, ...others } = value;
  const isStepMode = stepMode === "vertex" || stepMode === "instance";
  const isPlaced = isWhole(arrayStride) && isRecordOf(offsets, isWhole);
  return Array.isArray(inputs) && isStepMode && isPlaced && Object.keys(others).length === 0;
}

export const bindGroupRules = lazy((): OptionRules<BindGroupOptions> => ({
  entryPoints: NAMES,
  unused: ofType("boolean"),
  dynamicOffsets: NAMES,
  unfilterable: NAMES,
}));

export const bindRules = lazy((): OptionRules<BindOptions> => ({
  entryPoints: NAMES,
  unused: ofType("boolean"),
  groups: listOf({ expected: "a whole number", accepts: isWhole }),
}));

export const vertexBufferRules = lazy((): OptionRules<VertexBufferOptions> => ({
  entryPoint: ofType("string"),
  buffers: {
    expected: `"interleaved", "separate" or an array of { inputs, stepMode?, arrayStride?, offsets? }`,
    accepts: (value) =>
      Array.isArray(value)
        ? value.every(isBufferContents)
        : value === "interleaved" || value === "separate",
  },
  formats: { expected: "an object of vertex formats", accepts: isRecord },
}));

export const computeRules = lazy((): OptionRules<CommonOptions> => ({
  label: ofType("string"),
  constants: {
    expected: "an object of numbers and booleans",
    accepts: (value) =>
      isRecordOf(value, (each) => typeof each === "number" || typeof each === "boolean"),
  },
  ...bindGroupRules(),
}));

export const renderRules = lazy((): OptionRules<RenderOptions> => ({
  targets: listOf({
    expected: "a format, a GPUColorTargetState or null",
    accepts: (value) => value === null || isFormatOrState(value),
  }),
  depthStencil: { expected: "a format or a GPUDepthStencilState", accepts: isFormatOrState },
  primitive: { expected: "a GPUPrimitiveState", accepts: isRecord },
  multisample: { expected: "a GPUMultisampleState", accepts: isRecord },
  buffers: vertexBufferRules().buffers,
  formats: vertexBufferRules().formats,
  ...computeRules(),
}));
