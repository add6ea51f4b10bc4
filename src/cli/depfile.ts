import { UsageError } from "./status.js";

/** The escapes that Make, Ninja and CMake all read. */
function escapePath(path: string): string {
  if (/[\r\n]/.test(path)) {
    throw new UsageError(`a depfile cannot hold ${JSON.stringify(path)}, which has a line break`);
  }
  return path
    .replace(/:(?![\\/])/g, "\\:") // The colon of a drive letter needs none.
    .replace(/(\\*)([ \t#])/g, "$1$1\\$2")
    .replaceAll("$", "$$$$");
}

/** A Make rule that says what `target` was made from. */
export function dependencyRule(target: string, dependencies: readonly string[]): string {
  return `${escapePath(target)}: ${[...new Set(dependencies)].map(escapePath).join(" ")}\n`;
}
