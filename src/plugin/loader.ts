// Turns a shader file into a JavaScript module. Each bundler's plugin is a thin layer over this.
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Input, Options } from "../api/compile-options.js";
import { type Diagnostic, ShaderError } from "../api/index.js";
import { aboutFile, withNote } from "../cli/diagnostics.js";
import { inputLanguageOf } from "../cli/languages.js";
import { type Compiled, StageCompiler } from "../cli/programs.js";
import { Reads } from "../cli/reads.js";
import { UsageError } from "../cli/status.js";
import { declarationsOf, updateDeclarations } from "./declarations.js";
import { searchingPackages } from "./includes.js";
import { moduleOf } from "./module.js";
import { checkPluginOptions, type PluginOptions } from "./options.js";
import { parseId, type ShaderId } from "./queries.js";
import { compileTab } from "./shadertoy.js";

export interface Loaded {
  /** None if the shader has errors. */
  readonly module?: string;
  readonly diagnostics: Diagnostic[];
  readonly reads: Reads;
}

const UNLINKED_HINT =
  "give the other stage the same name, or import this one with ?link=FILE or ?alone";

const isBinary = (fileName: string): boolean => /\.spv$/i.test(fileName);

/** Whether an earlier plugin made or changed it. A bundler reads every file as UTF-8. */
function isRewritten(fileName: string, text: string, reads: Reads): boolean {
  if (!reads.isFile(fileName)) return true;
  return readFileSync(fileName, "utf8").replace(/^\ufeff/, "") !== text.replace(/^\ufeff/, "");
}

/** Each way to import a file has its own types. */
function declarationsPath({ fileName, partner, isAlone }: ShaderId): string {
  const way = partner === undefined ? isAlone && "alone" : basename(partner.replaceAll("\\", "/"));
  return `${fileName}${way ? `+${way}` : ""}.d.ts`;
}

export class Loader {
  /** What relative `includeDirs` start from. */
  root = process.cwd();
  private readonly filter: RegExp | undefined;
  private readonly includeDirs: readonly string[];
  private readonly writesDeclarations: boolean;
  private readonly isAlone: boolean;
  private readonly shadertoy: PluginOptions["shadertoy"];
  private readonly options: Options;

  constructor(options: PluginOptions) {
    checkPluginOptions(options);
    const {
      filter,
      includeDirs = [],
      declarations = true,
      alone = false,
      shadertoy,
      ...compileOptions
    } = options;
    this.filter = filter;
    this.includeDirs = includeDirs;
    this.writesDeclarations = declarations;
    this.isAlone = alone;
    this.shadertoy = shadertoy;
    this.options = compileOptions;
  }

  /** The shader that a module's id stands for, if it is one of this plugin's. */
  accept(id: string): ShaderId | undefined {
    const shader = parseId(id);
    const path = shader?.fileName.replaceAll("\\", "/");
    if (path === undefined) return undefined;
    return (this.filter ? path.search(this.filter) >= 0 : inputLanguageOf(path))
      ? shader
      : undefined;
  }

  /** `text` is the source as earlier plugins left it. */
  load(shader: ShaderId, text?: string): Loaded {
    const { fileName, partner } = shader;
    const reads = new Reads();
    try {
      const { result, program } = this.compile(shader, text, reads);
      const whole = partner === undefined ? result : (program ?? result);
      if (this.writesDeclarations && !/[\\/]node_modules[\\/]/.test(fileName))
        updateDeclarations(
          declarationsPath(shader),
          declarationsOf(result.code, result.reflection, program, whole.reflection),
        );
      return { reads, module: moduleOf(result, program), diagnostics: result.warnings };
    } catch (error) {
      if (error instanceof ShaderError) return { reads, diagnostics: error.diagnostics };
      if (!(error instanceof UsageError)) throw error;
      return { reads, diagnostics: [aboutFile(fileName, "file-access", error.message)] };
    }
  }

  private compile(shader: ShaderId, text: string | undefined, reads: Reads): Compiled {
    const { fileName: path, partner, isAlone } = shader;
    const { from = inputLanguageOf(path) ?? "glsl", to = "wgsl" } = this.options;
    const options = { ...this.options, from, to, fileName: path };
    const find = searchingPackages(this.includeDirs.map((folder) => resolve(this.root, folder)));
    const rewritten =
      text !== undefined && !isBinary(path) && isRewritten(path, text, reads) ? text : undefined;
    const input: Input = rewritten ?? reads.shader(path, from);
    if (this.shadertoy) return compileTab(this.shadertoy, { path, input, options, find }, reads);

    const partnerPath = partner && find(partner.replaceAll("\\", "/"), path, false, reads);
    if (partner && !partnerPath) throw new UsageError(`cannot find '${partner}' to link with`);
    const linking = partnerPath
      ? [path, partnerPath]
      : isAlone || this.isAlone
        ? "alone"
        : "siblings";
    const compiled = new StageCompiler().compile({ path, input, options, linking, find }, reads);
    if (compiled.unlinked) throw new ShaderError([{ ...compiled.unlinked, hint: UNLINKED_HINT }]);
    if (compiled.program && rewritten !== undefined) {
      const error = aboutFile(
        path,
        "unlinked-stage",
        "cannot link a shader that another plugin has changed",
      );
      throw new ShaderError([
        withNote(error, error.code, "the other stage would be read without that plugin's changes"),
      ]);
    }
    return compiled;
  }
}
