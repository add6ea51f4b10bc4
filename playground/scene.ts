// Draws a fragment shader over a whole canvas, with made-up inputs that its reflection asks for.
import {
  bindGroupLayouts,
  type DataType,
  type EntryPointInfo,
  type Reflection,
  type Resource,
  writeBlock,
} from "../src/api/index.js";

export const FORMAT = "rgba8unorm";

export interface Frame {
  readonly width: number;
  readonly height: number;
  readonly seconds: number;
  readonly pointer: readonly [number, number];
}

/** A uniform is known by its name, in the usual spellings: `time`, `iTime`, `u_time`. */
const UNIFORMS: [RegExp, (frame: Frame) => number[]][] = [
  [/^(i|u_?)?resolution$/i, ({ width, height }) => [width, height, 1, 0]],
  [/^(i|u_?)?time$/i, ({ seconds }) => [seconds, 0, 0, 0]],
  [/^(i|u_?)?mouse$/i, ({ pointer }) => [...pointer, 0, 0]],
];

const componentCount = (type: DataType): number => (type.kind === "vector" ? type.count : 1);
const isFloats = (type: DataType): boolean =>
  (type.kind === "scalar" || type.kind === "vector") && type.scalar === "f32";

function uniformBytes({ type }: Resource, frame: Frame): ArrayBuffer {
  const members = type.kind === "struct" ? type.members : [];
  const values = members.map((member) => {
    const numbers = UNIFORMS.find(([name]) => name.test(member.name))?.[1](frame);
    if (!numbers || !isFloats(member.type)) return undefined;
    return member.type.kind === "vector" ? numbers.slice(0, member.type.count) : numbers[0];
  });
  return writeBlock(type, type.kind === "struct" ? values : undefined);
}

/** One triangle that covers the canvas. Each input gets the leading parts of (u, v, 0, 1). */
function vertexShader({ inputs }: EntryPointInfo): string {
  const varyings = inputs.filter(({ location }) => location !== undefined);
  const fields = varyings.map(({ name, location, type, interpolation, sampling }) => {
    if (!isFloats(type)) throw new Error(`The preview has no value for the input ${name}.`);
    const count = componentCount(type);
    const mode = [interpolation ?? "perspective", ...(sampling ? [sampling] : [])].join();
    const spelled = count === 1 ? "f32" : `vec${count}f`;
    return `@location(${location}) @interpolate(${mode}) input${location}: ${spelled}`;
  });
  const values = varyings.map(({ type }) => `uv.${"xyzw".slice(0, componentCount(type))}`);
  return `
    struct Corner { @builtin(position) position: vec4f, ${fields.join()} }
    @vertex fn main(@builtin(vertex_index) index: u32) -> Corner {
      let uv = vec4f(f32(index & 1) * 2, f32(index & 2), 0, 1);
      return Corner(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), ${values.join()});
    }`;
}

function checkerboard(device: GPUDevice): GPUTexture {
  const side = 64;
  const texels = Uint32Array.from({ length: side * side }, (_, i) =>
    (i ^ (i / side)) & 8 ? 0xffe8e8e8 : 0xff705048,
  );
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: [side, side], format: FORMAT, usage });
  device.queue.writeTexture({ texture }, texels, { bytesPerRow: side * 4 }, [side, side]);
  return texture;
}

export class Scene {
  private readonly uniforms = new Map<Resource, GPUBuffer>();
  private texture: GPUTexture | undefined;
  private pipeline: GPURenderPipeline | undefined;
  private groups: GPUBindGroup[] = [];

  constructor(private readonly device: GPUDevice) {}

  /** Rejects with an Error that can be shown to the user. */
  async load(code: string, reflection: Reflection, entry: EntryPointInfo): Promise<void> {
    const { device } = this;
    const descriptors = bindGroupLayouts(reflection, { entryPoints: [entry.name] });
    const layouts = descriptors.map((descriptor) => device.createBindGroupLayout(descriptor));
    this.groups = layouts.map((layout, group) => {
      const entries = reflection.resources
        .filter((resource) => resource.group === group && resource.usedBy.includes(entry.name))
        .map((resource) => ({ binding: resource.binding ?? 0, resource: this.supply(resource) }));
      return device.createBindGroup({ layout, entries });
    });
    this.pipeline = await device.createRenderPipelineAsync({
      layout: device.createPipelineLayout({ bindGroupLayouts: layouts }),
      vertex: { module: device.createShaderModule({ code: vertexShader(entry) }) },
      fragment: {
        module: device.createShaderModule({ code }),
        entryPoint: entry.name,
        targets: [{ format: FORMAT }],
      },
    });
  }

  draw(target: GPUTexture, frame: Frame): void {
    const { device, pipeline } = this;
    if (!pipeline) return;
    for (const [resource, buffer] of this.uniforms) {
      device.queue.writeBuffer(buffer, 0, uniformBytes(resource, frame));
    }
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    this.groups.forEach((group, index) => pass.setBindGroup(index, group));
    pass.draw(3);
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  destroy(): void {
    for (const buffer of this.uniforms.values()) buffer.destroy();
    this.texture?.destroy();
  }

  private supply(resource: Resource): GPUBindingResource {
    const { device } = this;
    const { kind, type, name } = resource;
    if (kind === "uniform-buffer" && "size" in type) {
      const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
      const buffer = device.createBuffer({ size: Math.ceil(type.size / 16) * 16, usage });
      this.uniforms.set(resource, buffer);
      return { buffer };
    }
    if (type.kind === "sampler" && !type.comparison) {
      const repeat = { addressModeU: "repeat", addressModeV: "repeat" } as const;
      return device.createSampler({ ...repeat, magFilter: "linear" });
    }
    const isPlain = type.kind === "texture" && type.dimension === "2d" && !type.multisampled;
    if (kind === "texture" && isPlain && type.sampleType === "float") {
      return (this.texture ??= checkerboard(device)).createView();
    }
    throw new Error(`The preview has nothing to bind to ${name}.`);
  }
}
