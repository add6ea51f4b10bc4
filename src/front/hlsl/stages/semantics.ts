// HLSL's system values, and the built-ins that they are in Vulkan.
import { fail } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import type { Position } from "../../../base/sources.js";
import type { Stage } from "../../../base/stage.js";
import { didYouMean } from "../../../base/suggest.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import type { Direction } from "../state/varyings.js";

/** The letters of stages: those of HLSL's profiles, with `a` for amplification. */
const STAGE_LETTERS: Partial<Record<Stage, string>> = {
  vertex: "v",
  "tess-control": "h",
  "tess-evaluation": "d",
  geometry: "g",
  fragment: "p",
  compute: "c",
  task: "a",
  mesh: "m",
};

export interface SystemValue {
  readonly builtIn: BuiltIn;
  /** The HLSL type of the built-in, or of its elements. */
  readonly type: string;
  /** Undefined if it is no array, and 0 if it is as long as the shader makes it. */
  readonly count: number | undefined;
  readonly inputOf: string;
  readonly outputOf: string;
  readonly modes: readonly ExecutionMode[];
}

/** A number after the type makes it an array. */
type Row = readonly [
  builtIn: BuiltIn,
  type: string,
  inputOf: string,
  outputOf?: string,
  ...modes: ExecutionMode[],
];

/** A name in upper case is a semantic. The others are for `vk::builtin`. */
const ROWS: Record<string, readonly Row[]> = {
  SV_POSITION: [
    [BuiltIn.Position, "float4", "hdg", "vhdgm"],
    [BuiltIn.FragCoord, "float4", "p"],
  ],
  SV_CLIPDISTANCE: [[BuiltIn.ClipDistance, "float 0", "hdgp", "vhdgm"]],
  SV_CULLDISTANCE: [[BuiltIn.CullDistance, "float 0", "hdgp", "vhdgm"]],
  SV_VERTEXID: [[BuiltIn.VertexIndex, "uint", "v"]],
  SV_INSTANCEID: [[BuiltIn.InstanceIndex, "uint", "v"]],
  SV_STARTVERTEXLOCATION: [[BuiltIn.BaseVertex, "int", "v"]],
  SV_STARTINSTANCELOCATION: [[BuiltIn.BaseInstance, "uint", "v"]],
  SV_DEPTH: [[BuiltIn.FragDepth, "float", "", "p", ExecutionMode.DepthReplacing]],
  SV_DEPTHGREATEREQUAL: [
    [BuiltIn.FragDepth, "float", "", "p", ExecutionMode.DepthReplacing, ExecutionMode.DepthGreater],
  ],
  SV_DEPTHLESSEQUAL: [
    [BuiltIn.FragDepth, "float", "", "p", ExecutionMode.DepthReplacing, ExecutionMode.DepthLess],
  ],
  SV_ISFRONTFACE: [[BuiltIn.FrontFacing, "bool", "p"]],
  SV_DISPATCHTHREADID: [[BuiltIn.GlobalInvocationId, "uint3", "cam"]],
  SV_GROUPID: [[BuiltIn.WorkgroupId, "uint3", "cam"]],
  SV_GROUPTHREADID: [[BuiltIn.LocalInvocationId, "uint3", "cam"]],
  SV_GROUPINDEX: [[BuiltIn.LocalInvocationIndex, "uint", "cam"]],
  SV_OUTPUTCONTROLPOINTID: [[BuiltIn.InvocationId, "uint", "h"]],
  SV_GSINSTANCEID: [[BuiltIn.InvocationId, "uint", "g"]],
  SV_DOMAINLOCATION: [[BuiltIn.TessCoord, "float3", "d"]],
  SV_PRIMITIVEID: [[BuiltIn.PrimitiveId, "uint", "hdgp", "gm"]],
  SV_TESSFACTOR: [[BuiltIn.TessLevelOuter, "float 4", "d", "h"]],
  SV_INSIDETESSFACTOR: [[BuiltIn.TessLevelInner, "float 2", "d", "h"]],
  SV_SAMPLEINDEX: [[BuiltIn.SampleId, "uint", "p"]],
  SV_STENCILREF: [
    [BuiltIn.FragStencilRefEXT, "uint", "", "p", ExecutionMode.StencilRefReplacingEXT],
  ],
  SV_BARYCENTRICS: [[BuiltIn.BaryCoordKHR, "float3", "p"]],
  SV_RENDERTARGETARRAYINDEX: [[BuiltIn.Layer, "uint", "p", "vdgm"]],
  SV_VIEWPORTARRAYINDEX: [[BuiltIn.ViewportIndex, "uint", "p", "vdgm"]],
  SV_COVERAGE: [[BuiltIn.SampleMask, "uint 1", "p", "p"]],
  SV_INNERCOVERAGE: [[BuiltIn.FullyCoveredEXT, "bool", "p"]],
  SV_VIEWID: [[BuiltIn.ViewIndex, "uint", "vhdgpm"]],
  SV_SHADINGRATE: [
    [BuiltIn.ShadingRateKHR, "uint", "p"],
    [BuiltIn.PrimitiveShadingRateKHR, "uint", "", "vgm"],
  ],
  SV_CULLPRIMITIVE: [[BuiltIn.CullPrimitiveEXT, "bool", "", "m"]],
  PointSize: [[BuiltIn.PointSize, "float", "hdg", "vhdgm"]],
  HelperInvocation: [[BuiltIn.HelperInvocation, "bool", "p"]],
  BaseVertex: [[BuiltIn.BaseVertex, "int", "v"]],
  BaseInstance: [[BuiltIn.BaseInstance, "int", "v"]],
  DrawIndex: [[BuiltIn.DrawIndex, "int", "vam"]],
  DeviceIndex: [[BuiltIn.DeviceIndex, "int", "vhdgpcam"]],
  ViewportMaskNV: [[BuiltIn.ViewportMaskNV, "int 1", "", "vdg"]],
};

