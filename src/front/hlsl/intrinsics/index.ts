// HLSL's built-in functions, and in methods.ts its objects' methods. Each is a row whose handler
// takes a `Call` with checked arguments, and leaves the typed tree that computes it. Handlers match
// their own arguments, because most take every shape and scalar, which no list of overloads could.
import { lazy } from "../../../base/lazy.js";
import { addressRows } from "./addresses.js";
import { algebraRows } from "./algebra.js";
import { bitRows } from "./bits.js";
import { type Handler, tableOfRows } from "./call.js";
import { inlineRows } from "./inline-modes.js";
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
    ...addressRows(),
    ...stageRows(),
    ...rayRows(),
    ...inlineRows(),
  ]),
);

export const intrinsicNames = (): string[] => [...intrinsics().keys()];
export const findIntrinsic = (name: string): Handler | undefined => intrinsics().get(name);
