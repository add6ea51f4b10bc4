// The stand-in for `dxc -spirv`.
import type { Options } from "../../../api/compile-options.js";
import { compile, disassemble, preprocess } from "../../../api/index.js";
import { type Diagnostic, ShaderError } from "../../../base/shader-error.js";
import { stageOfFileName } from "../../../base/stage.js";
import { HeaderWord } from "../../../spirv/binary/module.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { dependencyRule, phonyRules } from "../../depfile.js";
import { aboutFile, isError } from "../../diagnostics.js";
import { displayName, readText, statOf } from "../../files.js";
import { searchingIncluders } from "../../includes.js";
import { Outputs } from "../../outputs.js";
import { Reads } from "../../reads.js";
import { UsageError } from "../../status.js";
import { writeStandardError } from "../../streams.js";
import { isFlagIn, readArguments } from "../arguments.js";
import { attempt, optionsFor } from "../compiler.js";
import type { DropIn } from "../drop-in.js";
import { withPreamble } from "../preamble.js";
import { namesIn, rename } from "../words.js";
import { DXC_FLAGS, DxcSettings } from "./flags.js";
import { asHeader } from "./header.js";
import { describe } from "./messages.js";
import { bindingsFor } from "./registers.js";
import { expandResponseFiles } from "./response-files.js";

/** The low byte of E_FAIL, which is what DXC exits with. */
const COMPILE_FAILED = 5;

/** A slash starts a flag as well as a path. A file that exists wins. */
function withDash(argument: string): string {
  const flag = `-${argument.slice(1)}`;
  const isFlag = argument.startsWith("/") && isFlagIn(DXC_FLAGS, flag) && !statOf(argument);
  return isFlag ? flag : argument;
}

const withSuffix = (path: string, suffix: string): string => path.replace(/(\.[^./\\]*)?$/, suffix);

const needsCode = ({
  dependencies,
  output,
  header,
  listing,
  onlyPreprocesses,
}: DxcSettings): boolean =>
  !onlyPreprocesses &&
  dependencies !== "print" &&
  (!dependencies || (output ?? header ?? listing) !== undefined);

/** Gives the input's path. */
function checkCombination(settings: DxcSettings): string {
  const { inputs, options, profile, afterPreprocessFlag: named } = settings;
  if (!settings.makesSpirv) throw new UsageError("Spirant writes SPIR-V and no DXIL: pass -spirv");
  if (named !== undefined && inputs.length > 1 && inputs.includes(named))
    [settings.preprocessed] = inputs.splice(inputs.indexOf(named), 1);
  if (inputs.length === 0) throw new UsageError("Required input file argument is missing.");
  if (inputs.length > 1)
    throw new UsageError(
      `one input is allowed, and both '${inputs[0]}' and '${inputs[1]}' are given`,
    );
  if (!profile && needsCode(settings)) throw new UsageError("Target profile argument is missing");
  const isOld = profile !== undefined && profile.shaderModel < "6.2";
  if (options.hlsl16BitTypes && isOld)
    throw new UsageError("enable-16bit-types is only allowed for shader model >= 6.2");
  if (settings.registers.size > 0 && options.registerShifts)
    throw new UsageError("a shift cannot be used together with -fvk-bind-register");
  if (profile?.isPromoted)
    settings.remarks.push("Promoting older shader model profile to 6.0 version.");
  return inputs[0];
}

function optionsOf(
  path: string,
  settings: DxcSettings,
  reads: Reads,
): Options & { fileName: string } {
  const { profile, extensions } = settings;
  const file = {
    fileName: displayName(path),
    stage: profile?.stage,
    shaderModel: profile?.shaderModel,
    entryPoint: profile?.stage && settings.entryPoint,
    library: !profile?.stage && settings.exportsFunctions,
    discard: extensions.includes("SPV_EXT_demote_to_helper_invocation") ? "demote" : undefined,
  } as const;
  return optionsFor(settings, { ...file, from: "hlsl" }, reads, searchingIncluders);
}

