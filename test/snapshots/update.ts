// Writes every snapshot again: `npm run snapshots`.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { EXPECTED, snapshots } from "./snapshots.js";

// All are made first, so that a crash leaves the old ones.
const files = snapshots.map(({ path, make }) => [join(EXPECTED, path), make()]);
rmSync(EXPECTED, { recursive: true, force: true });
for (const [path, text] of files) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
console.log(`Wrote ${files.length} snapshots. Read the changes with git diff.`);
