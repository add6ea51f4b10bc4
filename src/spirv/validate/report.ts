// Turns violations into diagnostics, with friendly names and the offending instruction.
import type { Diagnostics } from "../../base/diagnostics.js";
import type { BinaryModule } from "../binary/module.js";
import { Disassembler } from "../text/disassembler.js";
import { Unavailable } from "./capabilities.js";
import { Violation } from "./violation.js";

/** Sources and big constants make very long instructions. */
const MAX_SHOWN_LENGTH = 200;

const shortened = (text: string): string =>
  text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}...` : text;

export class Reporter {
  private disassembler: Disassembler | undefined = undefined;

  constructor(
    private readonly binary: BinaryModule,
    private readonly diagnostics: Diagnostics,
  ) {}

  /** Records a caught `Violation`. Anything else is thrown on. */
  report(code: string, caught: unknown): void {
    if (!(caught instanceof Violation)) throw caught;
    const disassembler = (this.disassembler ??= new Disassembler(this.binary));
    const { offset } = caught.instruction;
    let message = caught.message.replace(/%(\d+)/g, (_, id: string) =>
      shortened(disassembler.nameOf(Number(id))),
    );
    if (offset > 0) message += `\n  ${shortened(disassembler.instructionAt(offset))}`;
    const actualCode = caught instanceof Unavailable ? "missing-capability" : code;
    this.diagnostics.error(actualCode, message, this.binary.positionOf(offset));
  }
}
