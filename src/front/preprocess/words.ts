// Interning: each distinct spelling gets a small index, called its word.
import { lazy } from "../../base/lazy.js";
import { wordPool } from "../../base/pool.js";
import { Token } from "./tokens.js";

/** In the order of `Token`, so that the word of a punctuator is its kind. */
const fixedSpellings = lazy(() => [
  ...new Array<string>(Token.LeftParen).fill(""),
  ..."( ) [ ] { } . , : :: ; ? # ## ! ~ ++ --".split(" "),
  ..."+ - * / % << >> & ^ | < > <= >= == != && ^^ ||".split(" "),
  ..."= += -= *= /= %= <<= >>= &= ^= |=".split(" "),
]);

/** FNV-1a, a step at a time, so that the lexer hashes a name while it looks for its end. */
export const hashStep = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

const FIRST_SLOT_COUNT = 1024;

export class Words {
  readonly spellings: string[] = fixedSpellings().slice();
  readonly kinds: Token[] = this.spellings.map((_, word) => word);
  private readonly hashes: number[] = this.spellings.map(() => 0);
  /** Open addressing. Unlike a Map, it finds a known word without cutting it out of the text. */
  private slots = wordPool.borrow(FIRST_SLOT_COUNT).fill(0, 0, FIRST_SLOT_COUNT);
  private mask = FIRST_SLOT_COUNT - 1;

  /** No more words can be interned after this. */
  close(): void {
    wordPool.giveBack(this.slots);
  }

  intern(spelling: string, kind: Token): number {
    return this.internRange(spelling, 0, spelling.length, kind);
  }

  internRange(text: string, start: number, end: number, kind: Token): number {
    let hash = 0;
    for (let i = start; i < end; i++) hash = hashStep(hash, text.charCodeAt(i));
    return this.internHashed(text, start, end, kind, hash);
  }

  internHashed(text: string, start: number, end: number, kind: Token, fullHash: number): number {
    const { slots, mask, spellings, hashes } = this;
    const hash = (fullHash ^ (fullHash >>> 15)) & 0x3fffffff;
    const length = end - start;
    let slot = hash & mask;
    for (let word = slots[slot]; word !== 0; word = slots[(slot = (slot + 1) & mask)]) {
      if (hashes[word] !== hash) continue;
      const spelling = spellings[word];
      if (spelling.length !== length) continue;
      let i = 0;
      while (i < length && spelling.charCodeAt(i) === text.charCodeAt(start + i)) i++;
      if (i === length) return word;
    }
    const word = spellings.push(text.slice(start, end)) - 1;
    this.kinds.push(kind);
    hashes.push(hash);
    slots[slot] = word;
    if (word * 2 > mask) this.grow();
    return word;
  }

  private grow(): void {
    const slots = (this.slots = new Int32Array((this.mask + 1) * 4));
    const mask = (this.mask = slots.length - 1);
    for (let word = fixedSpellings().length; word < this.hashes.length; word++) {
      let slot = this.hashes[word] & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = word;
    }
  }
}
