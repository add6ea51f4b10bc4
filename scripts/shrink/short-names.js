// Identifiers, the cheapest first.

/** Roughly by how common they are in JavaScript, so that gzip has short codes for the first. */
export const LETTERS = [..."etnrisoalcudpfhmgybvxwkSjzqCTEAMIPDRLNOFBGUVHWKYXZJQ_$"];

/** The rarest letters cost more here than another first letter does. */
const LATER_CHARACTERS = [...LETTERS.slice(0, 31), ..."0123456789"];

const extended = (names) => names.flatMap((name) => LATER_CHARACTERS.map((next) => name + next));

/** No keyword or global of three letters starts with one of these. */
export const LONGER_NAMES = [
  ...extended(LETTERS).filter((name) => !["do", "if", "in"].includes(name)),
  ...extended(extended(["_", "$"])),
];
