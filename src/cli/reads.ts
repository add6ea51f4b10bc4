// Notes what a piece of work asks of the file system, for depfiles and for watchers.
import type { Stats } from "node:fs";
import type { InputLanguage } from "../api/compile-options.js";
import { readShader, readText, STANDARD_STREAM, statOf } from "./files.js";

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
    return readText(path);
  }

  shader(path: string, language: InputLanguage): Uint8Array | string {
    this.note(path);
    return readShader(path, language);
  }

  /** Where a file that appears would change the result. */
  missing(): string[] {
    return [...this.stamps].flatMap(([path, stamp]) => (stamp === MISSING ? [path] : []));
  }

  adopt({ files, stamps }: Reads): void {
    for (const path of files) this.files.add(path);
    for (const [path, stamp] of stamps) if (!this.stamps.has(path)) this.stamps.set(path, stamp);
  }

  private note(path: string): void {
    if (path !== STANDARD_STREAM && !this.stamps.has(path)) this.stat(path);
    this.files.add(path);
  }
}
