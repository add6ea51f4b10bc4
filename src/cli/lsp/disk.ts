// The file system, as the language service sees it.
import { readdirSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import type { FileOptions, ServiceHost } from "../../service/interface.js";
import { readText, statOf, unlessUnreachable } from "../files.js";
import { ProjectError, Projects } from "../project/index.js";
import { currentStamp, Reads } from "../reads.js";

/** An editor may be opened on a home folder. The nearest files are looked at first. */
const MAX_FILES = 50_000;

/** Editors spell a drive's letter either way. */
export const nameOfPath = (path: string): string =>
  path.replaceAll(sep, "/").replace(/^[A-Z]:/, (drive) => drive.toLowerCase());

/** A text that has never been saved has its URI for a name. */
export const isOnDisk = (fileName: string): boolean => !/^[a-z][\w+.-]+:/i.test(fileName);

function entriesOf(folder: string): string[] {
  const entries = unlessUnreachable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
}

/** Where the plugin finds the includes that packages have. */
function packageFolders(fileName: string): string[] {
  const folder = dirname(fileName);
  if (folder === fileName) return [];
  const packages = join(folder, "node_modules");
  return [...(statOf(packages) ? [packages] : []), ...packageFolders(folder)];
}

export class Disk implements ServiceHost {
  /** Those of the workspace. */
  readonly folders = new Set<string>();
  /** Those that are searched for the sake of a file outside the workspace. */
  private readonly outside = new Set<string>();
  private readonly texts = new Map<string, { stamp: string; text: string | undefined }>();
  /** They last for one message, so that no client need say when a project file changes. */
  private turn: { projects: Projects; packages: Map<string, string[]> } | undefined = undefined;

  /** `onProject` hears of each project file that is read, and of what is wrong with it. */
  constructor(private readonly onProject: (fileName: string, problem?: string) => void) {}

  read(fileName: string): string | undefined {
    const stamp = isOnDisk(fileName) ? currentStamp(fileName) : "";
    if (!stamp) {
      this.texts.delete(fileName);
      return undefined;
    }
    let known = this.texts.get(fileName);
    if (known?.stamp !== stamp) {
      // An editor does not count a byte order mark among the columns.
      const text = statOf(fileName)?.isFile()
        ? unlessUnreachable(() => readText(fileName).replace(/^\uFEFF/, ""))
        : undefined;
      this.texts.set(fileName, (known = { stamp, text }));
    }
    return known.text;
  }

  list(folder: string): string[] {
    return isOnDisk(folder) ? entriesOf(folder) : [];
  }

  files(): string[] {
    const files: string[] = [];
    const folders = new Set([...this.outside, ...this.folders]);
    // The set grows as it is read.
    for (const folder of folders) {
      if (files.length + folders.size > MAX_FILES) break;
      for (const name of entriesOf(folder)) {
        if (name.startsWith(".") || name === "node_modules/") continue;
        const path = nameOfPath(join(folder, name.replace(/\/$/, "")));
        if (name.endsWith("/")) folders.add(path);
        else files.push(path);
      }
    }
    return files;
  }

  /** Makes sure that the shaders around a file are searched. True if that adds a folder. */
  cover(fileName: string): boolean {
    const isCovered = [...this.folders, ...this.outside].some((folder) =>
      fileName.startsWith(`${folder}/`),
    );
    if (isCovered || !isOnDisk(fileName)) return false;
    const project = unlessUnreachable(() => this.now().projects.fileFor(fileName));
    this.outside.add(nameOfPath(dirname(project ?? fileName)));
    return true;
  }

  optionsFor(fileName: string): FileOptions {
    if (!isOnDisk(fileName)) return {};
    const options = this.projectOptions(fileName);
    const { packages } = this.now();
    const folder = dirname(fileName);
    if (!packages.has(folder)) packages.set(folder, packageFolders(fileName));
    return {
      ...options,
      includeDirs: [...(options.includeDirs ?? []), ...(packages.get(folder) ?? [])].map(
        nameOfPath,
      ),
    };
  }

  private projectOptions(fileName: string): FileOptions {
    const { projects } = this.now();
    try {
      const path = projects.fileFor(fileName);
      if (path) this.onProject(nameOfPath(path));
      return projects.optionsFor(fileName);
    } catch (error) {
      if (!(error instanceof ProjectError)) throw error;
      this.onProject(nameOfPath(error.path), error.reason);
      return {};
    }
  }

  private now(): NonNullable<Disk["turn"]> {
    if (!this.turn) queueMicrotask(() => (this.turn = undefined));
    return (this.turn ??= { projects: new Projects(new Reads()), packages: new Map() });
  }
}
