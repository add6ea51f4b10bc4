// All that a printer needs to know about a module that has been lowered for its target.
import { mapped } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { EntryPoint } from "../../../ir/module.js";
import { reachableFrom } from "../../../ir/walk.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";
import type { TextTarget } from "../target.js";
import { Inlining } from "./inlining.js";
import { Names } from "./names.js";
import { type Statement, StatementRecovery } from "./statements.js";
import { isDeclaredOutside, type Mentions, Usage } from "./usage.js";

export interface Analysis {
  readonly target: TextTarget;
  readonly usage: Usage;
  readonly inlining: Inlining;
  readonly names: Names;
  /** The named constants and specialization constants to declare, in source order. */
  readonly constants: readonly Instruction[];
  /** The global variables to declare, in the module's order. */
  readonly variables: readonly Instruction[];
  /** By entry point's function: the resources that it uses, and that no printed code mentions. */
  readonly unmentioned: ReadonlyMap<Instruction, readonly Instruction[]>;
  readonly colourSwizzles: ReadonlySet<Position>;
  /** The statements of each function, callees first. */
  readonly bodies: ReadonlyMap<Instruction, Statement[]>;
}

const isInterface = ({ op, type }: Instruction): boolean =>
  op === Op.SpecConstant ||
  (op === Op.Variable &&
    type.storage !== StorageClass.Private &&
    type.storage !== StorageClass.Workgroup);

function unmentionedBy(
  context: TextContext,
  entry: EntryPoint,
  mentions: ReadonlyMap<Instruction, Set<Instruction>>,
): Instruction[] {
  const { module, changes } = context;
  const printed = new Set([entry.fn]);
  for (const each of printed) for (const named of mentions.get(each) ?? []) printed.add(named);
  const missing = module.globals.filter(
    (global) => !printed.has(global) && context.canDeclare(global),
  );
  if (missing.length === 0) return missing;
  const { globals } = reachableFrom(module, [entry.fn]);
  return missing.filter(
    (resource) => globals.includes(resource) || changes.isDeclaredUse(entry, resource),
  );
}

/**
 * `reserved` are names that no global may have, though a local may. `handedOn` has the globals that
 * each function gives to its callees, in a target where they are parameters.
 */
export function analyse(
  context: TextContext,
  reserved: readonly string[] = [],
  handedOn?: ReadonlyMap<Instruction, readonly Instruction[]>,
): Analysis {
  const { module, target, options, kept, fixedNames } = context;
  const entries = mapped(module.entryPoints, ({ fn }) => fn);
  const functions =
    module.functions.length === 1 ? module.functions : reachableFrom(module, entries).functions;
  const usage = new Usage(module, target.functionOf);
  const inlining = new Inlining(module, usage, target);
  const recovery = new StatementRecovery(usage, inlining, target);
  const bodies = new Map<Instruction, Statement[]>();
  const mentioned = new Set(kept);
  const builtIns = new Set(reserved);
  const mentions = mapped(functions, (fn): Mentions => {
    const own = usage.count(fn);
    for (const global of handedOn?.get(fn) ?? []) own.declarations.add(global);
    inlining.analyse(fn);
    bodies.set(fn, recovery.function(fn));
    for (const declared of own.declarations) mentioned.add(declared);
    for (const name of own.builtIns) builtIns.add(name);
    return own;
  });

  const unmentioned = new Map<Instruction, Instruction[]>();
  const byFunction = new Map(mapped(functions, (fn, i) => [fn, mentions[i].declarations]));
  for (const entry of module.entryPoints) {
    const resources = unmentionedBy(context, entry, byFunction);
    unmentioned.set(entry.fn, resources);
    for (const resource of resources) {
      mentioned.add(resource);
      byFunction.get(entry.fn)?.add(resource);
    }
  }

  const variables = module.globals.filter((variable) => mentioned.has(variable));
  for (const { operands } of variables) {
    if (operands.length > 0 && isDeclaredOutside(operands[0])) mentioned.add(operands[0]);
  }
  const constants = [...mentioned]
    .filter(({ op }) => op === Op.Constant || op === Op.SpecConstant)
    .sort((a, b) => a.position - b.position || a.index - b.index);

  // The first to ask for a name gets it.
  const names = new Names(module, target, builtIns, options.minify === true);
  for (const [named, name] of fixedNames) names.fix(named, name);
  for (const fn of entries) names.nameGlobal(fn, true);
  for (const struct of context.openStructs) names.nameAsGlobals(struct);
  for (const declared of constants.concat(variables, module.globals)) {
    if (isInterface(declared)) names.nameGlobal(declared, true, context.wantedNames.get(declared));
  }
  for (const declared of constants.concat(variables, module.functions)) {
    names.nameGlobal(declared, false);
  }
  // Any function may spell a constant that has a shared part, or a type that has a named size.
  for (const declared of kept) if (declared.op === Op.Constant) names.keepVisible(declared);
  for (const { countValue } of module.arrayTypes()) if (countValue) names.keepVisible(countValue);
  functions.forEach((fn, i) => {
    names.nameLocals(fn, bodies.get(fn) as Statement[], mentions[i], entries.includes(fn));
  });
  const { colourSwizzles } = module;
  return {
    target,
    usage,
    colourSwizzles,
    inlining,
    names,
    constants,
    variables,
    unmentioned,
    bodies,
  };
}
