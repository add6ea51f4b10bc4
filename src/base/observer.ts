import type { Position } from "./sources.js";

/**
 * Is told what names mean while a front end reads, for an editor. A compile has none. A front end
 * hands over its own objects as they are, so whoever listens must know the language.
 */
export interface Observer<State = object, Thing = object, Type = object> {
  /** The checker's state, which holds what is known of the shader when the check ends. */
  started(state: State): void;
  declared(name: string, position: Position, thing: Thing): void;
  /** A later call for the same position knows better, as when an overload has been chosen. */
  used(position: Position, thing: Thing): void;
  /** What follows a dot after a value of this type, whether or not it is a member of it. */
  selected(position: Position, type: Type): void;
  /** Whether the function at a position is known to be right, so that its body may be passed over. */
  isSettled(position: Position): boolean;

  /** The rest is of the preprocessor. A position is that of a macro's name in its `#define`. */
  defined(position: Position): void;
  /** From a directive's line to the `#` of the one that ends the inactive lines. */
  skipped(from: Position, to: Position): void;
  /** The arrays are only lent. */
  expanded(tokens: ExpandedTokens): void;
}

export interface ExpandedTokens {
  readonly count: number;
  readonly positions: Int32Array;
  readonly words: Int32Array;
  readonly spellings: readonly string[];
}
