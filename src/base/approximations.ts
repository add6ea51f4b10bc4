/**
 * The ways in which output may compute something other than its source. Each is an error unless the
 * option `approximate` names it. docs/exactness.md says what each one changes.
 */
export const APPROXIMATIONS = [
  "compute-derivatives",
  "dependent-override",
  "early-tests",
  "flat-vertex",
  "memory-order",
  "point-size",
  "shadow-level",
  "stream-system-value",
  "subgroup-size",
  "tessellation-modes",
] as const;

export type Approximation = (typeof APPROXIMATIONS)[number];

/** `true` allows them all. */
export type Allowance = boolean | readonly Approximation[];
