import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import writeFileAtomic from "write-file-atomic";
import type { InputLanguage } from "../api/compile-options.js";
import { isSystemError, UsageError } from "./status.js";
import { decodeText, wideEncodingOf } from "./text.js";

/** As a path, standard input or standard output. */
export const STANDARD_STREAM = "-";

/** What diagnostics call an input. */
export const displayName = (path: string): string => (path === STANDARD_STREAM ? "<stdin>" : path);

/** Words the system's complaint in terms of the user's path, not of a temporary file. */
function accessing<T>(verb: string, path: string, access: () => T): T {
  try {
    return access();
  } catch (error) {
    if (!isSystemError(error)) throw error;
    const reason = getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;
    throw new UsageError(`cannot ${verb} '${path}': ${reason}`);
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

export function writeStandardOutput(data: string | Uint8Array): void {
  if (typeof data !== "string" && process.stdout.isTTY) {
    throw new UsageError("binary SPIR-V would garble the terminal; name a file with -o");
  }
  if (process.stdout.listenerCount("error") === 0) {
    // A reader such as `head` may leave early.
    process.stdout.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") throw error;
    });
  }
  process.stdout.write(data);
}

/** A reader sees the old file or the whole new one. Missing folders are created. */
export function writeOutput(
  path: string | undefined,
  content: string | Uint8Array | Uint32Array,
): void {
  const data =
    typeof content === "string"
      ? content
      : Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  if (path === undefined || path === STANDARD_STREAM) return writeStandardOutput(data);
  accessing("write", path, () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    // Renaming over a device or a pipe would replace it.
    if (existing && !existing.isFile()) return writeFileSync(path, data);
    if (!existing) mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, data, { fsync: false });
  });
}

/** `inputs` are absolute paths. */
export function refuseOverwriting(inputs: ReadonlySet<string>, output: string | undefined): void {
  if (output !== undefined && output !== STANDARD_STREAM && inputs.has(resolve(output)))
    throw new UsageError(`the output '${output}' would overwrite an input`);
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export const isFolder = (path: string): boolean =>
  path !== STANDARD_STREAM && accessing("read", path, () => statSync(path).isDirectory());
