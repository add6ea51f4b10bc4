// What a project file may say. The JSON schema is made from these rules when the package is built.
import { optionRules } from "../../api/compile-options.js";
import { tabRules } from "../../api/link-shadertoy.js";
import { checkOptions, isRecord, listOf, ofType, type OptionRule } from "../../api/options.js";
import type { FileOptions } from "../../service/interface.js";

export interface Override extends FileOptions {
  readonly files: string | readonly string[];
}

export interface ProjectFile extends FileOptions {
  readonly $schema?: string;
  readonly overrides?: readonly Override[];
}

/** The options of `compile` that are no plain data, or that belong to one call. */
const NOT_IN_FILE = ["include", "fileName", "cache"];

const oneOrMore = (rule: OptionRule): OptionRule => ({
  expected: `${rule.expected}, or an array of them`,
  accepts: (value) => [value].flat().length > 0 && [value].flat().every(rule.accepts),
});

export function fileRules(): Record<string, OptionRule> {
  const inherited = Object.entries(optionRules()).filter(([name]) => !NOT_IN_FILE.includes(name));
  return {
    ...Object.fromEntries(inherited),
    to: oneOrMore(optionRules().to),
    includeDirs: listOf(ofType("string")),
    shadertoy: { expected: "{ pass?, channels?, common? }", accepts: isRecord },
  };
}

/** Throws a TypeError that names what is wrong. */
export function checkProject(project: unknown): asserts project is ProjectFile {
  const overrides = listOf({ expected: "an object", accepts: isRecord });
  checkOptions(project as Record<string, unknown>, {
    ...fileRules(),
    $schema: ofType("string"),
    overrides,
  });
  const all = (project as ProjectFile).overrides ?? [];
  for (const override of all) {
    checkOptions<Record<string, unknown>>(
      { ...override },
      { ...fileRules(), files: oneOrMore(ofType("string")) },
    );
    if (![override.files].flat().every(Boolean))
      throw new TypeError('each of the "overrides" needs a pattern in "files"');
  }
  for (const { shadertoy } of [project as ProjectFile, ...all])
    if (shadertoy) checkOptions(shadertoy, { ...tabRules(), common: ofType("string") });
}
