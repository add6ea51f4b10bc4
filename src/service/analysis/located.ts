// Diagnostics that keep their positions, since `#line` can make their files and lines say anything.
import { Diagnostics } from "../../base/diagnostics.js";
import type { Diagnostic } from "../../base/shader-error.js";
import type { Position } from "../../base/sources.js";

export class LocatedDiagnostics extends Diagnostics {
  readonly positions = new Map<Diagnostic, Position>();

  protected override at(
    severity: Diagnostic["severity"],
    code: string,
    message: string,
    position: Position,
  ): Diagnostic {
    const diagnostic = super.at(severity, code, message, position);
    this.positions.set(diagnostic, position);
    return diagnostic;
  }
}
