// Gives a module canonical ids. Instructions keep their order and everything but their ids.
import { fail } from "../../base/diagnostics.js";
import { Decoder, isIdKind } from "../binary/decoder.js";
import { type BinaryModule, HEADER_WORDS, HeaderWord } from "../binary/module.js";
import { canonicalIds } from "./canonical-ids.js";
import { withoutDebugInformation } from "./strip.js";

export function remapModule(module: BinaryModule, strip: boolean): Uint32Array {
  const { words } = module;
  const decoder = new Decoder(module);
  let offsets: number[] = [];
  while (decoder.next()) offsets.push(decoder.offset);
  if (strip) offsets = withoutDebugInformation(decoder, offsets);
  const ids = canonicalIds(decoder, offsets);

  const size = offsets.reduce((sum, offset) => sum + (words[offset] >>> 16), HEADER_WORDS);
  const out = new Uint32Array(size);
  out.set(words.subarray(0, HEADER_WORDS));
  let length = HEADER_WORDS;
  let largestId = 0;
  for (const offset of offsets) {
    decoder.seek(offset);
    const shift = length - offset;
    for (let at = offset; at < decoder.end; at++) out[length++] = words[at];
    for (let i = 0; i < decoder.operandCount; i++) {
      if (!isIdKind(decoder.kinds[i])) continue;
      const id = ids.get(decoder.word(i));
      if (id === 0) {
        const message = `Op${decoder.entry.name} uses %${decoder.word(i)}, which is never defined`;
        fail("undefined-id", message, decoder.position);
      }
      out[decoder.starts[i] + shift] = id;
      largestId = Math.max(largestId, id);
    }
  }
  out[HeaderWord.Bound] = largestId + 1;
  return out;
}
