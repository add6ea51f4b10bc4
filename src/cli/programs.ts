// Compiles a shader's file, for the command and for the plugin. A stage that leaves locations or
// bindings open is linked with the other stages of its program, so that they all agree on them.
import { isDeepStrictEqual } from "node:util";
import type { CompileOptions, Input, Options } from "../api/compile-options.js";
import { EVERYTHING } from "../api/compile.js";
import {
  compile,
  type CompileResult,
  type Diagnostic,
  reflect,
  type Reflection,
  ShaderError,
} from "../api/index.js";
import { linkWith, type Program } from "../api/link.js";
import { endFor, type FrontEnd } from "../api/pipeline.js";
import { type Stage, STAGE_SUFFIXES } from "../base/stage.js";
import type { FileOptions } from "../service/interface.js";
import { withNote } from "./diagnostics.js";
import { type Finder, includeResolver } from "./includes.js";
import { SHORT_SUFFIXES, stageOfPath } from "./languages.js";
import { PROJECT_FILE, Projects, withOptions } from "./project/index.js";
import { Reads } from "./reads.js";
import { UsageError } from "./status.js";

/** The files of the program, or none, or those that are named like the stage if it needs them. */
export type Linking = readonly string[] | "alone" | "siblings";

export type Linked = Partial<Record<Stage, CompileResult>> & { readonly reflection: Reflection };

export interface Request {
  readonly path: string;
  readonly input: Input;
  readonly options: CompileOptions;
  readonly linking: Linking;
  readonly find: Finder;
  /** Set if a project file may have added to the options: those that were given for every stage. */
  readonly given?: Options;
}

export interface Compiled {
  readonly result: CompileResult;
  /** If it was linked. */
  readonly program?: Linked;
  /** If it needs the other stages and has no siblings: what it leaves open. */
  readonly unlinked?: Diagnostic;
}

const PIPELINES: readonly (readonly Stage[])[] = [
  ["vertex", "tess-control", "tess-evaluation", "geometry", "fragment"],
  ["task", "mesh", "fragment"],
];

/** For `lit.frag`, that file and `lit.vert`, in the order of the pipeline. None if it is alone. */
export function siblingsOf(path: string, reads: Reads): string[] {
  const own = stageOfPath(path);
  const [, stem, suffix, ending] = /^(.*?\.)(\w+?)((?:\.[gh]lsl)?)$/is.exec(path) ?? [];
  const named = (stage: Stage): string[] => {
    if (stage === own) return [path];
    const other = (suffix.length === 2 && SHORT_SUFFIXES[stage]) || STAGE_SUFFIXES[stage];
    const spellings =
      suffix === suffix.toLowerCase() ? [other, other.toUpperCase()] : [other.toUpperCase(), other];
    const found = spellings.map((each) => stem + each + ending).find((each) => reads.isFile(each));
    return found === undefined ? [] : [found];
  };
  for (const stages of PIPELINES) {
    const paths = own && stages.includes(own) ? stages.flatMap(named) : [];
    if (paths.length > 1) return paths;
  }
  return [];
}

const COUNTERPARTS: Partial<Record<Stage, Stage>> = { vertex: "fragment", fragment: "vertex" };

/** What a project file may give each stage of a program for itself. */
const OF_ONE_STAGE = ["defines", "entryPoint", "stage", "to"];

/** The options of each file. It refuses differences under which the stages could not agree. */
function stageOptions(paths: readonly string[], { options, given }: Request): FileOptions[] {
  if (!given) return paths.map(() => ({ ...options, stage: undefined }));
  const projects = new Projects(new Reads());
  const all = paths.map((path) =>
    withOptions(projects.optionsFor(path), { ...given, stage: undefined }),
  );
  const names = new Set(all.flatMap(Object.keys).filter((name) => !OF_ONE_STAGE.includes(name)));
  for (const name of names as Set<keyof FileOptions>) {
    const other = all.findIndex((each) => !isDeepStrictEqual(each[name], all[0][name]));
    if (other >= 0)
      throw new UsageError(
        `cannot link '${paths[0]}' and '${paths[other]}', to which ${PROJECT_FILE} gives different "${name}"`,
      );
  }
  return all;
}

