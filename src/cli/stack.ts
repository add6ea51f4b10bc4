import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { dirname, resolve } from "node:path";
import { unlessUnreachable } from "./files.js";

function originOf(file: string, line: number, column: number): string | undefined {
  const map = new SourceMap(JSON.parse(readFileSync(`${file}.map`, "utf8")));
  const entry = map.findEntry(line - 1, column - 1);
  if (!("originalSource" in entry)) return undefined;
  const { originalSource, originalLine, originalColumn } = entry;
  return `${resolve(dirname(file), originalSource)}:${originalLine + 1}:${originalColumn + 1}`;
}

/** An error's stack, with places in the source. Node's own way would read the maps at every start. */
export function traceOf(error: unknown): string {
  const stack = (error instanceof Error && error.stack) || String(error);
  return stack.replace(
    /(?<=^ +at (?:.*? \()?)((?:[A-Z]:)?[\\/].*\.cjs):(\d+):(\d+)/gm,
    (place, file: string, line: string, column: string) =>
      unlessUnreachable(() => originOf(file, Number(line), Number(column))) ?? place,
  );
}
