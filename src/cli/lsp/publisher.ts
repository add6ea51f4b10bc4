// Sends diagnostics. The file that was typed in gets its own at once. The other open files, and the
// thorough check of a large shader, wait for a pause.
import type { TextDocument } from "vscode-languageserver-textdocument";
import {
  type Connection,
  type Diagnostic,
  DiagnosticSeverity,
  MessageType,
  ShowMessageNotification,
} from "vscode-languageserver/node";
import type { LanguageService, Problem } from "../../service/interface.js";
import { traceOf } from "../stack.js";
import { type Documents, rangeIn } from "./documents.js";
import { Writer } from "./writer.js";

/** Lets the key presses that have queued up, and the completion that comes with one, go first. */
const GRACE_MILLISECONDS = 4;
const PAUSE_MILLISECONDS = 250;
/** A thorough check that took no longer is made at each key press, so that its errors do not blink. */
const QUICK_MILLISECONDS = 10;

export function diagnosticOf(
  problem: Problem,
  document: TextDocument,
  documents: Documents,
): Diagnostic {
  const { severity, code, message, hint, notes } = problem;
  const placeless = notes.filter(({ place }) => !place).map((note) => note.message);
  return {
    range: rangeIn(document, problem),
    severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    code,
    source: "spirant",
    message: [hint ? `${message}; ${hint}` : message, ...placeless].join("\n"),
    relatedInformation: notes.flatMap((note) =>
      note.place ? [{ location: documents.locationOf(note.place), message: note.message }] : [],
    ),
  };
}

export class Publisher {
  private readonly typedIn = new Set<string>();
  /** The files whose last thorough check took long, and those that have changed since it. */
  private readonly slow = new Set<string>();
  private readonly untimed = new Set<string>();
  /** What each project file was last said to have wrong. */
  private readonly projectProblems = new Map<string, string | undefined>();
  /** What each open file was last sent. */
  private readonly sent = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined = undefined;

  /** `onSettled` runs when every open file is up to date. */
  constructor(
    private readonly connection: Connection,
    private readonly writer: Writer,
    private readonly service: LanguageService,
    private readonly documents: Documents,
    private readonly onSettled: () => void,
  ) {}

  /** Without a name, something on the disk has changed. */
  changed(fileName?: string): void {
    if (fileName !== undefined)
      for (const names of [this.typedIn, this.untimed]) names.add(fileName);
    this.after(GRACE_MILLISECONDS, () => {
      for (const name of this.typedIn) this.publish(name, !this.slow.has(name));
      this.typedIn.clear();
      this.after(PAUSE_MILLISECONDS, () => this.publishEach([...this.documents.open.keys()]));
    });
  }

  closed(fileName: string, uri: string): void {
    this.sent.delete(fileName);
    this.slow.delete(fileName);
    this.untimed.delete(fileName);
    void this.connection.sendDiagnostics({ uri, diagnostics: [] });
    this.changed();
  }

  projectRead(fileName: string, problem: string | undefined): void {
    if (this.projectProblems.get(fileName) === problem) return;
    this.projectProblems.set(fileName, problem);
    const start = { line: 0, character: 0 };
    const diagnostics = problem
      ? [
          {
            range: { start, end: start },
            severity: DiagnosticSeverity.Error,
            source: "spirant",
            message: problem,
          },
        ]
      : [];
    void this.connection.sendDiagnostics({ uri: this.documents.uriOf(fileName), diagnostics });
    // The file is seldom open, and its shaders now lack their options.
    if (problem)
      void this.connection.sendNotification(ShowMessageNotification.type, {
        type: MessageType.Warning,
        message: `${fileName}: ${problem}`,
      });
  }

  private after(milliseconds: number, work: () => void): void {
    clearTimeout(this.timer);
    const timer = setTimeout(async () => {
      await this.writer.drained;
      if (this.timer === timer) work();
    }, milliseconds);
    this.timer = timer;
  }

  /** One at a time, so that a request or a key press can come between. */
  private publishEach([first, ...others]: readonly string[]): void {
    if (first === undefined) return this.onSettled();
    this.publish(first, true);
    this.after(0, () => this.publishEach(others));
  }

  private publish(fileName: string, thorough: boolean): void {
    const document = this.documents.open.get(fileName);
    if (!document) return;
    try {
      const diagnostics = this.problemsOf(fileName, thorough).map((each) =>
        diagnosticOf(each, document, this.documents),
      );
      const message = { uri: document.uri, version: document.version, diagnostics };
      if (this.sent.get(fileName) === JSON.stringify(message)) return;
      this.sent.set(fileName, JSON.stringify(message));
      void this.connection.sendDiagnostics(message);
    } catch (error) {
      this.connection.console.error(
        `a bug in spirant stopped the check of ${fileName}: ${traceOf(error)}`,
      );
    }
  }

  private problemsOf(fileName: string, thorough: boolean): Problem[] {
    const start = performance.now();
    const problems = this.service.diagnostics(fileName, { thorough });
    if (!thorough || !this.untimed.delete(fileName)) return problems;
    if (performance.now() - start > QUICK_MILLISECONDS) this.slow.add(fileName);
    else this.slow.delete(fileName);
    return problems;
  }
}
