// Lowers the typed tree to the IR. It takes a program that has no errors, starts at the entry points,
// and leaves only the functions that they can call. A local gets memory only if it needs it, which
// spares the optimizer work and keeps text output close to its source.
import { Fault, unsupported } from "../../../base/diagnostics.js";
import { extended, mapped } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import { Flag, type Instruction } from "../../../ir/instruction.js";
import { addLinkage, leaveWithoutBody } from "../../../ir/linkage.js";
import type { Module } from "../../../ir/module.js";
import { isHandle, pointerTo, RAY_QUERY, type Type, withoutArrays } from "../../../ir/types.js";
import { LinkageType, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import {
  Access,
  type FunctionDefinition,
  isConstantOrSpecialized,
  Kind,
  type Program,
  Role,
  type Variable,
} from "../tree.js";
import { lowerConstant, precisionFlag, type Surroundings } from "./expressions.js";
import { StatementLowering, variableFlags } from "./statements.js";

export interface LoweringOptions {
  /** For text output: named constants stay names. */
  readonly keepsConstants: boolean;
  /** For debugging: every local is a variable. */
  readonly keepsVariables: boolean;
  /** It needs no entry point, exports functions, and imports those that it only declares. */
  readonly isLibrary?: boolean;
}

interface Typed {
  readonly type: Type;
}

/**
 * A function has one instance for each list of argument types. They differ only for handles: an
 * image's format, say, is part of its type in the IR and not of the parameter's.
 */
class Instance {
  callees: Instance[] = [];
  isLowered = false;
  hasLostTree = false;
  isReached = false;

  constructor(
    readonly fn: Instruction,
    readonly definition: FunctionDefinition,
  ) {}

  takes(args: readonly Typed[]): boolean {
    const { operands } = this.fn;
    for (let i = 0; i < args.length; i++) if (operands[i].type !== args[i].type) return false;
    return true;
  }
}

const NO_VARIABLES: readonly Variable[] = [];

const takesHandle = ({ parameters }: FunctionDefinition): boolean =>
  parameters.some(({ type }) => type.holdsHandle);

const storageOfArgument = (type: Type): StorageClass =>
  isHandle(withoutArrays(type)) && type !== RAY_QUERY
    ? StorageClass.UniformConstant
    : StorageClass.Function;

const asArgument = ({ role, type }: Variable): Typed => ({
  type: role !== Role.Reference ? type : pointerTo(type, storageOfArgument(type)),
});

export const refuseLibraryInitializer = (position: Position): never =>
  unsupported("a library has no entry point to run an initializer that is not constant", position);

export class ProgramLowering implements Surroundings {
  readonly keepsConstants: boolean;
  private readonly keepsVariables: boolean;
  private readonly instances = new Map<FunctionDefinition, Instance[]>();
  private statements: StatementLowering | undefined = undefined;
  private current: Instance | undefined = undefined;
  private earlyGlobalCount = 0;

  constructor(
    private readonly module: Module,
    options: LoweringOptions,
  ) {
    this.keepsConstants = options.keepsConstants;
    this.keepsVariables = options.keepsVariables;
  }

  /**
   * Lowers a function before the program is complete, and lets go of its tree. In a huge shader
   * that halves what the collector has to move. It must be no entry point, the functions that it
   * calls must have their parameters, and `globals`, which only grows, their final types.
   */
  lowerEarly(definition: FunctionDefinition, globals: readonly Variable[]): void {
    if (takesHandle(definition)) return;
    while (this.earlyGlobalCount < globals.length) this.declare(globals[this.earlyGlobalCount++]);
    const instance = this.instanceFor(definition, definition.parameters.map(asArgument));
    try {
      this.lower(instance, NO_VARIABLES);
      definition.body = [];
      instance.hasLostTree = true;
    } catch (caught) {
      // It is an error only if the function turns out to be called.
      if (!(caught instanceof Fault)) throw caught;
      instance.fn.blocks = [[]];
      this.statements = undefined;
    }
  }

  finish({ globals, entryPoints, functions }: Program): void {
    const { module } = this;
    const computed = this.defineGlobals(globals);
    const reached: Instance[] = [];
    for (const { definition, name, stage, workgroupSize, modes, varyings } of entryPoints) {
      const instance = this.instanceFor(definition, []);
      if (!instance.isReached) reached.push(instance);
      instance.isReached = true;
      const variables = mapped(varyings, ({ lowered }) => lowered as Instruction);
      const { fn } = instance;
      module.entryPoints.push({ name, stage, fn, varyings: variables, workgroupSize, modes });
    }

    const entryCount = reached.length;
    for (const definition of functions) {
      if (definition.linkage !== LinkageType.Export) continue;
      const instance = this.instanceFor(definition, definition.parameters.map(asArgument));
      if (!instance.isReached) reached.push(instance);
      instance.isReached = true;
    }
    if (entryCount === 0 && computed.length > 0) refuseLibraryInitializer(computed[0].position);

    // The list grows as calls are met.
    for (let i = 0; i < reached.length; i++) {
      const instance = reached[i];
      if (!instance.isLowered) this.lower(instance, i < entryCount ? computed : NO_VARIABLES);
      for (const callee of instance.callees) {
        if (!callee.isReached) reached.push(callee);
        callee.isReached = true;
      }
    }
    // In the order of the source.
    module.functions = [];
    for (const definition of functions) {
      for (const { fn, isReached } of this.instances.get(definition) ?? []) {
        fn.value = definition.control;
        if (isReached && definition.linkage !== undefined) addLinkage(fn, definition.linkage);

        if (isReached) module.functions.push(fn);
      }
    }
  }

  callee(definition: FunctionDefinition, args: readonly Typed[]): Instruction {
    const caller = this.current as Instance;
    const callee = this.instanceFor(definition, args);
    caller.callees = extended(caller.callees, callee);
    return callee.fn;
  }

  private lower(instance: Instance, prologue: readonly Variable[]): void {
    this.current = instance;
    this.statements ??= new StatementLowering(this.module, this, this.keepsVariables);
    const { fn, definition } = instance;
    if (definition.linkage === LinkageType.Import) leaveWithoutBody(this.module, fn);
    else this.statements.function(fn, definition, prologue);

    instance.isLowered = true;
  }

  private instanceFor(definition: FunctionDefinition, args: readonly Typed[]): Instance {
    const known = this.instances.get(definition) ?? [];
    for (const instance of known) if (instance.takes(args)) return instance;
    if (known.length > 0 && known[0].hasLostTree)
      throw new Error(`'${definition.name}' was lowered too early`);
    const instance = new Instance(this.declareFunction(definition, args), definition);
    this.instances.set(definition, extended(known, instance));
    return instance;
  }

  private declareFunction(definition: FunctionDefinition, args: readonly Typed[]): Instruction {
    const { module } = this;
    const { name, result, precision, isPrecise, position } = definition;
    const parameters = mapped(definition.parameters, (declared, i) => {
      const parameter = module.create(Op.FunctionParameter, args[i].type, [], declared.position);
      parameter.name = declared.name;
      parameter.flags = variableFlags(declared);
      if (definition.linkage !== undefined && declared.access & Access.ReadOnly)
        parameter.flags |= Flag.Constant;
      parameter.annotations = declared.annotations;
      return parameter;
    });
    const fn = module.addFunction(name, result, parameters, position);
    fn.flags = precisionFlag(precision, result) | (isPrecise ? Flag.Precise : Flag.None);
    return fn;
  }

  private declare(variable: Variable): Instruction {
    const { name, type, storedType, storage, position } = variable;
    return (variable.lowered = this.module.addGlobal(name, storedType ?? type, storage, position));
  }

  /** Gives those whose initializer has to run. */
  private defineGlobals(globals: readonly Variable[]): Variable[] {
    const { module } = this;
    const computed: Variable[] = [];
    const hasEarlyOnes = this.earlyGlobalCount > 0;
    for (const variable of globals) {
      const { initializer } = variable;
      const global = (hasEarlyOnes && variable.lowered) || this.declare(variable);
      global.flags = variableFlags(variable);
      global.annotations = variable.annotations;
      if (!initializer) continue;
      if (initializer.kind === Kind.Verbatim || isConstantOrSpecialized(initializer)) {
        global.operands.push(lowerConstant(module, initializer));
      } else {
        computed.push(variable);
      }
    }
    if (hasEarlyOnes) module.globals = globals.map(({ lowered }) => lowered as Instruction);
    return computed;
  }
}

export function lowerProgram(module: Module, program: Program, options: LoweringOptions): void {
  new ProgramLowering(module, options).finish(program);
}
