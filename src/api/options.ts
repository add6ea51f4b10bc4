// Checks option objects against tables, so that a typing mistake is a TypeError and not a default.

export interface OptionRule {
  /** Completes "must be ...". */
  readonly expected: string;
  readonly accepts: (value: unknown) => boolean;
}

export type OptionRules<Options> = Record<keyof Options, OptionRule>;

function shown(value: unknown): string {
  if (typeof value === "string") return `"${value}"`;
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(shown).join(", ")}]`;
  return isRecord(value) ? "an object" : `a ${value.constructor.name}`;
}

/** A collection, such as a Map, keeps its entries where a look at its properties finds none. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !(Symbol.iterator in value);

export const oneOf = (values: readonly unknown[]): OptionRule => ({
  expected: `one of ${values.map(shown).join(", ")}`,
  accepts: (value) => values.includes(value),
});

export const listOf = ({ expected, accepts }: OptionRule): OptionRule => ({
  expected: `an array, each ${expected}`,
  accepts: (value) => Array.isArray(value) && value.every(accepts),
});

export const ofType = (type: "string" | "boolean" | "function"): OptionRule => ({
  expected: `a ${type}`,
  accepts: (value) => typeof value === type,
});

export function checkOptions<Options>(
  options: Options,
  rules: Partial<OptionRules<Options>>,
): void {
  if (!isRecord(options)) throw new TypeError(`the options must be an object`);
  for (const key in options) {
    if (!Object.hasOwn(rules, key)) {
      const known = Object.keys(rules).join(", ");
      throw new TypeError(`unknown option "${key}"; the options are ${known}`);
    }
    const value = options[key];
    const { expected, accepts } = rules[key as keyof Options] as OptionRule;
    if (value !== undefined && !accepts(value)) {
      throw new TypeError(`option "${key}" must be ${expected}, not ${shown(value)}`);
    }
  }
}

export function textOf(input: unknown, language: string): string {
  if (typeof input !== "string") throw new TypeError(`${language} input must be a string`);
  return input;
}
