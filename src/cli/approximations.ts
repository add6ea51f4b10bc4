import type { Allowance } from "../base/approximations.js";

/** What a use of `--approximate` makes of the option. The library's rule checks the names. */
export function addApproximations(argument: string, previous: Allowance = []): unknown {
  if (argument === "all" || previous === true) return true;
  return [...(previous || []), ...argument.split(",").filter(Boolean)];
}
