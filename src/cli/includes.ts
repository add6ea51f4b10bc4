// Finds included files, for the command and for the plugin.
import { dirname, isAbsolute, normalize } from "node:path";
import type { IncludeResolver } from "../api/compile-options.js";
import { identityOf } from "./files.js";
import type { Reads } from "./reads.js";

/** Gives the path of an included file. `name` has forward slashes. */
export type Finder = (
  name: string,
  from: string,
  system: boolean,
  reads: Reads,
) => string | undefined;

/** The shortest path to the file `name` in `folder`, if there is one. */
export function fileIn(folder: string, name: string, reads: Reads): string | undefined {
  const literal = isAbsolute(name) ? name : `${folder || "."}/${name}`;
  const short = normalize(literal);
  // After a link to a folder, `..` leads elsewhere than the text suggests.
  const differs =
    literal.includes("..") && reads.isFile(literal) && identityOf(literal) !== identityOf(short);
  if (differs) return literal;
  return reads.isFile(short) ? short : undefined;
}

/** Looks beside the including file, unless the name is in `<>`, and then in `folders` in order. */
export const searching =
  (folders: readonly string[]): Finder =>
  (name, from, system, reads) => {
    const searched = isAbsolute(name) ? [""] : system ? folders : [dirname(from), ...folders];
    for (const folder of searched) {
      const path = fileIn(folder, name, reads);
      if (path !== undefined) return path;
    }
    return undefined;
  };

/** As `searching`, but also beside each file that led to the including one, as DXC and glslang do. */
export function searchingIncluders(folders: readonly string[]): Finder {
  const open: string[] = [];
  return (name, from, system, reads) => {
    const depth = open.lastIndexOf(from);
    if (depth < 0) open.push(from);
    else open.length = depth + 1;
    const outer = system ? [] : open.slice(0, -1).map(dirname).reverse();
    const path = searching([...outer, ...folders])(name, from, system, reads);
    if (path !== undefined) open.push(path);
    return path;
  };
}

/** For one compile of the shaders at `roots`. */
export function includeResolver(
  find: Finder,
  reads: Reads,
  roots: readonly string[],
): IncludeResolver {
  // The preprocessor knows a file by its name, so one with `#pragma once` must keep its first.
  let firstNames: Map<string | undefined, string> | undefined;
  function firstNameOf(path: string): string {
    firstNames ??= new Map(roots.map((root) => [identityOf(root), root]));
    const identity = identityOf(path);
    if (!firstNames.has(identity)) firstNames.set(identity, path);
    return firstNames.get(identity) as string;
  }

  return (name, from, { system }) => {
    // Shaders from Windows have backslashes.
    const path = find(name.replaceAll("\\", "/"), from, system, reads);
    if (path === undefined) return undefined;
    const source = reads.text(path);
    return { fileName: /\bpragma\s.*?\bonce\b/.test(source) ? firstNameOf(path) : path, source };
  };
}
