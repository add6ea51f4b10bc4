// The state of checking one file.
import type { Approximation } from "../../../base/approximations.js";
import { type Details, type Diagnostics, fail, Fault } from "../../../base/diagnostics.js";
import { NOWHERE, type Position } from "../../../base/sources.js";
import { Module } from "../../../ir/module.js";
import type { Type } from "../../../ir/types.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { TreeBuilder } from "../../shared/tree-builder.js";
import {
  type Expression,
  type FunctionDefinition,
  Precision,
  Role,
  type Statement,
  StatementKind,
  Variable,
} from "../../shared/tree.js";
import type { HlslOptions } from "../options.js";
import { Layouts } from "../resources/layouts.js";
import { ResourceTable } from "../resources/table.js";
import { StageState } from "../stages/state.js";
import type { Assignments } from "../syntax/assignments.js";
import { TypeTable } from "../type-table.js";
import { type HlslType, innermost } from "../types.js";
import type { UserFunction } from "./functions.js";
import { Postponed } from "./postponed.js";
import { Entity, type Meaning, Scope } from "./scope.js";
import { Steps, Typed } from "./typed.js";

/** The function whose body is being checked. */
export interface Frame {
  readonly fn: UserFunction;
  self: (() => Typed) | undefined;
  loops: number;
  switches: number;
  /** It has a `return` or a `discard`. */
  returns: boolean;
}

/** The code of a fault that follows from an earlier one, and is not reported. */
export const CONSEQUENCE = "";

/** These are no errors in code that the entry point never runs. */
const ONLY_IF_REACHED = ["unsupported-feature", "wrong-stage", "invalid-atomic"];

export class Context {
  readonly module = new Module();
  readonly tree = new TreeBuilder(this.module);
  readonly types: TypeTable;
  readonly layouts: Layouts;
  readonly resources: ResourceTable;
  readonly stage: StageState;

  readonly globalScope = new Scope(undefined, true);
  readonly globals: Variable[] = [];
  readonly definitions: FunctionDefinition[] = [];
  readonly userFunctions: UserFunction[] = [];
  /** What initializes static variables, before the entry point's own code. */
  readonly prologue: Statement[] = [];
  readonly postponed: Postponed = new Postponed(this);

  scope = this.globalScope;
  /** Where statements go. */
  block = this.prologue;
  frame: Frame | undefined = undefined;
  /** The `order` of the last declaration that can be seen. */
  horizon = Infinity;
  declarationCount = 0;
  /** Templates being instantiated inside one another. */
  templateDepth = 0;
  templateInstances = 0;
  callDepth = 0;
  /** False while the functions that the entry point does not call are checked. */
  isReachable = true;
  /** False in the operand of `sizeof` or `__decltype`. */
  isEvaluated = true;
  /** Some function assigns a resource to an output parameter, so no argument is sure to last. */
  hasResourceOutputs = false;
  /** Some texel offset or interpolated input is not known until calls are inlined. */
  needsOptimizer = false;
  /** Some namespace's names are seen outside it, so a call may have overloads in several scopes. */
  importsNamespaces = false;
  usesPrecise = false;
  usesNonUniform = false;

  private readonly faults: Fault[] = [];

  constructor(
    readonly options: HlslOptions,
    readonly diagnostics: Diagnostics,
    readonly everAssigned: Assignments,
    /** The warnings that the file has had. */
    private readonly warned: Set<string>,
  ) {
    this.types = new TypeTable(this.module, options.has16BitTypes);
    this.layouts = new Layouts(this.module, options);
    this.resources = new ResourceTable(this);
    this.stage = new StageState(this);
  }

  /** The horizon for code that is written here, and checked later. */
  get horizonHere(): number {
    return Math.min(this.horizon, this.declarationCount);
  }

  get hasErrors(): boolean {
    return this.faults.length > 0;
  }

  /** At the position that the tree is being built for. */
  fail(code: string, message: string, details?: Details): never {
    return fail(code, message, this.tree.position, details);
  }

  warn(code: string, message: string, position = this.tree.position): void {
    if (this.isNews(message, position)) this.diagnostics.warning(code, message, position);
  }

  inexact(name: Approximation, difference: string, position: Position, exactWay?: string): void {
    if (this.isNews(name, position)) this.diagnostics.inexact(name, difference, position, exactWay);
  }

