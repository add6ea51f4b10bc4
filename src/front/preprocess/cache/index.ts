// What compiles of GLSL and HLSL share: the tokens of files, the branches that were skipped in them,
// and the verdicts on declarations. It takes a front end's run, and leaves exactly what that would give
// without it. All of it works on tokens, so no parser or checker knows of it.

import { Diagnostics } from "../../../base/diagnostics.js";
import { type Position, SourceFile, Sources } from "../../../base/sources.js";
import type { KnownFile, Reuse, Rules } from "../language.js";
import { Output } from "../output.js";
import type { Directive } from "../tokens.js";
import { Words } from "../words.js";
import { takeFingerprints } from "./fingerprints.js";
import { outline } from "./outline.js";
import { Pruning } from "./pruning.js";
import { Replay } from "./scanned-file.js";
import { Files, Verdicts } from "./stores.js";

/** A smaller shader has too little to drop. */
const MIN_PRUNED_TOKENS = 1000;

export interface Request {
  /** The options that bear on checking, as text. Undefined if every declaration is wanted. */
  readonly options: string | undefined;
  /** The functions that may be wanted although nothing names them. */
  readonly entryPoints: readonly string[];
}

export class Store {
  readonly files = new Files();
  readonly verdicts = new Verdicts();

  /**
   * Runs a front end with what is known. If that fails after something was dropped, it runs again on
   * the whole text, since even a suggestion in a message may name what was dropped.
   */
  read<T>(request: Request, diagnostics: Diagnostics, run: (reuse: Reuse) => T): T {
    const attempt = new Attempt(this, request, diagnostics);
    try {
      const result = run(attempt);
      diagnostics.check();
      if (attempt.isTrusted) attempt.remember();
      if (attempt.isTrusted || !attempt.hasDropped) return result;
    } catch (caught) {
      if (!attempt.hasDropped) throw caught;
    }
    diagnostics.sources = new Sources();
    diagnostics.list.length = diagnostics.reportedAt.length = diagnostics.errorCount = 0;
    return run(new Attempt(this, { ...request, options: undefined }, diagnostics));
  }
}

class Attempt implements Reuse {
  isTrusted = true;
  private readonly prunings: Pruning[] = [];
  /** How many reports came from the preprocessor, which always runs. */
  private firstReport = 0;
  private readonly distrusted: Position[] = [];
  private stageCount = 0;

  constructor(
    private readonly store: Store,
    private readonly request: Request,
    private readonly diagnostics: Diagnostics,
  ) {}

  get hasDropped(): boolean {
    return this.prunings.some(({ hasDropped }) => hasDropped);
  }

  recall({ text, base }: SourceFile, words: Words): KnownFile | undefined {
    const file = this.store.files.find(text);
    return file && new Replay(file, base, words);
  }

  prune(tokens: Output, directives: Directive[], words: Words, rules: Rules): void {
    const { options, entryPoints } = this.request;
    const stage = this.stageCount++;
    if (options === undefined || tokens.count < MIN_PRUNED_TOKENS) return;
    const declarations = outline(tokens, rules);
    if (!declarations) return;
    if (this.prunings.length === 0) this.firstReport = this.diagnostics.reportedAt.length;
    takeFingerprints(declarations, tokens, words, {
      options: `${stage} ${options}`,
      directives,
      rules,
    });
    this.prunings.push(
      new Pruning(declarations, tokens, directives, this.store.verdicts, entryPoints),
    );
  }

  /** A position counts as a warning does, so that its declaration is never dropped. */
  distrust(at?: Position): void {
    if (at === undefined) this.isTrusted = false;
    else this.distrusted.push(at);
  }

  remember(): void {
    const warned = new Set([
      ...this.diagnostics.reportedAt.slice(this.firstReport),
      ...this.distrusted,
    ]);
    const found = new Set<Position>();
    const clean = this.prunings.flatMap((each) => each.cleanDeclarations(warned, found));
    // A warning that is at no token could be about any.
    if (found.size < warned.size) return;
    for (const { fingerprint } of clean)
      if (fingerprint !== undefined) this.store.verdicts.add(fingerprint);
  }
}
