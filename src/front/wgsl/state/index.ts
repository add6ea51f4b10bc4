// The state of checking one module: scopes, what is enabled, and the function at hand. It takes what
// the later folders work out, and leaves that in the records of model.ts for the analysis and for
// lowering. It calls none of them, so that all of them can use it.
import { type Diagnostics, fail, Fault } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { Hazard } from "../../../ir/evaluate/index.js";
import type { Scalar } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import type { Member, Type } from "../../../ir/types.js";
import { collectiveNamed } from "../../../ir/uniformity.js";
import { TreeBuilder } from "../../shared/tree-builder.js";
import type { Expression } from "../../shared/tree.js";
import type { Extension, LanguageFeature } from "../features.js";
import { comesAfter } from "../syntax/includes.js";
import { ABSTRACT_INT } from "../types/abstract.js";
import { typeName, Types } from "../types/index.js";
import {
  type Binding,
  type CollectiveCall,
  type Io,
  Phase,
  type Severities,
  type ShaderStage,
  type Use,
  type UserFunction,
} from "./model.js";

export interface Settings {
  /** The optional language features that may be used. Default: all. */
  readonly features: readonly string[] | undefined;
  /** By name or by id. */
  readonly overrides: Readonly<Record<string, number | bigint | boolean>> | undefined;
  /** Whether the other overrides become constants too, with their defaults. */
  readonly freezesOverrides: boolean;
  /** False where it is only checked and reflected, which a module of functions alone can be. */
  readonly hasOutput: boolean;
  /** Whether the module stays WGSL, so that it can keep what only WGSL can say. */
  readonly staysWgsl: boolean;
  /** Whether the output is text, which keeps the names of constants. */
  readonly keepsConstants: boolean;
}

/** Ends the check of something that uses a broken declaration, whose error is reported already. */
export class Cascade extends Error {}

export class Checker {
  readonly tree: TreeBuilder;
  readonly types: Types;
  readonly globals = new Map<string, Binding>();
  readonly enabled = new Set<Extension>();
  readonly required = new Set<string>();
  /** By spelling. Shaders use the same few again and again. */
  readonly literals = new Map<string, { readonly type: Type; readonly value: Scalar }>();
  readonly memberIo = new Map<Member, Io>();
  readonly collectives = new Map<Expression, CollectiveCall>();
  /** The loads from textures that the shader may write. */
  readonly changingTexels = new Set<Expression>();
  /** The module-scope declarations that are being checked, outermost first. */
  readonly trail: Binding[] = [];
  /** Overrides by their `@id`. */
  readonly overrideIds = new Map<number, Binding>();
  /** Variables at module scope that hold overrides which SPIR-V cannot specialize. */
  readonly computedOverrides: Binding[] = [];
  /** By declaration: what to report if a chosen entry point reaches it. */
  readonly postponed = new Map<Binding, () => void>();
  /** The sizes that were computed from the values of overrides. A type has only the number. */
  readonly overriddenSizes = new Set<number>();
  /** For each variable of a buffer type: its type in memory. */
  readonly bufferWords = new Map<Binding, Type>();

  /** None at module scope. */
  fn: UserFunction | undefined = undefined;
  moduleSeverities: Severities = { derivative_uniformity: "error", subgroup_uniformity: "error" };
  severities = this.moduleSeverities;
  /** The declaration at module scope that is being checked, or whose body is. */
  owner: Binding | undefined = undefined;
  hasOverrides = false;
  /**
   * In an operand that `&&` or `||` skips: the phase that decides so, from which on nothing there is
   * evaluated. Elsewhere it is `Phase.Runtime`.
   */
  skippedFrom = Phase.Runtime;
  /** Of the operation whose tree is being built, for the errors in folding it. */
  foldingPhase = Phase.Const;
  /** See `TranslationUnit`. */
  suspects: ReadonlySet<string> | undefined = undefined;
  /** Counts cascades too. */
  failures = 0;
  /** Whether some function has a pointer parameter. */
  passesPointers = false;
  /** Whether the IR is whole only once every pointer has been traced to its variable. */
  needsTracing = false;

  depth = 0;
  private readonly locals = new Map<string, Binding | undefined>();
  private readonly reported = new Set<string>();
  private readonly declared: Binding[] = [];

  constructor(
    readonly module: Module,
    readonly diagnostics: Diagnostics,
    readonly settings: Settings,
  ) {
    this.types = new Types(module);
    this.tree = new TreeBuilder(module, (hazard, _, type) => this.onHazard(hazard, type));
  }

  /** The tree builder, set to a position. */
  at(position: Position): TreeBuilder {
    this.tree.position = position;
    return this.tree;
  }

  report(caught: unknown): void {
    this.failures++;
    this.skippedFrom = Phase.Runtime;
    if (caught instanceof Cascade) return;
    // A struct's fault is met again by each entry point or variable that uses the struct.
    if (caught instanceof Fault) {
      const key = `${caught.position} ${caught.message}`;
      if (this.reported.has(key)) return;
      this.reported.add(key);
    }
    this.diagnostics.report(caught);
  }

