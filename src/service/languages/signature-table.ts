// Signatures as text, for the built-ins whose handlers match their own arguments.
import type { Signature } from "../interface.js";
import { signatureOf } from "./entity.js";

/** The names between spaces, and their forms, in which `$` stands for the name. */
export type SignatureRow = readonly [names: string, ...forms: string[]];

export function formsByName(rows: readonly SignatureRow[]): Map<string, string[]> {
  return new Map(
    rows.flatMap(([names, ...forms]) => names.split(/\s+/).map((name) => [name, forms] as const)),
  );
}

export function signatureFromForm(form: string, name: string): Signature {
  const [, head, list, tail] = /^(.*?)\((.*)\)(.*)$/.exec(
    form.replace(/\s+/g, " ").replace("$", name),
  ) as string[];
  // A comma between angle brackets is a type's own.
  return signatureOf(head, list.match(/(?=[^\s,])(?:<(?:<[^>]*>|[^>])*>|[^,])+/g) ?? [], tail);
}
