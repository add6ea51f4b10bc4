import { resolve } from "node:path";
import type { CompileOptions, Dialect } from "../../api/compile-options.js";
import { compile, disassemble, link, preprocess, validate } from "../../api/index.js";
import { type Diagnostic, ShaderError } from "../../base/shader-error.js";
import { PIPELINE, type Stage, STAGE_SUFFIXES, stageOfFileName } from "../../base/stage.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { dependencyRule, phonyRules } from "../depfile.js";
import { isError } from "../diagnostics.js";
import { readText, STANDARD_STREAM } from "../files.js";
import { searchingIncluders } from "../includes.js";
import { inputLanguageOf } from "../languages.js";
import { Outputs } from "../outputs.js";
import { Reads } from "../reads.js";
import { UsageError } from "../status.js";
import { writeStandardError, writeStandardOutput } from "../streams.js";
import { readArguments } from "./arguments.js";
import { attempt, hexRows, optionsFor } from "./compiler.js";
import { type DropIn, oneLine } from "./drop-in.js";
import { GLSLANG_FLAGS, GlslangSettings } from "./glslang-flags.js";
import { withPreamble, withVersion } from "./preamble.js";
import { compileRelaxed } from "./relaxed.js";
import { rename } from "./words.js";

const COMPILE_FAILED = 2;
const LINK_FAILED = 3;

interface Unit {
  readonly fileName: string;
  readonly from: "glsl" | "hlsl";
  readonly stage: Stage;
  readonly source: string;
}

function readUnit(path: string, settings: GlslangSettings): Unit {
  const fileName = path === STANDARD_STREAM ? "stdin" : path;
  const from = settings.isHlsl || inputLanguageOf(path) === "hlsl" ? "hlsl" : "glsl";
  const stage = settings.stage ?? stageOfFileName(path);
  if (!stage) throw new UsageError(`cannot tell the stage of '${fileName}'; name it with -S`);
  const version = from === "glsl" ? settings.version : undefined;
  return { fileName, from, stage, source: withVersion(readText(path), version) };
}

function checkCombination(settings: GlslangSettings, units: readonly Unit[]): void {
  const { makesSpirv, output, depfile, writesHex, printsAssembly, onlyPreprocesses } = settings;
  if (units.length === 0) throw new UsageError("no input files");
  const links = makesSpirv || settings.links;
  if (links && onlyPreprocesses) throw new UsageError("can't use -E when linking is selected");
  if (!makesSpirv && (output || depfile || writesHex || printsAssembly)) {
    throw new UsageError("no binary generation requested (e.g., -V)");
  }
  if (links && new Set(units.map(({ stage }) => stage)).size < units.length) {
    throw new UsageError("linking several files of one stage is not supported; use #include");
  }
  if (output && units.length > 1) throw new UsageError("-o needs a single input file");
}

/** Without -V, the original checks a shader by the rules of OpenGL or of OpenGL ES. */
function dialectOf({ source }: Unit, settings: GlslangSettings): Dialect | undefined {
  if (settings.makesSpirv) return "vulkan";
  const version = /^\s*#\s*version\s+(\d+)/m.exec(source)?.[1] ?? settings.defaultVersion;
  return version === "100" || version === "300" ? "webgl" : "opengl";
}

function describe(diagnostic: Diagnostic, unit: Unit, settings: GlslangSettings): string {
  const { file, line, column, length, lineText = "" } = diagnostic;
  // When it only checks, the original numbers its sources and does not name them.
  const isNumbered = !settings.makesSpirv && !settings.onlyPreprocesses && file === unit.fileName;
  const name = settings.showsAbsolutePaths ? resolve(file) : isNumbered ? "0" : file;
  const place = `${name}:${line}${settings.showsColumns ? `:${column}` : ""}`;
  const token = lineText.slice(column - 1, column - 1 + length);
  return `${diagnostic.severity.toUpperCase()}: ${place}: '${token}' : ${oneLine(diagnostic)}\n`;
}

function report(unit: Unit, diagnostics: Diagnostic[], settings: GlslangSettings): void {
  const { makesSpirv, onlyPreprocesses, showsMessages, showsWarnings } = settings;
  const matters = ({ code }: Diagnostic): boolean => makesSpirv || code !== "inexact-translation";
  const shown = diagnostics.filter(
    (d) => showsMessages && ((showsWarnings && matters(d)) || isError(d)),
  );
  const errorCount = shown.filter(isError).length;
  let text = shown.map((diagnostic) => describe(diagnostic, unit, settings)).join("");
  if (errorCount > 0) text += `ERROR: ${errorCount} compilation errors.  No code generated.\n\n`;
  if (text) text += "\n";
  if (settings.showsFileNames && !onlyPreprocesses && (makesSpirv || settings.links || text)) {
    text = `${unit.fileName}\n${text}`;
  }
  if (makesSpirv || onlyPreprocesses || settings.links) writeStandardError(text);
  else writeStandardOutput(text);
}

