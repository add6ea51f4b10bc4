import { identityOf, readText } from "../../files.js";
import { UsageError } from "../../status.js";

const WORD = /(?:\\["' ]|"(?:\\"|[^"])*"|'[^'\r\n]*'|\S)+/g;
const QUOTING = /\\(["' ])|"((?:\\"|[^"])*)"|'([^'\r\n]*)'/g;

/** A backslash escapes only a quote or a space, so that the paths of Windows stay whole. */
const unquoted = (word: string): string =>
  word.replace(
    QUOTING,
    (_, escaped?: string, double?: string, single?: string) =>
      escaped ?? single ?? (double as string).replaceAll('\\"', '"'),
  );

/** Replaces each `@file` with the arguments in it, and adds its path to `files`. */
export function expandResponseFiles(
  args: readonly string[],
  files: string[],
  open: readonly (string | undefined)[] = [],
): string[] {
  return args.flatMap((argument) => {
    if (!argument.startsWith("@")) return argument;
    const path = argument.slice(1);
    const text = readText(path).replace(/^\s*#.*/gm, "");
    const identity = identityOf(path);
    if (open.includes(identity)) throw new UsageError(`the response file '${path}' names itself`);
    files.push(path);
    return expandResponseFiles((text.match(WORD) ?? []).map(unquoted), files, [...open, identity]);
  });
}
