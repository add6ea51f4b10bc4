/** The end of a help text, from pairs of arguments and what they do. */
export function examples(rows: Record<string, string>): string {
  const width = Math.max(...Object.keys(rows).map((args) => args.length));
  const lines = Object.entries(rows).map(
    ([args, effect]) => `  spirant ${args.padEnd(width)}  ${effect}`,
  );
  return `\nExamples:\n${lines.join("\n")}`;
}
