// The state of checking one file. The files of this folder are records and tables: they take what
// the checker has worked out, and call nothing outside the folder, so every other file can use them.
import { type Diagnostics, fail, Fault } from "../../../base/diagnostics.js";
import { NOWHERE, type Position } from "../../../base/sources.js";
import type { Stage } from "../../../base/stage.js";
import type { Type } from "../../../ir/types.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import {
  type Expression,
  type FunctionDefinition,
  Precision,
  Role,
  rootVariable,
  type Statement,
  StatementKind,
  Variable,
} from "../../shared/tree.js";
import type { HlslOptions } from "../options.js";
import type { Assignments } from "../syntax/assignments.js";
import type { ConstantBlock } from "./constant-block.js";
import { ResourceTable } from "./resources.js";
import { type Declared, Entity, type Meaning, Scope } from "./scope.js";
import { StageState } from "./stage.js";
import { Steps, Typed } from "./typed.js";
import { type HlslType, innermost } from "./types.js";
import { Unit } from "./unit.js";
import type { UserFunction } from "./user-function.js";

/** The function whose body is being checked. */
export interface Frame {
  readonly fn: UserFunction;
  self: (() => Typed) | undefined;
  /** What it declares before all else. */
  readonly hoisted: Statement[];
  loops: number;
  switches: number;
  /** It has a `return` or a `discard`. */
  returns: boolean;
}

/** The code of a fault that follows from an earlier one, and is not reported. */
export const CONSEQUENCE = "";

/** These are no errors in code that the entry point never runs. */
const ONLY_IF_REACHED = ["unsupported-feature", "wrong-stage", "invalid-atomic"];

export const UNDEFINED_FUNCTION = "undefined-function";

/** After a syntax error, these say only that something is missing from the tree. */
const FROM_ANY_GAP = [
  UNDEFINED_FUNCTION,
  "missing-entry-point",
  "missing-return",
  "nested-function",
];
/** These do, if they are about a name that was skipped. */
const FROM_LOST_NAME = ["undeclared-identifier", "unknown-member", "no-matching-overload"];