  /** A body can be checked several times. */
  private isNews(message: string, position: Position): boolean {
    const { warned } = this;
    const { size } = warned;
    return warned.add(`${position} ${message}`).size > size;
  }

  recover(caught: unknown): void {
    if (!(caught instanceof Fault) || caught.code === "limit-exceeded") throw caught;
    if (this.postponed.interrupts(caught)) throw caught;
    if (this.isReachable || !ONLY_IF_REACHED.includes(caught.code)) this.faults.push(caught);
  }

  /** Functions are checked as they are called, and their errors are put back in source order. */
  reportErrors(): void {
    const { diagnostics } = this;
    if (!this.hasErrors) return diagnostics.check();
    const placeOf = ({ position }: Fault): number => {
      const location = position === NOWHERE ? undefined : diagnostics.sources.locate(position);
      return location ? location.source.base + location.offset : Number.MAX_SAFE_INTEGER;
    };
    const distinct = new Map(this.faults.map((f) => [`${f.position} ${f.message}`, f]));
    const faults = [...distinct.values()].filter(({ code }) => code !== CONSEQUENCE);
    for (const fault of faults.sort((a, b) => placeOf(a) - placeOf(b))) diagnostics.report(fault);
    diagnostics.check();
  }

  declare(name: string, position: Position, meaning: Meaning, scope = this.scope): void {
    if (name === "") return;
    const earlier = scope.own(name);
    // As in C++, a variable may take the name of a struct, and a typedef may be repeated.
    const old = earlier?.meaning;
    const isAllowed =
      !old ||
      old.kind === Entity.Broken ||
      (old.kind === Entity.Type &&
        (meaning.kind === Entity.Type ? meaning.type === old.type : old.type.name === name));
    if (!isAllowed) {
      fail("redeclaration", `'${name}' is already declared`, position, {
        notes: [{ message: "the earlier declaration is here", position: earlier?.position }],
      });
    }
    scope.set(name, meaning, position, scope.isNamespace ? ++this.declarationCount : 0);
  }

  within<T>(scope: Scope, work: () => T, horizon = this.horizon): T {
    const { scope: outer, horizon: outerHorizon } = this;
    this.scope = scope;
    this.horizon = horizon;
    try {
      return work();
    } finally {
      this.scope = outer;
      this.horizon = outerHorizon;
    }
  }

  /** Runs `work` with statements going to `block`. */
  into(block: Statement[], work: () => void): Statement[] {
    const outer = this.block;
    this.block = block;
    try {
      work();
    } finally {
      this.block = outer;
    }
    return block;
  }

  /** Runs the statements that `work` makes only if the condition holds. */
  onlyIf(condition: Expression, work: () => void): void {
    const then = this.into([], work);
    const { position } = this.tree;
    this.block.push({
      kind: StatementKind.If,
      condition,
      then,
      otherwise: [],
      hints: [],
      position,
    });
  }

  evaluate(expression: Expression): void {
    this.block.push({ kind: StatementKind.Evaluate, expression, position: expression.position });
  }

  variable(role: Role, name: string, type: HlslType, storage = StorageClass.Function): Variable {
    const variable = new Variable(role, name, type.ir, storage, this.tree.position);
    const leaf = innermost(type);
    if (leaf.scalar.isRelaxed) variable.precision = Precision.Medium;
    if (leaf.holdsPrecise) this.usesPrecise = variable.isPrecise = true;
    return variable;
  }

  global(name: string, type: Type, storage: StorageClass): Variable {
    const variable = new Variable(Role.Global, name, type, storage, this.tree.position);
    this.globals.push(variable);
    return variable;
  }

  /** Memory for one expression, declared ahead of the statement that is being checked. */
  temporary(name: string, type: Type): Expression {
    const { position } = this.tree;
    const variable = new Variable(Role.Local, name, type, StorageClass.Function, position);
    this.block.push({ kind: StatementKind.Declare, variable, initializer: undefined, position });
    return this.tree.variable(variable);
  }

  steps(): Steps {
    return new Steps(this.tree);
  }

  /** A call that gives nothing. */
  effect(node = this.tree.sequence([])): Typed {
    return new Typed(this.types.void, node);
  }
}
