// What a debugger is told of a module. Passes carry it without knowing it: an instruction's position
// stands for a `Site`, so whatever copies the position copies the line and the scope.
import { NOWHERE, type Position, type Sources } from "../base/sources.js";
import { Op, type SourceLanguage } from "../spirv/grammar/enums.generated.js";
import { type Instruction, numberOf } from "./instruction.js";
import type { Module } from "./module.js";
import { Ir } from "./opcodes.js";
import { VOID } from "./types.js";

/** The instructions of NonSemantic.Shader.DebugInfo.100 that are made or looked into. */
export const enum Debug {
  InfoNone = 0,
  CompilationUnit = 1,
  TypeBasic = 2,
  TypePointer = 3,
  TypeArray = 5,
  TypeVector = 6,
  TypeFunction = 8,
  TypeComposite = 10,
  TypeMember = 11,
  GlobalVariable = 18,
  Function = 20,
  LexicalBlock = 21,
  Scope = 23,
  NoScope = 24,
  InlinedAt = 25,
  LocalVariable = 26,
  Declare = 28,
  Value = 29,
  Expression = 31,
  Source = 35,
  FunctionDefinition = 101,
  SourceContinued = 102,
  Line = 103,
  NoLine = 104,
  EntryPoint = 107,
  TypeMatrix = 108,
}

export interface Site {
  /** The operands of an OpLine. */
  readonly line: readonly Instruction[] | undefined;
  /** The operands of a DebugLine: a source, two lines and two columns. */
  readonly span: readonly Instruction[] | undefined;
  /** A function's own position has that function as its scope. */
  readonly scope: Instruction | undefined;
  readonly inlinedAt: Instruction | undefined;
}

export const NO_SITE: Site = {
  line: undefined,
  span: undefined,
  scope: undefined,
  inlinedAt: undefined,
};

/** An OpSource. Its text is in pieces that each fit an instruction. */
export interface SourceText {
  readonly language: SourceLanguage;
  readonly version: number;
  readonly file: Instruction | undefined;
  readonly pieces: string[];
}

export class DebugInfo {
  /** The name of the instruction set, which says its version. */
  set = "NonSemantic.Shader.DebugInfo.100";
  readonly texts: SourceText[] = [];
  /** Types, variables, scopes and the like, in the order in which they are written. */
  readonly nodes: Instruction[] = [];
  private readonly sites = new Map<Position, Site>();

  constructor(
    private readonly module: Module,
    private readonly sources: Sources,
  ) {}

  /** A number stands for its constant, and a string for its OpString. */
  node(op: Debug, ...operands: (Instruction | number | string)[]): Instruction {
    const { module } = this;
    const node = module.create(Ir.DebugNode, VOID, [module.literal(op)], NOWHERE);
    for (const operand of operands) {
      if (typeof operand === "object") node.operands.push(operand);
      else if (typeof operand === "number") node.operands.push(module.uint(operand));
      else node.operands.push(module.text(Op.String, operand));
    }
    this.nodes.push(node);
    return node;
  }

  siteOf(position: Position): Site {
    return this.sites.get(position) ?? NO_SITE;
  }

  /** A position that is `position` in messages, and `site` in a debugger. */
  positionOf(position: Position, site: Site): Position {
    // An expansion without a name is another position for the same place.
    const alias = this.sources.addExpansion("", [position], position);
    this.sites.set(alias, site);
    return alias;
  }
}

export const debugOpOf = (node: Instruction): Debug => numberOf(node.operands[0]);
