// HLSL's functions.
import { Fault } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import { Context } from "../check/context.js";
import { fullName } from "../check/names.js";
import { Typed } from "../check/typed.js";
import type { NameSyntax } from "../syntax/ast.js";
import { algebraRows } from "./algebra.js";
import { bitRows } from "./bits.js";
import { Call, type Handler, tableOfRows } from "./call.js";
import { mathRows } from "./maths.js";
import { memoryRows } from "./memory.js";
import { rayRows } from "./rays.js";
import { stageRows } from "./stages.js";
import { waveRows } from "./waves.js";

const intrinsics = lazy(() =>
  tableOfRows([
    ...mathRows(),
    ...algebraRows(),
    ...bitRows(),
    ...waveRows(),
    ...memoryRows(),
    ...stageRows(),
    ...rayRows(),
  ]),
);

export const intrinsicNames = (): string[] => [...intrinsics().keys()];
export const isIntrinsic = (name: string): boolean => intrinsics().has(name);

/** `fallback` is a function of the user's by the same name, for arguments that the intrinsic refuses. */
export function callIntrinsic(
  c: Context,
  syntax: NameSyntax,
  args: readonly Typed[],
  fallback?: () => Typed,
): Typed {
  const name = fullName(syntax);
  try {
    return (intrinsics().get(name) as Handler)(new Call(c, name, args));
  } catch (caught) {
    if (fallback && caught instanceof Fault && caught.code === "no-matching-overload")
      return fallback();
    throw caught;
  }
}
