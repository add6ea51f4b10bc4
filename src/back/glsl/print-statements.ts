// GLSL's part in the spelling of statements.
import type { Position } from "../../base/sources.js";
import { Flag, type Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { VOID } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { StatementSpeller } from "../text/print/c-statements.js";
import type { Expressions } from "../text/print/expressions.js";
import { Form, type Statement } from "../text/print/statements.js";
import type { GlslContext } from "./context.js";
import { DISCARD_EXTENSIONS, JUMP_WORDS } from "./instructions.js";
import type { GlslExpressionPrinter } from "./print-expressions.js";
import type { GlslTypePrinter } from "./print-types.js";
import { holdsArray } from "./types.js";

/** WebGL's comma takes no call without a result, and nothing that holds an array. */
function fitsWebGlComma(step: Statement): boolean {
  if (step.form === Form.Assign) return !holdsArray(step.value.type);
  if (step.form !== Form.Run) return true;
  const { op, type } = step.instruction;
  return op === Ir.StoreSwizzle || (type !== VOID && !holdsArray(type));
}

export class GlslStatementSpeller implements StatementSpeller {
  readonly common: Expressions;

  constructor(
    private readonly context: GlslContext,
    private readonly types: GlslTypePrinter,
    private readonly expressions: GlslExpressionPrinter,
  ) {
    this.common = expressions.common;
  }

  moveTo(position: Position): void {
    this.types.position = position;
  }

  definition(value: Instruction): string {
    return this.expressions.definition(value);
  }

  run(instruction: Instruction): string {
    const word = JUMP_WORDS[instruction.op];
    if (!word) return this.definition(instruction);
    return DISCARD_EXTENSIONS[instruction.op] && !this.context.has("demotion") ? "discard" : word;
  }

  declaration(declared: Instruction): string {
    const { op, type, flags } = declared;
    const qualifier = flags & Flag.Precise && this.context.has("precise") ? "precise " : "";
    return (
      qualifier +
      this.types.declaration(op === Op.Variable ? type.element : type, this.common.value(declared))
    );
  }

  canJoin(steps: readonly Statement[]): boolean {
    return this.context.has("arrays as operands") || steps.every(fitsWebGlComma);
  }

  selector(value: Instruction): string {
    const { width, signed } = value.type;
    if (width > 32) this.context.refuse("switch on 64 bits", this.types.position);
    const text = this.common.value(value);
    return width === 32 ? text : `${signed ? "int" : "uint"}(${text})`;
  }
}
