// Chooses the shader in whose context a file is read, and keeps the last few analyses.
import { createCache } from "../../api/cache.js";
import { Analysis } from "../analysis/analysis.js";
import type { FileView } from "../analysis/file-view.js";
import type { ServiceHost, SourceLanguage } from "../interface.js";
import { includeLines } from "../text/paths.js";
import { Files } from "./files.js";
import { IncludeGraph } from "./include-graph.js";
import { standsAlone } from "./recognition.js";

/** An analysis holds a shader's whole typed tree. */
const MAX_ANALYSES = 8;
/** The shaders that are tried for a header, which each may include only under a condition. */
const MAX_CONTEXTS_TRIED = 6;

/** Each key press leaves a text in the cache that never comes again. */
const RUNS_PER_CACHE = 500;

const includedNames = (text: string): string =>
  includeLines(text)
    .map(({ name }) => name)
    .join("\n");

export class Workspace {
  readonly files: Files;
  /** By shader, the most recently used last. */
  private readonly analyses = new Map<string, Analysis>();
  /** By header: the shaders to try, with the last that served first. */
  private readonly contexts = new Map<string, string[]>();
  private knownGraph: IncludeGraph | undefined = undefined;
  private cache = createCache();
  private runs = 0;

  constructor(host: ServiceHost) {
    this.files = new Files(host);
  }

  /** It is built when a header or a search first needs it. */
  get graph(): IncludeGraph {
    return (this.knownGraph ??= new IncludeGraph(this.files));
  }

  update(fileName: string, text: string, language: SourceLanguage | undefined): void {
    const earlier = this.files.open.get(fileName);
    this.files.open.set(fileName, { text, language: language ?? earlier?.language });
    if (!earlier || (this.knownGraph && includedNames(earlier.text) !== includedNames(text)))
      this.rescan(fileName, !earlier);
  }

  close(fileName: string): void {
    this.files.open.delete(fileName);
    this.analyses.delete(fileName);
    this.rescan(fileName, true);
  }

  refresh(): void {
    this.knownGraph = undefined;
    this.contexts.clear();
  }

  /** A header's is that of a shader which includes it, if there is one. */
  analysisOf(fileName: string, isThorough = false): Analysis | undefined {
    const text = this.files.read(fileName);
    if (text === undefined) return undefined;
    if (!standsAlone(fileName, text)) {
      const shaders = this.contextsOf(fileName);
      for (const [i, shader] of shaders.entries()) {
        const analysis = this.analyse(shader, isThorough);
        if (!analysis?.includes(fileName)) continue;
        shaders.unshift(...shaders.splice(i, 1));
        return analysis.passedOver(fileName) ? this.analyse(shader, true) : analysis;
      }
    }
    return this.analyse(fileName, isThorough);
  }

  /** For what is asked with each key press: it does not wait for a large shader to be read again. */
  quickViewOf(fileName: string): FileView | undefined {
    const shader = this.contexts.get(fileName)?.[0] ?? fileName;
    return (
      this.analyses.get(shader)?.viewAhead(fileName, this.files.read) ??
      this.analysisOf(fileName)?.viewOf(fileName)
    );
  }

  private rescan(fileName: string, mayHaveComeOrGone: boolean): void {
    this.contexts.clear();
    // A file that only the editor has may be what another's `#include` was missing.
    if (mayHaveComeOrGone && !this.files.isOnHost(fileName)) this.knownGraph = undefined;
    else this.knownGraph?.scan(fileName);
  }

  private contextsOf(header: string): string[] {
    const { files, graph, contexts } = this;
    let shaders = contexts.get(header);
    if (shaders) return shaders;
    const isShader = (name: string): boolean =>
      name !== header &&
      files.languageOf(name) !== undefined &&
      (!graph.isIncluded(name) || standsAlone(name, files.read(name) ?? ""));
    const all = [...graph.above(header)].filter(isShader);
    shaders = [...new Set([...all.filter((name) => files.open.has(name)), ...all])].slice(
      0,
      MAX_CONTEXTS_TRIED,
    );
    contexts.set(header, shaders);
    return shaders;
  }

  private analyse(fileName: string, isThorough: boolean): Analysis | undefined {
    const { files, analyses } = this;
    const options = files.optionsFor(fileName);
    const language = files.languageOf(fileName, options);
    if (!language) return undefined;
    const shader = { fileName, language, options, cache: this.cache };
    const last = analyses.get(fileName);
    const earlier =
      last?.shader.language === language &&
      JSON.stringify(last.shader.options) === JSON.stringify(options)
        ? last
        : undefined;
    analyses.delete(fileName);
    const serves = earlier?.isCurrent(files.read) && !(isThorough && earlier.isPartial);
    const analysis = serves
      ? (earlier as Analysis)
      : new Analysis(shader, files.read, isThorough ? undefined : earlier?.baseline);
    if (analysis !== earlier && ++this.runs % RUNS_PER_CACHE === 0) this.cache = createCache();
    analyses.set(fileName, analysis);
    if (analyses.size > MAX_ANALYSES) analyses.delete(analyses.keys().next().value as string);
    return analysis;
  }
}
