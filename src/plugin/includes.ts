import { readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import type { IncludeResolver } from "../api/compile-options.js";
import { decodeText } from "../cli/text.js";

/** Where a name may be, in order. Only for a name that is not relative are packages searched. */
function* candidates(name: string, from: string, folders: readonly string[]): Generator<string> {
  for (const folder of folders) yield resolve(folder, name);
  if (/^\.\.?[\\/]/.test(name)) return;
  const { resolve: resolvePackage } = createRequire(from);
  try {
    yield resolve(dirname(from), resolvePackage(name));
  } catch {
    // A package's `exports` often list its scripts and leave out its shaders.
    for (const folder of resolvePackage.paths(name) ?? []) yield resolve(folder, name);
  }
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export interface IncludeLog {
  readonly found: Set<string>;
  /** Where an include that was not found may yet appear. */
  readonly missing: Set<string>;
}

export function includeResolver(folders: readonly string[], log: IncludeLog): IncludeResolver {
  return (name, from, { system }) => {
    const searched = system ? folders : [dirname(from), ...folders];
    for (const path of candidates(name, from, searched)) {
      if (!isFile(path)) continue;
      // Watchers know a linked package by its real path, and its own packages are found from there.
      const fileName = realpathSync(path);
      log.found.add(fileName);
      return { fileName, source: decodeText(readFileSync(fileName)) };
    }
    for (const folder of searched) log.missing.add(resolve(folder, name));
    return undefined;
  };
}
