// What a WebGPU device needs beyond its defaults, worked out from the reflection of WGSL output.
import { texelFormats } from "../ir/texel-formats.js";
import type {
  EntryPointInfo,
  Reflection,
  Requirements,
  Resource,
  ResourceKind,
  Varying,
} from "./reflection.js";

/** The default of each limit, and its default in compatibility mode if that is less. */
const DEFAULTS = {
  maxBindGroups: [4],
  maxBindingsPerBindGroup: [1000],
  maxSampledTexturesPerShaderStage: [16],
  maxSamplersPerShaderStage: [16],
  maxStorageBuffersPerShaderStage: [8],
  maxStorageBuffersInVertexStage: [8, 0],
  maxStorageBuffersInFragmentStage: [8, 4],
  maxStorageTexturesPerShaderStage: [4],
  maxStorageTexturesInVertexStage: [4, 0],
  maxStorageTexturesInFragmentStage: [4],
  maxUniformBuffersPerShaderStage: [12],
  maxUniformBufferBindingSize: [65536, 16384],
  maxStorageBufferBindingSize: [2 ** 27],
  maxVertexAttributes: [16],
  maxInterStageShaderVariables: [16, 15],
  maxColorAttachments: [8, 4],
  maxComputeWorkgroupStorageSize: [16384],
  maxComputeInvocationsPerWorkgroup: [256, 128],
  maxComputeWorkgroupSizeX: [256, 128],
  maxComputeWorkgroupSizeY: [256, 128],
  maxComputeWorkgroupSizeZ: [64],
};

type Limit = keyof typeof DEFAULTS;

export const defaultLimit = (limit: Limit, isCompatible = false): number =>
  DEFAULTS[limit].at(isCompatible ? -1 : 0) as number;

/** As the names of the limits spell them. */
const COUNTED: Partial<Record<ResourceKind, string>> = {
  texture: "SampledTextures",
  sampler: "Samplers",
  "storage-buffer": "StorageBuffers",
  "storage-texture": "StorageTextures",
  "uniform-buffer": "UniformBuffers",
};

const COUNTED_BUILT_INS = /^(?:FrontFacing|Sample|PrimitiveId|Subgroup)/;

const endOf = (varyings: readonly Varying[]): number =>
  Math.max(0, ...varyings.map(({ location = -1 }) => location + 1));

function interfaceNeeds({
  stage,
  inputs,
  outputs,
  workgroupSize = [],
}: EntryPointInfo): Partial<Record<Limit, number>> {
  if (stage === "compute") {
    const [x, y, z] = workgroupSize;
    return {
      maxComputeInvocationsPerWorkgroup: x * y * z,
      maxComputeWorkgroupSizeX: x,
      maxComputeWorkgroupSizeY: y,
      maxComputeWorkgroupSizeZ: z,
    };
  }
  if (stage === "fragment") {
    const counted = inputs.filter(({ builtin }) => !builtin || COUNTED_BUILT_INS.test(builtin));
    return {
      maxInterStageShaderVariables: Math.max(endOf(inputs), counted.length),
      maxColorAttachments: endOf(outputs),
    };
  }
  const clips = outputs.find(({ builtin }) => builtin === "ClipDistance")?.type;
  return {
    maxVertexAttributes: endOf(inputs.filter(({ used }) => used)),
    maxInterStageShaderVariables:
      endOf(outputs) + (clips?.kind === "array" ? Math.ceil((clips.count ?? 0) / 4) : 0),
  };
}

function featureOf({ type, kind, access }: Resource): string | undefined {
  const format = kind === "storage-texture" && type.kind === "texture" && type.format;
  if (!format) return undefined;
  if (access === "read-write" && !format.startsWith("r32")) return "texture-formats-tier2";
  if (format === "bgra8unorm") return "bgra8unorm-storage";
  return texelFormats().some((each) => each?.name === format && each.isTier1)
    ? "texture-formats-tier1"
    : undefined;
}

/** What only the text itself tells. */
export interface Demands {
  readonly extensions: Iterable<string>;
  readonly wgslFeatures: Iterable<string>;
  readonly workgroupBytes: number;
  readonly isCompatible: boolean | undefined;
}

export function requirementsOf(
  { entryPoints, resources }: Reflection,
  demands: Demands,
): Requirements {
  const limits: Requirements["limits"] = {};
  function need(name: string, amount: number): void {
    const least = name in DEFAULTS ? defaultLimit(name as Limit, demands.isCompatible) : Infinity;
    if (amount > (limits[name] ?? least)) limits[name] = amount;
  }

  need("maxComputeWorkgroupStorageSize", demands.workgroupBytes);
  const bound = resources.filter(({ usedBy, immediate }) => usedBy.length > 0 && !immediate);
  for (const { group = 0, binding = 0, kind, type } of bound) {
    need("maxBindGroups", group + 1);
    need("maxBindingsPerBindGroup", binding + 1);
    if ("size" in type) need(`max${COUNTED[kind]?.slice(0, -1)}BindingSize`, type.size);
  }
  for (const entry of entryPoints) {
    for (const [name, amount] of Object.entries(interfaceNeeds(entry))) need(name, amount);
    for (const [kind, things] of Object.entries(COUNTED)) {
      const { length } = bound.filter(
        (each) => each.kind === kind && each.usedBy.includes(entry.name),
      );
      need(`max${things}PerShaderStage`, length);
      // Outside compatibility mode, these follow the limit for all stages.
      if (demands.isCompatible)
        need(`max${things}In${entry.stage[0].toUpperCase()}${entry.stage.slice(1)}Stage`, length);
    }
  }
  const enabled = [...demands.extensions].map((name) =>
    name === "f16" ? "shader-f16" : name.replaceAll("_", "-"),
  );
  const features = new Set([...enabled, ...bound.flatMap((each) => featureOf(each) ?? [])]);
  return { features: [...features].sort(), limits, wgslFeatures: [...demands.wgslFeatures].sort() };
}
