// Interning: each distinct spelling gets a small index, called its word.
import { lazy } from "../../base/lazy.js";
import { wordPool } from "../../base/pool.js";
import { Token } from "./tokens.js";

/** In the order of `Token`, so that the word of a punctuator is its kind. */
export const fixedSpellings = lazy(() => [
  ...new Array<string>(Token.LeftParen).fill(""),
  ..."( ) [ ] { } . , : :: ; ? # ## ! ~ ++ --".split(" "),
  ..."+ - * / % << >> & ^ | < > <= >= == != && ^^ ||".split(" "),
  ..."= += -= *= /= %= <<= >>= &= ^= |=".split(" "),
]);

/** A step at a time, so that the lexer hashes a name while it looks for its end. */
export const hashStep = (hash: number, code: number): number => (Math.imul(hash, 131) + code) | 0;

/** No two names or numbers of one length up to this share a key, so they need no comparing. */
const MAX_EXACT_LENGTH = 4;

const FIXED_COUNT = Token.BarEqual + 1;
const FIRST_SLOT_COUNT = 512;

/** A word's key holds its kind in these low bits, and its hash above them. */
const KIND_BITS = 3;
const KIND_MASK = (1 << KIND_BITS) - 1;

export class Words {
  readonly spellings: string[] = fixedSpellings().slice();
  private keys = wordPool.borrow(FIRST_SLOT_COUNT);
  /** Open addressing. Unlike a Map, it finds a known word without cutting it out of the text. */
  private slots = wordPool.borrowZeroed(FIRST_SLOT_COUNT);
  private mask = FIRST_SLOT_COUNT - 1;

  /** Only the spellings can be read after this. */
  close(): void {
    wordPool.giveBack(this.slots);
    wordPool.giveBack(this.keys);
  }

  kindOf(word: number): Token {
    return word < FIXED_COUNT ? word : this.keys[word] & KIND_MASK;
  }

  /** A hash of its spelling, which is the same in every compile. */
  keyOf(word: number): number {
    return word < FIXED_COUNT ? word : this.keys[word];
  }

  intern(spelling: string, kind: Token): number {
    return this.internRange(spelling, 0, spelling.length, kind);
  }

  internRange(text: string, start: number, end: number, kind: Token): number {
    let hash = 0;
    for (let i = start; i < end; i++) hash = hashStep(hash, text.charCodeAt(i));
    return this.internHashed(text, start, end, kind, hash);
  }

  internHashed(text: string, start: number, end: number, kind: Token, hash: number): number {
    const { slots, mask, spellings, keys } = this;
    const key = (hash << KIND_BITS) | kind;
    const length = end - start;
    let slot = slotOf(key, mask);
    for (let word = slots[slot]; word !== 0; word = slots[(slot = (slot + 1) & mask)]) {
      if (keys[word] !== key) continue;
      const spelling = spellings[word];
      if (spelling.length !== length) continue;
      let i = length <= MAX_EXACT_LENGTH && kind <= Token.Number ? length : 0;
      while (i < length && spelling.charCodeAt(i) === text.charCodeAt(start + i)) i++;
      if (i === length) return word;
    }
    const word = spellings.length;
    spellings[word] = text.slice(start, end);
    keys[word] = key;
    slots[slot] = word;
    if (word * 2 > mask) this.grow();
    return word;
  }

  private grow(): void {
    const count = (this.mask + 1) * 4;
    const mask = (this.mask = count - 1);
    const keys = (this.keys = wordPool.grow(this.keys, count));
    const slots = (this.slots = wordPool.grow(this.slots, count).fill(0, 0, count));
    for (let word = FIXED_COUNT; word < this.spellings.length; word++) {
      let slot = slotOf(keys[word], mask);
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = word;
    }
  }
}

/** The word in `words` for a name, number or string of another table. */
export function adoptWord(words: Words, other: Words, word: number): number {
  const spelling = other.spellings[word];
  const key = other.keyOf(word);
  return words.internHashed(spelling, 0, spelling.length, key & KIND_MASK, key >> KIND_BITS);
}

function slotOf(key: number, mask: number): number {
  const mixed = Math.imul(key, 0x9e3779b1);
  return (mixed ^ (mixed >>> 15)) & mask;
}
