// Checks option objects against tables, so that a typing mistake is a TypeError and not a default.

export interface OptionRule {
  /** Completes "must be ...". */
  readonly expected: string;
  readonly accepts: (value: unknown) => boolean;
}

export type OptionRules<Options> = Record<keyof Options, OptionRule>;

const shown = (value: unknown): string =>
  typeof value === "string" ? `"${value}"` : isRecord(value) ? "an object" : String(value);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const oneOf = (values: readonly unknown[]): OptionRule => ({
  expected: `one of ${values.map(shown).join(", ")}`,
  accepts: (value) => values.includes(value),
});

export const ofType = (type: "string" | "boolean" | "function"): OptionRule => ({
  expected: `a ${type}`,
  accepts: (value) => typeof value === type,
});

export function checkOptions<Options>(options: Options, rules: OptionRules<Options>): void {
  if (!isRecord(options)) throw new TypeError(`the options must be an object`);
  for (const key in options) {
    if (!Object.hasOwn(rules, key)) {
      const known = Object.keys(rules).join(", ");
      throw new TypeError(`unknown option "${key}"; the options are ${known}`);
    }
    const value = options[key];
    const { expected, accepts } = rules[key as keyof Options];
    if (value !== undefined && !accepts(value)) {
      throw new TypeError(`option "${key}" must be ${expected}, not ${shown(value)}`);
    }
  }
}

export function textOf(input: unknown, language: string): string {
  if (typeof input !== "string") throw new TypeError(`${language} input must be a string`);
  return input;
}
