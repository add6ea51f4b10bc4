// Keeps entry points meaning what they did, now that they share a module and reach more code.
import { fail } from "../../base/diagnostics.js";
import { readString, stringEnd } from "../binary/strings.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  ExecutionModel,
  Op,
  StorageClass,
} from "../grammar/enums.generated.js";
import { Section } from "../validate/opcodes.js";
import { SpirvVersion } from "../version.js";
import { firstWord, type Item, type Pool } from "./pool.js";

const MAX_WORDS = 0xffff;

const entryPointsOf = (pool: Pool): Item[] =>
  pool.sections[Section.EntryPoints].filter(({ op }) => op === Op.EntryPoint);

export function checkEntryNames(pool: Pool): void {
  const known = new Map<string, Item>();
  for (const entry of entryPointsOf(pool)) {
    const name = readString(entry.words, 3);
    const key = `${entry.words[1]} ${name}`;
    const earlier = known.get(key);
    if (earlier) {
      const notes = [{ message: "the other is here", position: earlier.position }];
      fail(
        "duplicate-symbol",
        `two entry points of one stage are named '${name}'`,
        entry.position,
        { notes },
      );
    }
    known.set(key, entry);
  }
}

/** The global variables that a function uses, itself or through others. */
function variablesReached(pool: Pool, root: number, uses: Map<Item, Item[]>): Item[] {
  const reached = new Set([pool.definitions[pool.find(root)]]);
  for (const item of reached) {
    let used = uses.get(item);
    if (!used) {
      const others = new Set<Item>();
      for (const at of item.idIndices) {
        const other = pool.definitions[pool.find(item.words[at])];
        if (other !== item && (other.op === Op.Function || isVariable(other))) others.add(other);
      }
      uses.set(item, (used = [...others]));
    }
    for (const other of used) reached.add(other);
  }
  return [...reached].filter(isVariable);
}

const isVariable = ({ op }: Item): boolean => op === Op.Variable || op === Op.UntypedVariableKHR;

/** An entry point lists its inputs and outputs, and from SPIR-V 1.4 on all the globals that it uses. */
export function completeInterfaces(pool: Pool, version: SpirvVersion): void {
  const uses = new Map<Item, Item[]>();
  const isListed = ({ words: [, , , storage] }: Item): boolean =>
    version >= SpirvVersion.V1_4 ||
    storage === StorageClass.Input ||
    storage === StorageClass.Output;
  for (const entry of entryPointsOf(pool)) {
    const { words } = entry;
    const start = stringEnd(words, 3, words.length);
    const listed = new Set(words.subarray(start).map((id) => pool.find(id)));
    for (const { id } of variablesReached(pool, words[2], uses).filter(isListed)) listed.add(id);
    const length = start + listed.size;
    if (length > MAX_WORDS)
      entry.refuse("limit-exceeded", "this entry point uses more variables than it can list");
    entry.words = Uint32Array.from([
      firstWord(Op.EntryPoint, length),
      ...words.subarray(1, start),
      ...listed,
    ]);
    entry.idIndices = [2, ...Array.from(listed, (_, i) => start + i)];
  }
}

const HAVE_WORKGROUPS: readonly ExecutionModel[] = [
  ExecutionModel.GLCompute,
  ExecutionModel.Kernel,
  ExecutionModel.TaskNV,
  ExecutionModel.MeshNV,
  ExecutionModel.TaskEXT,
  ExecutionModel.MeshEXT,
];

/** Whether an entry point's LocalSize says just what the constant does. */
function repeatsLocalSize(pool: Pool, constant: Item, entry: Item): boolean {
  const mode = pool.sections[Section.ExecutionModes].find(
    ({ words }) => words[1] === entry.words[2] && words[2] === ExecutionMode.LocalSize,
  );
  const sizes = Array.from(constant.words.subarray(3), (id) => pool.definitions[id]);
  return (
    constant.op === Op.ConstantComposite &&
    sizes.every(({ op, words }, i) => op === Op.Constant && words[3] === mode?.words[3 + i])
  );
}

/**
 * A WorkgroupSize constant overrides the size of every entry point in its module. Where it would
 * reach one that had none, or another, it becomes a plain constant.
 */
export function confineWorkgroupSizes(pool: Pool): void {
  const marks = pool.sections[Section.Annotations].filter(
    ({ op, words }) =>
      op === Op.Decorate && words[2] === Decoration.BuiltIn && words[3] === BuiltIn.WorkgroupSize,
  );
  const entries = entryPointsOf(pool).filter(({ words }) => HAVE_WORKGROUPS.includes(words[1]));
  for (const id of new Set(marks.map(({ words }) => pool.find(words[1])))) {
    const constant = pool.definitions[id];
    const own = marks.filter(({ words }) => pool.find(words[1]) === id);
    const sized = entries.filter((entry) => own.some(({ module }) => module === entry.module));
    if (isVariable(constant) || sized.length === entries.length) continue;
    if (!sized.every((entry) => repeatsLocalSize(pool, constant, entry))) {
      const message = "this WorkgroupSize would also set the size of another module's entry point";
      fail("link-mismatch", message, own[0].position, {
        hint: "use the mode LocalSizeId, or link them apart",
      });
    }
    for (const mark of own) mark.isDropped = true;
  }
}
