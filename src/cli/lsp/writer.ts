import { type Message, StreamMessageWriter } from "vscode-languageserver/node";

/** A message takes several turns of the event loop to leave, and a check in between would hold it up. */
export class Writer extends StreamMessageWriter {
  /** Settles when all that was written has left. */
  drained: Promise<unknown> = Promise.resolve();

  override write(message: Message): Promise<void> {
    const written = super.write(message);
    this.drained = Promise.allSettled([written]);
    return written;
  }
}
