// Small questions and edits on a module that Spirant has just read or written, so its words are sound.
import { HEADER_WORDS } from "../../spirv/binary/module.js";
import { readString, stringEnd, utf8Bytes } from "../../spirv/binary/strings.js";
import { Op, SourceLanguage } from "../../spirv/grammar/enums.generated.js";

/** Where the string is in each instruction that has one. */
const STRING_WORDS = { [Op.Extension]: 1, [Op.Name]: 2, [Op.EntryPoint]: 3 };
type Named = keyof typeof STRING_WORDS;

function offsetsOf(words: Uint32Array, op: Op): number[] {
  const offsets: number[] = [];
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
    if ((words[at] & 0xffff) === Op.Function) break;
    if ((words[at] & 0xffff) === op) offsets.push(at);
  }
  return offsets;
}

export const namesIn = (words: Uint32Array, op: Named): string[] =>
  offsetsOf(words, op).map((offset) => readString(words, offset + STRING_WORDS[op]));

/** Changes the string of the first such instruction, or of the first that says `old`. */
export function rename(words: Uint32Array, op: Named, name: string, old?: string): Uint32Array {
  const offset = offsetsOf(words, op)[old === undefined ? 0 : namesIn(words, op).indexOf(old)];
  if (offset === undefined) return words;
  const start = offset + STRING_WORDS[op];
  const end = stringEnd(words, start, words.length);
  const bytes = utf8Bytes(name);
  const newEnd = start + (bytes.length >> 2) + 1;
  const renamed = new Uint32Array(words.length + newEnd - end);
  renamed.set(words.subarray(0, start));
  new Uint8Array(renamed.buffer).set(bytes, start * 4);
  renamed.set(words.subarray(end), newEnd);
  renamed[offset] += (newEnd - end) << 16;
  return renamed;
}

/** What `OpSource` says. */
export function sourceLanguageOf(
  words: Uint32Array,
): { language: SourceLanguage; version: number } | undefined {
  const [offset] = offsetsOf(words, Op.Source);
  return offset ? { language: words[offset + 1], version: words[offset + 2] } : undefined;
}
