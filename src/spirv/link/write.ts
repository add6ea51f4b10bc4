import { fail } from "../../base/diagnostics.js";
import { NOWHERE } from "../../base/sources.js";
import { resultTypeAt } from "../binary/decoder.js";
import { HEADER_WORDS } from "../binary/module.js";
import { Op } from "../grammar/enums.generated.js";
import { GENERATOR, MAGIC_NUMBER, MAX_BOUND, type SpirvVersion } from "../version.js";
import { firstWord, type Item, type Pool } from "./pool.js";

/** OpCopyLogical must change the type, and two types of one module may have become one. */
function simplifyCopies(words: Uint32Array, bound: number): void {
  const types = new Uint32Array(bound);
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
    const type = words[at] >>> 16 > 2 ? resultTypeAt(words, at) : 0;
    if (type !== 0) types[words[at + 2]] = type;
    if ((words[at] & 0xffff) === Op.CopyLogical && types[words[at + 3]] === type)
      words[at] = firstWord(Op.CopyObject, 4);
  }
}

/** Ids are numbered as they first appear, with no gaps. */
export function writeItems(pool: Pool, items: readonly Item[], version: SpirvVersion): Uint32Array {
  const out = new Uint32Array(items.reduce((sum, { words }) => sum + words.length, HEADER_WORDS));
  const numbers = new Uint32Array(pool.definitions.length);
  let bound = 1;
  let length = HEADER_WORDS;
  for (const { words, idIndices } of items) {
    out.set(words, length);
    for (let i = 0; i < idIndices.length; i++) {
      const at = idIndices[i];
      out[length + at] = numbers[pool.find(words[at])] ||= bound++;
    }
    length += words.length;
  }
  if (bound > MAX_BOUND)
    fail("limit-exceeded", `the linked module needs more than ${MAX_BOUND} ids`, NOWHERE);
  out.set([MAGIC_NUMBER, version, GENERATOR, bound]);
  if (out.includes(firstWord(Op.CopyLogical, 4))) simplifyCopies(out, bound);
  return out;
}
