// Stores scalars in a buffer's bytes, and refuses those that do not fit.
import { FLOAT_FORMATS, smallFloatBits } from "../base/floats.js";
import { scalarSize } from "../reflect/data-types.js";
import type { ScalarName } from "../reflect/reflection.js";
import { type Plan, Word } from "./block-plan.js";

export type Bytes = ArrayBufferLike | ArrayBufferView;

/** Gathers the way to a wrong value while it is thrown, so that a right one pays nothing for that. */
export class Refusal {
  path = "";

  constructor(
    readonly problem: string,
    readonly kind: ErrorConstructor = TypeError,
  ) {}
}

/** By `Word`. */
const TYPED_ARRAYS = [Float32Array, Int32Array, Uint32Array];
/** Below this, a loop is quicker than a call of `set`. */
const LEAST_COPIED = 16;

const isSmallFloat = (name: string): name is keyof typeof FLOAT_FORMATS => name in FLOAT_FORMATS;

export class Memory {
  readonly view: DataView;
  readonly size: number;
  /** By `Word`, made when first needed. */
  private readonly arrays: (Float32Array | Int32Array | Uint32Array | undefined)[] = [];

  constructor(bytes: Bytes) {
    this.view = ArrayBuffer.isView(bytes)
      ? new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
      : new DataView(bytes);
    this.size = bytes.byteLength;
  }

  /** Takes a whole list at once, if it has the very bytes that are wanted. */
  copy(plan: Plan, offset: number, list: unknown): boolean {
    const { denseWord, scalarCount, element } = plan;
    if (denseWord === Word.Other || !ArrayBuffer.isView(list)) return false;
    if (list.constructor !== TYPED_ARRAYS[denseWord] || offset % 4 !== 0) return false;
    const { length } = list as Float32Array;
    if (length < LEAST_COPIED) return false;
    // The element of a vector or a matrix is itself, so only an array may be given in part.
    const isPart = length % element.scalarCount === 0 && (length < scalarCount || plan.isOpen);
    if (length !== scalarCount && !isPart) return false;
    let array = this.arrays[denseWord];
    if (!array) {
      const { buffer, byteOffset } = this.view;
      if (byteOffset % 4 !== 0) return false;
      const words = Math.floor(this.size / 4);
      array = new TYPED_ARRAYS[denseWord](buffer as ArrayBuffer, byteOffset, words);
      this.arrays[denseWord] = array;
    }
    array.set(list as Float32Array, offset >>> 2);
    return true;
  }

  /** What is undefined is left as it is. */
  store(plan: Plan, offset: number, value: unknown): void {
    if (typeof value === "number") {
      const { word } = plan;
      if (word === Word.Float) return this.view.setFloat32(offset, value, true);
      if (word !== Word.Other && value === (word === Word.Signed ? value | 0 : value >>> 0))
        return this.view.setInt32(offset, value, true);
    }
    if (value !== undefined) this.convert(plan.scalar, offset, value);
  }

  private convert(scalar: ScalarName, offset: number, value: unknown): void {
    const { view } = this;
    if (typeof value !== "number" && typeof value !== "boolean" && typeof value !== "bigint") {
      throw new Refusal(
        `must hold numbers, not ${value === null ? "null" : `a value of type ${typeof value}`}`,
      );
    }
    if (scalar === "bool") view.setUint32(offset, value ? 1 : 0, true);
    else if (scalar === "f32") view.setFloat32(offset, Number(value), true);
    else if (scalar === "f64") view.setFloat64(offset, Number(value), true);
    else if (isSmallFloat(scalar))
      this.bits(scalarSize(scalar), offset, smallFloatBits(Number(value), FLOAT_FORMATS[scalar]));
    else this.integer(scalar, offset, typeof value === "boolean" ? Number(value) : value);
  }

  private integer(scalar: ScalarName, offset: number, value: number | bigint): void {
    const size = scalarSize(scalar);
    const range = 256 ** size;
    const least = scalar[0] === "i" ? -range / 2 : 0;
    const isWhole = typeof value === "bigint" || Number.isInteger(value);
    if (!isWhole || value < least || value >= least + range) {
      throw new Refusal(`has the type ${scalar}, which cannot hold ${value}`, RangeError);
    }
    this.bits(size, offset, value);
  }

  private bits(size: number, offset: number, value: number | bigint): void {
    const { view } = this;
    if (size === 8) view.setBigUint64(offset, BigInt(value), true);
    else if (size === 4) view.setUint32(offset, Number(value), true);
    else if (size === 2) view.setUint16(offset, Number(value), true);
    else view.setUint8(offset, Number(value));
  }
}

/** Views cost more to make than a small block does to write, so they stay with their target. */
const memories = new WeakMap<Bytes, Memory>();

export function memoryOf(bytes: Bytes): Memory {
  let memory = memories.get(bytes);
  // A buffer can grow, shrink or be detached.
  if (!memory || memory.size !== bytes.byteLength)
    memories.set(bytes, (memory = new Memory(bytes)));
  return memory;
}
