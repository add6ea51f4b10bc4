import type { HlslShifts } from "../api/index.js";

/** A shift for one space joins the others of its letter. One for every space replaces them. */
export function withRegisterShift(
  shifts: HlslShifts | undefined,
  letter: keyof HlslShifts,
  shift: number,
  space: number | undefined,
): HlslShifts {
  const old = shifts?.[letter];
  const bySpace = typeof old === "number" ? { others: old } : old;
  return {
    ...shifts,
    [letter]: space === undefined ? shift : { ...bySpace, [space]: shift },
  };
}
