// Identifiers, the cheapest first.

/** Roughly by how common they are in JavaScript, so that gzip has short codes for the first. */
export const LETTERS = [..."etnrisoalcudpfhmgybvxwkSjzqCTEAMIPDRLNOFBGUVHWKYXZJQ_$"];

const extended = (names) =>
  names.flatMap((name) => [...LETTERS, ..."0123456789"].map((next) => name + next));

/** No keyword or global of three letters starts with an underscore. */
export const LONGER_NAMES = [
  ...extended(LETTERS).filter((name) => !["do", "if", "in"].includes(name)),
  ...extended(extended(["_"])),
];
