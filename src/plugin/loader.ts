// Turns a shader file into a JavaScript module. Each bundler's plugin is a thin layer over this.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Options } from "../api/compile-options.js";
import { compile, type Diagnostic, type Reflection, ShaderError } from "../api/index.js";
import { inputLanguageOf } from "../cli/languages.js";
import { decodeText } from "../cli/text.js";
import { declarationsOf, updateDeclarations } from "./declarations.js";
import { type IncludeLog, includeResolver } from "./includes.js";
import { checkPluginOptions, type PluginOptions } from "./options.js";

export interface Loaded extends IncludeLog {
  /** None if the shader has errors. */
  readonly module?: string;
  readonly diagnostics: Diagnostic[];
}

/** A string literal that is also safe inside a page's `<script>`. */
const quoted = (text: string): string => JSON.stringify(text).replaceAll("<", "\\u003c");

function moduleOf(code: string | Uint32Array, reflection: Reflection): string {
  const value =
    typeof code === "string" ? quoted(code) : `/* @__PURE__ */ new Uint32Array([${code.join()}])`;
  return `export const code = ${value};
export const reflection = /* @__PURE__ */ JSON.parse(${quoted(JSON.stringify(reflection))});
`;
}

export class Loader {
  /** What relative `includeDirs` start from. */
  root = process.cwd();
  private readonly filter: RegExp | undefined;
  private readonly includeDirs: readonly string[];
  private readonly writesDeclarations: boolean;
  private readonly options: Options;

  constructor(options: PluginOptions) {
    checkPluginOptions(options);
    const { filter, includeDirs = [], declarations = true, ...compileOptions } = options;
    this.filter = filter;
    this.includeDirs = includeDirs;
    this.writesDeclarations = declarations;
    this.options = compileOptions;
  }

  /** A query, such as Vite's `?raw`, or a leading zero marks a module as another plugin's. */
  accepts(id: string): boolean {
    if (/[?\0]/.test(id)) return false;
    if (!this.filter) return inputLanguageOf(id) !== undefined;
    return id.replaceAll("\\", "/").search(this.filter) >= 0;
  }

  /** `text` is the source as earlier plugins left it. */
  load(fileName: string, text?: string): Loaded {
    const { from = inputLanguageOf(fileName) ?? "glsl", to = "wgsl" } = this.options;
    const input = isBinary(fileName)
      ? readFileSync(fileName)
      : (text ?? decodeText(readFileSync(fileName)));
    const log: IncludeLog = { found: new Set(), missing: new Set() };
    const folders = this.includeDirs.map((folder) => resolve(this.root, folder));
    const include = includeResolver(folders, log);
    try {
      const options = { ...this.options, from, to, fileName, include };
      const { code, reflection, warnings } = compile(input, options);
      if (this.writesDeclarations && !/[\\/]node_modules[\\/]/.test(fileName)) {
        updateDeclarations(`${fileName}.d.ts`, declarationsOf(code, reflection));
      }
      return { ...log, module: moduleOf(code, reflection), diagnostics: warnings };
    } catch (error) {
      if (error instanceof ShaderError) return { ...log, diagnostics: error.diagnostics };
      throw error;
    }
  }
}

export const isBinary = (fileName: string): boolean => /\.spv$/i.test(fileName);

export const isError = ({ severity }: Diagnostic): boolean => severity === "error";
