import { Op } from "../../spirv/grammar/enums.generated.js";

const HEADER_WORDS = 5;

/** Gives the first entry point of a module that Spirant wrote another name. */
export function renameEntryPoint(words: Uint32Array, name: string): Uint32Array {
  let start = HEADER_WORDS;
  while ((words[start] & 0xffff) !== Op.EntryPoint) start += words[start] >>> 16;
  const nameStart = start + 3; // After the opcode, the execution model and the function.
  const nameEnd = words.findIndex((word, i) => i >= nameStart && word >>> 24 === 0) + 1;

  const bytes = new TextEncoder().encode(name);
  const nameWords = new Uint32Array((bytes.length >> 2) + 1);
  new Uint8Array(nameWords.buffer).set(bytes);
  const renamed = Uint32Array.from([
    ...words.subarray(0, nameStart),
    ...nameWords,
    ...words.subarray(nameEnd),
  ]);
  renamed[start] += (renamed.length - words.length) << 16;
  return renamed;
}
