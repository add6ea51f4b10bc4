// One run of a front end over a shader and its includes, with all that was recorded.
import { type CheckedSource, checkFront, type FoundEntry, reportBug } from "../../api/check.js";
import { optionRules, type Options } from "../../api/compile-options.js";
import { checkOptions } from "../../api/options.js";
import type { Diagnostic } from "../../base/shader-error.js";
import { lastAtMost, NOWHERE, type Position } from "../../base/sources.js";
import type { SourceLanguage } from "../interface.js";
import { GlslRecorder } from "../languages/glsl.js";
import { HlslRecorder } from "../languages/hlsl.js";
import type { Recorder } from "../languages/recorder.js";
import { WgslRecorder } from "../languages/wgsl.js";
import type { Reader } from "../project/files.js";
import { type Shader, sourceOf } from "../project/shader.js";
import { Change } from "../text/changes.js";
import { lineStart } from "../text/phrases.js";
import { Baseline, onlyChanged } from "./baseline.js";
import { FileView } from "./file-view.js";
import { LocatedDiagnostics } from "./located.js";
import { Names } from "./names.js";

const RECORDERS: Record<SourceLanguage, new (isSettled: Recorder["isSettled"]) => Recorder> = {
  glsl: GlslRecorder,
  hlsl: HlslRecorder,
  wgsl: WgslRecorder,
};

/** With many errors, or with one of these, a front end may have stopped on the way. */
const MAX_BASELINE_ERRORS = 20;
const STOPPING_CODES = ["limit-exceeded", "internal-error"];

/** Below this many characters, a shader is analysed again in less time than is worth saving. */
const LARGE_SHADER_LENGTH = 100_000;

/** How often lines that stop the preprocessor are blanked, before the whole text is. */
const MAX_REPAIRS = 4;

function withoutLine(text: string, offset: number): string {
  const start = lineStart(text, offset);
  return text.slice(0, start) + text.slice(start).replace(/.*/, (line) => " ".repeat(line.length));
}

export class Analysis {
  readonly diagnostics: LocatedDiagnostics;
  /** As they were when the front end ended. A question about a built-in can add to the list. */
  readonly found: readonly Diagnostic[];
  readonly source: CheckedSource;
  readonly entries: readonly FoundEntry[] = [];
  private readonly recorder: Recorder;
  /** Each file that was asked for, whether it exists or not. */
  private readonly texts = new Map<string, string | undefined>();
  private readonly views = new Map<string, FileView>();
  private knownNames: Names | undefined = undefined;
  /** The indices of the files whose functions' bodies were passed over. */
  private readonly settled: ReadonlySet<number>;

  constructor(
    readonly shader: Shader,
    private readonly readFile: Reader,
    private readonly earlier?: Baseline,
    private readonly repairs = 0,
  ) {
    this.settled = earlier?.settled(readFile) ?? new Set();
    const diagnostics = (this.diagnostics = new LocatedDiagnostics(shader.options.approximate));
    diagnostics.observer = this.recorder = new RECORDERS[shader.language]((position) =>
      this.isSettled(position),
    );
    this.source = sourceOf(shader, (fileName) => this.read(fileName));
    try {
      checkOptions<Options>(this.source.options, optionRules());
      this.entries = checkFront(this.source, diagnostics);
    } catch (error) {
      const isAboutOption =
        error instanceof TypeError && /^(?:unknown )?option "/.test(error.message);
      if (isAboutOption) diagnostics.error("bad-option", error.message, NOWHERE);
      else reportBug(error, diagnostics);
    }
    this.found = [...diagnostics.list];
  }

  /** What the names mean. None only if the options keep the front end from starting. */
  get names(): Names | undefined {
    return (this.knownNames ??= this.recorder.state
      ? new Names(this.recorder, this.diagnostics.sources)
      : this.repaired()?.names);
  }

  get errorCount(): number {
    return this.found.filter(({ severity }) => severity === "error").length;
  }

