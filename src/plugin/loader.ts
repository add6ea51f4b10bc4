// Turns a shader file into a JavaScript module. Each bundler's plugin is a thin layer over this.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { InputLanguage, Options } from "../api/compile-options.js";
import { createCache, type Diagnostic, ShaderError } from "../api/index.js";
import { stageOfFileName } from "../base/stage.js";
import { aboutFile, asError, withNote } from "../cli/diagnostics.js";
import type { Finder } from "../cli/includes.js";
import { inputLanguageOf, stageOfPath } from "../cli/languages.js";
import { type Compiled, type Request, StageCompiler } from "../cli/programs.js";
import { Projects } from "../cli/project/index.js";
import { Reads } from "../cli/reads.js";
import { UsageError } from "../cli/status.js";
import { DeclarationFiles, declarationsOf } from "./declarations.js";
import { glslifyWarning, quoteIncludes } from "./directives.js";
import { IncludeSearch, type Resolve } from "./includes.js";
import { inlineIncludes, type Inlining, minifySource, PLAIN_INLINING } from "./inline.js";
import { moduleOf, moduleOfCode } from "./module.js";
import {
  checkPluginOptions,
  mergeOptions,
  type PluginOptions,
  type ShaderOptions,
} from "./options.js";
import { type ImportOptions, optionsOfQuery, parseId, type ShaderId } from "./queries.js";
import { compileTab } from "./shadertoy.js";

export interface Loaded {
  /** None if the shader has errors. */
  readonly module?: string;
  readonly diagnostics: Diagnostic[];
  readonly reads: Reads;
}

/** What a stand-in for another plugin sets, to behave as that one does. */
export interface Habits {
  readonly isShader?: (path: string) => boolean;
  readonly includeRoot?: string;
  readonly includeSuffix?: string;
  readonly inlining?: Inlining;
}

/** One try at a shader. */
interface Job {
  readonly shader: ShaderId;
  readonly options: ImportOptions & { from: InputLanguage };
  /** Those of them that are not the project file's. */
  readonly given: Options;
  /** The source, if an earlier plugin made or changed it. */
  readonly rewritten: string | undefined;
  readonly find: Finder;
  readonly reads: Reads;
}

interface Made {
  readonly module: string | Promise<string>;
  readonly warnings: Diagnostic[];
}

const UNLINKED_HINT =
  "give the other stage the same name, or import this one with ?link=FILE or ?alone";

const hasShaderSuffix = (path: string): boolean =>
  Boolean(inputLanguageOf(path) ?? stageOfPath(path));

/** A bundler reads every file as UTF-8, also a binary. */
function isRewritten(fileName: string, text: string, reads: Reads): boolean {
  if (/\.spv$/i.test(fileName)) return false;
  if (!reads.isFile(fileName)) return true;
  return readFileSync(fileName, "utf8").replace(/^\ufeff/, "") !== text.replace(/^\ufeff/, "");
}

