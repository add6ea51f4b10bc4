// Reads the command lines of other programs. Their flags (`-fshader-stage=frag`, `-D` beside
// `-DNAME`, `--stb frag 8 0`) fit no argument library, so each program has a table of spellings.
import { optionRules, type Options } from "../../api/compile-options.js";
import { type Allowance, APPROXIMATIONS } from "../../base/approximations.js";
import { addApproximations } from "../approximations.js";
import { UsageError } from "../status.js";

/** The arguments that have not been read yet. */
export class Arguments {
  /** The one whose values are being read. */
  flag = "";
  private next = 0;

  constructor(private readonly list: readonly string[]) {}

  peek(): string | undefined {
    return this.list[this.next];
  }

  take(): string | undefined {
    return this.list[this.next++];
  }

  takeValue(): string {
    const value = this.take();
    if (value === undefined) throw new UsageError(`${this.flag}: a value must follow`);
    return value;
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

/** For a flag that changes neither what the output means nor what a program could read from it. */
export const noEffect = (): void => {};

/** The spelling in a table that an argument has, if any. */
function spellingOf(
  spellings: ReadonlySet<string> | ReadonlyMap<string, unknown>,
  argument: string,
): string | undefined {
  if (argument === "-" || !argument.startsWith("-")) return "X";
  if (spellings.has(argument) && !argument.endsWith("X")) return argument;
  if (spellings.has(`${argument} X`)) return `${argument} X`;
  for (let length = argument.length; length > 1; length--) {
    const joined = `${argument.slice(0, length)}X`;
    if (spellings.has(joined)) return joined;
  }
  return undefined;
}

export const isFlagIn = (table: object, argument: string): boolean =>
  spellingOf(new Set(Object.keys(table).flatMap((key) => key.split(", "))), argument) !== undefined;

/** `respell` gives an argument the form that the table has. It does not see values. */
export function readArguments<Settings>(
  list: readonly string[],
  table: FlagTable<Settings>,
  settings: NoInfer<Settings>,
  respell = (argument: string): string => argument,
): Settings {
  const actions = new Map<string, FlagAction<Settings>>();
  for (const [spellings, action] of Object.entries(table)) {
    for (const spelling of spellings.split(", ")) actions.set(spelling, action);
  }
  const rest = new Arguments(list);
  for (let given = rest.take(); given !== undefined; given = rest.take()) {
    const argument = respell(given);
    const spelling = spellingOf(actions, argument) ?? "";
    const action = actions.get(spelling);
    if (!action) throw new UsageError(`unsupported option: '${given}'`);
    rest.flag = given;
    const joined = spelling.endsWith("X") ? argument.slice(spelling.length - 1) : "";
    action(settings, spelling.endsWith(" X") ? rest.takeValue() : joined, rest);
  }
  return settings;
}

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 0xffffffff) return Number(text);
  throw new UsageError(`'${text}' is not a whole number of 32 bits`);
}

/** The meaning of a flag's value. */
export function choose<T>(what: string, value: string, choices: Record<string, T>): T {
  if (Object.hasOwn(choices, value)) return choices[value];
  const known = Object.keys(choices).join(", ");
  throw new UsageError(`unsupported ${what} '${value}'; the choices are ${known}`);
}

export function allowApproximations(options: Pick<Options, "approximate">, names: string): void {
  const allowance = addApproximations(names, options.approximate);
  if (!optionRules().approximate.accepts(allowance))
    throw new UsageError(`--approximate takes "all", or some of ${APPROXIMATIONS.join(", ")}`);
  options.approximate = allowance as Allowance;
}
