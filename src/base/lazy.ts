/** Defers a table's construction to its first use, so that importing does no work. */
// @__NO_SIDE_EFFECTS__
export function lazy<T extends object>(create: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= create());
}
