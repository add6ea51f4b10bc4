// HLSL's functions.
import { lazy } from "../../../base/lazy.js";
import { addressRows } from "./addresses.js";
import { algebraRows } from "./algebra.js";
import { bitRows } from "./bits.js";
import { type Handler, tableOfRows } from "./call.js";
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
  ]),
);

export const intrinsicNames = (): string[] => [...intrinsics().keys()];
export const findIntrinsic = (name: string): Handler | undefined => intrinsics().get(name);
