// Listens to one run of a front end. It only keeps what it is told, so that a key press pays little,
// and each language works out the entities that a request asks for.
import type { ExpandedTokens, Observer } from "../../base/observer.js";
import type { Position } from "../../base/sources.js";
import type { NameKind } from "../interface.js";
import type { Word } from "../text/words.js";
import type { Entity, Shape } from "./entity.js";

export interface Declaration<Thing = object> {
  readonly name: string;
  readonly position: Position;
  readonly thing: Thing;
}

/** Things by position, in the order in which they came. */
export class Log<Thing> {
  readonly positions: Position[] = [];
  readonly things: Thing[] = [];

  add(position: Position, thing: Thing): void {
    this.positions.push(position);
    this.things.push(thing);
  }
}

export abstract class Recorder<State = object, Thing = object, Type = object> implements Observer<
  State,
  Thing,
  Type
> {
  /** None if the front end stopped before it came to names. */
  state: State | undefined = undefined;
  readonly declarations: Declaration<Thing>[] = [];
  readonly uses = new Log<Thing>();
  readonly selections = new Log<Type>();
  readonly macros: Position[] = [];
  readonly inactive: (readonly [from: Position, to: Position])[] = [];
  tokens: ExpandedTokens | undefined = undefined;

  constructor(readonly isSettled: (position: Position) => boolean) {}

  started(state: State): void {
    this.state = state;
  }

  declared(name: string, position: Position, thing: Thing): void {
    this.declarations.push({ name, position, thing });
  }

  used(position: Position, thing: Thing): void {
    this.uses.add(position, thing);
  }

  selected(position: Position, type: Type): void {
    this.selections.add(position, type);
  }

  defined(position: Position): void {
    this.macros.push(position);
  }

  skipped(from: Position, to: Position): void {
    this.inactive.push([from, to]);
  }

  expanded({ count, positions, words, spellings }: ExpandedTokens): void {
    this.tokens = {
      count,
      positions: positions.slice(0, count),
      words: words.slice(0, count),
      spellings,
    };
  }

  /** Adds the declarations that only the finished state shows. */
  abstract finish(): void;

  /** Whether a later use at the same position says less than an earlier one. */
  abstract saysLess(later: Thing, earlier: Thing): boolean;

  /** Nothing for what has no meaning to a reader, such as a keyword. */
  abstract entityOf(thing: Thing, name: string): Entity | undefined;

  abstract shapeOf(type: Type): Shape;

  /** What the shader has declared outside all braces. */
  abstract globals(): ReadonlyMap<string, Declaration<Thing>>;

  /** The language's own names, as far as this shader may use them. */
  abstract builtIns(): ReadonlyMap<string, NameKind>;

  abstract builtIn(name: string, kind: NameKind): Entity;

  /** Where the grammar takes a fixed word and no declared name: those that can follow `previous`. */
  abstract fixedWordsAfter(previous: Word): readonly string[] | undefined;

  /** Whether a word seems to be declared where it stands, for code that the compiler did not read. */
  abstract seemsDeclared(word: Word): boolean;

  /** The name of the type in such a declaration. */
  abstract typeWordOf(word: Word): Word | undefined;

  /** A declaration that any scope may hold, and that makes the compiler check a value. */
  abstract probe(value: string): string;
}
