import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { unlessUnreachable } from "../cli/files.js";
import { type Finder, searching } from "../cli/includes.js";

const inPackages: Finder = (name, from, _, reads) => {
  if (/^\.\.?\//.test(name)) return undefined;
  const { resolve: resolvePackage } = createRequire(from);
  const exported = unlessUnreachable(() => resolve(dirname(from), resolvePackage(name)));
  if (exported) return reads.isFile(exported) ? exported : undefined;
  // A package's `exports` often list its scripts and leave out its shaders.
  return searching(resolvePackage.paths(name) ?? [])(name, from, true, reads);
};

/** Searches as the command does, and then in npm packages. */
export const searchingPackages =
  (folders: readonly string[]): Finder =>
  (...request) => {
    const path = searching(folders)(...request) ?? inPackages(...request);
    // Watchers know a linked package by its real path, and its own packages are found from there.
    return path && realpathSync.native(path);
  };
