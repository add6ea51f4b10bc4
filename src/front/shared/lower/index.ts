// Lowers a checked program to the IR. It starts at the entry points and lowers what they call.
import { Flag, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import {
  type FunctionDefinition,
  isConstantOrSpecialized,
  Kind,
  type Program,
  type Variable,
} from "../tree.js";
import { lowerConstant, precisionFlag, type Surroundings } from "./expressions.js";
import { StatementLowering, variableFlags } from "./statements.js";

export interface LoweringOptions {
  /** For text output: named constants stay names. */
  readonly keepsConstants: boolean;
  /** For debugging: every local is a variable. */
  readonly keepsVariables: boolean;
}

/**
 * A function has one instance for each list of argument types. They differ only for handles: an
 * image's format, say, is part of its type in the IR and not of the parameter's.
 */
class Instances implements Surroundings {
  readonly byDefinition = new Map<FunctionDefinition, Instruction[]>();
  /** In the order in which they were first called. */
  readonly all: { fn: Instruction; definition: FunctionDefinition }[] = [];

  constructor(
    private readonly module: Module,
    readonly keepsConstants: boolean,
  ) {}

  instance(definition: FunctionDefinition, args: readonly Instruction[]): Instruction {
    let instances = this.byDefinition.get(definition);
    if (!instances) this.byDefinition.set(definition, (instances = []));
    for (const fn of instances) {
      if (fn.operands.every(({ type }, i) => type === args[i].type)) return fn;
    }

    const { name, result, precision, isPrecise, position } = definition;
    const parameters = definition.parameters.map((declared, i) => {
      const parameter = this.module.create(
        Op.FunctionParameter,
        args[i].type,
        [],
        declared.position,
      );
      parameter.name = declared.name;
      parameter.flags = variableFlags(declared);
      parameter.annotations = declared.annotations;
      return parameter;
    });
    const fn = this.module.addFunction(name, result, parameters, position);
    fn.flags = precisionFlag(precision, result) | (isPrecise ? Flag.Precise : Flag.None);
    fn.value = definition.control;
    instances.push(fn);
    this.all.push({ fn, definition });
    return fn;
  }
}

/** Declares the globals, and gives those whose initializer has to run. */
function declareGlobals(module: Module, globals: readonly Variable[]): Variable[] {
  const computed: Variable[] = [];
  for (const variable of globals) {
    const { name, type, storedType, storage, initializer, position } = variable;
    const global = module.addGlobal(name, storedType ?? type, storage, position);
    global.flags = variableFlags(variable);
    global.annotations = variable.annotations;
    variable.lowered = global;
    if (!initializer) continue;
    if (initializer.kind === Kind.Verbatim || isConstantOrSpecialized(initializer)) {
      global.operands.push(lowerConstant(module, initializer));
    } else {
      computed.push(variable);
    }
  }
  return computed;
}

export function lowerProgram(module: Module, program: Program, options: LoweringOptions): void {
  const computed = declareGlobals(module, program.globals);
  const instances = new Instances(module, options.keepsConstants);
  for (const { definition, name, stage, workgroupSize, modes, varyings } of program.entryPoints) {
    const fn = instances.instance(definition, []);
    const variables = varyings.map(({ lowered }) => lowered as Instruction);
    module.entryPoints.push({ name, stage, fn, varyings: variables, workgroupSize, modes });
  }

  const entryCount = instances.all.length;
  const lowering = new StatementLowering(module, instances, options.keepsVariables);
  // The list grows as calls are met.
  for (let i = 0; i < instances.all.length; i++) {
    const { fn, definition } = instances.all[i];
    lowering.function(fn, definition, i < entryCount ? computed : []);
  }
  // In the order of the source.
  module.functions = [];
  for (const definition of program.functions) {
    for (const fn of instances.byDefinition.get(definition) ?? []) module.functions.push(fn);
  }
}
