const BUCKET_COUNT = 1024;

interface Entry<T> {
  readonly name: string;
  readonly value: T;
  readonly next: Entry<T> | undefined;
}

function bucketOf(name: string): number {
  const { length } = name;
  if (length === 0) return 0;
  const ends = name.charCodeAt(0) * 131 + name.charCodeAt(length - 1);
  return (ends * 31 + name.charCodeAt(length >> 1) * 7 + length) & (BUCKET_COUNT - 1);
}

/**
 * A language's fixed words. A Map must hash a name that was just cut out of the source, which is a
 * call into the engine. This looks at three of its characters, and so is no place for users' names.
 */
export class NameTable<T> {
  /** In the order in which they were added. */
  readonly names: string[] = [];
  private readonly buckets = new Array<Entry<T> | undefined>(BUCKET_COUNT).fill(undefined);

  get(name: string): T | undefined {
    let entry = this.buckets[bucketOf(name)];
    while (entry && entry.name !== name) entry = entry.next;
    return entry?.value;
  }

  /** The name must be new. */
  add<Value extends T>(name: string, value: Value): Value {
    const bucket = bucketOf(name);
    this.buckets[bucket] = { name, value, next: this.buckets[bucket] };
    this.names.push(name);
    return value;
  }
}
