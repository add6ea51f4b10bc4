// An import's query, as in `./blur.frag?link=quad.vert&defines.TAPS=9&optimize`.
import { ofType, type OptionRule, type OptionRules } from "../api/options.js";
import { lazy } from "../base/lazy.js";
import { didYouMean } from "../base/suggest.js";
import { unlessUnreachable } from "../cli/files.js";
import { UsageError } from "../cli/status.js";
import { mergeOptions, shaderOptionRules, type ShaderOptions } from "./options.js";

export interface ShaderId {
  readonly fileName: string;
  /** As the import has it, without the `?`. It may be empty. */
  readonly query: string;
}

export interface ImportOptions extends ShaderOptions {
  /** The other stage, named as in an `#include`. */
  link?: string;
  /** Only tells TypeScript this import from another that is spelled the same. */
  as?: string;
}

const rules = lazy((): OptionRules<ImportOptions> => ({
  ...shaderOptionRules(),
  link: ofType("string"),
  as: ofType("string"),
}));

const ruleOf = (name: string): OptionRule | undefined =>
  Object.hasOwn(rules(), name) ? rules()[name as keyof ImportOptions] : undefined;

/** Another query, such as Vite's `?raw`, marks an import as another plugin's. */
export const isOwnQuery = (query: string): boolean =>
  ruleOf(query.split(/[.=&]/, 1)[0]) !== undefined;

const ENCODED = "spirant=";

/**
 * Splits an import into the file and the query for its id. Bundlers treat an id as a path or a URL,
 * which would not leave a partner such as `../quad.vert` as it is, so the query is encoded.
 */
export function splitImport(specifier: string): [file: string, query: string] | undefined {
  const [, file, query] = /^([^?]+)\?(.+)$/.exec(specifier) ?? [];
  if (!query || !isOwnQuery(query)) return undefined;
  return [file, `?${ENCODED}${Buffer.from(query).toString("hex")}`];
}

/** A leading zero marks a module as another plugin's. Vite adds a version to a dependency's id. */
export function parseId(id: string): ShaderId | undefined {
  const [, fileName, query = ""] =
    /^([^?\0]+)(?:\?(.*))?$/.exec(id.replace(/[?&]v=[\da-f]+$/, "")) ?? [];
  if (!fileName) return undefined;
  if (query.startsWith(ENCODED))
    return { fileName, query: Buffer.from(query.slice(ENCODED.length), "hex").toString() };
  return query === "" || isOwnQuery(query) ? { fileName, query } : undefined;
}

/** What a value could mean. Text comes before JSON, so that the macro `1.0` stays a float. */
function readingsOf(encoded: string | undefined): unknown[] {
  if (encoded === undefined) return [true, {}];
  const text = unlessUnreachable(() => decodeURIComponent(encoded)) ?? encoded;
  const list = text.split(",");
  const json = unlessUnreachable((): unknown => JSON.parse(text));
  return list.length > 1 ? [json, list, text] : [text, json, list];
}

function parseParameter(parameter: string): ImportOptions {
  const [, name, key, encoded] = /^([^.=]*)(?:\.([^=]*))?(?:=(.*))?$/s.exec(parameter) as string[];
  const rule = ruleOf(name);
  if (!rule) {
    const hint = didYouMean(name, Object.keys(rules()));
    throw new UsageError(`the import has the unknown option '${name}'${hint ? `; ${hint}` : ""}`);
  }
  const value = readingsOf(encoded)
    .filter((reading) => reading !== undefined)
    .map((reading) => (key === undefined ? reading : { [key]: reading }))
    .find(rule.accepts);
  if (value === undefined)
    throw new UsageError(`the import has '${parameter}', and '${name}' must be ${rule.expected}`);
  return { [name]: value };
}

export const optionsOfQuery = (query: string): ImportOptions =>
  mergeOptions(...query.split("&").filter(Boolean).map(parseParameter));

/** Whether the query has the plugin read a file of its choice. */
export const namesFile = (query: string): boolean => /(^|&)(link|shadertoy)\b/.test(query);
