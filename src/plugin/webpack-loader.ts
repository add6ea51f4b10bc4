// The loader that `spirant/webpack` gives to webpack and Rspack, which take one only by its path.
import { dirname } from "node:path";
import { type Diagnostic, formatDiagnostic } from "../api/index.js";
import { isError } from "../cli/diagnostics.js";
import type { Resolve } from "./includes.js";
import type { Loader } from "./loader.js";

interface Context {
  resourcePath: string;
  resourceQuery: string;
  getOptions(): { loader: Loader };
  getResolve(options: object): (folder: string, name: string) => Promise<string | false>;
  addDependency(path: string): void;
  addMissingDependency(path: string): void;
  emitWarning(warning: Error): void;
}

/** A stack would show the plugin's code, where the fault is in the shader's. */
function errorOf(diagnostics: readonly Diagnostic[]): Error {
  const message = diagnostics.map((diagnostic) => formatDiagnostic(diagnostic)).join("\n");
  return Object.assign(new Error(message), { stack: "", hideStack: true });
}

export default async function load(this: Context, text: string): Promise<string> {
  const shader = { fileName: this.resourcePath, query: this.resourceQuery.slice(1) };
  const resolveIn = this.getResolve({});
  const resolve: Resolve = async (name, from) =>
    (await resolveIn(dirname(from), name)) || undefined;
  const { module, diagnostics, reads } = await this.getOptions().loader.load(shader, resolve, text);
  for (const path of reads.files) this.addDependency(path);
  for (const path of reads.missing()) this.addMissingDependency(path);
  if (module === undefined) throw errorOf(diagnostics.filter(isError));
  for (const warning of diagnostics) this.emitWarning(errorOf([warning]));
  return module;
}
