// Entry points and their modes name what is declared after them, so they are read last.
import { fail } from "../../base/diagnostics.js";
import { NOWHERE } from "../../base/sources.js";
import { allStages, type Stage } from "../../base/stage.js";
import { bodyOf, type Instruction, numberOf, type Value } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { EXECUTION_MODELS } from "../../ir/stages.js";
import { TypeKind } from "../../ir/types.js";
import { reachableFrom, walk } from "../../ir/walk.js";
import {
  ExecutionMode,
  ExecutionModel,
  Op,
  OperandKind,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { enumerantTable } from "../../spirv/grammar/grammar.js";
import type { Symbols } from "./symbols.js";

const VENDOR_STAGES: Partial<Record<ExecutionModel, Stage>> = {
  [ExecutionModel.TaskNV]: "task",
  [ExecutionModel.MeshNV]: "mesh",
};

const isVarying = ({ type }: Instruction): boolean =>
  type.storage === StorageClass.Input || type.storage === StorageClass.Output;

const hasWorkgroups = (stage: Stage): boolean =>
  stage === "compute" || stage === "task" || stage === "mesh";

function readEntryPoint(symbols: Symbols): void {
  const { decoder, module, values } = symbols;
  const model: ExecutionModel = decoder.word(0);
  const stage =
    allStages().find((each) => EXECUTION_MODELS[each] === model) ?? VENDOR_STAGES[model];
  if (!stage) {
    const name = enumerantTable(OperandKind.ExecutionModel).get(model)?.name;
    symbols.unsupported(`the execution model ${name}`);
  }
  const fn = values[decoder.word(1)] as Instruction;
  const entry: EntryPoint = {
    name: decoder.string(2),
    stage,
    fn,
    varyings: [...new Set(symbols.operands(3).filter(isVarying))],
    workgroupSize: undefined,
    modes: [],
  };
  if (VENDOR_STAGES[model]) entry.model = model;
  module.entryPoints.push(entry);
}

function readMode(symbols: Symbols): void {
  const { decoder, module, values } = symbols;
  const entries = module.entryPoints.filter(({ fn }) => fn === values[decoder.word(0)]);
  const mode: ExecutionMode = decoder.word(1);
  const operands = symbols.operands(2);
  for (const entry of entries) {
    if (mode === ExecutionMode.LocalSize) {
      entry.workgroupSize = operands.map((size) => module.uint(numberOf(size)));
    } else if (mode === ExecutionMode.LocalSizeId) {
      entry.workgroupSize = operands;
    } else {
      entry.modes.push({ mode, operands });
    }
  }
}

function componentsOf(module: Module, size: Instruction): Instruction[] {
  const { op, type, operands, value, position } = size;
  if (type.count !== 3 || type.scalar.kind !== TypeKind.Int || value === undefined) {
    fail("invalid-module", "the WorkgroupSize built-in must be three integers", position);
  }
  if (op !== Op.SpecConstantOp) return operands;
  return (value as Value[]).map((component, i) => {
    const extraction = [module.literal(Op.CompositeExtract), size, module.literal(i)];
    return module.specialized(Op.SpecConstantOp, type.scalar, extraction, component);
  });
}

/** `offsets` are those of OpEntryPoint and OpExecutionMode, in order. */
export function readEntryPoints(
  symbols: Symbols,
  offsets: readonly number[],
  workgroupSize: Instruction | undefined,
): void {
  const { decoder, module } = symbols;
  for (const offset of offsets) {
    decoder.seek(offset);
    if (decoder.op === Op.EntryPoint) readEntryPoint(symbols);
    else readMode(symbols);
  }
  for (const entry of module.entryPoints) {
    // A tile's shading rate takes the place of a size, and cannot be written beside one.
    const isTiled = entry.modes.some(({ mode }) => mode === ExecutionMode.TileShadingRateQCOM);
    if (workgroupSize && hasWorkgroups(entry.stage) && !isTiled) {
      entry.workgroupSize = componentsOf(module, workgroupSize);
    }
  }
}

/** Leaves only the entry point of that name, and drops what only the others use. */
export function selectEntryPoint(module: Module, name: string, stage: Stage | undefined): void {
  const all = module.entryPoints;
  const named = all.filter((entry) => entry.name === name);
  if (named.length === 0) {
    const names = [...new Set(all.map((entry) => `'${entry.name}'`))].join(", ");
    const hint = names && `its entry points are ${names}`;
    fail("missing-entry-point", `the module has no entry point '${name}'`, NOWHERE, { hint });
  }
  const ofStage = named.filter((entry) => entry.stage === stage);
  module.entryPoints = ofStage.length > 0 ? ofStage : named;
  if (module.entryPoints.length === all.length) return;

  const roots = module.entryPoints.map(({ fn }) => fn);
  const { functions, globals } = reachableFrom(module, roots);
  const listed = module.entryPoints.flatMap(({ varyings }) => varyings);
  const kept = new Set([...functions, ...globals, ...listed]);
  const usedElsewhere = new Set<Instruction>();
  for (const fn of module.functions) {
    if (kept.has(fn)) continue;
    walk(bodyOf(fn), ({ operands }) => operands.forEach((operand) => usedElsewhere.add(operand)));
  }
  module.functions = module.functions.filter((fn) => kept.has(fn));
  module.globals = module.globals.filter(
    (global) => kept.has(global) || !(isVarying(global) || usedElsewhere.has(global)),
  );
}
