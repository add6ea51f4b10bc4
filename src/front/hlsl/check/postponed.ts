// A body is checked when it is called, so a global's initializer that calls a function which is
// defined further down must wait until the whole file is declared. It still runs in its turn.
import { Fault } from "../../../base/diagnostics.js";
import { type Context, UNDEFINED_FUNCTION } from "../state/context.js";

/** Undefined if `work` needs a function that may yet be defined. */
export function unlessTooEarly<T>(c: Context, work: () => T): T | undefined {
  const { mayPostpone } = c;
  c.mayPostpone = c.postponed !== undefined;
  try {
    return work();
  } catch (caught) {
    if (c.mayPostpone && caught instanceof Fault && caught.code === UNDEFINED_FUNCTION) return;
    throw caught;
  } finally {
    c.mayPostpone = mayPostpone;
  }
}

/** `work` will see the names that can be seen now. */
export function postpone(c: Context, work: () => void): void {
  const { scope, prologue, horizonHere } = c;
  c.postponed?.push({ turn: prologue.length, work: () => c.within(scope, work, horizonHere) });
}

export function finishPostponed(c: Context): void {
  const { prologue, postponed } = c;
  c.postponed = undefined;
  if (!postponed?.length) return;
  const statements = prologue.splice(0);
  let next = 0;
  for (const { turn, work } of postponed) {
    while (next < turn) prologue.push(statements[next++]);
    try {
      work();
    } catch (caught) {
      c.recover(caught);
    }
  }
  while (next < statements.length) prologue.push(statements[next++]);
}
