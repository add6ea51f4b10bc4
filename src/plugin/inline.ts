// The output "source": a shader's own text with its includes put in, for a library that adds to it
// or a browser that compiles it. Nothing else is read, so it need not be a whole shader.
import { type Diagnostic, ShaderError } from "../api/index.js";
import { aboutText } from "../cli/diagnostics.js";
import type { Finder } from "../cli/includes.js";
import type { Reads } from "../cli/reads.js";
import { MAX_INCLUDES } from "../front/preprocess/limits.js";

export interface Inlining {
  readonly keywords: readonly string[];
  /** What to do with a file that has been included before. */
  readonly repeats: "keep" | "warn" | "remove";
  /** For the finished text. */
  readonly finish?: (text: string, path: string) => string | Promise<string>;
}

export const PLAIN_INLINING: Inlining = { keywords: ["#include"], repeats: "keep" };

const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
const PRAGMA_ONCE = /^[ \t]*#[ \t]*pragma[ \t]+once\b/m;

/** A comment, or a directive. A name in `<>` is none: three.js puts its own chunks there. */
function directives(keywords: readonly string[]): RegExp {
  const keyword = keywords.map((word) => word.replace(/\W/g, "\\$&")).join("|");
  const name = String.raw`"([^"\n]+)"|'([^'\n]+)'|((?:[^\s;"'<>/]|/(?![/*]))+)`;
  return new RegExp(String.raw`${COMMENT.source}|(?<!\w)(?:${keyword})[ \t]+(?:${name});?`, "g");
}

/** Comments go, but for those with three slashes, which mark places for scripts to edit. */
const withoutComments = (text: string, keepsMarks: boolean): string =>
  text.replace(COMMENT, (comment) => (keepsMarks && comment.startsWith("///") ? comment : " "));

/** Drops comments, indentation and empty lines. Line ends stay, since directives need them. */
export const minifySource = (text: string): string =>
  withoutComments(text, false)
    .replace(/[ \t]+/g, " ")
    .replace(/(\\ ?\r?\n)\s*?\n|\s*\n\s*/g, (_, joined) => (joined ? `${joined}\n` : "\n"))
    .trim();

export function inlineIncludes(
  root: { path: string; text: string; isWgsl: boolean },
  { keywords, repeats }: Inlining,
  find: Finder,
  reads: Reads,
): { code: string; warnings: Diagnostic[] } {
  const pattern = directives(keywords);
  const warnings: Diagnostic[] = [];
  const seen = new Map([[root.path, root.text]]);
  const open: string[] = [];
  let count = 0;
  let braces = 0;

  function inline(path: string, whole: string): string {
    const text = whole.replace(/^\ufeff/, "");
    let code = "";
    let end = 0;
    const copyUpTo = (offset: number): void => {
      const piece = text.slice(end, offset);
      for (let i = 0; i < piece.length; i++)
        braces += piece[i] === "{" ? 1 : piece[i] === "}" ? -1 : 0;
      code += piece;
    };
    open.push(path);
    for (const { 0: match, 1: double, 2: single, 3: bare, index } of text.matchAll(pattern)) {
      copyUpTo(index);
      end = index + match.length;
      const name = double ?? single ?? bare;
      const problem = (code: string, message: string): Diagnostic => ({
        ...aboutText(path, text, index, match.length),
        severity: "error",
        code,
        message,
      });
      code += name ? include(name, path, problem) : withoutComments(match, true);
    }
    copyUpTo(text.length);
    open.pop();
    return code.replace(PRAGMA_ONCE, "").trim();
  }

  function include(
    name: string,
    from: string,
    problem: (code: string, message: string) => Diagnostic,
  ): string {
    const path = find(name.replaceAll("\\", "/"), from, false, reads);
    if (!path)
      throw new ShaderError([
        problem("include-not-found", `cannot find the included file '${name}'`),
      ]);
    const earlier = seen.get(path);
    const text = earlier ?? reads.text(path);
    if (earlier !== undefined) {
      if (repeats === "remove" || PRAGMA_ONCE.test(text) || (root.isWgsl && braces === 0))
        return "";
      if (open.includes(path))
        throw new ShaderError([problem("invalid-directive", `'${name}' includes itself`)]);
      if (repeats === "warn" && braces === 0) {
        const repeat = problem("invalid-directive", `'${name}' is included more than once`);
        warnings.push({ ...repeat, severity: "warning" });
      }
    }
    if (++count > MAX_INCLUDES) {
      const message = `the shader includes files more than ${MAX_INCLUDES} times`;
      throw new ShaderError([problem("limit-exceeded", message)]);
    }
    seen.set(path, text);
    return `${inline(path, text)}\n`;
  }

  return { code: inline(root.path, root.text), warnings };
}
