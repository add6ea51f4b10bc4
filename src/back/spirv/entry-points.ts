import { type Instruction, numberOf } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import type { Scan } from "../../ir/scan.js";
import { EXECUTION_MODELS } from "../../ir/stages.js";
import { isSpecialization } from "../../ir/traits.js";
import { U32, vectorOf } from "../../ir/types.js";
import { isVarying } from "../../ir/varyings.js";
import { reachableFrom } from "../../ir/walk.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  Op,
  OperandKind,
} from "../../spirv/grammar/enums.generated.js";
import { SpirvVersion } from "../../spirv/version.js";
import { type Declarations, WHOLE } from "./declarations.js";
import type { Section } from "./section.js";

function globalsUsedBy(module: Module, { fn }: EntryPoint, scan: Scan): Instruction[] {
  // Without recursion, calls that lead to every other function can only start from this one.
  const reachesAll = scan.calleeCount === module.functions.length - 1;
  const used = reachesAll ? scan.usedGlobals : reachableFrom(module, [fn]).globals;
  // A variable pointer can start as the address of another variable.
  for (const { operands } of used) {
    if (operands[0]?.op === Op.Variable && !used.includes(operands[0])) used.push(operands[0]);
  }
  return used;
}

export function writeEntryPoint(
  out: Section,
  declarations: Declarations,
  entry: EntryPoint,
  scan: Scan,
): void {
  const { needs } = declarations;
  const model = entry.model ?? EXECUTION_MODELS[entry.stage];
  needs.position = entry.fn.position;
  needs.enumerant(OperandKind.ExecutionModel, model);
  out.begin(Op.EntryPoint).word(model).word(declarations.wordOf(entry.fn)).string(entry.name);
  for (const variable of entry.varyings) out.word(declarations.wordOf(variable));
  // From SPIR-V 1.4 on, an interface lists every global that the entry point uses.
  if (needs.version >= SpirvVersion.V1_4) {
    for (const variable of globalsUsedBy(declarations.module, entry, scan)) {
      if (!isVarying(variable)) out.word(declarations.wordOf(variable));
    }
  }
  out.end(entry.fn.position);
}

export function writeModes(out: Section, declarations: Declarations, entry: EntryPoint): void {
  const { module, needs } = declarations;

  function write(mode: ExecutionMode, operands: readonly Instruction[]): void {
    const takesIds = operands.some(({ op }) => op !== Ir.Literal);
    needs.enumerant(OperandKind.ExecutionMode, mode);
    if (takesIds) needs.atLeast(SpirvVersion.V1_2, "OpExecutionModeId");
    out.begin(takesIds ? Op.ExecutionModeId : Op.ExecutionMode);
    out.word(declarations.wordOf(entry.fn)).word(mode);
    for (const operand of operands) out.word(declarations.wordOf(operand));
    out.end();
  }

  needs.position = entry.fn.position;
  for (const { mode, operands } of entry.modes) write(mode, operands);
  const size = entry.workgroupSize;
  if (!size) return;
  const isSpecialized = size.some(({ op }) => isSpecialization(op));
  // The built-in works on every device, but sets the size of all of a module's entry points.
  const isAlone = module.entryPoints.every((other) => other === entry || !other.workgroupSize);
  if (isSpecialized && (needs.version >= SpirvVersion.V1_6 || !isAlone)) {
    write(ExecutionMode.LocalSizeId, size);
    return;
  }
  write(
    ExecutionMode.LocalSize,
    size.map((part) => module.literal(Math.max(numberOf(part), 1))),
  );
  if (!isSpecialized) return;
  const parts = size.map((part) =>
    part.type === U32
      ? part
      : module.specialized(Op.SpecConstantOp, U32, [module.literal(Op.Bitcast), part], part.value),
  );
  const builtIn = module.specialized(
    Op.SpecConstantComposite,
    vectorOf(U32, 3),
    parts,
    size.map(numberOf),
  );
  declarations.decorate(
    declarations.wordOf(builtIn),
    WHOLE,
    Decoration.BuiltIn,
    BuiltIn.WorkgroupSize,
  );
}
