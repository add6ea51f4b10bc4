import { bytePool } from "./pool.js";

const encoder = /* @__PURE__ */ new TextEncoder();

/**
 * One byte for each unit of the text, and a zero after the last, which a lexer reads much faster
 * than it reads a string. DEL stands for what is not ASCII. The buffer is borrowed from `bytePool`.
 */
export function characterCodes(text: string): Uint8Array {
  const codes = bytePool.borrow(text.length + 1);
  const { read, written } = encoder.encodeInto(text, codes);
  if (read !== text.length || written !== read)
    encoder.encodeInto(text.replace(/[^\0-\x7f]/g, "\x7f"), codes);
  codes[text.length] = 0;
  return codes;
}
