// An array that never changes: setting a slot gives a new array, which shares the rest with the old.
// So keeping one costs nothing, and comparing two costs only as much as they differ.

/** A binary tree. Slot 0 is at the root, and the later slots alternate between its two sides. */
export type Slots<T> =
  { readonly value: T | undefined; readonly odd: Slots<T>; readonly even: Slots<T> } | undefined;

export function valueAt<T>(slots: Slots<T>, slot: number): T | undefined {
  for (; slots && slot > 0; slot = (slot - 1) >> 1) slots = slot & 1 ? slots.odd : slots.even;
  return slots?.value;
}

export function withValue<T>(slots: Slots<T>, slot: number, value: T): Slots<T> {
  const odd = slots?.odd;
  const even = slots?.even;
  if (slot === 0) return { value, odd, even };
  const side = withValue(slot & 1 ? odd : even, (slot - 1) >> 1, value);
  return { value: slots?.value, odd: slot & 1 ? side : odd, even: slot & 1 ? even : side };
}

/** Visits the slots that both have, with different values. */
export function forEachDifference<T>(
  a: Slots<T>,
  b: Slots<T>,
  visit: (slot: number, inA: T, inB: T) => void,
  slot = 0,
  step = 1,
): void {
  if (a === b || !a || !b) return;
  if (a.value && b.value && a.value !== b.value) visit(slot, a.value, b.value);
  forEachDifference(a.odd, b.odd, visit, slot + step, 2 * step);
  forEachDifference(a.even, b.even, visit, slot + 2 * step, 2 * step);
}
