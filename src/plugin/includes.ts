// Finds a project's includes: near the file, from the root, by the bundler's aliases, in packages.
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, extname, isAbsolute, join, resolve } from "node:path";
import { readText, statOf, unlessUnreachable } from "../cli/files.js";
import { type Finder, searching } from "../cli/includes.js";

/** The bundler's own resolution of an import. It may reject for a name that it cannot find. */
export type Resolve = (name: string, from: string) => Promise<string | undefined>;

export interface Places {
  /** What a name that starts with a slash may start from. */
  readonly root: string;
  readonly folders: readonly string[];
  /** For a name that has none. */
  readonly suffix: string;
}

const isPath = (name: string): boolean => /^\.\.?\//.test(name) || isAbsolute(name);
const isScript = (path: string): boolean => /\.[cm]?[jt]sx?$/.test(path);

const inPackages: Finder = (name, from, _, reads) => {
  const { resolve: resolvePackage } = createRequire(from);
  const exported = unlessUnreachable(() => resolve(dirname(from), resolvePackage(name)));
  if (exported) return reads.isFile(exported) ? exported : undefined;
  // A package's `exports` often list its scripts and leave out its shaders.
  return searching(resolvePackage.paths(name) ?? [])(name, from, true, reads);
};

const spellingsOf = (name: string, suffix: string): string[] =>
  extname(name) ? [name] : [name, name + suffix];

/** Ends a compile that has to wait for the bundler. */
class Unresolved {
  constructor(
    readonly name: string,
    readonly from: string,
  ) {}
}

const keyOf = (name: string, from: string): string => `${dirname(from)}\0${name}`;

const namesIncludedBy = (path: string): string[] =>
  Array.from(
    (unlessUnreachable(() => readText(path)) ?? "").matchAll(/#\s*include\s*["'<]?([^\s"'>;]+)/g),
    ([, name]) => name,
  );

/**
 * A compile is synchronous, and a bundler resolves names asynchronously. So a compile that meets a
 * new name is given up, the bundler is asked about all of that file's names, and it starts again.
 */
export class IncludeSearch {
  /** What the bundler has found, which spares a hot update the second start. */
  private readonly resolved = new Map<string, string>();

  async run<T>(places: Places, ask: Resolve, work: (find: Finder) => T): Promise<T> {
    const answers = new Map<string, string | undefined>();
    const inBundler: Finder = (name, from, _, reads) => {
      const key = keyOf(name, from);
      const path = answers.has(key) ? answers.get(key) : this.resolved.get(key);
      if (path !== undefined && reads.isFile(path)) return path;
      if (!answers.has(key)) throw new Unresolved(name, from);
      return undefined;
    };
    const fromRoot: Finder = (name, from, system, reads) =>
      name.startsWith("/")
        ? searching([])(join(places.root, name), from, system, reads)
        : undefined;

    const find: Finder = (name, ...request) => {
      const others = isPath(name) ? [fromRoot] : [inBundler, inPackages];
      for (const finder of [searching(places.folders), ...others]) {
        for (const spelling of spellingsOf(name, places.suffix)) {
          const path = finder(spelling, ...request);
          // Watchers know a linked package by its real path, and its own packages are found from there.
          if (path) return realpathSync.native(path);
        }
      }
      return undefined;
    };

    const answer = async (name: string, from: string): Promise<void> => {
      const key = keyOf(name, from);
      if (answers.has(key)) return;
      const found = (await ask(name, from).catch(() => undefined))?.replace(/\?.*/, "");
      const path = found && isAbsolute(found) && !isScript(found) ? found : undefined;
      answers.set(key, path);
      if (path && statOf(path)) this.resolved.set(key, path);
    };

    for (;;) {
      try {
        return work(find);
      } catch (caught) {
        if (!(caught instanceof Unresolved)) throw caught;
        const others = namesIncludedBy(caught.from)
          .filter((name) => !isPath(name))
          .flatMap((name) => spellingsOf(name, places.suffix));
        await Promise.all(
          [...new Set([caught.name, ...others])].map((name) => answer(name, caught.from)),
        );
      }
    }
  }
}
