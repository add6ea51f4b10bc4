import type { Stage } from "../../base/stage.js";
import type { SpirvVersion } from "../../spirv/version.js";
import type { Reuse } from "../preprocess/language.js";
import type { LoweringOptions } from "../shared/lower/index.js";

export type HlslLayout = "vulkan" | "directx" | "opengl" | "scalar";

/** By space. Those that are not listed get `others`, or 0. */
type ShiftsBySpace = Record<number, number> & { others?: number };

/** For each register letter, what to add to its numbers: in every space, or by space. */
export type HlslShifts = Partial<Record<"b" | "t" | "s" | "u", number | ShiftsBySpace>>;

export interface HlslOptions extends LoweringOptions {
  readonly stage: Stage | undefined;
  /** Without any, see stages/selection.ts. */
  readonly entryPoints: readonly string[] | undefined;
  /** Only its diagnostics are wanted, so it needs no entry point. */
  readonly isOnlyChecked?: boolean;
  /** A cache is told where a declaration bears on the result although nothing may name it. */
  readonly reuse?: Reuse;
  /** Of the language: 2018 or 2021. */
  readonly edition: number;
  /** Such as "6.6". It only sets macros. */
  readonly shaderModel: string;
  readonly version: SpirvVersion | undefined;
  /** Whether `discard` leaves a helper invocation, as in Direct3D, and does not end it. */
  readonly demotes: boolean;
  /** Who can ask for what `[WaveSize]` says, in the output's API. */
  readonly waveSizeSetter: "shader" | "pipeline" | undefined;
  readonly layout: HlslLayout;
  readonly shifts: HlslShifts;
  readonly has16BitTypes: boolean;
  readonly isRowMajor: boolean;
  /** A pixel's `SV_Position.w` is Direct3D's, which is the reciprocal of every other API's. */
  readonly invertsPositionW: boolean;
}
