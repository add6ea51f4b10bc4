// The shapes of names, numbers and punctuators, as one table of steps from state to state.
import { lazy } from "../../base/lazy.js";
import { Token } from "./tokens.js";
import { fixedSpellings } from "./words.js";

/** The other states are the kind of the token that has been read so far. */
export const enum State {
  /** Also what a step gives where a token ends. */
  Start = 0,
  /** The parts of a number before its suffix. They must lie above every `Token`. */
  Whole = 62,
  Fraction,
  Exponent,
  Count,
}

/** The step from a state by a character is at `(state << CODE_BITS) | code`. */
export const CODE_BITS = 7;

const DIGITS = "0123456789";
const LETTERS = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** A constant, so that V8 builds its address into the lexer. `prepareSteps` fills it. */
export const steps = /* @__PURE__ */ new Uint8Array(State.Count << CODE_BITS);

export const prepareSteps = lazy(() => {
  function add(from: number, characters: string, to: number): void {
    for (let i = 0; i < characters.length; i++)
      steps[(from << CODE_BITS) | characters.charCodeAt(i)] = to;
  }

  fixedSpellings().forEach((spelling, kind, all) =>
    add(all.indexOf(spelling.slice(0, -1)), spelling.slice(-1), kind),
  );
  add(State.Start, LETTERS, Token.Identifier);
  add(Token.Identifier, LETTERS + DIGITS, Token.Identifier);

  // Narrower than C's preprocessing number: `0xE+1` is a sum, and `1.0.x` a swizzle.
  for (const part of [State.Whole, State.Fraction, State.Exponent, Token.Number])
    add(part, LETTERS + DIGITS, Token.Number);
  for (const part of [State.Whole, State.Fraction]) {
    add(part, DIGITS, part);
    add(part, "eE", State.Exponent);
  }
  add(State.Start, DIGITS, State.Whole);
  add(State.Whole, ".", State.Fraction);
  add(Token.Dot, DIGITS, State.Fraction);
  add(State.Exponent, "+-", Token.Number);
  return steps;
});
