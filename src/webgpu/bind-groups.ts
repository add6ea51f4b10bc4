// WebGPU bind groups from an object of resources, under the names that their source gave them.
import type { Reflection, Resource, TextureType } from "../reflect/reflection.js";
import { type BindGroupOptions, makeBindGroupLayouts } from "./bind-group-layouts.js";
import { BufferWriter } from "./block-writer.js";
import { type Occupant, type Slot, type Slots, slotsOf, widestPart } from "./names.js";
import type { BlockValue } from "./write-block.js";

export interface BindOptions extends Pick<BindGroupOptions, "entryPoints" | "unused"> {
  /** Makes only these groups, in this order. Default: all. */
  groups?: readonly number[];
}

type Given = Record<string, unknown>;

/** What a combined sampler takes. The last is for a sampler that both filters and compares. */
const PARTS = ["texture", "sampler", "comparison"];

// WebGPU's classes need not be globals, as in Node, so its objects are known by what they have.
const isObject = (value: unknown): value is Given => typeof value === "object" && value !== null;
const isBuffer = (value: unknown): value is GPUBuffer => isObject(value) && "mapAsync" in value;
const isTexture = (value: unknown): value is GPUTexture => isObject(value) && "createView" in value;
const isPlain = (value: unknown): value is Given =>
  isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value));

/** A default view has the wrong dimension for a cube, and too much for depth or for storage. */
function viewOf(texture: GPUTexture, { kind, type }: Resource): GPUTextureView {
  const { dimension, sampleType } = type as TextureType;
  const hasStencil = texture.format.endsWith("-stencil8");
  return texture.createView({
    dimension: dimension as GPUTextureViewDimension,
    aspect: !hasStencil ? "all" : sampleType === "uint" ? "stencil-only" : "depth-only",
    mipLevelCount: kind === "storage-texture" ? 1 : undefined,
  });
}

class Binder {
  private readonly given = new Map<Slot, unknown>();

  constructor(
    private readonly device: GPUDevice,
    private readonly slots: Slots,
  ) {}

  take(name: string, value: unknown): void {
    const { slots, given } = this;
    if (value === undefined) return;
    if (Array.isArray(value) && (slots.has(`${name}[0]`) || slots.has(`${name}[0][0]`)))
      return value.forEach((element, i) => this.take(`${name}[${i}]`, element));
    const slot = slots.find(name);
    if (given.has(slot)) this.refuse(slot, "is given twice");
    if (slot.parts[0].immediate) this.refuse(slot, "has no binding; set it with setImmediates");
    given.set(slot, value);
  }

  /** Undefined if nothing was given. Any of the resources that share a binding may be. */
  resourceFor(sharers: readonly Occupant[]): GPUBindingResource | undefined {
    const { given } = this;
    const [first, ...others] = sharers.filter(([slot]) => given.has(slot));
    if (!first) return undefined;
    const [slot, part] = first;
    const value = given.get(slot);
    const rival = others.find(([other]) => given.get(other) !== value)?.[0];
    if (rival)
      this.refuse(slot, `shares a binding with '${this.slots.nameOf(rival)}', so give one`);
    return "size" in part.type ? this.buffer(slot, value) : this.handle(slot, part, value);
  }

  private buffer(slot: Slot, value: unknown): GPUBufferBinding {
    if (isBuffer(value)) return { buffer: value };
    if (isObject(value) && isBuffer(value.buffer)) {
      const { buffer, offset, size } = value as unknown as GPUBufferBinding;
      return { buffer, offset, size };
    }
    const isList = Array.isArray(value) || ArrayBuffer.isView(value);
    if (isObject(value) && !isPlain(value) && !isList)
      this.refuse(slot, "needs a buffer, { buffer, offset, size } or its values");
    const name = this.slots.nameOf(slot);
    try {
      return {
        buffer: new BufferWriter(this.device, widestPart(slot), value as BlockValue).buffer,
      };
    } catch (caught) {
      if (caught instanceof Error) caught.message = `in '${name}', ${caught.message}`;
      throw caught;
    }
  }

  private handle(slot: Slot, part: Resource, value: unknown): GPUBindingResource {
    const { type } = part;
    const samplers = slot.parts.flatMap(({ type }) => (type.kind === "sampler" ? type : []));
    const isSecond =
      type.kind === "sampler" && type.comparison && samplers.some((s) => !s.comparison);
    const role = isSecond ? "comparison" : type.kind;
    const unknown = isPlain(value) && Object.keys(value).find((key) => !PARTS.includes(key));
    if (unknown) this.refuse(slot, `takes { texture, sampler }, and no '${unknown}'`);
    // A bare object is the first part.
    const handle = isPlain(value) ? value[role] : role === slot.parts[0].type.kind && value;
    if (!handle) {
      const keys = PARTS.filter(
        (key) => key === role || slot.parts.some((p) => p.type.kind === key),
      );
      this.refuse(slot, `needs { ${keys.join(", ")} }, and has no '${role}'`);
    }
    if (type.kind === "texture" && isTexture(handle)) return viewOf(handle, part);
    if (!isObject(handle) || isBuffer(handle) || isTexture(handle) || Array.isArray(handle))
      this.refuse(slot, `needs a ${type.kind}`);
    return handle as unknown as GPUBindingResource;
  }

  private refuse(slot: Slot, problem: string): never {
    throw new TypeError(`'${this.slots.nameOf(slot)}' ${problem}`);
  }
}

export function makeBindGroups(
  device: GPUDevice,
  pipeline: GPUPipelineBase,
  reflection: Reflection,
  resources: Given,
  { groups, ...options }: BindOptions,
): GPUBindGroup[] {
  const layouts = makeBindGroupLayouts(reflection, options);
  const slots = slotsOf(reflection.resources);
  const binder = new Binder(device, slots);
  for (const [name, value] of Object.entries(resources)) binder.take(name, value);

  const isUsed = ({ usedBy }: Resource): boolean =>
    usedBy.some((name) => options.entryPoints?.includes(name) ?? true);
  const missing = new Set<string>();
  const descriptors = (groups ?? [...layouts.keys()]).map((group) => {
    if (!layouts[group]) throw new RangeError(`the pipeline has no group ${group}`);
    const entries = layouts[group].entries.map(({ binding }) => {
      const sharers = slots.at(group, binding);
      const resource = binder.resourceFor(sharers);
      if (!resource) {
        const [slot] = sharers.find(([, part]) => isUsed(part)) ?? sharers[0];
        missing.add(`'${slots.nameOf(slot)}'`);
      }
      return { binding, resource: resource as GPUBindingResource };
    });
    return { layout: pipeline.getBindGroupLayout(group), entries };
  });
  if (missing.size > 0) throw new TypeError(`no resource is given for ${[...missing].join(", ")}`);
  return descriptors.map((descriptor) => device.createBindGroup(descriptor));
}
