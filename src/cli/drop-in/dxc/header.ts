const BYTES_IN_ROW = 12;

/** What -Fh writes: the listing, where a compiler skips it, and then the module's bytes. */
export function asHeader(words: Uint32Array, listing: string, name: string): string {
  const digits = Buffer.from(words.buffer, words.byteOffset, words.byteLength).toString("hex");
  const rows = (digits.match(new RegExp(`.{1,${2 * BYTES_IN_ROW}}`, "g")) as string[]).map((row) =>
    row.replace(/../g, " 0x$&,"),
  );
  // With -Zi the listing holds the source, whose own #endif or /* must not be taken for C's.
  const comment = listing
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => `// ${line}`);
  const bytes = ` ${rows.join("\r\n ").slice(0, -1)}`;
  return [
    "#if 0",
    ...comment,
    "#endif",
    "",
    `const unsigned char ${name}[] = {`,
    bytes,
    "};",
    "",
  ].join("\r\n");
}
