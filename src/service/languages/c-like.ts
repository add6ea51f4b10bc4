// What GLSL and HLSL have in common: a type before a declared name.
import { isStatementWord, isTemplateParameter } from "../text/phrases.js";
import type { Word } from "../text/words.js";

const AFTER_DECLARED_NAME = ["=", ";", ",", ")", "[", "(", ":", "{"];

/** These stand before a name that is declared already. */
const REQUALIFIERS = ["invariant", "precise", "using"];

/** Two names in a row on one line. */
export function followsType(word: Word): boolean {
  const { previous, next, startsLine, directive } = word;
  if (!previous?.isName || startsLine || directive) return false;
  if (isStatementWord(previous) || REQUALIFIERS.includes(previous.text)) return false;
  return !next || AFTER_DECLARED_NAME.includes(next.text) || isTemplateParameter(word);
}

/** `float[4]` and `x` make `float x[4]`. */
export const declarator = (type: string, name: string): string =>
  type.replace(/(?:\[\w*\])*$/, (sizes) => (name ? ` ${name}${sizes}` : sizes));
