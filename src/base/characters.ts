// Words for the characters that cannot be seen, or that pass for others.

/** What web pages, word processors and wrong encodings leave in source. */
const HINTS: readonly (readonly [RegExp, string])[] = [
  [/\0/, "is the file UTF-16 without a byte order mark?"],
  [/\ufeff/, "it is a byte order mark, which may only start a file"],
  [/\ufffd/, "it stands for bytes that are not UTF-8"],
  [/[\xa0\u202f]/, "it is a no-break space; type a plain one"],
  [/[\u1680\u2000-\u200a\u205f\u3000]/, "it looks like a space; type a plain one"],
  [/[\u2010-\u2015\u2212]/, "it looks like '-'"],
  [/[\u2018-\u201f]/, "it looks like a plain quote"],
  [/\u037e/, "it looks like ';'"],
  [/[\xd7\u2217]/, "it looks like '*'"],
  [/[\u0370-\u03ff]/, "it is a Greek letter"],
  [/[\u0400-\u052f]/, "it is a Cyrillic letter"],
  [/[\uff01-\uff5e]/, "it is the full-width form of an ASCII character"],
];

/** Built when it is needed, because V8 takes long to read the Unicode classes. */
const isInvisible = (character: string): boolean =>
  new RegExp("[\\p{C}\\p{Z}\\p{M}\\p{Default_Ignorable_Code_Point}]", "u").test(character);

/** The first character that is neither printable ASCII nor plain white space. */
export const unusualCharacterIn = (text: string): string | undefined =>
  /[^\t-\r -~]/u.exec(text)?.[0];

export const codePointOf = (character: string): string =>
  `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;

/** As in `'@'`, `'–' (U+2013)` and `U+00A0`. */
export function characterName(character: string): string {
  if (!unusualCharacterIn(character)) return `'${character}'`;
  const code = codePointOf(character);
  return isInvisible(character) ? code : `'${character}' (${code})`;
}

export const characterHint = (character: string): string | undefined =>
  HINTS.find(([pattern]) => pattern.test(character))?.[1] ??
  (isInvisible(character) ? "it cannot be seen; delete it" : undefined);

/** A token in quotes, with the code point of what may not be as it looks. */
export function quotedToken(text: string): string {
  const unusual = unusualCharacterIn(text);
  if (!unusual) return `'${text}'`;
  return unusual === text ? characterName(text) : `'${text}' (with ${codePointOf(unusual)})`;
}
