// Holds the user's `include` function to its type, which plain JavaScript does not.

export interface Included {
  readonly fileName: string;
  readonly source: string;
}

function problemWith(result: NonNullable<unknown>): string | undefined {
  if (typeof result !== "object") return `a ${typeof result}`;
  if ("then" in result) return "a Promise; compiling is synchronous, so load the files first";
  if (ArrayBuffer.isView(result)) return "bytes";
  for (const key of ["fileName", "source"] as const) {
    if (typeof (result as Included)[key] !== "string")
      return `an object whose ${key} is not a string`;
  }
  return undefined;
}

/** Any falsy value, as from `files[name] && {…}`, says that there is no such file. */
export function checkIncluded(result: unknown, name: string): Included | undefined {
  if (!result) return undefined;
  const problem = problemWith(result);
  if (!problem) return result as Included;
  throw new TypeError(
    `option "include" must return { fileName, source } or undefined, and for '${name}' it returned ${problem}`,
  );
}
