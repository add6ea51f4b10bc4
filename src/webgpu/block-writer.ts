// A block's bytes, kept from one frame to the next: in memory alone, or in a buffer of the device too.
import { roundUp } from "../ir/layout.js";
import type { Resource } from "../reflect/reflection.js";
import { type Plan, planOfBlock } from "./block-plan.js";
import { type Bytes, Memory } from "./memory.js";
import {
  type BlockValue,
  byteLengthOf,
  writeDefaults,
  writeValue,
  writeValues,
} from "./write-block.js";

export class Writer {
  readonly bytes: Bytes;
  private readonly memory: Memory;

  constructor(
    private readonly block: Plan,
    target: Bytes | number = block.size,
  ) {
    this.bytes = typeof target === "number" ? new ArrayBuffer(target) : target;
    this.memory = new Memory(this.bytes);
    // This checks the size.
    writeValues(this.memory, block, undefined);
    if (this.bytes !== target) writeDefaults(this.memory, block);
  }

  set(values: string | BlockValue, value?: BlockValue): void {
    if (typeof values === "string") writeValue(this.memory, this.block, values, value);
    else writeValues(this.memory, this.block, values);
  }

  has(name: string): boolean {
    return typeof this.block.find(name) !== "string";
  }
}

/** `GPUBufferUsage` */
const enum Usage {
  CopyDestination = 8,
  Uniform = 64,
  Storage = 128,
}

/** WGSL may round a block's size up to a vector's, and WebGPU copies whole words. */
function bufferSize(block: Plan, values: BlockValue): number {
  if (!block.isOpen) return roundUp(block.size, 16);
  // A shader learns the array's length from the size, and WebGPU wants at least one element.
  let least = 0;
  let part = block;
  for (let last; (last = part.members.at(-1)); part = last.plan) least += last.offset;
  return roundUp(Math.max(byteLengthOf(block, values), least + part.stride), 4);
}

export class BufferWriter extends Writer {
  readonly buffer: GPUBuffer;
  readonly size: number;

  constructor(
    private readonly device: GPUDevice,
    { name, source, kind, access, type, views = [] }: Resource,
    values: BlockValue,
  ) {
    const label = source?.name ?? name;
    const isStorage = kind === "storage-buffer";
    if (isStorage && access !== "read") {
      throw new TypeError(
        `a shader can write to '${label}', so it needs a buffer of your own; writeBlock gives the bytes`,
      );
    }
    const block = planOfBlock(type);
    const others = views.map((view) => bufferSize(planOfBlock(view.type), undefined));
    const size = Math.max(bufferSize(block, values), ...others);
    super(block, size);
    this.size = size;
    super.set(values);
    const usage = (isStorage ? Usage.Storage : Usage.Uniform) | Usage.CopyDestination;
    this.buffer = device.createBuffer({ label, size, usage });
    this.upload();
  }

  override set(values: string | BlockValue, value?: BlockValue): void {
    super.set(values, value);
    this.upload();
  }

  private upload(): void {
    this.device.queue.writeBuffer(this.buffer, 0, this.bytes as ArrayBuffer);
  }
}
