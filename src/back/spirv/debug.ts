// Writes a module's debug information: what stands outside functions at once, and lines and scopes as
// the code is written.
import { NOWHERE, type Position } from "../../base/sources.js";
import { Debug, type DebugInfo, debugOpOf, NO_SITE, type Site } from "../../ir/debug.js";
import type { Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { VOID } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { SpirvVersion } from "../../spirv/version.js";
import type { Declarations } from "./declarations.js";
import type { Section } from "./section.js";

/** Where the operands of a DebugGlobalVariable name the variable itself. */
const VARIABLE_OPERAND = 8;

const areSame = (
  a: readonly Instruction[] | undefined,
  b: readonly Instruction[],
  count = b.length,
): boolean => a !== undefined && b.every((operand, i) => i >= count || operand === a[i]);

export class DebugWriter {
  /** What is in force in the block that is being written. */
  private current = NO_SITE;
  /** Of the function that is being written. */
  private own = NO_SITE;

  constructor(
    private readonly declarations: Declarations,
    private readonly debug: DebugInfo,
  ) {}

  /** After the module's globals, which the nodes can name. */
  writeGlobals(): void {
    const { declarations, debug } = this;
    const { sources } = declarations.layout;
    for (const { language, version, file, pieces } of debug.texts) {
      const fileId = file && declarations.wordOf(file);
      sources.begin(Op.Source).word(language).word(version);
      if (fileId) sources.word(fileId);
      if (pieces.length > 0) sources.string(pieces[0]);
      sources.end();
      for (const piece of pieces.slice(1)) sources.begin(Op.SourceContinued).string(piece).end();
    }
    if (debug.nodes.length > 0) this.writeNodes();
  }

  startFunction(head: Section, fn: Instruction): void {
    this.current = NO_SITE;
    this.own = this.debug.siteOf(fn.position);
    this.markLine(head, this.own);
  }

  /** In the first block, after the variables. */
  defineFunction(code: Section, fn: Instruction): void {
    const { scope } = this.own;
    if (!scope) return;
    this.mark(code, fn.position);
    this.put(code, Debug.FunctionDefinition, [scope, fn]);
  }

  /** Lines and scopes hold only to the end of their block. */
  startBlock(): void {
    this.current = NO_SITE;
  }

  /** What has no line or no scope of its own, such as code that a pass added, keeps the last one. */
  mark(code: Section, position: Position): void {
    const site = this.debug.siteOf(position);
    const { scope, inlinedAt } = site.scope ? site : this.current.scope ? this.current : this.own;
    if (scope && (scope !== this.current.scope || inlinedAt !== this.current.inlinedAt)) {
      this.put(code, Debug.Scope, inlinedAt ? [scope, inlinedAt] : [scope]);
      this.current = { ...this.current, scope, inlinedAt };
    }
    const { span } = site;
    if (span && !areSame(this.current.span, span)) {
      this.put(code, Debug.Line, span);
      this.current = { ...this.current, span };
    }
    this.markLine(code, site);
  }

  /** A `DebugDeclare` or a `DebugValue`. */
  instruction(code: Section, { op, operands }: Instruction): void {
    this.put(code, op === Ir.DebugDeclare ? Debug.Declare : Debug.Value, operands);
  }

  /** Tools show the line of an OpLine, so another column is not worth another instruction. */
  private markLine(code: Section, { line }: Site): void {
    if (!line || areSame(this.current.line, line, 2)) return;
    const [file, row, column] = line.map((operand) => this.declarations.wordOf(operand));
    code.put(Op.Line, file, row, column);
    this.current = { ...this.current, line };
  }

  private writeNodes(): void {
    const { declarations, debug } = this;
    const { module, needs, layout } = declarations;
    needs.extensionBefore(SpirvVersion.V1_6, "SPV_KHR_non_semantic_info");
    const globals = new Set(module.globals);
    const entries = module.entryPoints.map(({ fn }) => debug.siteOf(fn.position).scope);
    const none = module.create(Ir.DebugNode, VOID, [module.literal(Debug.InfoNone)], NOWHERE);
    const nodes = [none, ...debug.nodes].filter(
      (node) => debugOpOf(node) !== Debug.EntryPoint || entries.includes(node.operands[1]),
    );
    const waiting = new Set(nodes);
    for (const node of nodes) declarations.define(node);
    for (const node of nodes) {
      const op = debugOpOf(node);
      const variable = op === Debug.GlobalVariable && node.operands[VARIABLE_OPERAND];
      const isGone =
        variable &&
        (variable.op === Op.Variable ? !globals.has(variable) : variable.op === Op.SpecConstantOp);
      const operands = node.operands
        .slice(1)
        .map((each) => (isGone && each === variable ? none : each));
      const looksAhead = operands.some((operand) => waiting.has(operand));
      if (looksAhead) needs.extension("SPV_KHR_relaxed_extended_instruction");
      this.put(layout.globals, op, operands, declarations.wordOf(node), looksAhead);
      waiting.delete(node);
    }
  }

  private put(
    out: Section,
    op: Debug,
    operands: readonly Instruction[],
    id?: number,
    looksAhead = false,
  ): void {
    const { declarations } = this;
    const set = declarations.module.text(Op.ExtInstImport, this.debug.set);
    const words = [
      declarations.typeId(VOID),
      id ?? declarations.newId(),
      declarations.wordOf(set),
      op,
    ];
    for (const operand of operands) words.push(declarations.wordOf(operand));
    out
      .begin(looksAhead ? Op.ExtInstWithForwardRefsKHR : Op.ExtInst)
      .all(words)
      .end();
  }
}
