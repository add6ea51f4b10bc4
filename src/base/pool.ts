/** A buffer above this many elements is not kept, so that one huge shader pins no memory. */
export const MAX_KEPT_LENGTH = 1 << 19;
const MIN_LENGTH = 1 << 11;

/**
 * Lends typed arrays, because making one costs as much as compiling a line. What is lent holds old
 * data. One that is never given back, as after an error, is simply collected.
 */
export class Pool<Buffer extends Int32Array | Uint8Array> {
  private readonly spare: Buffer[] = [];

  constructor(private readonly create: (length: number) => Buffer) {}

  /** At least this long. */
  borrow(length: number): Buffer {
    const buffer = this.spare.pop();
    return buffer && buffer.length >= length ? buffer : this.create(Math.max(length, MIN_LENGTH));
  }

  /** Its first `length` elements are zero. */
  borrowZeroed(length: number): Buffer {
    return this.borrow(length).fill(0, 0, length) as Buffer;
  }

  giveBack(buffer: Buffer): void {
    if (buffer.length <= MAX_KEPT_LENGTH) this.spare.push(buffer);
  }

  /** A buffer with the same contents that is at least this long. */
  grow(buffer: Buffer, length: number): Buffer {
    if (buffer.length >= length) return buffer;
    const longer = this.create(length);
    longer.set(buffer);
    return longer;
  }
}

export const bytePool = /* @__PURE__ */ new Pool<Uint8Array>((length) => new Uint8Array(length));
export const wordPool = /* @__PURE__ */ new Pool<Int32Array>((length) => new Int32Array(length));
