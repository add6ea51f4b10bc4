// A body is checked when it is called, so a global's initializer that calls a function which is
// defined further down must wait until the whole file is declared. It still runs in its turn.
import { Fault } from "../../../base/diagnostics.js";
import type { Context } from "./context.js";

export const UNDEFINED_FUNCTION = "undefined-function";

interface Waiting {
  /** How many statements of the prologue come before its own. */
  readonly turn: number;
  readonly work: () => void;
}

export class Postponed {
  private readonly waiting: Waiting[] = [];
  private isOpen = true;
  private isTrying = false;

  constructor(private readonly c: Context) {}

  /** Whether the fault only means that what is being tried comes too early. */
  interrupts({ code }: Fault): boolean {
    return this.isTrying && code === UNDEFINED_FUNCTION;
  }

  /** Undefined if `work` needs a function that may yet be defined. */
  attempt<T>(work: () => T): T | undefined {
    const { isTrying } = this;
    this.isTrying = this.isOpen;
    try {
      return work();
    } catch (caught) {
      if (caught instanceof Fault && this.interrupts(caught)) return undefined;
      throw caught;
    } finally {
      this.isTrying = isTrying;
    }
  }

  /** `work` will see the names that can be seen now. */
  add(work: () => void): void {
    const { c } = this;
    const { scope, prologue, horizonHere } = c;
    this.waiting.push({ turn: prologue.length, work: () => c.within(scope, work, horizonHere) });
  }

  finish(): void {
    const { c, waiting } = this;
    this.isOpen = false;
    if (waiting.length === 0) return;
    const statements = c.prologue.splice(0);
    let next = 0;
    for (const { turn, work } of waiting) {
      while (next < turn) c.prologue.push(statements[next++]);
      try {
        work();
      } catch (caught) {
        c.recover(caught);
      }
    }
    while (next < statements.length) c.prologue.push(statements[next++]);
  }
}
