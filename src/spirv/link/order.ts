// Chooses what the linked module holds, and puts it in an order that SPIR-V allows.
import { Op } from "../grammar/enums.generated.js";
import { Section } from "../validate/opcodes.js";
import { firstWord, isLine, Item, type Pool } from "./pool.js";

const stays = (pool: Pool, { id, isDropped }: Item): boolean =>
  !isDropped && (id === 0 || pool.find(id) === id);

/** Holds back what names a variable that a later module defines, and whatever names that in turn. */
function afterOperands(pool: Pool, items: readonly Item[]): Item[] {
  const ordered: Item[] = [];
  const missing = new Set(items.map(({ id }) => id));
  const waiting = new Map<number, Item[]>();
  missing.delete(0);
  function awaited({ op, id, words, idIndices }: Item): number | undefined {
    if (op !== Op.ExtInst && op !== Op.Variable && op !== Op.SpecConstantOp) return undefined;
    const at = idIndices.find((at) => words[at] !== id && missing.has(pool.find(words[at])));
    return at && pool.find(words[at]);
  }
  for (const item of items) {
    const ready = [item];
    for (const next of ready) {
      const id = awaited(next);
      if (id) {
        if (!waiting.get(id)?.push(next)) waiting.set(id, [next]);
        continue;
      }
      ordered.push(next);
      missing.delete(next.id);
      for (const freed of waiting.get(next.id) ?? []) ready.push(freed);
      waiting.delete(next.id);
    }
  }
  // Debug information may hold a circle.
  return ordered.concat([...waiting.values()].flat());
}

function declarations(pool: Pool): Item[] {
  const items: Item[] = [];
  const declared = new Set<number>();
  let line: Item | undefined;
  const endLine = ({ module, offset }: Item): void => {
    items.push(new Item(Op.NoLine, Uint32Array.of(firstWord(Op.NoLine, 1)), [], 0, module, offset));
    line = undefined;
  };
  let hasMoved = false;
  for (const item of pool.sections[Section.Declarations]) {
    // A line holds until the next, and must not reach into another module's declarations.
    if (line && line.module !== item.module) endLine(line);
    if (isLine(item.op)) line = item.op === Op.Line ? item : undefined;
    const id = item.op === Op.TypeForwardPointer ? pool.find(item.words[1]) : item.id;
    hasMoved ||= pool.find(item.id) > item.id;
    if (!stays(pool, item) || (item.id === 0 && declared.has(id))) continue;
    if (id !== 0) declared.add(id);
    items.push(item);
  }
  if (line) endLine(line);
  return hasMoved ? afterOperands(pool, items) : items;
}

/** Those without a body come first. Each takes along the lines that stand before it. */
function functions(pool: Pool, imports: ReadonlySet<Item>): Item[] {
  const [bodiless, others]: Item[][] = [[], []];
  let lines: Item[] = [];
  for (const item of pool.sections[Section.Functions]) {
    lines.push(item);
    if (isLine(item.op)) continue;
    if (stays(pool, item))
      for (const each of lines) (imports.has(item) ? bodiless : others).push(each);
    lines = [];
  }
  return bodiless.concat(others);
}

/** `imports` are the declarations that are still unresolved. */
export function orderItems(pool: Pool, imports: ReadonlySet<Item>): Item[] {
  return pool.sections.flatMap((items, section: Section) => {
    if (section === Section.Declarations) return declarations(pool);
    if (section === Section.Functions) return functions(pool, imports);
    const areNotes = section === Section.Names || section === Section.Annotations;
    return items.filter((item) => stays(pool, item) && (!areNotes || pool.isKept(item.words[1])));
  });
}
