// Reads files, and tells one file from another.
import { fstatSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { InputLanguage } from "../api/compile-options.js";
import { isSystemError, UsageError } from "./status.js";
import { decodeText, wideEncodingOf } from "./text.js";

/** As a path, standard input or standard output. */
export const STANDARD_STREAM = "-";

/** What diagnostics call an input. */
export const displayName = (path: string): string => (path === STANDARD_STREAM ? "<stdin>" : path);

export const reasonOf = (error: NodeJS.ErrnoException): string =>
  getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;

/** Words the system's complaint in terms of the user's path, not of a temporary file. */
export function accessing<T>(verb: string, path: string, access: () => T): T {
  try {
    return access();
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new UsageError(`cannot ${verb} '${path}': ${reasonOf(error)}`);
  }
}

export const readBytes = (path: string): Buffer =>
  accessing("read", path, () => readFileSync(path === STANDARD_STREAM ? 0 : path));

export const readText = (path: string): string => decodeText(readBytes(path));

/** Binary SPIR-V as bytes, and assembly as text. A binary has zero bytes in its version word. */
export function readSpirv(path: string): Uint8Array | string {
  const bytes = readBytes(path);
  return bytes.includes(0) && !wideEncodingOf(bytes) ? bytes : decodeText(bytes);
}

export const readShader = (path: string, language: InputLanguage): Uint8Array | string =>
  language === "spirv" ? readSpirv(path) : readText(path);

/** For a question about a path that may lead nowhere, or through something that is no folder. */
export function unlessUnreachable<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}

export const statOf = (path: string): Stats | undefined =>
  unlessUnreachable(() => statSync(path, { throwIfNoEntry: false }));

export const isFolder = (path: string): boolean =>
  path !== STANDARD_STREAM && accessing("read", path, () => statSync(path).isDirectory());

/** The same for every path to one file or folder, whatever its links and its spelling. */
export function identityOf(path: string): string | undefined {
  const options = { bigint: true, throwIfNoEntry: false } as const;
  const stats = unlessUnreachable(() =>
    path === STANDARD_STREAM ? fstatSync(0, options) : statSync(path, options),
  );
  // Some network drives number no files.
  return stats && (stats.ino === 0n ? realpathSync.native(path) : `${stats.dev}:${stats.ino}`);
}
