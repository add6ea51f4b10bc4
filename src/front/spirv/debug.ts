// Reads debug information, and says where the instruction that is being read lies in the source.
import type { Position, Sources } from "../../base/sources.js";
import { Debug, DebugInfo, NO_SITE } from "../../ir/debug.js";
import type { Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { VOID } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { ExtendedSet } from "../../spirv/grammar/extended.js";
import type { Symbols } from "./symbols.js";

import { isDebugInfo } from "../../spirv/binary/debug-sets.js";
export class DebugReader {
  private site = NO_SITE;
  /** Of the function that is being read. */
  private defined: Instruction | undefined = undefined;
  /** The nodes, whose operands are read last because they can name what comes after them. */
  private readonly offsets: number[] = [];

  /** Without `sources`, all of it is dropped. */
  constructor(
    private readonly symbols: Symbols,
    private readonly sources: Sources | undefined,
  ) {}

  get position(): Position {
    const { position } = this.symbols.decoder;
    return this.site === NO_SITE ? position : this.info.positionOf(position, this.site);
  }

  /** Whether the current instruction is of the one set that is kept. */
  get isAtNode(): boolean {
    const { op, set } = this.symbols.decoder;
    const isExtended = op === Op.ExtInst || op === Op.ExtInstWithForwardRefsKHR;
    return (
      isExtended && this.sources !== undefined && isDebugInfo(set) && set?.isNonSemantic === true
    );
  }

  /** OpSource, OpSourceContinued, OpLine and OpNoLine. */
  readText(): void {
    const { decoder, module } = this.symbols;
    const { op, operandCount } = decoder;
    if (!this.sources) return;
    if (op === Op.Line || op === Op.NoLine) {
      const line = op === Op.Line ? this.symbols.operands(0) : undefined;
      this.site = { ...this.site, line };
    } else if (op === Op.SourceContinued) {
      module.debug?.texts.at(-1)?.pieces.push(decoder.string(0));
    } else if (operandCount > 2) {
      const file = this.symbols.value(decoder.word(2));
      const pieces = operandCount > 3 ? [decoder.string(3)] : [];
      this.info.texts.push({ language: decoder.word(0), version: decoder.word(1), file, pieces });
    }
  }

  /** Gives an instruction if the current one belongs among a function's code. */
  readNode(): Instruction | undefined {
    const { symbols, info } = this;
    const { decoder, module } = symbols;
    const op: Debug = decoder.word(3);
    info.set = (decoder.set as ExtendedSet).name;
    switch (op) {
      case Debug.Scope:
      case Debug.NoScope: {
        const [scope, inlinedAt] = symbols.operands(4);
        this.site = { ...this.site, scope, inlinedAt };
        return undefined;
      }
      case Debug.Line:
      case Debug.NoLine:
        this.site = { ...this.site, span: op === Debug.Line ? symbols.operands(4) : undefined };
        return undefined;
      case Debug.FunctionDefinition:
        this.defined = symbols.value(decoder.word(4));
        return undefined;
      case Debug.Declare:
      case Debug.Value: {
        const own = op === Debug.Declare ? Ir.DebugDeclare : Ir.DebugValue;
        // An optimizer may have left it naming a value that is made later, or never.
        const ids = Array.from({ length: decoder.operandCount - 4 }, (_, i) => decoder.word(4 + i));
        if (!ids.every((id) => symbols.values[id])) return undefined;
        return module.create(own, VOID, symbols.operands(4), this.position);
      }
      default:
        symbols.values[decoder.resultId] = info.node(op);
        this.offsets.push(decoder.offset);
        return undefined;
    }
  }

  /** Lines and scopes end with their block. */
  endBlock(): void {
    this.site = NO_SITE;
  }

  endFunction(fn: Instruction): void {
    const { defined: scope } = this;
    if (scope)
      fn.position = this.info.positionOf(fn.position, { ...this.info.siteOf(fn.position), scope });
    this.defined = undefined;
  }

  finish(): void {
    const { decoder, values, types, module } = this.symbols;
    for (const offset of this.offsets) {
      decoder.seek(offset);
      const { operands } = values[decoder.resultId] as Instruction;
      for (let i = 4; i < decoder.operandCount; i++) {
        const id = decoder.word(i);
        const type = types[id];
        // What has no value here is a function's own, or a node of a set that was dropped.
        operands.push(
          values[id] ?? (type ? module.typeOperand(type) : this.info.node(Debug.InfoNone)),
        );
      }
    }
  }

  private get info(): DebugInfo {
    const { module } = this.symbols;
    return (module.debug ??= new DebugInfo(module, this.sources as Sources));
  }
}