function compileJob({
  shader: { fileName: path },
  options: all,
  given,
  rewritten,
  find,
  reads,
}: Job): Compiled {
  const { link, alone, shadertoy, to = "wgsl", ...others } = all;
  delete others.as;
  const options = { ...others, to, fileName: path } as Request["options"];
  const input =
    rewritten === undefined ? reads.shader(path, options.from) : reads.prepare(rewritten, path);
  if (shadertoy) return compileTab(shadertoy, { path, input, options, find }, reads);

  // The library reads the longer suffixes itself, and lets a pragma overrule them.
  if (options.from === "glsl" && !stageOfFileName(path)) options.stage ??= stageOfPath(path);
  const partner = link && find(link.replaceAll("\\", "/"), path, false, reads);
  if (link && !partner) throw new UsageError(`cannot find '${link}' to link with`);
  const linking = partner ? [path, partner] : alone ? "alone" : "siblings";
  const compiled = new StageCompiler().compile(
    { path, input, options, linking, find, given },
    reads,
  );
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

export class Loader {
  /** What relative `includeDirs` start from. */
  root = process.cwd();
  private readonly isShader: (path: string) => boolean;
  private readonly includeDirs: readonly string[];
  private readonly options: ShaderOptions;
  private readonly declarations: DeclarationFiles | undefined;
  /** A hot update then reads again only what has changed. */
  private readonly cache = createCache();
  private readonly search = new IncludeSearch();

  constructor(
    options: PluginOptions,
    private readonly habits: Habits = {},
  ) {
    checkPluginOptions(options);
    const { filter, includeDirs = [], declarations = true, ...shaderOptions } = options;
    this.isShader = filter
      ? (path) => path.search(filter) >= 0
      : (habits.isShader ?? hasShaderSuffix);
    this.includeDirs = includeDirs;
    this.options = shaderOptions;
    this.declarations = declarations ? new DeclarationFiles() : undefined;
  }

  /** The shader that a module's id stands for, if it is one of this plugin's. */
  accept(id: string): ShaderId | undefined {
    const shader = parseId(id);
    return shader && this.isShader(shader.fileName.replaceAll("\\", "/")) ? shader : undefined;
  }

  /** `text` is the source as earlier plugins left it. */
  async load(shader: ShaderId, ask: Resolve, text?: string): Promise<Loaded> {
    const { fileName, query } = shader;
    const ignored = new Map<string, Diagnostic>();
    // Kept apart, or every folder up to the root would be watched for a project file.
    const settings = new Reads();
    let reads = new Reads();
    try {
      const { includeDirs = [], to, ...project } = new Projects(settings).optionsFor(fileName);
      const given = mergeOptions<ImportOptions>(this.options, optionsOfQuery(query));
      const all = mergeOptions<ImportOptions>(
        { ...project, to: [to].flat()[0], cache: this.cache },
        given,
      );
      const options = { ...all, from: all.from ?? inputLanguageOf(fileName) ?? "glsl" };
      const { includeRoot: root = this.root, includeSuffix: suffix = `.${options.from}` } =
        this.habits;
      const folders = [...this.includeDirs, ...includeDirs].map((folder) =>
        resolve(this.root, folder),
      );
      reads = new Reads((source, path) => {
        const warning = glslifyWarning(source, path);
        if (warning) ignored.set(path, warning);
        return quoteIncludes(source, path, suffix);
      });
      const rewritten = text !== undefined && isRewritten(fileName, text, reads) ? text : undefined;
      const { module, warnings } = await this.search.run({ root, folders, suffix }, ask, (find) => {
        const job = { shader, options, given: given as Options, rewritten, find, reads };
        return options.to === "source" ? this.inline(job) : this.compile(job);
      });
      return { reads, module: await module, diagnostics: [...ignored.values(), ...warnings] };
    } catch (error) {
      // What glslify would have brought in is the likely cause.
      if (error instanceof ShaderError)
        return {
          reads,
          diagnostics: [...Array.from(ignored.values(), asError), ...error.diagnostics],
        };
      if (!(error instanceof UsageError)) throw error;
      return { reads, diagnostics: [aboutFile(fileName, "file-access", error.message)] };
    } finally {
      for (const path of settings.files) reads.note(path);
    }
  }

  private compile(job: Job): Made {
    const { result, program } = compileJob(job);
    const { reflection } = (job.options.link && program) || result;
    const problems = this.declarations?.write(
      job.shader,
      declarationsOf(result.code, result.reflection, program, reflection),
    );
    return {
      module: moduleOf(result, program),
      warnings: [...result.warnings, ...(problems ?? [])],
    };
  }

  private inline({ shader: { fileName: path }, options, rewritten, find, reads }: Job): Made {
    const { inlining = PLAIN_INLINING } = this.habits;
    const text = rewritten === undefined ? reads.text(path) : reads.prepare(rewritten, path);
    const root = { path, text, isWgsl: options.from === "wgsl" };
    const { code, warnings } = inlineIncludes(root, inlining, find, reads);
    const small = options.minify ? minifySource(code) : code;
    const finished = Promise.resolve(inlining.finish?.(small, path));
    return { module: finished.then((code = small) => moduleOfCode({ code })), warnings };
  }
}
