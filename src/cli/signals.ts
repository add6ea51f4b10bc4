// A signal ends Node at once, which could leave a temporary file behind. So from the first write
// on, signals wait for the event loop, and work on several files must let it turn between them.

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Its listener is gone by now, so the signal has its usual effect, and the parent sees it. */
function raiseAgain(signal: NodeJS.Signals): void {
  process.kill(
    process.pid,
    signal === "SIGHUP" && process.platform === "win32" ? "SIGTERM" : signal,
  );
}

let areDeferred = false;

export function deferSignals(): void {
  if (!areDeferred) for (const signal of SIGNALS) process.once(signal, () => raiseAgain(signal));
  areDeferred = true;
}

export const admitSignals = (): Promise<void> => new Promise((resume) => setImmediate(resume));
