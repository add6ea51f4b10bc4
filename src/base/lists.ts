// Short lists that a compile keeps. The first `push` to an empty array makes room for seventeen
// items, and `concat` calls into the engine, where a literal is made inline and has the exact size.

/** Unlike a literal, it is never made in old memory, where it would keep its items alive. */
export const youngList = <T>(...items: T[]): T[] => items;

/** A copy of the list with one more item. */
export function appended<T>(list: readonly T[], item: T): T[] {
  switch (list.length) {
    case 0:
      return youngList(item);
    case 1:
      return youngList(list[0], item);
    case 2:
      return youngList(list[0], list[1], item);
    case 3:
      return youngList(list[0], list[1], list[2], item);
    default:
      return [...list, item];
  }
}

/** Like `appended`, but a list that is no longer short grows in place. */
export function extended<T>(list: T[], item: T): T[] {
  if (list.length < 4) return appended(list, item);
  list.push(item);
  return list;
}

/** As `flatMap` with lists for results, which V8 does several times slower. */
export function mapFlat<T, U>(items: Iterable<T>, itemsOf: (item: T) => Iterable<U>): U[] {
  const all: U[] = [];
  for (const item of items) for (const each of itemsOf(item)) all.push(each);
  return all;
}

const BLANKS: unknown[] = [null, null, null, null];

/**
 * As `map`, for what every compile runs. Once its caller is optimized, V8's own gives another kind
 * of array, which undoes the optimization of each function that then meets one.
 */
export function mapped<T, U>(items: readonly T[], change: (item: T, index: number) => U): U[] {
  // A short list gets the exact size, and a longer one grows.
  const all = BLANKS.slice(0, items.length);
  for (let i = 0; i < items.length; i++) all[i] = change(items[i], i);
  return all as U[];
}