/** Holds the module to what the flags allow. */
function checkLimits(
  words: Uint32Array,
  fileName: string,
  { extensions, maxBound }: DxcSettings,
): void {
  const isAllowed = (name: string): boolean =>
    extensions.length === 0 ||
    extensions.includes(name) ||
    (name.startsWith("SPV_KHR_") && extensions.some((each) => each.toUpperCase() === "KHR"));
  const problems = namesIn(words, Op.Extension)
    .filter((name) => !isAllowed(name))
    .map((name) => `SPIR-V extension '${name}' is required but not permitted to use`);
  if (words[HeaderWord.Bound] > maxBound)
    problems.push("the module needs more ids than -fspv-max-id allows");
  if (problems.length > 0)
    throw new ShaderError(problems.map((text) => aboutFile(fileName, "limit-exceeded", text)));
}

function translate(
  path: string,
  settings: DxcSettings,
  reads: Reads,
): { code: Uint32Array | string; warnings: Diagnostic[] } {
  // The library would take a stage from a name such as rays.rgen.hlsl, and then only `main`.
  const hidesName = !settings.profile?.stage && stageOfFileName(path) !== undefined;
  const [source, options] = withPreamble(
    hidesName ? [""] : [],
    readText(path),
    optionsOf(path, settings, reads),
  );
  if (!needsCode(settings)) return { code: preprocess(source, options), warnings: [] };
  const bindings = bindingsFor(source, options, settings);
  const { code, warnings } = compile(source, { ...options, bindings, from: "hlsl", to: "spirv" });
  checkLimits(code, options.fileName, settings);
  const name = settings.outputEntryPoint;
  if (name && namesIn(code, Op.EntryPoint).length > 1)
    throw new UsageError("-fspv-entrypoint-name cannot name the several entry points of a library");
  return { code: name ? rename(code, Op.EntryPoint, name) : code, warnings };
}

function writeCode(words: Uint32Array, settings: DxcSettings, outputs: Outputs): void {
  const { output, header, listing, entryPoint } = settings;
  if (output) outputs.write(output, words);
  if (output && !header && !listing) return;
  const text = disassemble(words);
  const name = settings.variableName ?? `g_${entryPoint.replace(/\W/g, "_")}`;
  if (header) outputs.write(header, asHeader(words, text, name));
  if (listing || !header) outputs.write(listing, text);
}

function writeDependencies(
  path: string,
  { files }: Reads,
  settings: DxcSettings,
  outputs: Outputs,
): void {
  const { dependencies, depfile = withSuffix(path, ".d"), output, header } = settings;
  const rule = dependencyRule(output ?? header ?? path, [path, ...files]);
  if (dependencies === "print") outputs.write(undefined, rule);
  else outputs.write(depfile, rule + phonyRules(files));
}

function run(args: readonly string[]): number {
  const responseFiles: string[] = [];
  // Scripts pass an empty argument in the place of a flag that they leave out.
  const list = expandResponseFiles(args, responseFiles).filter(Boolean);
  const settings = readArguments(list, DXC_FLAGS, new DxcSettings(), withDash);
  const path = checkCombination(settings);
  if (!settings.warnings.areHidden)
    for (const remark of settings.remarks) writeStandardError(`dxc warning : ${remark}\n`);

  const reads = new Reads();
  const { result, diagnostics } = attempt(() => translate(path, settings, reads));
  const outputs = new Outputs([path, ...responseFiles, ...reads.files]);
  const shown = settings.warnings.grade(diagnostics);
  const messages = shown.map((each) => describe(each, settings.messageFormat)).join("");
  if (settings.messageFile) outputs.write(settings.messageFile, messages);
  else if (messages) writeStandardError(`${messages}\n`);
  if (!result || shown.some(isError)) return COMPILE_FAILED;

  const { code } = result;
  if (typeof code !== "string") writeCode(code, settings, outputs);
  else if (settings.onlyPreprocesses)
    outputs.write(settings.preprocessed ?? withSuffix(path, ".i"), code);
  if (settings.dependencies) writeDependencies(path, reads, settings, outputs);
  return 0;
}

export const dxc: DropIn = {
  summary: "compile HLSL to SPIR-V with DXC's flags",
  flags: Object.keys(DXC_FLAGS),
  helpFlags: ["-help", "/help", "-?", "/?"],
  version: "libdxcompiler.so: 1.9",
  complaint: (message) => `dxc failed : ${message}`,
  run,
};
