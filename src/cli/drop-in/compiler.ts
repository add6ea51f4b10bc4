// What the stand-ins for glslang and glslc share.
import type { Options } from "../../api/compile-options.js";
import type { HlslShifts } from "../../api/index.js";
import { type Diagnostic, ShaderError } from "../../base/shader-error.js";
import { allStages, type Stage, STAGE_SUFFIXES } from "../../base/stage.js";
import type { BindingKind, BindingShift } from "../../lower/program/shift-bindings.js";
import { type Target, TARGETS } from "../../spirv/version.js";
import { cacheForNextShader } from "../cache.js";
import { type Finder, includeResolver, searching } from "../includes.js";
import type { Reads } from "../reads.js";
import { withRegisterShift } from "../register-shifts.js";
import { UsageError } from "../status.js";
import { allowApproximations, type Arguments } from "./arguments.js";

/** A shift for one stage, or for all. UAVs are a kind only when HLSL's registers are followed. */
interface Shift extends Omit<BindingShift, "kind"> {
  readonly kind: BindingKind | "uav";
  readonly stage: Stage | undefined;
}

export class CompilerSettings {
  readonly options: Options = {};
  readonly defines = new Map<string, string>();
  readonly includeDirs: string[] = [];
  readonly shifts: Shift[] = [];
  /** Whether HLSL's shifts go by the letter of a register, not by the kind of a resource. */
  shiftsRegisters = false;
  /** What follows `#version`, in place of the source's own. */
  version: string | undefined;
  vulkan: string | undefined;
  spirv: string | undefined;
  output: string | undefined;
  showsWarnings = true;
  /** Whether the optimizer leaves resources that are not used. All the originals drop them. */
  preservesBindings = false;
  /** HLSL has them anyway. */
  wantsHlslOffsets = false;

  define(definition: string, bare = ""): void {
    const [, name, value = bare] = /^([^=]*)(?:=(.*))?$/s.exec(definition) ?? [];
    if (!/^[A-Za-z_]/.test(name)) throw new UsageError(`'${definition}' defines no macro`);
    this.defines.set(name, value);
  }

  /** The originals have no such flag, since they approximate in silence. */
  approximate(names: string): void {
    allowApproximations(this.options, names);
  }

  /** Reads `[stage] shift`, or `[stage] shift set shift set…`. */
  addShifts(kind: Shift["kind"], rest: Arguments, stages: Record<string, Stage>): void {
    const stage = Object.hasOwn(stages, rest.peek() ?? "") ? stages[rest.take() ?? ""] : undefined;
    let shift = rest.takeNumber();
    if (shift === undefined) throw new UsageError("a binding shift needs a number");
    while (shift !== undefined) {
      const group = rest.takeNumber();
      if (Math.max(shift, group ?? 0) > 0xffffffff) throw new UsageError("a shift is too large");
      this.shifts.push({ kind, stage, shift, group });
      shift = rest.takeNumber();
    }
  }

  /** Takes `450`, `450core` and `310es`. */
  forceVersion(text: string): void {
    const match = /^(\d{3})(core|compatibility|es)?$/.exec(text);
    if (!match) throw new UsageError(`unsupported GLSL version '${text}'`);
    this.version = `${match[1]} ${match[2] ?? ""}`;
  }
}

export const stagesBySuffix = (): Record<string, Stage> =>
  Object.fromEntries(allStages().map((stage) => [STAGE_SUFFIXES[stage], stage]));

/** Both originals default to Vulkan 1.0, not to what the shader needs. */
function targetOf({ vulkan = "1.0", spirv }: CompilerSettings): Target {
  const combined = `vulkan${vulkan}spv${spirv}`;
  if (spirv === undefined) return `vulkan${vulkan}` as Target;
  return (Object.hasOwn(TARGETS, combined) ? combined : `spv${spirv}`) as Target;
}

const REGISTER_LETTERS: Partial<Record<Shift["kind"], keyof HlslShifts>> = {
  "uniform-buffer": "b",
  texture: "t",
  sampler: "s",
  uav: "u",
};

function shiftOptions(settings: CompilerSettings, { stage, from }: Options): Options {
  const shifts = settings.shifts.filter((shift) => (shift.stage ?? stage) === stage);
  if (from === "hlsl" && settings.shiftsRegisters) {
    let registerShifts: HlslShifts = {};
    // A set's own shift holds wherever it stands on the line.
    shifts.sort((a, b) => Number(a.group !== undefined) - Number(b.group !== undefined));
    for (const { kind, shift, group } of shifts) {
      const letter = REGISTER_LETTERS[kind];
      if (letter) registerShifts = withRegisterShift(registerShifts, letter, shift, group);
    }
    return { registerShifts };
  }
  return {
    bindingShifts: shifts.flatMap(({ kind, shift, group }) =>
      kind === "uav" ? [] : [{ kind, shift, group }],
    ),
  };
}

/** The library's options for one file. The files that it includes are noted in `reads`. */
export function optionsFor<File extends Options & { fileName: string }>(
  settings: CompilerSettings,
  file: File,
  reads: Reads,
  search: (folders: readonly string[]) => Finder = searching,
): Options & File {
  if (settings.wantsHlslOffsets && file.from === "glsl")
    throw new UsageError("HLSL's offsets are not supported for GLSL; use layout(offset = …)");
  return {
    dialect: "vulkan",
    target: targetOf(settings),
    removeUnusedBindings: !settings.preservesBindings,
    ...settings.options,
    ...shiftOptions(settings, file),
    defines: Object.fromEntries(settings.defines),
    include: includeResolver(search(settings.includeDirs), reads, [file.fileName]),
    cache: cacheForNextShader(),
    ...file,
  };
}

/** Gives the result of `work`, or else the diagnostics of its ShaderError. */
export function attempt<T extends { warnings: Diagnostic[] }>(
  work: () => T,
): { result?: T; diagnostics: Diagnostic[] } {
  try {
    const result = work();
    return { result, diagnostics: result.warnings };
  } catch (error) {
    if (error instanceof ShaderError) return { diagnostics: error.diagnostics };
    throw error;
  }
}

export function cName(flag: string, name: string): string {
  if (!/^[A-Za-z_]\w*$/.test(name)) throw new UsageError(`${flag}: '${name}' is not a C name`);
  return name;
}

/** The words as hexadecimal C literals, in rows. */
export function hexRows(words: Uint32Array, rowLength: number): string[] {
  const literals = Array.from(words, (word) => `0x${word.toString(16).padStart(8, "0")}`);
  const rows: string[] = [];
  for (let i = 0; i < literals.length; i += rowLength) {
    rows.push(literals.slice(i, i + rowLength).join(","));
  }
  return rows;
}
