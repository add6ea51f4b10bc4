// Whole pipeline descriptors from compiled stages.
import type { Stage } from "../base/stage.js";
import { roundUp } from "../ir/layout.js";
import { sizeOf } from "../reflect/data-types.js";
import { mergeReflections } from "../reflect/merge.js";
import type { EntryPointInfo, Override, Reflection } from "../reflect/reflection.js";
import { type BindGroupOptions, makeBindGroupLayouts } from "./bind-group-layouts.js";
import { unknownName } from "./names.js";
import { makeVertexBufferLayouts, type VertexBufferOptions } from "./vertex-buffers.js";

/** What `compile` gives, or a shader's import. */
export interface CompiledShader {
  readonly code: string;
  readonly reflection: Reflection;
}

export interface CommonOptions extends BindGroupOptions {
  label?: string;
  constants?: Readonly<Record<string, number | boolean | undefined>>;
}

type Target = GPUTextureFormat | GPUColorTargetState | null;

export interface RenderOptions extends CommonOptions, Omit<VertexBufferOptions, "entryPoint"> {
  targets?: readonly Target[];
  depthStencil?: GPUTextureFormat | GPUDepthStencilState;
  primitive?: GPUPrimitiveState;
  multisample?: GPUMultisampleState;
}

interface Chosen extends CompiledShader {
  readonly entry: EntryPointInfo;
}

/** Undefined if the shader has no such stage, or if `entryPoints` leaves it out. */
function choose(
  shader: CompiledShader | undefined,
  stage: Stage,
  { entryPoints }: CommonOptions,
): Chosen | undefined {
  if (!shader) return undefined;
  const { code, reflection } = shader;
  if (typeof code !== "string")
    throw new TypeError("WebGPU needs a shader that is compiled to WGSL");
  const [entry, ...others] = reflection.entryPoints.filter(
    (each) => each.stage === stage && (entryPoints?.includes(each.name) ?? true),
  );
  if (others.length === 0) return entry && { code, reflection, entry };
  const names = [entry, ...others].map(({ name }) => `"${name}"`).join(", ");
  throw new TypeError(`option "entryPoints" must name just one of ${names}`);
}

function needed(chosen: Chosen | undefined, stage: Stage): Chosen {
  if (!chosen) throw new TypeError(`the program has no ${stage} entry point`);
  return chosen;
}

const keysOf = ({ name, sourceName = name, id }: Override): string[] =>
  id === undefined ? [sourceName, name] : [sourceName, name, `${id}`];

/** WebGPU wants the id of an override that has one, and refuses those of other modules. */
function constantsOf(
  { overrides }: Reflection,
  given: CommonOptions["constants"] = {},
): Record<string, number> {
  const constants: Record<string, number> = {};
  for (const override of overrides) {
    const value = keysOf(override)
      .map((key) => (Object.hasOwn(given, key) ? given[key] : undefined))
      .find((each) => each !== undefined);
    if (value !== undefined) constants[override.id ?? override.name] = Number(value);
  }
  return constants;
}

class PipelineMaker {
  readonly layout: GPUPipelineLayout;
  private readonly modules = new Map<string, GPUShaderModule>();

  constructor(
    private readonly device: GPUDevice,
    stages: readonly Chosen[],
    private readonly options: CommonOptions,
  ) {
    const reflection = mergeReflections(stages.map((stage) => stage.reflection));
    const { overrides, resources } = reflection;
    const { label, constants = {}, entryPoints = stages.map(({ entry }) => entry.name) } = options;
    const unknown = Object.keys(constants).find((key) => !overrides.flatMap(keysOf).includes(key));
    if (unknown !== undefined) {
      const known = overrides.map((override) => keysOf(override)[0]);
      throw unknownName("constant", unknown, known);
    }
    const bindGroupLayouts = makeBindGroupLayouts(reflection, { ...options, entryPoints }).map(
      (group) => device.createBindGroupLayout(group),
    );
    const sizes = resources
      .filter(({ immediate, usedBy }) => immediate && usedBy.some((by) => entryPoints.includes(by)))
      .map(({ type }) => roundUp(sizeOf(type), 4));
    const immediates = sizes.length > 0 ? { immediateSize: Math.max(...sizes) } : {};
    this.layout = device.createPipelineLayout({ label, bindGroupLayouts, ...immediates });
  }

  stage({ code, reflection, entry }: Chosen): GPUProgrammableStage {
    const { label, constants } = this.options;
    const module = this.modules.get(code) ?? this.device.createShaderModule({ label, code });
    this.modules.set(code, module);
    return { module, entryPoint: entry.name, constants: constantsOf(reflection, constants) };
  }
}

/** WebGPU refuses a target that the shader has no output for, unless it is masked. */
function targetsOf(
  { outputs }: EntryPointInfo,
  targets: readonly Target[],
): (GPUColorTargetState | null)[] {
  return targets.map((target, i) => {
    const state = typeof target === "string" ? { format: target } : target;
    if (!state || outputs.some(({ location }) => location === i)) return state;
    return { ...state, writeMask: 0 };
  });
}

/** A format alone stands for WebGL's depth test as it is when first enabled. */
const depthStencilOf = (given: RenderOptions["depthStencil"]): GPUDepthStencilState | undefined =>
  typeof given === "string"
    ? { format: given, depthWriteEnabled: true, depthCompare: "less" }
    : given;

function primitiveOf(vertex: EntryPointInfo, given: GPUPrimitiveState = {}): GPUPrimitiveState {
  const { points } = vertex;
  if (points) {
    const { topology = "point-list" } = given;
    if (topology !== "point-list" && topology !== points.topology)
      throw new TypeError(`the program draws points, so its topology cannot be "${topology}"`);
    // A point is never culled.
    return { ...given, topology: points.topology, cullMode: "none" };
  }
  const isClockwise = (given.frontFace === "cw") !== Boolean(vertex.swapsWinding);
  return { ...given, frontFace: isClockwise ? "cw" : "ccw" };
}

export function makeRenderPipeline(
  device: GPUDevice,
  program: Partial<Record<"vertex" | "fragment", CompiledShader>>,
  options: RenderOptions,
): GPURenderPipelineDescriptor {
  const { label, targets = [], depthStencil, primitive, multisample, buffers, formats } = options;
  const vertex = needed(choose(program.vertex, "vertex", options), "vertex");
  const fragment = choose(program.fragment, "fragment", options);
  if (targets.length > 0) needed(fragment, "fragment");
  else if (!depthStencil)
    throw new TypeError('a render pipeline needs "targets" or "depthStencil"');
  const entryPoint = vertex.entry.name;
  const layouts = makeVertexBufferLayouts(vertex.reflection, { entryPoint, buffers, formats });
  const maker = new PipelineMaker(device, fragment ? [vertex, fragment] : [vertex], options);
  return {
    label,
    layout: maker.layout,
    vertex: { ...maker.stage(vertex), buffers: layouts },
    fragment: fragment && { ...maker.stage(fragment), targets: targetsOf(fragment.entry, targets) },
    primitive: primitiveOf(vertex.entry, primitive),
    depthStencil: depthStencilOf(depthStencil),
    multisample,
  };
}

export function makeComputePipeline(
  device: GPUDevice,
  shader: CompiledShader | undefined,
  options: CommonOptions,
): GPUComputePipelineDescriptor {
  const compute = needed(choose(shader, "compute", options), "compute");
  const maker = new PipelineMaker(device, [compute], options);
  return { label: options.label, layout: maker.layout, compute: maker.stage(compute) };
}
