// Turns binary input into words in this machine's order, and checks the header.
import { type Diagnostics, fail } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import { isKnownVersion, MAGIC_NUMBER, SpirvVersion, versionText } from "../version.js";

/** Words, or bytes in either order. */
export type BinaryInput = Uint32Array | Uint8Array | ArrayBuffer;

export const HEADER_WORDS = 5;

export const enum HeaderWord {
  Magic,
  Version,
  Generator,
  Bound,
  Schema,
}

export interface BinaryModule {
  /** With the header. It may share memory with the input, so it is never written to. */
  readonly words: Uint32Array;
  readonly version: SpirvVersion;
  /** As the header claims. It can be huge or too small: size nothing by it, and see IdTable. */
  readonly bound: number;
  /** Where the user can find the instruction that starts at a word offset. */
  readonly positionOf: (offset: number) => Position;
}

export const hexWord = (word: number): string => `0x${word.toString(16).padStart(8, "0")}`;

const swapBytes = (word: number): number =>
  ((word << 24) | ((word & 0xff00) << 8) | ((word >>> 8) & 0xff00) | (word >>> 24)) >>> 0;

function bytesOf(input: BinaryInput): Uint8Array {
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  if (ArrayBuffer.isView(input)) {
    return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  }
  throw new TypeError("SPIR-V must be a Uint32Array, a Uint8Array or an ArrayBuffer");
}

/** Leaves out a last, partial word. */
function wholeWords(input: BinaryInput): Uint32Array {
  if (input instanceof Uint32Array) return input;
  const bytes = bytesOf(input);
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : bytes.slice();
  return new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.length >>> 2);
}

/** Registers binary input as a source file. A bad header throws a Fault. */
export function readModule(
  input: BinaryInput,
  diagnostics: Diagnostics,
  fileName = "<input>",
): BinaryModule {
  let words = wholeWords(input);
  const { base } = diagnostics.sources.addBinary(fileName, words.length);
  if (words[HeaderWord.Magic] === swapBytes(MAGIC_NUMBER)) words = words.map(swapBytes);
  if (words.length > 0 && words[HeaderWord.Magic] !== MAGIC_NUMBER) {
    const message = `this is not SPIR-V: it starts with ${hexWord(words[HeaderWord.Magic])}, not with the magic number ${hexWord(MAGIC_NUMBER)}`;
    fail("invalid-header", message, base);
  }
  if (input.byteLength % 4 !== 0) {
    const message = `the module has ${input.byteLength} bytes, which is not a whole number of words`;
    fail("truncated-module", message, base + words.length);
  }
  if (words.length < HEADER_WORDS) {
    const message = `the module has ${words.length} words, and its header alone needs ${HEADER_WORDS}`;
    fail("truncated-module", message, base + words.length);
  }
  const version = words[HeaderWord.Version];
  if (!isKnownVersion(version)) {
    const shown = version & 0xff0000ff ? hexWord(version) : versionText(version);
    const message = `unknown SPIR-V version ${shown}; the versions are 1.0 to ${versionText(SpirvVersion.V1_6)}`;
    fail("invalid-header", message, base + HeaderWord.Version);
  }
  return moduleOf(words, (offset) => base + offset);
}

/** Wraps words whose header is known to be sound. */
export function moduleOf(words: Uint32Array, positionOf: BinaryModule["positionOf"]): BinaryModule {
  return { words, version: words[HeaderWord.Version], bound: words[HeaderWord.Bound], positionOf };
}
