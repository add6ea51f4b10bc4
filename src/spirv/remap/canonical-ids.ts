// Chooses ids from what instructions are, not from where they are, so that an edit leaves most ids
// alone and similar modules have long runs of bytes in common.
import { fail } from "../../base/diagnostics.js";
import { type Decoder, isIdKind } from "../binary/decoder.js";
import { IdTable } from "../binary/id-table.js";
import { Op } from "../grammar/enums.generated.js";

// Ids are spread over two ranges. Narrower ones collide more, and wider ones gain nothing in
// compression, while drivers allocate by the bound.
const GLOBAL_IDS = 3000;
const LOCAL_IDS = 19000;

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return (product ^ (product >>> 15)) >>> 0;
}

/** Hands out the first free id at or after a wanted one. */
class FreeIds {
  /** For each id that is taken, a later one to try. */
  private readonly next = new Map<number, number>();

  take(wanted: number): number {
    const { next } = this;
    let free = wanted;
    for (let later; (later = next.get(free)) !== undefined;) free = later;
    // Shortening the path keeps a long run of equal hashes linear.
    for (let id = wanted; id !== free;) {
      const later = next.get(id) as number;
      next.set(id, free + 1);
      id = later;
    }
    next.set(free, free + 1);
    return free;
  }
}

/** Its whole content, with each id standing for its own hash. */
function globalHash(instruction: Decoder, hashes: IdTable): number {
  const { op, words, kinds, starts, operandCount } = instruction;
  let hash = mix(1, op);
  // Blocks differ between shaders far more than the code that reads them does.
  if (op === Op.TypeStruct) return hash;
  for (let i = 0; i < operandCount; i++) {
    if (isIdKind(kinds[i])) hash = mix(hash, hashes.get(instruction.word(i)));
    else for (let at = starts[i]; at < starts[i + 1]; at++) hash = mix(hash, words[at]);
  }
  return hash;
}

/** The new id of each result of the instructions at `offsets`. It does not depend on the old ids. */
export function canonicalIds(decoder: Decoder, offsets: readonly number[]): IdTable {
  const ids = new IdTable(decoder.module);
  const hashes = new IdTable(decoder.module);
  const free = new FreeIds();
  let isLocal = false;
  for (const offset of offsets) {
    decoder.seek(offset);
    const { op, resultId, typeId } = decoder;
    isLocal ||= op === Op.Function;
    if (resultId === 0) continue;
    if (ids.get(resultId) !== 0) {
      fail("redefinition", `%${resultId} is defined twice`, decoder.position);
    }
    if (isLocal) {
      // Operands are left out: they would spread one change to all that is computed from it.
      const hash = mix(mix(1, op), hashes.get(typeId));
      ids.set(resultId, free.take(1 + GLOBAL_IDS + (hash % LOCAL_IDS)));
    } else {
      const hash = globalHash(decoder, hashes);
      hashes.set(resultId, hash);
      ids.set(resultId, free.take(1 + (hash % GLOBAL_IDS)));
    }
  }
  return ids;
}
