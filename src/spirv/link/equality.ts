// Which declarations are the same thing, and so become one.
import { Decoration, Op, StorageClass } from "../grammar/enums.generated.js";
import { hasTrait, opcodeFacts, Section, Trait } from "../validate/opcodes.js";
import type { Item, Pool } from "./pool.js";

const isTypeOrConstant = (op: Op): boolean =>
  hasTrait(opcodeFacts().get(op), Trait.Type | Trait.Constant);

const isName = ({ op }: Item): boolean => op === Op.Name || op === Op.MemberName;

/** An item's words, with `idOf` in the place of each id. */
function spelled({ words, idIndices }: Item, idOf: (id: number) => number): string {
  let text = "";
  for (let i = 0, next = 0; i < words.length; i++) {
    const isId = i === idIndices[next];
    if (isId) next++;
    text += `${isId ? idOf(words[i]) : words[i]} `;
  }
  return text;
}

/** What an item says, and what is said of it. */
function keyOf(pool: Pool, item: Item, withNames: boolean, idOf: (id: number) => number): string {
  const withoutSelf = (id: number): number => (id === item.id ? 0 : idOf(id));
  const own = spelled(item, withoutSelf);
  const notes = item.id === 0 ? undefined : pool.notesOn(item.id);
  if (!notes?.length) return own;
  const said = notes
    .filter((note) => withNames || !isName(note))
    .map((note) => spelled(note, withoutSelf));
  return [own, ...said.sort()].join(",");
}

const isBuiltIn = (pool: Pool, { id }: Item): boolean =>
  pool.decoration(id, Decoration.BuiltIn) !== undefined;

/** Whether a variable stands for something outside the module, which two declarations then share. */
function isExternal(pool: Pool, { id, words }: Item): boolean {
  if (pool.decoration(id, Decoration.LinkageAttributes)) return false;
  const storage: StorageClass = words[3];
  return (
    storage === StorageClass.Input ||
    storage === StorageClass.Output ||
    storage === StorageClass.PushConstant ||
    pool.decoration(id, Decoration.Binding) !== undefined
  );
}

function canMerge(pool: Pool, item: Item): boolean {
  const { op, id } = item;
  if (op === Op.Variable) return isExternal(pool, item);
  return id !== 0 && (op === Op.Undef || isTypeOrConstant(op));
}

/** Reflection reads these names, so two that are called differently stay apart. */
function keepsName(pool: Pool, item: Item): boolean {
  return item.op === Op.TypeStruct || (item.op === Op.Variable && !isBuiltIn(pool, item));
}

/** In the order of the modules, so that an item's operands have been merged before it. */
export function mergeDuplicates(pool: Pool): void {
  const known = new Map<string, number>();
  const find = (id: number): number => pool.find(id);
  function visit(item: Item): void {
    const key = keyOf(pool, item, keepsName(pool, item), find);
    const earlier = known.get(key);
    if (earlier === undefined) known.set(key, item.id);
    else if (item.id === 0) item.isDropped = true;
    else pool.merge(earlier, item.id);
  }
  const { sections } = pool;
  for (const section of [
    Section.Capabilities,
    Section.Extensions,
    Section.Imports,
    Section.AddressingMode,
  ])
    sections[section].forEach(visit);
  for (const item of sections[Section.Sources]) if (item.op === Op.String) visit(item);
  for (const item of sections[Section.Declarations]) if (canMerge(pool, item)) visit(item);
}

/**
 * The pairs of ids that must become one for two types to be the same, or nothing if they cannot.
 * Names do not count. A type may lead back to itself through a pointer.
 */
export function matchTypes(pool: Pool, a: number, b: number): [number, number][] | undefined {
  const pairs: [number, number][] = [[a, b]];
  const seen = new Set<string>();
  for (const [left, right] of pairs) {
    const key = `${left} ${right}`;
    if (left === right || seen.has(key)) continue;
    seen.add(key);
    const items = [pool.definitions[left], pool.definitions[right]];
    if (!items.every(({ op }) => isTypeOrConstant(op))) return undefined;
    const [first, second] = items.map((item) => keyOf(pool, item, false, () => 0));
    if (first !== second) return undefined;
    for (const at of items[0].idIndices) pairs.push([items[0].words[at], items[1].words[at]]);
  }
  return pairs;
}
