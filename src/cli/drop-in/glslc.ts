import { basename } from "node:path";
import { assemble, compile, disassemble, preprocess } from "../../api/index.js";
import type { Diagnostic } from "../../base/shader-error.js";
import { stageOfFileName } from "../../base/stage.js";
import { dependencyRule, phonyRules } from "../depfile.js";
import { asError, isError } from "../diagnostics.js";
import { displayName, readText, STANDARD_STREAM } from "../files.js";
import { inputLanguageOf } from "../languages.js";
import { Outputs } from "../outputs.js";
import { Reads } from "../reads.js";
import { admitSignals } from "../signals.js";
import { UsageError } from "../status.js";
import { writeStandardError } from "../streams.js";
import { readArguments } from "./arguments.js";
import { attempt, hexRows, optionsFor } from "./compiler.js";
import { type DropIn, oneLine } from "./drop-in.js";
import { GLSLC_FLAGS, type GlslcInput, GlslcSettings } from "./glslc-flags.js";
import { withVersion } from "./preamble.js";

const stopsEarly = (settings: GlslcSettings): boolean =>
  settings.onlyPreprocesses || settings.dependencies === "only";

function checkCombination(settings: GlslcSettings): void {
  const { inputs, isSeparate, output, dependencies, depfile, depfileTarget } = settings;
  if (inputs.length === 0) throw new UsageError("no input files");
  if (inputs.length > 1 && !isSeparate && !stopsEarly(settings)) {
    throw new UsageError("linking multiple files is not supported. Use -c to compile each.");
  }
  if (inputs.length > 1 && (output ?? depfile ?? depfileTarget) !== undefined) {
    throw new UsageError("cannot specify -o, -MF or -MT when generating multiple output files");
  }
  if (!dependencies && (depfile ?? depfileTarget) !== undefined) {
    throw new UsageError("to generate dependencies you must specify either -M (-MM) or -MD");
  }
  if (settings.format !== "bin" && (settings.writesAssembly || settings.onlyPreprocesses)) {
    throw new UsageError(`cannot emit output as '${settings.format}' with -S or -E`);
  }
}

/** A stage's suffix stays, so that `lit.vert` and `lit.frag` differ. Any other is replaced. */
function objectName(path: string, { writesAssembly }: GlslcSettings): string {
  const name = path === STANDARD_STREAM ? "a" : basename(path);
  const suffix = /\.[^.]*$/.exec(name)?.[0] ?? "";
  const stem = stageOfFileName(suffix) ? name : name.slice(0, name.length - suffix.length);
  return stem + (writesAssembly ? ".spvasm" : ".spv");
}

function translate(
  { path, ...given }: GlslcInput,
  settings: GlslcSettings,
  reads: Reads,
): { code: Uint32Array | string; warnings: Diagnostic[] } {
  const fileName = displayName(path);
  const language = inputLanguageOf(path);
  const from = given.from ?? (language === "hlsl" ? "hlsl" : "glsl");
  const stage = given.stage ?? stageOfFileName(path);
  const entryPoint = from === "hlsl" ? given.entryPoint : undefined;
  const options = optionsFor(settings, { fileName, from, stage, entryPoint }, reads);
  if (language === "spirv") {
    return { code: assemble(readText(path), { fileName, target: options.target }), warnings: [] };
  }
  const source = withVersion(readText(path), from === "glsl" ? settings.version : undefined);
  if (stopsEarly(settings)) return { code: preprocess(source, options), warnings: [] };
  const strip = Boolean(options.optimize) && !options.debug;
  return compile(source, { ...options, from, to: "spirv", strip });
}

function formatted(code: Uint32Array | string, settings: GlslcSettings): Uint32Array | string {
  if (typeof code === "string") return code;
  if (settings.writesAssembly) return disassemble(code);
  if (settings.format === "bin") return code;
  const numbers = hexRows(code, 4).join(",\n");
  return settings.format === "c" ? `{${numbers}}\n` : `${numbers}\n`;
}

function emit(
  path: string,
  code: Uint32Array | string,
  { files: included }: Reads,
  settings: GlslcSettings,
  outputs: Outputs,
): void {
  const { output, dependencies, depfile, depfileTarget } = settings;
  const named = objectName(path, settings);
  const writeRules = (destination = STANDARD_STREAM, target = named): void => {
    const rule = dependencyRule(depfileTarget ?? target, [path, ...included]);
    // A script may read the one rule that the original prints.
    const isBare = destination === STANDARD_STREAM && !settings.printsPhonyRules;
    outputs.write(destination, isBare ? rule : rule + phonyRules(included));
  };
  if (dependencies === "only") return writeRules(depfile ?? output);

  const unnamed = settings.onlyPreprocesses ? STANDARD_STREAM : "a.spv";
  const isNamed = settings.isSeparate && !settings.onlyPreprocesses;
  outputs.write(output ?? (isNamed ? named : unnamed), formatted(code, settings));
  if (dependencies) writeRules(depfile ?? `${output ?? named}.d`, output);
}

/** The original takes such code in silence, so a build that passes -Werror may well have some. */
const isOurOwn = ({ code, message }: Diagnostic): boolean =>
  code === "inexact-translation" || message.endsWith("other compilers may refuse this");

/** Applies -w and -Werror. */
function graded(diagnostics: Diagnostic[], settings: GlslcSettings): Diagnostic[] {
  if (!settings.showsWarnings) return diagnostics.filter(isError);
  if (!settings.warningsAreErrors) return diagnostics;
  return diagnostics.map((each) => (isOurOwn(each) ? each : asError(each)));
}

function printTotals(diagnostics: readonly Diagnostic[]): void {
  const totals = ["warning", "error"].flatMap((kind) => {
    const count = diagnostics.filter(({ severity }) => severity === kind).length;
    return count === 0 ? [] : [`${count} ${kind}${count > 1 ? "s" : ""}`];
  });
  if (totals.length > 0) writeStandardError(`${totals.join(" and ")} generated.\n`);
}

async function run(args: readonly string[]): Promise<number> {
  const settings = readArguments(args, GLSLC_FLAGS, new GlslcSettings());
  checkCombination(settings);
  const outputs = new Outputs(settings.inputs.map(({ path }) => path));
  const all: Diagnostic[] = [];
  for (const input of settings.inputs) {
    const reads = new Reads();
    const { result, diagnostics } = attempt(() => translate(input, settings, reads));
    outputs.protect(reads.files);
    const shown = graded(diagnostics, settings);
    for (const diagnostic of shown) {
      const { file, line, severity } = diagnostic;
      writeStandardError(`${file}:${line}: ${severity}: ${oneLine(diagnostic)}\n`);
    }
    all.push(...shown);
    if (result && !shown.some(isError)) emit(input.path, result.code, reads, settings, outputs);
    await admitSignals();
  }
  printTotals(all);
  return all.some(isError) ? 1 : 0;
}

export const glslc: DropIn = {
  summary: "compile GLSL or HLSL with glslc's flags",
  flags: Object.keys(GLSLC_FLAGS),
  version: "shaderc v2026.3",
  complaint: (message) => `glslc: error: ${message}`,
  run,
};
