// Sorts a bundle's declarations so that those which share text are near each other. gzip finds
// repeats only in the last 32 KB, and spends fewer bits on near ones.
import { gzipSync } from "node:zlib";
import { readDeclarations } from "./declarations.js";

const PHRASE_LENGTH = 5;
/** A phrase that many declarations have is near in any order. How many is best found by trying. */
const SHARER_LIMITS = [8, 11, 16, 22, 32];

/** Gives each declaration its phrases. A phrase is the list of those that have it. */
function findPhrases(declarations) {
  const phrases = new Map();
  for (const each of declarations) {
    each.phrases = [];
    for (let end = PHRASE_LENGTH; end <= each.text.length; end++) {
      const text = each.text.slice(end - PHRASE_LENGTH, end);
      if (!phrases.has(text)) phrases.set(text, []);
      const sharers = phrases.get(text);
      if (sharers.at(-1) === each) continue;
      sharers.push(each);
      each.phrases.push(sharers);
    }
  }
}

/** The next is always the one with the greatest share of its rare phrases already written. */
function sorted(declarations, sharerLimit) {
  const order = new Set();
  const written = new Set();
  for (const each of declarations) {
    each.rare = each.phrases.filter(({ length }) => length > 1 && length < sharerLimit);
    each.share = 0;
  }
  while (order.size < declarations.length) {
    let best;
    for (const each of declarations) {
      if ((best && each.share <= best.share) || order.has(each)) continue;
      if (each.prerequisites.every((other) => order.has(other))) best = each;
    }
    order.add(best);
    for (const phrase of best.rare.filter((each) => !written.has(each))) {
      written.add(phrase);
      for (const sharer of phrase) sharer.share += 1 / (sharer.rare.length + 1);
    }
  }
  return [...order];
}

export function reorder(code) {
  const { declarations, ending } = readDeclarations(code);
  findPhrases(declarations);
  const texts = SHARER_LIMITS.map(
    (limit) => `var ${sorted(declarations, limit).map(({ text }) => text)};${ending}`,
  );
  const sizes = texts.map((text) => gzipSync(text, { level: 9 }).length);
  return texts[sizes.indexOf(Math.min(...sizes))];
}
