// The directives that other bundler plugins have taught the web's shaders.
import { dirname, join } from "node:path";
import type { Diagnostic } from "../api/index.js";
import { aboutText } from "../cli/diagnostics.js";
import { statOf } from "../cli/files.js";

const LOOSE_INCLUDE =
  /^([ \t]*#[ \t]*include[ \t]+)(?:'([^'\r\n]+)'|"([^"\r\n]+)"|((?:[^\s;"'<>/]|\/(?![/*]))+))(;?)/gm;

/** Gives `#include chunk.glsl;` the form that GLSL has. Lines stay where they are. */
export function quoteIncludes(text: string, path: string, suffix: string): string {
  return text.replace(LOOSE_INCLUDE, (whole, keyword, single, double, bare, semicolon) => {
    const mayBeMacro = bare && !semicolon && /^\w+(\(|$)/.test(bare);
    if (mayBeMacro && !statOf(join(dirname(path), bare + suffix))) return whole;
    return `${keyword}"${single ?? double ?? bare}"`;
  });
}

/** Its `export` does no harm, so a module of glslify's can be included. */
const GLSLIFY_IMPORT = /^([ \t]*)(#[ \t]*pragma[ \t]+glslify\b.*\b(?:require|import)\s*\(.*)/m;

/** A warning about the first import that is left to glslify, if there is one. */
export function glslifyWarning(text: string, path: string): Diagnostic | undefined {
  const match = text.includes("glslify") && GLSLIFY_IMPORT.exec(text);
  if (!match) return undefined;
  const message = "'#pragma glslify' is not obeyed, so what it imports is missing";
  return {
    ...aboutText(path, text, match.index + match[1].length, match[2].length),
    severity: "warning",
    code: "unsupported-feature",
    message,
    hint: "#include the file and call the function by its own name, or put a glslify plugin first",
  };
}
