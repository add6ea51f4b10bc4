// Literal strings: UTF-8, four bytes to a word from the low end, ended by a zero byte.
import { lazy } from "../../base/lazy.js";

const decoder = lazy(() => new TextDecoder("utf-8", { ignoreBOM: true }));
const encoder = lazy(() => new TextEncoder());

export const utf8Bytes = (text: string): Uint8Array => encoder().encode(text);

export const utf8Length = (text: string): number =>
  /[^ -~]/.test(text) ? utf8Bytes(text).length : text.length;

/** Longer strings go to the TextDecoder, whose call costs more than a short name does. */
const SHORT_STRING_WORDS = 16;

const hasZeroByte = (word: number): boolean => ((word - 0x01010101) & ~word & 0x80808080) !== 0;

/** The offset after the string at `start`, or -1 if it does not end before `limit`. */
export function stringEnd(words: Uint32Array, start: number, limit: number): number {
  for (let at = start; at < limit; at++) if (hasZeroByte(words[at] | 0)) return at + 1;
  return -1;
}

function decodeUtf8(words: Uint32Array, start: number): string {
  const bytes = new Uint8Array(
    words.buffer,
    words.byteOffset + start * 4,
    (words.length - start) * 4,
  );
  return decoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

/** The string at `start`, which must have an end. */
export function readString(words: Uint32Array, start: number): string {
  let text = "";
  for (let at = start; at < start + SHORT_STRING_WORDS; at++) {
    let word = words[at] | 0;
    if (word & 0x80808080) break;
    if (hasZeroByte(word)) {
      for (; word & 0xff; word >>= 8) text += String.fromCharCode(word & 0xff);
      return text;
    }
    text += String.fromCharCode(word & 0xff, (word >> 8) & 0xff, (word >> 16) & 0xff, word >> 24);
  }
  return decodeUtf8(words, start);
}
