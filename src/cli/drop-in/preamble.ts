// Text that the command line adds to a source.
import type { IncludeResolver, Options } from "../../api/compile-options.js";

const VERSION_LINE = /^\uFEFF?[ \t]*#[ \t]*version\b.*/m;

export function withVersion(source: string, version: string | undefined): string {
  if (version === undefined) return source;
  if (VERSION_LINE.test(source)) return source.replace(VERSION_LINE, `#version ${version}`);
  return `#version ${version}\n#line 1\n${source.replace(/^\uFEFF/, "")}`;
}

export const PREAMBLE = "<preamble>";

/** The preamble becomes a file that includes the shader, whose lines so keep their numbers. */
export function withPreamble<Given extends Options & { fileName: string }>(
  preamble: readonly string[],
  source: string,
  options: Given,
): [source: string, options: Given] {
  if (preamble.length === 0) return [source, options];
  const { fileName } = options;
  const version = /^\uFEFF?[ \t]*#[ \t]*version\b[\w \t]*/m.exec(source)?.[0] ?? "";
  const shader = { fileName, source: source.replace(version, "") };
  const include: IncludeResolver = (name, from, how) =>
    name === PREAMBLE ? shader : options.include?.(name, from === PREAMBLE ? fileName : from, how);
  const text = [version, ...preamble, `#include "${PREAMBLE}"\n`].join("\n");
  return [text, { ...options, fileName: PREAMBLE, include }];
}
