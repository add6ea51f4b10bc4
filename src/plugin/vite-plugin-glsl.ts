// The entry point `spirant/vite-plugin-glsl`, which takes that plugin's options and gives what it
// does: a shader's own text, with its includes put in. `to`, here or in an import, compiles instead.
import { join, posix } from "node:path";
import picomatch from "picomatch";
import { Loader } from "./loader.js";
import type { PluginOptions } from "./options.js";
import { type Plugin, vitePlugin } from "./vite-hooks.js";

type Patterns = string | RegExp | readonly (string | RegExp)[];

export interface GlslPluginOptions extends PluginOptions {
  /** Globs for the paths that are shaders. */
  include?: Patterns;
  exclude?: Patterns;
  /** For an include whose name has no suffix. Default: "glsl". */
  defaultExtension?: string;
  /** Default: true. */
  warnDuplicatedImports?: boolean;
  removeDuplicatedImports?: boolean;
  /** Default: `["#include"]`. */
  importKeywords?: readonly string[];
  /** Gives the text to use in the place of a finished shader's. */
  onComplete?: (shader: string, path: string) => string | Promise<string>;
  /** Includes are always watched. */
  watch?: boolean;
  /** The folder, under the current one, for includes that start with a slash. */
  root?: string;
}

/** As in Vite, a glob starts from the current folder, unless it is absolute or starts with `**`. */
function matcherOf(patterns: Patterns): (path: string) => boolean {
  const folder = process
    .cwd()
    .replaceAll("\\", "/")
    .replace(/[()[\]{}*?!]/g, "\\$&");
  const tests = [patterns].flat().map((pattern) => {
    if (typeof pattern !== "string") return (path: string) => path.search(pattern) >= 0;
    const glob = /^(\*\*|\/|\w:)/.test(pattern) ? pattern : posix.join(folder, pattern);
    return picomatch(glob, { dot: true });
  });
  return (path) => tests.some((test) => test(path));
}

export default function glsl(options: GlslPluginOptions = {}): Plugin {
  const {
    include = /\.(glsl|wgsl|vert|frag|vs|fs)$/,
    exclude = [],
    defaultExtension = "glsl",
    warnDuplicatedImports = true,
    removeDuplicatedImports = false,
    importKeywords = ["#include"],
    onComplete,
    root,
    ...others
  } = options;
  delete others.watch;
  const [isIncluded, isExcluded] = [include, exclude].map(matcherOf);
  const loader = new Loader(
    { to: "source", ...others },
    {
      isShader: (path) => isIncluded(path) && !isExcluded(path),
      includeRoot: join(process.cwd(), root ?? ""),
      includeSuffix: `.${defaultExtension}`,
      inlining: {
        keywords: importKeywords,
        repeats: removeDuplicatedImports ? "remove" : warnDuplicatedImports ? "warn" : "keep",
        finish: onComplete,
      },
    },
  );
  return vitePlugin(loader, options);
}
