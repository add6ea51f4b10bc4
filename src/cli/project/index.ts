// Takes a shader's path, and leaves its options from the nearest `spirant.json` above it. The command,
// the plugin and the language server all ask here, so that an editor and a build agree.
import { dirname, join, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import type { FileOptions } from "../../service/interface.js";
import type { Reads } from "../reads.js";
import { UsageError } from "../status.js";
import { checkProject, type ProjectFile } from "./rules.js";

export const PROJECT_FILE = "spirant.json";

export class ProjectError extends UsageError {
  constructor(
    readonly path: string,
    readonly reason: string,
  ) {
    super(`${path}: ${reason}`);
  }
}

/** Macros add up, and so do folders, with the later options' first. Anything else is replaced. */
export function withOptions<Later extends FileOptions>(
  earlier: FileOptions,
  later: Later,
): FileOptions & Later {
  const given = Object.fromEntries(
    Object.entries(later).filter(([, value]) => value !== undefined),
  );
  const merged = { ...earlier, ...given } as FileOptions & Later;
  if (earlier.defines && later.defines) merged.defines = { ...earlier.defines, ...later.defines };
  if (earlier.includeDirs && later.includeDirs)
    merged.includeDirs = [...later.includeDirs, ...earlier.includeDirs];
  return merged;
}

/** A pattern without a slash is of a file's own name, in any folder. One that starts with `!` leaves files out. */
function matcherOf(files: string | readonly string[]): (name: string) => boolean {
  const patterns = [files].flat();
  const whole = (pattern: string): string => (pattern.includes("/") ? pattern : `**/${pattern}`);
  const wanted = patterns.filter((each) => !each.startsWith("!")).map(whole);
  const ignore = patterns
    .filter((each) => each.startsWith("!"))
    .map((each) => whole(each.slice(1)));
  return picomatch(wanted.length > 0 ? wanted : "**", { dot: true, nocase: true, ignore });
}

class Project {
  private readonly parts: readonly (readonly [applies: (name: string) => boolean, FileOptions])[];

  constructor(
    readonly path: string,
    { overrides = [], ...common }: ProjectFile,
  ) {
    delete (common as { $schema?: string }).$schema;
    this.parts = [
      [() => true, this.anchored(common)],
      ...overrides.map(
        ({ files, ...options }) => [matcherOf(files), this.anchored(options)] as const,
      ),
    ];
  }

  optionsFor(shader: string): FileOptions {
    const name = relative(dirname(this.path), shader).replaceAll(sep, "/");
    return this.parts.reduce(
      (options, [applies, own]) => (applies(name) ? withOptions(options, own) : options),
      {},
    );
  }

  private anchored(options: FileOptions): FileOptions {
    const includeDirs = options.includeDirs?.map((folder) =>
      resolve(dirname(this.path), folder.replaceAll("\\", "/")),
    );
    return includeDirs ? { ...options, includeDirs } : options;
  }
}

function parseProject(path: string, read: () => string): Project {
  try {
    const project: unknown = JSON.parse(read().replace(/^\uFEFF/, ""));
    checkProject(project);
    return new Project(path, project);
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TypeError || error instanceof UsageError)
      throw new ProjectError(path, error.message);
    throw error;
  }
}

/** It looks at each folder once, so make a new one when files may have changed. */
export class Projects {
  private readonly byFolder = new Map<string, Project | undefined>();

  /** `reads` gets each project file, and each place where a new one would count. */
  constructor(private readonly reads: Pick<Reads, "isFile" | "text">) {}

  /** Empty without a project file. Its `includeDirs` are absolute. A bad file throws a UsageError. */
  optionsFor(shader: string): FileOptions {
    const path = resolve(shader);
    return this.projectOf(dirname(path))?.optionsFor(path) ?? {};
  }

  fileFor(shader: string): string | undefined {
    return this.projectOf(dirname(resolve(shader)))?.path;
  }

  private projectOf(folder: string): Project | undefined {
    const { byFolder, reads } = this;
    if (byFolder.has(folder)) return byFolder.get(folder);
    const path = join(folder, PROJECT_FILE);
    let project: Project | undefined;
    if (reads.isFile(path)) project = parseProject(path, () => reads.text(path));
    else if (dirname(folder) !== folder) project = this.projectOf(dirname(folder));
    byFolder.set(folder, project);
    return project;
  }
}
