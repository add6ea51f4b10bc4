// What a whole check of a shader showed. Key presses in one file seldom break a function that was read
// before them, so a quick check passes over those bodies, and leaves the rest to a thorough one.
import { lastAtMost, type SourceFile } from "../../base/sources.js";
import type { Reader } from "../project/files.js";
import { sharedStart } from "../text/changes.js";
import { lineStart } from "../text/phrases.js";

/** The one file whose text differs from these, if exactly one does. */
export function onlyChanged(
  texts: ReadonlyMap<string, string | undefined>,
  read: Reader,
): string | undefined {
  const changed = [...texts].filter(([fileName, text]) => read(fileName) !== text);
  return changed.length === 1 ? changed[0][0] : undefined;
}

export class Baseline {
  constructor(
    private readonly texts: ReadonlyMap<string, string | undefined>,
    /** In the order in which they were opened. */
    private readonly files: readonly SourceFile[],
    private readonly filesWithErrors: ReadonlySet<string>,
  ) {}

  /** The indices of the files that were read to their end before the first change, and were right. */
  settled(read: Reader): Set<number> {
    const { files } = this;
    const settled = new Set<number>();
    const name = onlyChanged(this.texts, read);
    const edited = files.find((file) => file.name === name);
    if (!edited || [...this.filesWithErrors].some((each) => each !== name)) return settled;
    const includerOf = ({ includedAt }: SourceFile): SourceFile | undefined =>
      files[lastAtMost(files, includedAt, ({ base }) => base)];
    const open = new Set<SourceFile>();
    for (let file: SourceFile | undefined = edited; file; file = includerOf(file)) open.add(file);
    const change =
      edited.base + lineStart(edited.text, sharedStart(edited.text, read(edited.name) ?? ""));
    for (const [index, file] of files.entries()) {
      const includer = includerOf(file);
      const isPastEdited =
        includer !== edited && index > files.indexOf(edited) && includer && open.has(includer);
      if (isPastEdited || (includer === edited && file.includedAt >= change)) break;
      if (!open.has(file) && file.name !== name) settled.add(index);
    }
    return settled;
  }
}
