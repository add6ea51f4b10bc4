// Sorts a bundle's declarations so that those which share text are near each other. gzip finds
// repeats only in the last 32 KB, and spends fewer bits on near ones.
import { readDeclarations } from "./declarations.js";

const PHRASE_LENGTH = 5;
/** A phrase that more declarations have is near in any order. */
const MAX_SHARERS = 16;

/** Gives each declaration its rare phrases. A phrase is the list of those that have it. */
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
  for (const each of declarations)
    each.phrases = each.phrases.filter(({ length }) => length > 1 && length < MAX_SHARERS);
}

/** The next is always the one with the greatest share of its phrases already written. */
function sorted(declarations) {
  const order = new Set();
  const written = new Set();
  for (const each of declarations) each.share = 0;
  while (order.size < declarations.length) {
    let best;
    for (const each of declarations) {
      if ((best && each.share <= best.share) || order.has(each)) continue;
      if (each.prerequisites.every((other) => order.has(other))) best = each;
    }
    order.add(best);
    for (const phrase of best.phrases.filter((each) => !written.has(each))) {
      written.add(phrase);
      for (const sharer of phrase) sharer.share += 1 / (sharer.phrases.length + 1);
    }
  }
  return [...order];
}

export function reorder(code) {
  const { declarations, ending } = readDeclarations(code);
  findPhrases(declarations);
  return `var ${sorted(declarations).map(({ text }) => text)};${ending}`;
}
