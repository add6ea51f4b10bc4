/** One-line declarations stand together, and any longer one stands apart. */
export function paragraphs(declarations: readonly string[]): string {
  const spaced = declarations.map((text) => (text.includes("\n") ? `\n${text}\n\n` : `${text}\n`));
  return `${spaced
    .join("")
    .replace(/\n{3,}/g, "\n\n")
    .trim()}\n\n`.trimStart();
}
