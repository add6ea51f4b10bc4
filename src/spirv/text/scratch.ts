const KEPT_BYTES = 256 * 1024;

/** Working memory that is used again, because a new buffer costs as much as dozens of instructions. */
export class Scratch {
  private readonly kept = new ArrayBuffer(KEPT_BYTES);

  /** A buffer that starts with at least this many zero bytes. It is good until the next call. */
  take(bytes: number): ArrayBuffer {
    if (bytes > KEPT_BYTES) return new ArrayBuffer(bytes);
    new Uint8Array(this.kept).fill(0, 0, bytes);
    return this.kept;
  }
}