function decode([builtIn, text, inputOf, outputOf = "", ...modes]: Row): SystemValue {
  const [type, count] = text.split(" ");
  return { builtIn, type, count: count ? Number(count) : undefined, inputOf, outputOf, modes };
}

export const systemValues = lazy(
  () => new Map(Object.entries(ROWS).map(([name, rows]) => [name, rows.map(decode)])),
);

/** These may also pass between stages as plain varyings. */
const ALSO_PLAIN =
  /^SV_(?:POSITION|C\w+DISTANCE|INSTANCEID|VERTEXID|PRIMITIVEID|ISFRONTFACE|\w+ARRAYINDEX|SHADINGRATE)$|^PointSize$/;

const OF_VERTICES: readonly BuiltIn[] = [
  BuiltIn.Position,
  BuiltIn.PointSize,
  BuiltIn.ClipDistance,
  BuiltIn.CullDistance,
];

/** Where a stage sees several vertices, a built-in belongs either to each of them or to none. */
function isPlacedRight(
  builtIn: BuiltIn,
  letter: string,
  { storage, count, decoration }: Direction,
): boolean {
  if (!(storage === StorageClass.Input ? "hdg" : "hm").includes(letter)) return true;
  const isInVertex = count !== undefined && decoration !== Decoration.PerPrimitiveEXT;
  return isInVertex === OF_VERTICES.includes(builtIn);
}

/** Undefined for a varying that has a location. */
export function systemValue(
  name: string,
  stage: Stage,
  direction: Direction,
  position: Position,
): SystemValue | undefined {
  const isOutput = direction.storage === StorageClass.Output;
  const isTarget = stage === "fragment" && isOutput;
  if (isTarget && name === "SV_TARGET") return undefined;
  const rows = systemValues().get(name);
  const letter = STAGE_LETTERS[stage] ?? "none";
  const value = rows?.find(
    ({ builtIn, inputOf, outputOf }) =>
      (isOutput ? outputOf : inputOf).includes(letter) && isPlacedRight(builtIn, letter, direction),
  );
  if (value || (!isTarget && stage !== "compute" && ALSO_PLAIN.test(name))) return value;
  if (!rows && name !== "SV_TARGET") {
    fail("invalid-semantic", `unknown system value '${name}'`, position, {
      hint: didYouMean(name, [...Object.keys(ROWS), "SV_TARGET"]),
    });
  }
  if (rows?.some((row) => (isOutput ? row.outputOf : row.inputOf).includes(letter)))
    fail("invalid-semantic", `${name} cannot belong to a vertex`, position);
  return fail(
    "invalid-semantic",
    `${name} cannot be an ${isOutput ? "output" : "input"} of a ${stage} shader`,
    position,
  );
}
