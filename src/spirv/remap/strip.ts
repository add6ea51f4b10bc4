// Finds the instructions that are left without debug information.
import { isDebugInfo } from "../binary/debug-sets.js";
import { type Decoder, isIdKind } from "../binary/decoder.js";
import type { ExtendedSet } from "../grammar/extended.js";
import { Op } from "../grammar/enums.generated.js";

const DEBUG_OPCODES: ReadonlySet<Op> = new Set([
  Op.Source,
  Op.SourceContinued,
  Op.SourceExtension,
  Op.Name,
  Op.MemberName,
  Op.String,
  Op.Line,
  Op.NoLine,
  Op.ModuleProcessed,
]);

const NON_SEMANTIC_EXTENSION = "SPV_KHR_non_semantic_info";

/** The set that an instruction imports or uses. */
function setOf(instruction: Decoder): ExtendedSet | undefined {
  const { op } = instruction;
  if (op === Op.ExtInstImport) return instruction.importedSet(instruction.resultId);
  return op === Op.ExtInst || op === Op.ExtInstWithForwardRefsKHR ? instruction.set : undefined;
}

const isDebug = (instruction: Decoder): boolean =>
  DEBUG_OPCODES.has(instruction.op) || isDebugInfo(setOf(instruction));

/**
 * Takes and gives the offsets of instructions, which the decoder has passed. Debug instructions that
 * the rest refers to stay, such as the format string of a `debugPrintfEXT`.
 */
export function withoutDebugInformation(decoder: Decoder, offsets: readonly number[]): number[] {
  const dropped = new Set<number>();
  const pending: number[] = [];
  let extension = 0;
  for (const offset of offsets) {
    decoder.seek(offset);
    if (isDebug(decoder)) dropped.add(offset);
    else pending.push(offset);
    if (decoder.op === Op.Extension && decoder.string(0) === NON_SEMANTIC_EXTENSION) {
      extension = offset;
    }
  }

  let needsExtension = false;
  for (let offset; (offset = pending.pop()) !== undefined;) {
    decoder.seek(offset);
    needsExtension ||= setOf(decoder)?.isNonSemantic === true;
    for (let i = 0; i < decoder.operandCount; i++) {
      if (!isIdKind(decoder.kinds[i])) continue;
      const definition = decoder.definitions.get(decoder.word(i));
      if (dropped.delete(definition)) pending.push(definition);
    }
  }
  if (!needsExtension) dropped.add(extension);
  return offsets.filter((offset) => !dropped.has(offset));
}
