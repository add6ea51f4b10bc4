// Draws one fragment shader, with made-up resources for all that its reflection asks for.
import {
  type BindGroupLayoutEntry,
  bindGroupLayouts,
  type EntryPointInfo,
  type Reflection,
  type Resource,
  writeBlock,
} from "../../src/api/index.js";
import type { State } from "../state/state.js";
import { ASPECT_UNITS, geometryFor } from "./geometry.js";
import { clearedDepth, type Picture, samplerFor, textureFor } from "./textures.js";
import { countOf, fitted, type Frame, isFloat, type Uniform, uniformsOf } from "./uniforms.js";

export const FORMAT = "rgba8unorm";
const DEPTH_FORMAT = "depth24plus";
/** For the array at the end of a storage buffer. */
const SPARE_BYTES = 1 << 16;

/** Its message is a sentence for the user. */
export class NoPicture extends Error {}

export interface Shader {
  readonly code: string;
  readonly reflection: Reflection;
  readonly entry: EntryPointInfo;
  /** Whether its API has the first row of a picture at the bottom. */
  readonly countsUpwards: boolean;
}

interface Block {
  readonly buffer: GPUBuffer;
  readonly bytes: ArrayBuffer;
  readonly uniforms: readonly Uniform[];
}

function write(bytes: ArrayBuffer, { type, offset }: Uniform, numbers: readonly number[]): void {
  const lowest = type.scalar.startsWith("u") ? 0 : -(2 ** 31);
  const whole = (number: number): number =>
    Math.min(Math.max(Math.round(number), lowest), 2 ** 31 - 1);
  const values = fitted(numbers, type).map(isFloat(type) ? Number : whole);
  writeBlock(type, values, new Uint8Array(bytes, offset));
}

/** The location of the output that is shown. */
function shownLocation({ outputs }: EntryPointInfo): number {
  const colour = outputs.find(
    ({ type, location }) =>
      location !== undefined && countOf(type) === 4 && "scalar" in type && isFloat(type),
  );
  if (!colour)
    throw new NoPicture("The preview shows a colour of four floats, and this shader writes none.");
  return colour.location as number;
}

export class Scene {
  private readonly blocks: Block[] = [];
  private readonly owned: (GPUBuffer | GPUTexture)[] = [];
  private pipeline: GPURenderPipeline | undefined;
  private groups: GPUBindGroup[] = [];
  private vertexCount = 0;
  private depth: GPUTexture | undefined;
  private readonly location: number;
  private readonly writesDepth: boolean;

  constructor(
    private readonly device: GPUDevice,
    readonly shader: Shader,
    private readonly picture: Picture | undefined,
  ) {
    this.location = shownLocation(shader.entry);
    this.writesDepth = shader.entry.outputs.some(({ builtin }) => builtin === "FragDepth");
  }

  get uniforms(): Uniform[] {
    return this.blocks.flatMap(({ uniforms }) => uniforms);
  }

  async load(module: GPUShaderModule): Promise<void> {
    const { device } = this;
    const { reflection, entry, countsUpwards } = this.shader;
    const descriptors = bindGroupLayouts(reflection, { entryPoints: [entry.name] });
    const layouts = descriptors.map((descriptor) => device.createBindGroupLayout(descriptor));
    this.groups = descriptors.map((descriptor, group) => {
      const entries = descriptor.entries.map((wanted) => {
        const { binding } = wanted;
        const resource = reflection.resources.find(
          (each) =>
            each.group === group && each.binding === binding && each.usedBy.includes(entry.name),
        );
        return { binding, resource: this.supply(wanted, resource as Resource) };
      });
      return device.createBindGroup({ layout: layouts[group], entries });
    });
    const geometry = geometryFor(entry, countsUpwards);
    this.vertexCount = geometry.vertexCount;
    const unset = reflection.overrides.filter((each) => each.default === undefined);
    this.pipeline = await device.createRenderPipelineAsync({
      layout: device.createPipelineLayout({ bindGroupLayouts: layouts }),
      vertex: { module: device.createShaderModule({ code: geometry.code }) },
      fragment: {
        module,
        entryPoint: entry.name,
        constants: Object.fromEntries(unset.map(({ id, name }) => [id ?? name, 1])),
        targets: [...Array(this.location).fill(null), { format: FORMAT }],
      },
      depthStencil: this.writesDepth
        ? { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: "always" }
        : undefined,
    });
  }

  /** Writes what the controls say. The next frame uploads it. */
  setUniforms(values: State["uniforms"] = {}): void {
    for (const { bytes, uniforms } of this.blocks) {
      for (const uniform of uniforms)
        write(
          bytes,
          uniform,
          Object.hasOwn(values, uniform.path) ? values[uniform.path] : uniform.initial,
        );
    }
  }

  draw(target: GPUTexture, frame: Frame): void {
    const { device, pipeline } = this;
    if (!pipeline) return;
    for (const { buffer, bytes, uniforms } of this.blocks) {
      for (const uniform of uniforms) if (uniform.live) write(bytes, uniform, uniform.live(frame));
      device.queue.writeBuffer(buffer, 0, bytes);
    }
    const colour = { view: target.createView(), loadOp: "clear", storeOp: "store" };
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [...Array(this.location).fill(null), colour],
      depthStencilAttachment: this.writesDepth ? clearedDepth(this.depthFor(target)) : undefined,
    });
    pass.setPipeline(pipeline);
    this.groups.forEach((group, index) => pass.setBindGroup(index, group));
    pass.draw(this.vertexCount, 1, 0, Math.round((frame.width / frame.height) * ASPECT_UNITS));
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  destroy(): void {
    for (const each of this.owned) each.destroy();
    this.depth?.destroy();
  }

  private depthFor({ width, height }: GPUTexture): GPUTextureView {
    if (this.depth?.width !== width || this.depth.height !== height) {
      this.depth?.destroy();
      const usage = GPUTextureUsage.RENDER_ATTACHMENT;
      this.depth = this.device.createTexture({
        size: [width, height],
        format: DEPTH_FORMAT,
        usage,
      });
    }
    return this.depth.createView();
  }

  private supply(wanted: BindGroupLayoutEntry, resource: Resource): GPUBindingResource {
    const { device } = this;
    if (wanted.sampler) return samplerFor(device, wanted.sampler.type);
    if (!wanted.buffer) {
      const { texture, view } = textureFor(device, wanted, resource.name, this.picture);
      this.owned.push(texture);
      return view;
    }
    const isUniform = wanted.buffer.type === "uniform";
    const declared = "size" in resource.type ? resource.type.size : 0;
    const size = Math.ceil(declared / 16) * 16 + (isUniform ? 0 : SPARE_BYTES);
    if (
      size >
      device.limits[isUniform ? "maxUniformBufferBindingSize" : "maxStorageBufferBindingSize"]
    )
      throw new NoPicture(`The buffer ${resource.name} is larger than this GPU allows.`);
    const usage = GPUBufferUsage[isUniform ? "UNIFORM" : "STORAGE"] | GPUBufferUsage.COPY_DST;
    const buffer = device.createBuffer({ size, usage });
    this.owned.push(buffer);
    if (isUniform)
      this.blocks.push({ buffer, bytes: new ArrayBuffer(size), uniforms: uniformsOf(resource) });
    return { buffer };
  }
}
