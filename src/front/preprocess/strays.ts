// GLSL and HLSL are ASCII. A parser would blame the tokens around any other character.
import { characterHint, characterName, unusualCharacterIn } from "../../base/characters.js";
import type { Diagnostics } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import { Token, type TokenList } from "./tokens.js";

/** Leaves printable ASCII, such as `@`, to the parser, which knows what it wanted there. */
export function reportStray(text: string, position: Position, diagnostics: Diagnostics): void {
  if (!unusualCharacterIn(text)) return;
  const details = { length: text.length, hint: characterHint(text) };
  diagnostics.error("syntax-error", `invalid character ${characterName(text)}`, position, details);
}

/** Ends the compile if such a character is left once macros are expanded. */
export function refuseStrays(tokens: TokenList, diagnostics: Diagnostics): void {
  const { errorCount } = diagnostics;
  const kinds = tokens.kinds.subarray(0, tokens.count);
  for (let i = kinds.indexOf(Token.Stray); i >= 0; i = kinds.indexOf(Token.Stray, i + 1)) {
    // One error is enough for a run of them, such as an indentation.
    if (i > 0 && kinds[i - 1] === Token.Stray) continue;
    reportStray(tokens.spellings[tokens.words[i]], tokens.positions[i], diagnostics);
  }
  if (diagnostics.errorCount > errorCount) diagnostics.check();
}
