/** The core's opcodes and enumerants are below this. Those of extensions start in the thousands. */
const CORE_VALUES = 512;

/**
 * Something for each opcode, or for each enumerant of a kind, worked out when first asked for. One
 * array or object for all of them would be so sparse that the engine would make it a dictionary.
 */
export class ValueTable<T> {
  private readonly core = new Array<T | undefined>(CORE_VALUES);
  private readonly others = new Map<number, T>();

  constructor(private readonly create: (value: number) => T) {}

  get(value: number): T {
    return (value < CORE_VALUES ? this.core[value] : this.others.get(value)) ?? this.add(value);
  }

  private add(value: number): T {
    const item = this.create(value);
    if (value < CORE_VALUES) this.core[value] = item;
    else if (item !== undefined) this.others.set(value, item);
    return item;
  }
}
