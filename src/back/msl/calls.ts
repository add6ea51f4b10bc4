// Calls that are more than a name and its arguments. An intrinsic whose name has a parenthesis or a
// dollar sign is a pattern of its text, in which `$0` stands for the first argument.

import { Builder } from "../../ir/builder.js";
import { Instruction } from "../../ir/instruction.js";
import { Effect } from "../../ir/traits.js";
import { Type } from "../../ir/types.js";
import { intrinsic } from "../text/intrinsics.js";

/** A value, a word, or a constructor of Metal's with its arguments. */
export type MethodArgument = Instruction | string | readonly [name: string, ...Instruction[]];

export const isPattern = (name: string): boolean => name.includes("(") || name.includes("$");

export function method(
  builder: Builder,
  object: Instruction,
  name: string,
  type: Type,
  args: readonly MethodArgument[],
  effect: Effect = Effect.Pure,
): Instruction {
  const values = [object];
  const spell = (arg: MethodArgument): string => {
    if (typeof arg === "string") return arg;
    if (arg instanceof Instruction) return `$${values.push(arg) - 1}`;
    // A local may well be called `level` or `bias`.
    return `metal::${arg[0]}(${arg.slice(1).map(spell).join(", ")})`;
  };
  return intrinsic(builder, `$0.${name}(${args.map(spell).join(", ")})`, type, values, effect);
}
