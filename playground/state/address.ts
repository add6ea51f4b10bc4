// Keeps the work in the browser's history, so that neither a reload nor Back loses any. The address
// follows the state after a delay. Until it has, the entry of history has a draft in the tab's storage.
import { fromFragment, toFragment } from "./links.js";
import { isState, type State } from "./state.js";

/** Browsers limit how often a page may change its address. */
const SAVE_DELAY = 400;

const entryId = (): string | undefined => history.state?.id;
const newEntry = (): { id: string } => ({ id: `draft-${Math.random()}` });

/** A browser may refuse storage, or have no room. The address then has to do alone. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

export class Address {
  private timer = 0;
  /** Counts changes, so that a slow save does not undo a later one. */
  private revision = 0;
  /** A link that could not be read stays in the history as it is. */
  private isUnreadable = false;

  /** The state of the current entry, if it has one. Throws an Error that can be shown to the user. */
  async read(): Promise<State | undefined> {
    this.cancel();
    const id = entryId();
    const draft: unknown = id && withStorage((storage) => JSON.parse(storage.getItem(id) ?? "0"));
    this.isUnreadable = false;
    if (isState(draft)) {
      this.replace(draft);
      return draft;
    }
    try {
      return location.hash ? await fromFragment(location.hash) : undefined;
    } catch (error) {
      this.isUnreadable = true;
      throw error;
    }
  }

  /** For an edit. */
  replace(state: State): void {
    if (this.isUnreadable) return this.push(state);
    this.cancel();
    if (!entryId()) history.replaceState(newEntry(), "");
    withStorage((storage) => {
      // An older draft must not outlive one that does not fit.
      storage.removeItem(entryId() as string);
      storage.setItem(entryId() as string, JSON.stringify(state));
    });
    this.timer = window.setTimeout(() => void this.save(state), SAVE_DELAY);
  }

  /** For another shader. Back then returns to the one before it. */
  push(state: State): void {
    this.isUnreadable = false;
    history.pushState(newEntry(), "", location.pathname + location.search);
    this.replace(state);
  }

  async linkTo(state: State): Promise<string> {
    this.replace(state);
    return new URL(await this.save(state), location.href).href;
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.revision++;
  }

  private async save(state: State): Promise<string> {
    const [revision, id] = [this.revision, entryId() as string];
    const fragment = await toFragment(state);
    if (revision === this.revision && id === entryId()) {
      history.replaceState(history.state, "", fragment);
      // A browser may pass over an address that is too long.
      if (location.hash === fragment) withStorage((storage) => storage.removeItem(id));
    }
    return fragment;
  }
}
