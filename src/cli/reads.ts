// Notes what a piece of work asks of the file system, for depfiles and for watchers.
import type { Stats } from "node:fs";
import type { InputLanguage } from "../api/compile-options.js";
import { readSpirv, readText, STANDARD_STREAM, statOf } from "./files.js";

const MISSING = "";

/** It changes whenever the file does, or for a folder whenever its list of names does. */
const stampOf = (stats: Stats | undefined): string =>
  stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : MISSING;

export const currentStamp = (path: string): string => stampOf(statOf(path));

export class Reads {
  /** The files that were read, in order. */
  readonly files = new Set<string>();
  /** Of every path that was looked at, from just before the first look. */
  readonly stamps = new Map<string, string>();

  /** `prepare` may change the text of each source that is read. */
  constructor(readonly prepare: (text: string, path: string) => string = (text) => text) {}

  stat(path: string): Stats | undefined {
    const stats = statOf(path);
    if (!this.stamps.has(path)) this.stamps.set(path, stampOf(stats));
    return stats;
  }

  isFile(path: string): boolean {
    return this.stat(path)?.isFile() === true;
  }

  text(path: string): string {
    this.note(path);
    return this.prepare(readText(path), path);
  }

  shader(path: string, language: InputLanguage): Uint8Array | string {
    if (language !== "spirv") return this.text(path);
    this.note(path);
    return readSpirv(path);
  }

  /** Where a file that appears would change the result. */
  missing(): string[] {
    return [...this.stamps].flatMap(([path, stamp]) => (stamp === MISSING ? [path] : []));
  }

  adopt({ files, stamps }: Reads): void {
    for (const path of files) this.files.add(path);
    for (const [path, stamp] of stamps) if (!this.stamps.has(path)) this.stamps.set(path, stamp);
  }

  note(path: string): void {
    if (path !== STANDARD_STREAM && !this.stamps.has(path)) this.stat(path);
    this.files.add(path);
  }
}
