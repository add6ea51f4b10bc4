import { UsageError } from "./status.js";

/** The escapes that Make, Ninja and CMake all read. */
function escapePath(path: string): string {
  // To Make, what follows either is a command.
  if (/[\r\n;]/.test(path)) {
    const what = path.includes(";") ? "a semicolon" : "a line break";
    throw new UsageError(`a depfile cannot hold ${JSON.stringify(path)}, which has ${what}`);
  }
  return path
    .replace(/:(?![\\/])/g, "\\:") // The colon of a drive letter needs none.
    .replace(/(\\*)([ \t#|])/g, "$1$1\\$2")
    .replaceAll("$", "$$$$");
}

/** A Make rule that says what `target` was made from. */
export function dependencyRule(target: string, dependencies: Iterable<string>): string {
  return `${escapePath(target)}: ${[...new Set(dependencies)].map(escapePath).join(" ")}\n`;
}

/** Rules with nothing to do, without which Make stops once one of these files is deleted. */
export function phonyRules(dependencies: Iterable<string>): string {
  // Make would read these as an assignment, a pattern or one of its special targets.
  const paths = [...new Set(dependencies)].filter((path) => !/[=%]|^\.[A-Z_]+$/.test(path));
  return paths.map((path) => `${escapePath(path)}:\n`).join("");
}