function followsFromGap({ code, message }: Fault, suspects: ReadonlySet<string>): boolean {
  if (!FROM_LOST_NAME.includes(code)) return FROM_ANY_GAP.includes(code);
  return suspects.has(/(\w+)'/.exec(message)?.[1] ?? "");
}

/** Writes to a part of a variable that stands for several others. */
export type Redirection = (place: Expression, value: Expression) => Expression;

/** A global's initializer that waits for a function's body: see check/postponed.ts. */
interface Postponed {
  /** How many statements of the prologue come before its own. */
  readonly turn: number;
  readonly work: () => void;
}

export class Context extends Unit {
  readonly resources = new ResourceTable(this);
  /** That of the entry point which is being checked. */
  private stageState: StageState;
  /** How often code has asked for `stage`. Code that never does suits every entry point. */
  stageUses = 0;
  redirections: Map<Variable, Redirection> | undefined = undefined;
  /** The types of `vk::ext_type`, by the user's number. */
  numberedTypes: Map<number, HlslType> | undefined = undefined;

  readonly globalScope = new Scope(undefined, true);
  /** Every `cbuffer` and `tbuffer`, and `$Globals`. */
  readonly constantBlocks: ConstantBlock[] = [];
  /** The `cbuffer` whose braces are open. */
  openBlock: ConstantBlock | undefined = undefined;
  looseGlobals: ConstantBlock | undefined = undefined;
  readonly definitions: FunctionDefinition[] = [];
  readonly userFunctions: UserFunction[] = [];
  /** What initializes static variables, before the entry point's own code. */
  readonly prologue: Statement[] = [];
  /** Undefined once the whole file is declared. */
  postponed: Postponed[] | undefined = [];
  /** Whether a function without a body only means that what is being checked comes too early. */
  mayPostpone = false;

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

  /** True under a constant condition that does not hold. */
  isDead = false;
  /** False in the operand of `sizeof` or `__decltype`. */
  isEvaluated = true;
  /** Some function assigns a resource to an output parameter, so no argument is sure to last. */
  hasResourceOutputs = false;
  /** What some variable is depends on whether any function assigns to it, even one that is never called. */
  heedsAssignments = false;
  /** Some texel offset or interpolated input is not known until calls are inlined. */
  needsOptimizer = false;
  /** Some namespace's names are seen outside it, so a call may have overloads in several scopes. */
  importsNamespaces = false;
  usesPrecise = false;
  usesNonUniform = false;

  /** See `FileSyntax`. */
  suspects: ReadonlySet<string> | undefined = undefined;

  private readonly faults: Fault[] = [];

  constructor(
    options: HlslOptions,
    diagnostics: Diagnostics,
    warned: Set<string>,
    readonly everAssigned: Assignments,
    stages: readonly Stage[],
  ) {
    super(options, diagnostics, warned);
    this.stageState = new StageState(this, stages[0], stages);
  }

  get stage(): StageState {
    this.stageUses++;
    return this.stageState;
  }

  set stage(state: StageState) {
    this.stageState = state;
  }

  redirection(place: Expression): Redirection | undefined {
    return this.redirections?.get(rootVariable(place) as Variable);
  }

  /** The horizon for code that is written here, and checked later. */
  get horizonHere(): number {
    return Math.min(this.horizon, this.declarationCount);
  }

  get hasErrors(): boolean {
    return this.faults.length > 0;
  }

  recover(caught: unknown): void {
    if (!(caught instanceof Fault) || caught.code === "limit-exceeded") throw caught;
    if (this.mayPostpone && caught.code === UNDEFINED_FUNCTION) throw caught;
    if (this.isReachable || !ONLY_IF_REACHED.includes(caught.code)) this.faults.push(caught);
    // In another stage, the rest of the statement would be checked.
    else if (caught.code === "wrong-stage") this.options.reuse?.distrust(caught.position);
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
    const { suspects } = this;
    const faults = [...distinct.values()].filter(
      (fault) => fault.code !== CONSEQUENCE && !(suspects && followsFromGap(fault, suspects)),
    );
    for (const fault of faults.sort((a, b) => placeOf(a) - placeOf(b))) diagnostics.report(fault);
    diagnostics.check();
  }

  /**
   * Lets go of the declarations. V8 makes a few of a large shader's records in old memory, and each
   * leads here, so a dead one would keep them all alive until a full collection.
   */
  close(): void {
    this.globalScope.clear();
    this.userFunctions.length = this.definitions.length = 0;
  }

  declare(name: string, position: Position, meaning: Meaning, scope = this.scope): void {
    if (name === "") return;
    this.checkUndeclared(name, position, scope, meaning);
    scope.set(name, meaning, position, scope.isNamespace ? ++this.declarationCount : 0);
    this.diagnostics.observer?.declared(name, position, scope.own(name) as Declared);
  }

  checkUndeclared(name: string, position: Position, scope: Scope, meaning?: Meaning): void {
    const earlier = scope.own(name);
    // As in C++, a variable may take the name of a struct, and a typedef may be repeated.
    const old = earlier?.meaning;
    const isAllowed =
      !old ||
      old.kind === Entity.Broken ||
      (old.kind === Entity.Type &&
        (meaning?.kind === Entity.Type ? meaning.type === old.type : old.type.name === name));
    if (!isAllowed) {
      fail("redeclaration", `'${name}' is already declared`, position, {
        notes: [{ message: "the earlier declaration is here", position: earlier?.position }],
      });
    }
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

  /** For code that runs only if `condition` has this truth. Gives the `isDead` to go back to. */
  enterArm({ value }: Expression, truth: boolean): boolean {
    const { isDead } = this;
    if (value !== undefined && Boolean(value) !== truth) this.isDead = true;
    return isDead;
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
    if (leaf.needs) this.need(leaf.needs);
    if (leaf.holdsPrecise) this.usesPrecise = variable.isPrecise = true;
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
