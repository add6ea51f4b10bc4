// Reads the command lines of other programs. Their flags (`-fshader-stage=frag`, `-D` beside
// `-DNAME`, `--stb frag 8 0`) fit no argument library, so each program has a table of spellings.
import { UsageError } from "../status.js";

/** The arguments that have not been read yet. */
export class Arguments {
  private next = 0;

  constructor(private readonly list: readonly string[]) {}

  peek(): string | undefined {
    return this.list[this.next];
  }

  take(): string | undefined {
    return this.list[this.next++];
  }

  /** Takes the next argument if it is a whole number. */
  takeNumber(): number | undefined {
    return /^\d+$/.test(this.peek() ?? "") ? Number(this.take()) : undefined;
  }
}

export type FlagAction<Settings> = (settings: Settings, value: string, rest: Arguments) => unknown;

/**
 * A key lists spellings between commas: `-g` has no value, `-o X` takes the next argument, and
 * `-IX` and `--env=X` have it attached. The key `X` is for what is not a flag.
 */
export type FlagTable<Settings> = Record<string, FlagAction<Settings>>;

/** For a flag that asks for what Spirant always does. */
export const alreadySo = (): void => {};

export function readArguments<Settings>(
  list: readonly string[],
  table: FlagTable<Settings>,
  settings: NoInfer<Settings>,
): Settings {
  const actions = new Map<string, FlagAction<Settings>>();
  for (const [spellings, action] of Object.entries(table)) {
    for (const spelling of spellings.split(", ")) actions.set(spelling, action);
  }
  const prefixes = [...actions.keys()].flatMap((key) => /^-\S*(?=X$)/.exec(key) ?? []);

  const rest = new Arguments(list);
  function match(argument: string): [spelling: string, value: string] {
    if (argument === "-" || !argument.startsWith("-")) return ["X", argument];
    if (actions.has(argument) && !argument.endsWith("X")) return [argument, ""];
    if (actions.has(`${argument} X`)) {
      const value = rest.take();
      if (value === undefined) throw new UsageError(`${argument}: a value must follow`);
      return [`${argument} X`, value];
    }
    const prefix = prefixes.find((prefix) => argument.startsWith(prefix));
    return [prefix ? `${prefix}X` : "", argument.slice(prefix?.length)];
  }

  for (let argument = rest.take(); argument !== undefined; argument = rest.take()) {
    const [spelling, value] = match(argument);
    const action = actions.get(spelling);
    if (!action) throw new UsageError(`unsupported option: '${argument}'`);
    action(settings, value, rest);
  }
  return settings;
}

/** The meaning of a flag's value. */
export function choose<T>(what: string, value: string, choices: Record<string, T>): T {
  if (Object.hasOwn(choices, value)) return choices[value];
  const known = Object.keys(choices).join(", ");
  throw new UsageError(`unsupported ${what} '${value}'; the choices are ${known}`);
}
