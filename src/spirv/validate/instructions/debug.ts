// Debug instructions, and those of extended sets.
import { Capability, Op, Std, StorageClass } from "../../grammar/enums.generated.js";
import { type GrammarEntry, Quantifier } from "../../grammar/grammar.js";
import { requireCapability } from "../capabilities.js";
import type { Instruction } from "../module.js";
import { checkLimit, reject } from "../violation.js";
import type { Rules } from "./rules.js";
import { checkSignature, extendedSignatures } from "./signature.js";

export function checkMemberIndex(
  instruction: Instruction,
  struct: Instruction,
  index: number,
): void {
  if (struct.op !== Op.TypeStruct) reject(instruction, `${struct} is not a struct type`);
  if (index >= struct.length) {
    reject(instruction, `${struct} has ${struct.length} members, so there is no member ${index}`);
  }
}

function checkFileName(instruction: Instruction, index: number): void {
  const file = instruction.operand(index);
  if (index < instruction.length && file.op !== Op.String) {
    reject(instruction, `the file ${file} must be an OpString`);
  }
}

/** The decoder reads a non-semantic instruction as any number of ids. */
function checkOperandCount(instruction: Instruction, entry: GrammarEntry | undefined): void {
  const needed = entry?.operands.filter(({ quantifier }) => quantifier === Quantifier.One) ?? [];
  if (instruction.length - 2 < needed.length) {
    reject(instruction, `${entry?.name} needs at least ${needed.length} operands`);
  }
}

function checkExtended(instruction: Instruction): void {
  const set = instruction.module.imports.get(instruction.word(0));
  const number = instruction.word(1);
  if (!set) return;
  if (set.isNonSemantic) checkOperandCount(instruction, set.instructions.get(number));
  else if (instruction.op === Op.ExtInst)
    checkLimit(instruction, instruction.length - 2, 255, "operands");
  else reject(instruction, "only a non-semantic instruction can have forward references");
  const signature = extendedSignatures().get(set.name)?.get(number);
  const std = Std.Base + number;
  const interpolates = std >= Std.InterpolateAtCentroid && std <= Std.InterpolateAtOffset;
  // Until it is legalized, HLSL interpolates a value and not the input that it came from.
  const value = instruction.operand(2);
  const isPending =
    interpolates &&
    value.op === Op.Load &&
    value.typeOf(0).storage === StorageClass.Input &&
    instruction.module.allows("before-hlsl-legalization");
  if (signature && !isPending) checkSignature(instruction, signature, 2);
  if (interpolates && set.name === "GLSL.std.450") {
    requireCapability(instruction, "interpolation", Capability.InterpolationFunction);
  }
}

export const DEBUG_RULES: Rules = [
  [(name) => checkMemberIndex(name, name.operand(0), name.word(1)), Op.MemberName],
  [(line) => checkFileName(line, 0), Op.Line],
  [(source) => checkFileName(source, 2), Op.Source],
  [checkExtended, Op.ExtInst, Op.ExtInstWithForwardRefsKHR],
];
