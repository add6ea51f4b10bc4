// Which files include which, by a look at their `#include` lines. It takes no notice of `#if`, so it
// only says which shaders are worth reading.
import { includeLines } from "../text/paths.js";
import { type Files, findInclude, includeFolders } from "./files.js";
import { isHeaderName } from "./recognition.js";
import { commonTabOf } from "./shader.js";

/** All that can be reached from a file, itself first and the nearest next. */
function reach(start: string, step: (fileName: string) => Iterable<string>): Set<string> {
  const found = new Set([start]);
  // The set grows as it is read.
  for (const fileName of found) for (const next of step(fileName)) found.add(next);
  return found;
}

export class IncludeGraph {
  private readonly included = new Map<string, readonly string[]>();
  private readonly includers = new Map<string, Set<string>>();

  constructor(private readonly files: Files) {
    for (const fileName of files.names())
      if (!this.included.has(fileName) && !isHeaderName(fileName) && files.languageOf(fileName))
        this.scan(fileName);
  }

  /** Reads a file's lines again, and those of the files that are new among them. */
  scan(start: string): void {
    reach(start, (fileName) => {
      for (const old of this.included.get(fileName) ?? [])
        this.includers.get(old)?.delete(fileName);
      const names = this.includesOf(fileName, start);
      this.included.set(fileName, names);
      for (const name of names)
        this.includers.set(name, (this.includers.get(name) ?? new Set<string>()).add(fileName));
      return names.filter((name) => !this.included.has(name));
    });
  }

  /** The file, and those that include it at any remove. */
  above(fileName: string): Set<string> {
    return reach(fileName, (name) => this.includers.get(name) ?? []);
  }

  isIncluded(fileName: string): boolean {
    return (this.includers.get(fileName)?.size ?? 0) > 0;
  }

  /** The files that are part of some shader together with this one. */
  around(fileName: string): Set<string> {
    const found = this.above(fileName);
    for (const name of found) for (const next of this.included.get(name) ?? []) found.add(next);
    return found;
  }

  /** A header's own includes are also searched for in the folders of the shader that led to it. */
  private includesOf(fileName: string, shader: string): string[] {
    const { files } = this;
    const text = files.read(fileName) ?? "";
    const options = files.optionsFor(fileName);
    const includeDirs = [
      ...new Set([...(files.optionsFor(shader).includeDirs ?? []), ...(options.includeDirs ?? [])]),
    ];
    const language = files.languageOf(fileName, options);
    const common = language && commonTabOf({ fileName, language, options }, text);
    const lines = [...includeLines(text), ...(common ? [{ name: common, isSystem: false }] : [])];
    return lines.flatMap(
      ({ name, isSystem }) =>
        findInclude(name, includeFolders(fileName, isSystem, { includeDirs }), files.read)
          ?.fileName ?? [],
    );
  }
}
