// Writes files whole or not at all, and never over what they were made from.
import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { accessing, identityOf, STANDARD_STREAM, statOf, unlessUnreachable } from "./files.js";
import { deferSignals } from "./signals.js";
import { UsageError } from "./status.js";
import { writeStandardOutput } from "./streams.js";

export type Content = string | Uint8Array | Uint32Array;

/** Where a write to a path that leads to nothing yet would land: it may be a dangling link. */
function endOfLinks(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) return path;
  return endOfLinks(resolve(fs.realpathSync.native(dirname(path)), fs.readlinkSync(path)));
}

/** A reader sees the old file or the whole new one, which has the old one's owner and mode. */
function replaceFile(path: string, data: string | Uint8Array, beforeTemporary?: () => void): void {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  // Renaming over a device or a pipe would replace it.
  if (old && !old.isFile()) return fs.writeFileSync(path, data);
  const target = old ? fs.realpathSync.native(path) : endOfLinks(path);
  if (!old) fs.mkdirSync(dirname(target), { recursive: true });
  const temporary = `${dirname(target)}/.spirant-${Math.random().toString(36).slice(2)}.tmp`;
  beforeTemporary?.();
  try {
    fs.writeFileSync(temporary, data, { flag: "wx" });
    if (old) {
      // Not every user or file system may do these.
      unlessUnreachable(() => fs.chownSync(temporary, old.uid, old.gid));
      unlessUnreachable(() => fs.chmodSync(temporary, old.mode));
    }
    fs.renameSync(temporary, target);
  } catch (error) {
    unlessUnreachable(() => fs.unlinkSync(temporary));
    throw error;
  }
}

/** For a plugin, which must leave the process's signals alone. */
export const writeWhole = (path: string, text: string): void =>
  accessing("write", path, () => replaceFile(path, text));

/** What one run writes. It goes by files, not by the spelling of their paths. */
export class Outputs {
  private readonly inputs = new Set<string>();
  /** The inputs that have no entry in `roles` yet. A run that replaces nothing needs none. */
  private unidentified: string[] = [];
  private readonly roles = new Map<string | undefined, "an input" | "another output">();

  constructor(inputs: Iterable<string> = []) {
    this.protect(inputs);
  }

  protect(inputs: Iterable<string>): void {
    for (const path of inputs) {
      if (!this.inputs.has(path)) this.unidentified.push(path);
      this.inputs.add(path);
    }
  }

  /** Refuses a path that leads to an input, or to what this run has written. */
  check(path: string | undefined): void {
    if (path === undefined || path === STANDARD_STREAM || !statOf(path)?.isFile()) return;
    for (const input of this.unidentified) this.roles.set(identityOf(input), "an input");
    this.unidentified = [];
    const role = this.roles.get(identityOf(path));
    if (role) throw new UsageError(`the output '${path}' would overwrite ${role}`);
  }

  /** Without a path it goes to standard output. Missing folders are created. */
  write(path: string | undefined, content: Content): void {
    const data =
      typeof content === "string"
        ? content
        : new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
    if (path === undefined || path === STANDARD_STREAM) return writeStandardOutput(data);
    this.check(path);
    accessing("write", path, () => replaceFile(path, data, deferSignals));
    this.roles.set(identityOf(path), "another output");
  }
}

/** For a command with one output. A tool that may work in place gives no `inputs`. */
export function writeOutput(
  path: string | undefined,
  content: Content,
  inputs: Iterable<string> = [],
): void {
  new Outputs(inputs).write(path, content);
}
