import type { BinaryModule } from "./module.js";

/**
 * How many ids a side table may hold in an array. A module has fewer ids than words, so a larger
 * bound means that they are sparse, or that the header lies.
 */
export const denseIdCount = ({ bound, words }: BinaryModule): number =>
  Math.min(bound, words.length);

/** An unsigned integer for each id, 0 until set. Its size never follows a number in the file. */
export class IdTable {
  /** A typed array would take longer to allocate than a small module does to read. */
  private readonly dense: (number | undefined)[];
  private sparse: Map<number, number> | undefined = undefined;

  constructor(module: BinaryModule) {
    this.dense = new Array(denseIdCount(module));
  }

  get(id: number): number {
    return ((id < this.dense.length ? this.dense[id] : this.sparse?.get(id)) ?? 0) >>> 0;
  }

  set(id: number, value: number): void {
    if (id < this.dense.length) this.dense[id] = value | 0;
    else (this.sparse ??= new Map()).set(id, value | 0);
  }
}