function prepare(
  unit: Unit,
  settings: GlslangSettings,
  reads: Reads,
): [string, CompileOptions<"spirv">] {
  const { source, ...file } = unit;
  const { entryPoint: name, sourceEntryPoint } = settings;
  const entryPoint = sourceEntryPoint ?? (unit.from === "hlsl" ? name : undefined);
  const dialect = dialectOf(unit, settings);
  const options = optionsFor(
    settings,
    { ...file, entryPoint, dialect, to: "spirv" as const },
    reads,
    searchingIncluders,
  );
  if (!settings.makesSpirv) {
    options.target = undefined;
    // Nothing is written, so nothing can differ.
    options.approximate = true;
    // What is not linked may lack `main`, and the bodies of its functions.
    options.library = !settings.links;
  }
  return withPreamble(settings.preamble, source, options);
}

/** For -l without -V. Each stage has passed by itself. */
function stagesFit(units: readonly Unit[], settings: GlslangSettings, reads: Reads): boolean {
  const stages = units.filter(({ stage }) => PIPELINE.includes(stage));
  if (stages.length < 2) return true;
  const prepared = stages.map((unit) => prepare(unit, settings, reads));
  const program = prepared.map(([source, { stage, fileName, entryPoint }]) => [
    stage,
    { source, fileName, entryPoint },
  ]);
  const options = { ...prepared[0][1], stage: undefined };
  const { diagnostics } = attempt(() => ({
    ...link(Object.fromEntries(program), options),
    warnings: [],
  }));
  const errors = diagnostics.filter(isError);
  for (const error of settings.showsMessages ? errors : [])
    writeStandardError(`ERROR: Linking stages: ${error.file}:${error.line}: ${oneLine(error)}\n`);
  return errors.length === 0;
}

function translate(
  unit: Unit,
  settings: GlslangSettings,
  reads: Reads,
): { code: Uint32Array | string; warnings: Diagnostic[] } {
  const { entryPoint: name, sourceEntryPoint } = settings;
  const [source, options] = prepare(unit, settings, reads);
  if (settings.onlyPreprocesses) return { code: preprocess(source, options), warnings: [] };

  const { code, warnings } =
    settings.isRelaxed && unit.from === "glsl"
      ? compileRelaxed(source, options, settings.looseBlock)
      : compile(source, options);
  const problems = settings.validates
    ? validate(code, {
        target: options.library ? undefined : options.target,
        scalarBlockLayout: true,
      })
    : [];
  if (problems.length > 0) throw new ShaderError(problems);
  return { code: sourceEntryPoint && name ? rename(code, Op.EntryPoint, name) : code, warnings };
}

function asHex(words: Uint32Array, variableName: string | undefined): string {
  const rows = `\t${hexRows(words, 8).join(",\n\t")}\n`;
  if (variableName === undefined) return `\t// spirant\n${rows}`;
  return `\t// spirant\n\t #pragma once\nconst uint32_t ${variableName}[] = {\n${rows}};\n`;
}

function emit(path: string, words: Uint32Array, settings: GlslangSettings, outputs: Outputs): void {
  outputs.write(path, settings.writesHex ? asHex(words, settings.variableName) : words);
  if (settings.printsListing) writeStandardOutput(disassemble(words, { dialect: "glslang" }));
  if (settings.printsAssembly) writeStandardOutput(disassemble(words));
}

function run(args: readonly string[]): number {
  const settings = readArguments(args, GLSLANG_FLAGS, new GlslangSettings());
  const paths = settings.readsStandardInput ? [STANDARD_STREAM] : settings.files;
  const units = paths.map((path) => readUnit(path, settings));
  checkCombination(settings, units);

  const reads = new Reads();
  const codes = units.map((unit) => {
    const { result, diagnostics } = attempt(() => translate(unit, settings, reads));
    report(unit, diagnostics, settings);
    return result?.code;
  });
  if (codes.includes(undefined)) {
    if (settings.makesSpirv) {
      writeStandardOutput("SPIR-V is not generated for failed compile or link\n");
    }
    return COMPILE_FAILED;
  }

  if (settings.onlyPreprocesses) writeStandardOutput(codes.join(""));
  if (!settings.makesSpirv)
    return settings.links && !stagesFit(units, settings, reads) ? LINK_FAILED : 0;
  const outputs = new Outputs([...paths, ...reads.files]);
  const targets = units.map(({ stage }) => settings.output ?? `${STAGE_SUFFIXES[stage]}.spv`);
  outputs.check(settings.depfile);
  targets.forEach((path, i) => emit(path, codes[i] as Uint32Array, settings, outputs));
  if (!settings.depfile) return 0;
  const rules = targets.map((path) => dependencyRule(path, [...settings.files, ...reads.files]));
  outputs.write(settings.depfile, rules.join("") + phonyRules(reads.files));
  return 0;
}

export const glslang: DropIn = {
  summary: "compile GLSL or HLSL with glslang's flags",
  flags: Object.keys(GLSLANG_FLAGS),
  version: "Glslang Version: 11:16.6.0",
  versionFlags: ["-v"],
  complaint: (message) => `glslang: Error: ${message} (use -h for usage)`,
  run,
};
