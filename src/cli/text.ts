/** The encoding that a byte order mark announces. Visual Studio and PowerShell save UTF-16. */
export function wideEncodingOf([first, second]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : undefined;
}

export function decodeText(bytes: Buffer): string {
  const encoding = wideEncodingOf(bytes);
  return encoding ? new TextDecoder(encoding).decode(bytes) : bytes.toString();
}