  /** For the analyses of later texts. None if the front end did not come to the end. */
  get baseline(): Baseline | undefined {
    const { diagnostics, earlier, errorCount } = this;
    if (this.isPartial) return earlier;
    const errors = this.found.filter(({ severity }) => severity === "error");
    if (
      !this.recorder.state ||
      errorCount > MAX_BASELINE_ERRORS ||
      errors.some(({ code }) => STOPPING_CODES.includes(code))
    )
      return undefined;
    const names = errors.map(
      (each) =>
        diagnostics.sources.locate(diagnostics.positions.get(each) ?? NOWHERE)?.source.name ?? "",
    );
    return new Baseline(this.texts, [...diagnostics.sources.files], new Set(names));
  }

  /** Whether it passed over the bodies of some functions, and so may lack an error that needs them. */
  get isPartial(): boolean {
    return this.settled.size > 0;
  }

  passedOver(fileName: string): boolean {
    const { files } = this.diagnostics.sources;
    return [...this.settled].some((index) => files[index]?.name === fileName);
  }

  read(fileName: string): string | undefined {
    if (!this.texts.has(fileName)) this.texts.set(fileName, this.readFile(fileName));
    return this.texts.get(fileName);
  }

  isCurrent(read: Reader): boolean {
    for (const [fileName, text] of this.texts) if (read(fileName) !== text) return false;
    return true;
  }

  /** The shader's own file and those that it includes. */
  fileNames(): string[] {
    return [...this.texts.keys()].filter((name) => this.includes(name));
  }

  includes(fileName: string): boolean {
    return this.diagnostics.sources.files.some(({ name }) => name === fileName);
  }

  viewOf(fileName: string): FileView | undefined {
    const { names, views } = this;
    if (names && !views.has(fileName))
      views.set(fileName, new FileView(this, names, fileName, this.read(fileName) ?? ""));
    return views.get(fileName);
  }

  /** For a large shader, if only a few lines of this file have changed since: the file as it is now. */
  viewAhead(fileName: string, read: Reader): FileView | undefined {
    const [before, after] = [this.texts.get(fileName), read(fileName)];
    const length = [...this.texts.values()].reduce((sum, text) => sum + (text?.length ?? 0), 0);
    if (
      length < LARGE_SHADER_LENGTH ||
      !before ||
      !after ||
      onlyChanged(this.texts, read) !== fileName
    )
      return undefined;
    const change = new Change(before, after);
    const names =
      change.isSlight && this.includes(fileName) && !this.passedOver(fileName)
        ? this.names
        : undefined;
    return names && new FileView(this, names, fileName, after, change);
  }

  /** The same shader with other texts for some files. */
  withTexts(texts: ReadonlyMap<string, string>, repairs = 0): Analysis {
    return new Analysis(
      this.shader,
      (fileName) => texts.get(fileName) ?? this.read(fileName),
      this.baseline,
      repairs,
    );
  }

  private isSettled(position: Position): boolean {
    const { sources } = this.diagnostics;
    const written =
      position < 0 ? (sources.expansions(position).at(-1)?.usedAt ?? NOWHERE) : position;
    return this.settled.has(lastAtMost(sources.files, written, ({ base }) => base));
  }

  /**
   * A missing include or an open macro call stops a front end before it comes to names. Without
   * those lines it gets further, and every other offset stays as it is.
   */
  private repaired(): Analysis | undefined {
    const { repairs, diagnostics, shader } = this;
    if (repairs > MAX_REPAIRS) return undefined;
    const texts = new Map<string, string>();
    for (const each of this.found.filter(({ severity }) => severity === "error")) {
      const { source, offset = 0 } =
        diagnostics.sources.locate(diagnostics.positions.get(each) ?? NOWHERE) ?? {};
      if (source)
        texts.set(source.name, withoutLine(texts.get(source.name) ?? source.text, offset));
    }
    if (repairs === MAX_REPAIRS) texts.set(shader.fileName, "");
    return this.withTexts(texts, repairs + 1);
  }
}
