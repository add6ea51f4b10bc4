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

/** Gathers lists whose making nests, such as the arguments of calls, and leaves no garbage. */
export class ListStack<T> {
  /** Where the next list starts. */
  height = 0;
  private readonly items: T[] = [];

  push(item: T): void {
    if (this.height < this.items.length) this.items[this.height] = item;
    else this.items.push(item);
    this.height++;
  }

  /** Takes the items that were pushed since `height` was `start`. */
  takeFrom(start: number): T[] {
    const { items, height } = this;
    this.height = start;
    switch (height - start) {
      case 1:
        return [items[start]];
      case 2:
        return [items[start], items[start + 1]];
      case 3:
        return [items[start], items[start + 1], items[start + 2]];
      default:
        return items.slice(start, height);
    }
  }
}

/** As `flatMap` with lists for results, which V8 does several times slower. */
export function mapFlat<T, U>(items: Iterable<T>, itemsOf: (item: T) => Iterable<U>): U[] {
  const all: U[] = [];
  for (const item of items) for (const each of itemsOf(item)) all.push(each);
  return all;
}

/**
 * As `map`, for what every compile runs. Once its caller is optimized, V8's own gives another kind
 * of array, which undoes the optimization of each function that then meets one.
 */
export function mapped<T, U>(items: readonly T[], change: (item: T, index: number) => U): U[] {
  const all: U[] = [];
  for (let i = 0; i < items.length; i++) all.push(change(items[i], i));
  return all;
}
