/** The names that a stretch of the file assigns to, whole or by element. Few shaders ever ask. */
export class Assignments {
  private names: Set<string> | undefined = undefined;

  constructor(
    /** The whole file's targets, in order. */
    private readonly targets: readonly string[],
    private readonly start: number,
    private readonly end: number,
  ) {}

  has(name: string): boolean {
    return (this.names ??= new Set(this.targets.slice(this.start, this.end))).has(name);
  }
}
