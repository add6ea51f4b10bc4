// What GLSL and HLSL have in common: a type before a declared name.
import { isStatementWord } from "../text/phrases.js";
import type { Word } from "../text/words.js";

const AFTER_DECLARED_NAME = ["=", ";", ",", ")", "[", "(", ":", "{"];

/** These stand before a name that is declared already. */
const REQUALIFIERS = ["invariant", "precise", "using"];

/** Two names in a row on one line. */
export function followsType({ previous, next, startsLine, directive }: Word): boolean {
  if (!previous?.isName || startsLine || directive) return false;
  if (isStatementWord(previous) || REQUALIFIERS.includes(previous.text)) return false;
  return !next || AFTER_DECLARED_NAME.includes(next.text);
}

/** `float[4]` and `x` make `float x[4]`. */
export const declarator = (type: string, name: string): string =>
  type.replace(/(?:\[\w*\])*$/, (sizes) => (name ? ` ${name}${sizes}` : sizes));