  attempt(work: () => void): void {
    try {
      work();
    } catch (caught) {
      this.report(caught);
    }
  }

  /** Runs `report` later, and only if a chosen entry point reaches what is being checked. */
  postpone(report: () => void): void {
    const { owner, postponed } = this;
    // A later error may only follow from the first.
    if (owner && !postponed.has(owner)) postponed.set(owner, report);
  }

  /** Refuses a value that is known in `phase`. For that of an override, the caller must go on. */
  refuseValue(code: string, message: string, position: Position, phase: Phase): void {
    if (phase !== Phase.Override) fail(code, message, position);
    this.postpone(() => fail(code, message, position));
  }

  /** An error in computing a constant, which is none where the constant is not computed. */
  evaluationError(message: string, position: Position, phase: Phase): void {
    const evaluatedIn = phase === Phase.Override ? phase : Phase.Const;
    if (evaluatedIn < this.skippedFrom)
      this.refuseValue("invalid-constant", message, position, phase);
  }

  phaseOfSize(size: number): Phase {
    return this.overriddenSizes.has(size) ? Phase.Override : Phase.Const;
  }

  lookUp(name: string): Binding | undefined {
    return (this.fn && this.locals.get(name)) ?? this.globals.get(name);
  }

  visibleNames(): string[] {
    const locals = this.fn ? this.declared.map(({ name }) => name) : [];
    return [...locals, ...this.globals.keys()];
  }

  enterScope(): void {
    this.depth++;
  }

  /** Leaves scopes until `depth` are left. */
  leaveScopes(depth: number): void {
    const { declared } = this;
    while (declared.length > 0 && declared[declared.length - 1].depth > depth) {
      const { name, shadowed } = declared.pop() as Binding;
      this.locals.set(name, shadowed);
    }
    this.depth = depth;
  }

  declareLocal(binding: Binding): void {
    const shadowed = this.locals.get(binding.name);
    if (shadowed?.depth === this.depth) return this.redeclared(binding, shadowed);
    binding.depth = this.depth;
    binding.shadowed = shadowed;
    this.locals.set(binding.name, binding);
    this.declared.push(binding);
    this.diagnostics.observer?.declared(binding.name, binding.position, binding);
  }

  /** Notes that a `continue` jumps over the later declarations of the current scope. */
  markSkipped(jump: Position): void {
    const { declared, depth } = this;
    for (let i = declared.length - 1; i >= 0 && declared[i].depth === depth; i--) {
      if (comesAfter(this.diagnostics.sources, declared[i].position, jump))
        declared[i].skippedBy = jump;
    }
  }

  redeclared(again: Pick<Binding, "name" | "position">, first: { position: Position }): void {
    this.failures++;
    this.diagnostics.error("redefinition", `'${again.name}' is already declared`, again.position, {
      notes: [{ message: "it is first declared here", position: first.position }],
    });
  }

  /** Notes how the function uses a variable of the module's or a pointer parameter. */
  use(root: Binding, use: Use, position: Position): void {
    const { uses } = this.fn as UserFunction;
    const known = uses.get(root);
    if (known) known.use |= use;
    else uses.set(root, { use, position });
  }

  /** Notes that a node does the work of a built-in function, if that needs uniformity. */
  noteCollective(node: Expression, name: string, position: Position): void {
    const facts = collectiveNamed(name);
    if (!facts) return;
    const severity = facts.rule ? this.severities[facts.rule] : "error";
    this.collectives.set(node, { caller: this.fn, name, position, facts, severity });
  }

  restrict(what: string, stages: readonly ShaderStage[], position: Position): void {
    this.fn?.restrictions.push({ what, stages, position });
  }

  needExtension(name: Extension, what: string, position: Position): void {
    if (this.enabled.has(name)) return;
    const hint = `add 'enable ${name};' at the top of the file`;
    fail("missing-extension", `${what} needs the extension '${name}'`, position, { hint });
  }

  hasFeature(name: LanguageFeature): boolean {
    const { features } = this.settings;
    return !features || features.includes(name) || this.required.has(name);
  }

  needFeature(name: LanguageFeature, what: string, position: Position): void {
    if (this.hasFeature(name)) return;
    const message = `${what} needs the language feature '${name}', which 'wgslFeatures' leaves out`;
    fail("missing-feature", message, position);
  }

  private onHazard(hazard: Hazard, type: Type): void {
    // Concrete integers wrap, at compile time too.
    if (hazard === Hazard.Wrapped && type.scalar !== ABSTRACT_INT) return;
    const problem =
      hazard === Hazard.Wrapped
        ? "overflows"
        : hazard === Hazard.NotFinite
          ? "is not a finite"
          : "is not a defined";
    this.evaluationError(
      `the result ${problem} ${typeName(type.scalar)}`,
      this.tree.position,
      this.foldingPhase,
    );
  }
}
