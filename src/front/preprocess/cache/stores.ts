// What a cache keeps, each with a bound on its memory.

import { ScannedFile } from "./scanned-file.js";

const MAX_FILE_BYTES = 64 << 20;
/** Below this many characters, a text is cut again sooner than it is found. */
const MIN_FILE_LENGTH = 256;
const MAX_VERDICTS = 1 << 17;

/** Files by their contents. The one that was used longest ago goes first. */
export class Files {
  /** A text that has been seen only once has no entry of its own, since it may never come again. */
  private readonly byText = new Map<string, ScannedFile | undefined>();
  private bytes = 0;

  find(text: string): ScannedFile | undefined {
    if (text.length < MIN_FILE_LENGTH || text.length > MAX_FILE_BYTES >> 4) return undefined;
    const file = this.byText.has(text) ? (this.remove(text) ?? new ScannedFile(text)) : undefined;
    this.byText.set(text, file);
    this.bytes += bytesOf(text, file);
    if (this.bytes > MAX_FILE_BYTES) this.shrink();
    return file;
  }

  private shrink(): void {
    for (const text of this.byText.keys()) if (this.bytes > MAX_FILE_BYTES / 2) this.remove(text);
  }

  private remove(text: string): ScannedFile | undefined {
    const file = this.byText.get(text);
    this.byText.delete(text);
    this.bytes -= bytesOf(text, file);
    return file;
  }
}

const bytesOf = (text: string, file: ScannedFile | undefined): number =>
  file?.bytes ?? 2 * text.length;

/** The fingerprints of declarations that are right. When the newer half is full, the older is forgotten. */
export class Verdicts {
  private newer = new Set<number>();
  private older = new Set<number>();

  has(fingerprint: number | undefined): boolean {
    return (
      fingerprint !== undefined && (this.newer.has(fingerprint) || this.older.has(fingerprint))
    );
  }

  add(fingerprint: number): void {
    this.newer.add(fingerprint);
    if (this.newer.size < MAX_VERDICTS) return;
    this.older = this.newer;
    this.newer = new Set();
  }
}
