// Checks of a term that need no declaration to be looked up.
import { fail } from "../../../base/diagnostics.js";
import { didYouMean } from "../../../base/suggest.js";
import type { Term } from "./ast.js";

/** The text of a term that must be one of a few fixed names. */
export function oneOf<Name extends string>(
  { text, position }: Term,
  names: readonly Name[],
  what: string,
  code = "invalid-attribute",
): Name {
  if (names.includes(text as Name)) return text as Name;
  const hint = didYouMean(text, names) ?? `use one of ${names.join(", ")}`;
  return fail(code, text ? `'${text}' is not ${what}` : `expected ${what}`, position, { hint });
}

export function expectTemplates(
  { text, templates, position }: Term,
  least: number,
  most = least,
): void {
  if (templates.length >= least && templates.length <= most) return;
  const range = most === 0 ? "no" : least === most ? least : `${least} or ${most}`;
  const message = `'${text}' takes ${range} template argument${most === 1 ? "" : "s"}`;
  fail("invalid-type", message, position);
}