/** As `link`, with macros for each stage. */
function linkEach(
  program: Program,
  options: CompileOptions,
  own: ReadonlyMap<Stage | undefined, FileOptions>,
): Linked {
  const read: FrontEnd = (stages, diagnostics) =>
    endFor(
      EVERYTHING.frontEnds,
      "from",
      options.from,
    )(
      stages.map((stage) => ({
        ...stage,
        options: { ...stage.options, defines: own.get(stage.options.stage)?.defines },
      })),
      diagnostics,
    );
  return linkWith(
    { ...EVERYTHING, frontEnds: { [options.from]: read } },
    program,
    options,
  ) as Linked;
}

/** Gives the stage of each file too. */
function linkFiles(paths: readonly string[], request: Request, reads: Reads): [Linked, Stage[]] {
  const { stage: given, ...shared } = request.options;
  const own = stageOptions(paths, request);
  const { entryPoint } = request.given ?? shared;
  const options = { ...shared, entryPoint, include: includeResolver(request.find, reads, paths) };
  const sources = paths.map((path) =>
    path === request.path ? request.input : reads.shader(path, options.from),
  );
  const named = paths.map(
    (path, i) => (path === request.path && given) || own[i].stage || stageOfPath(path),
  );
  const stages = named.map((stage, i) => {
    const other = paths.length === 2 ? named[1 - i] : undefined;
    const known = stage ?? (other && COUNTERPARTS[other]);
    return (
      known ??
      reflect(sources[i], { ...options, defines: own[i].defines, fileName: paths[i] })
        .entryPoints[0]?.stage
    );
  });
  const program = stages.map((stage, i) => {
    if (!stage) throw new UsageError(`cannot link '${paths[i]}', which has no entry point`);
    const first = stages.indexOf(stage);
    if (first < i)
      throw new UsageError(
        `cannot link '${paths[first]}' and '${paths[i]}', which are both ${stage} shaders`,
      );
    const names = [own[i].entryPoint ?? []].flat();
    return [
      stage,
      {
        source: sources[i],
        fileName: paths[i],
        entryPoint: names.length === 1 ? names[0] : undefined,
      },
    ] as const;
  });
  return [
    linkEach(
      Object.fromEntries(program),
      options,
      new Map(stages.map((stage, i) => [stage, own[i]])),
    ),
    stages,
  ];
}

/** Its result, or what it leaves open. */
function compileExplicit(input: Input, options: CompileOptions): CompileResult | Diagnostic {
  try {
    return compile(input, { ...options, explicitInterface: true });
  } catch (error) {
    const diagnostics = error instanceof ShaderError ? error.diagnostics : [];
    const unlinked = diagnostics.find(({ code }) => code === "unlinked-stage");
    if (unlinked) return unlinked;
    throw error;
  }
}

/** The requests to one of these must have the same options, and files that stay as they are. */
export class StageCompiler {
  /** Each stage of a program asks for it in turn. */
  private last?: { key: string; reads: Reads; linked: [Linked, Stage[]] };

  /** `reads` gets every file that the result depends on, also if a ShaderError is thrown. */
  compile(request: Request, reads: Reads): Compiled {
    const { path, input, linking, find } = request;
    if (typeof linking !== "string") return this.link(linking, request, reads);
    const options = { ...request.options, include: includeResolver(find, reads, [path]) };
    if (linking === "alone") return { result: compile(input, options) };
    const explicit = compileExplicit(input, options);
    if (!("severity" in explicit)) return { result: explicit };
    const isAsNamed = (options.stage ?? stageOfPath(path)) === stageOfPath(path);
    const siblings = isAsNamed ? siblingsOf(path, reads) : [];
    if (siblings.length > 0) return this.link(siblings, request, reads);
    return { result: compile(input, options), unlinked: explicit };
  }

  private link(paths: readonly string[], request: Request, reads: Reads): Compiled {
    const key = paths.join("\0");
    const own = this.last?.key === key ? this.last.reads : new Reads(reads.prepare);
    try {
      if (this.last?.key !== key)
        this.last = { key, reads: own, linked: linkFiles(paths, request, own) };
    } catch (error) {
      if (!(error instanceof ShaderError) || request.linking !== "siblings") throw error;
      const message = `${paths.map((path) => `'${path}'`).join(" and ")} are linked, since they share a name`;
      throw new ShaderError(
        error.diagnostics.map((each) => withNote(each, "linked-stages", message)),
      );
    } finally {
      reads.adopt(own);
    }
    const [program, stages] = this.last.linked;
    return { result: program[stages[paths.indexOf(request.path)]] as CompileResult, program };
  }
}
