/** Gives `below(n)`, a seeded random number from 0 to n - 1. */
export function seeded(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1);
  return (count: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((state >>> 0) / 2 ** 32) * count);
  };
}
