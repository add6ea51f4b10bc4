import { dirname, isAbsolute, join } from "node:path";
import type { IncludeResolver } from "../api/compile-options.js";
import { isFile, readText } from "./files.js";

/**
 * Looks beside the including file, unless the name is in `<>`, and then in `folders` in order.
 * What it finds is added to `found`, which a failed compile does not lose.
 */
export function includeFrom(folders: readonly string[], found: string[] = []): IncludeResolver {
  return (name, fromFileName, { system }) => {
    const searched = system ? folders : [dirname(fromFileName), ...folders];
    const candidates = isAbsolute(name) ? [name] : searched.map((folder) => join(folder, name));
    const fileName = candidates.find(isFile);
    if (fileName === undefined) return undefined;
    found.push(fileName);
    return { fileName, source: readText(fileName) };
  };
}
