export interface Progress {
  advance(): void;
  /** Takes the bar off the screen while `print` writes. */
  interrupt(print: () => void): void;
  stop(): void;
}

const INVISIBLE: Progress = { advance() {}, interrupt: (print) => print(), stop() {} };

/** A bar on standard error, if that is a terminal and there is more than one step. */
export async function startProgress(total: number): Promise<Progress> {
  if (total < 2 || !process.stderr.isTTY) return INVISIBLE;
  const { SingleBar, Presets } = (await import("cli-progress")).default;
  const bar = new SingleBar(
    { format: "{bar} {value}/{total}", clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
  let done = 0;
  bar.start(total, done);
  return {
    advance: () => bar.update(++done),
    interrupt(print) {
      bar.stop();
      print();
      bar.start(total, done);
    },
    stop: () => bar.stop(),
  };
}
