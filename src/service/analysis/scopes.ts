// The names that can be seen at a place in a file. The compiler says what was declared and where,
// and the braces around each declaration say how far it reaches.
import { lazy } from "../../base/lazy.js";
import { NOWHERE, type Position, type SourceFile } from "../../base/sources.js";
import type { NameKind } from "../interface.js";
import type { Entity, Shape } from "../languages/entity.js";
import { declaringLine, isTemplateParameter, scopeEnd } from "../text/phrases.js";
import { bracketAfter, passed, type Word } from "../text/words.js";
import { type FileView, isInDefine } from "./file-view.js";

/** A name that can be seen. Its entity is made only if it is wanted. */
export type Visible = readonly [name: string, entity: () => Entity | undefined];

/** What a declaration is of, by the word before its name. */
const KINDS_AFTER = new Map<string, NameKind>([
  ["struct", "struct"],
  ["class", "struct"],
  ["enum", "struct"],
  ["cbuffer", "struct"],
  ["tbuffer", "struct"],
  ["namespace", "namespace"],
  ["typename", "type"],
  ["alias", "type"],
]);

/** Those around a place that are looked at. */
const MAX_BRACKETS = 64;

const isMember = (entity: Entity | undefined): boolean =>
  entity?.kind === "member" || entity?.kind === "method";

/** The parameters of the macro whose definition holds a word. */
function macroParameters(word: Word | undefined): Word[] {
  const name = word && isInDefine(word) ? word.directive?.next?.next : undefined;
  const open = name?.next;
  const parameters: Word[] = [];
  if (open?.text !== "(" || open.start !== name?.end) return parameters;
  for (let each = open.next; each && each !== open.partner; each = each.next)
    if (each.isName) parameters.push(each);
  return parameters;
}

export class Scopes {
  /** The words that declare each name, in order. */
  private readonly declarations = lazy(() => {
    const words = new Map<string, Word[]>();
    for (const word of this.view.words.all) {
      if (!word.isName || word.directive || !this.view.isDeclaration(word)) continue;
      if (!words.get(word.text)?.push(word)) words.set(word.text, [word]);
    }
    return words;
  });
  /** The files that lead to this one, with the position of the `#include` in each. */
  private readonly includers = new Map<SourceFile, Position>();
  private readonly inners = new Map<Word, Entity[]>();

  constructor(private readonly view: FileView) {
    for (let at = view.files[0].includedAt; at !== NOWHERE;) {
      const file = view.names.fileOf(view.names.written(at));
      this.includers.set(file, view.names.written(at));
      at = file.includedAt;
    }
  }

  /** The nearest first. A name comes again for each declaration that it hides. */
  *visible(offset: number): Generator<Visible> {
    const { view } = this;
    const { names, words } = view;
    const before = words.before(offset);
    const isInactive = words.isInactive(offset);
    for (const word of macroParameters(before)) yield [word.text, () => this.guessed(word)];
    const locals = [...this.declarations().keys()].flatMap(
      (name) => this.declarationSeen(name, offset, isInactive) ?? [],
    );
    for (const word of locals.sort((a, b) => b.start - a.start))
      yield [word.text, () => view.entityAt(word)];
    for (const entity of this.enclosingNames(bracketAfter(before)))
      yield [entity.name, () => entity];
    for (const { name, position } of [...names.globals().values()].reverse())
      yield [
        name,
        () =>
          before?.directive || this.precedes(position, offset) ? names.global(name) : undefined,
      ];
    yield* this.macros(offset);
    for (const name of names.builtIns().keys()) yield [name, () => names.builtIn(name)];
  }

  *macros(offset: number): Generator<Visible> {
    for (const name of this.view.names.macros().keys())
      yield [name, () => this.macroBefore(name, offset)];
  }

  /** The macro, or the macro's parameter, that a word names. */
  macroNamed(word: Word): Entity | undefined {
    const parameter = macroParameters(word).find(({ text }) => text === word.text);
    if (parameter) return this.guessed(parameter);
    const { names } = this.view;
    const first = word.directive && names.macros().get(word.text)?.[0];
    // A guard tests its macro before it defines it, and a body can name a later one.
    const macro =
      this.macroBefore(word.text, word.start) ?? (first ? names.macro(first) : undefined);
    const lacksArguments =
      !word.directive && word.next?.text !== "(" && macro?.signatures?.().length;
    return lacksArguments ? undefined : macro;
  }

  macroDefinedAt(word: Word): Entity {
    return this.view.names.macro(this.view.positionOf(word.start));
  }

  templateParameterAt({ text, start, isInactive }: Word): Entity | undefined {
    const declaration = this.declarationSeen(text, start, isInactive);
    return declaration && isTemplateParameter(declaration)
      ? this.view.entityAt(declaration)
      : undefined;
  }

  /** For a word that the compiler did not read. */
  entityNamed(word: Word): Entity | undefined {
    if (!word.directive && this.view.isDeclaration(word))
      return this.alternativeOf(word) ?? this.guessed(word);
    return this.lookUp(word.text, word);
  }

  /** What a name would mean in the place of a word. */
  lookUp(name: string, { start, isInactive, parent }: Word): Entity | undefined {
    const { view } = this;
    const declaration = this.declarationSeen(name, start, isInactive);
    return (
      (declaration && view.entityAt(declaration)) ??
      this.enclosingNames(parent).find((entity) => entity.name === name) ??
      view.names.global(name) ??
      view.names.builtIn(name)
    );
  }

  private declarationSeen(name: string, offset: number, isInactive: boolean): Word | undefined {
    const words = this.declarations().get(name) ?? [];
    for (let i = words.length - 1; i >= 0; i--) {
      const word = words[i];
      const isNear =
        word.end < offset && (isInactive || !word.isInactive) && offset <= scopeEnd(word);
      if (isNear && !isMember(this.view.entityAt(word))) return word;
    }
    return undefined;
  }

  /** Those of the structs and namespaces around a place, and of a method's own struct. */
  private enclosingNames(innermost: Word | undefined): Entity[] {
    const names: Entity[][] = [];
    for (let bracket = innermost; bracket && names.length < MAX_BRACKETS; bracket = bracket.parent)
      names.push(bracket.text === "{" ? this.namesWithin(bracket) : []);
    return names.flat();
  }

  private namesWithin(brace: Word): Entity[] {
    const { view, inners } = this;
    let names = inners.get(brace);
    if (names) return names;
    names = [];
    for (
      let word: Word | undefined = brace.first;
      word && word.start < brace.start;
      word = passed(word)
    )
      if (word.isName && view.isDeclaration(word)) names = view.entityAt(word)?.inner?.() ?? names;
    inners.set(brace, names);
    return names;
  }

  /** What another branch of an `#if` declares under the same name, between the same braces. */
  private alternativeOf(word: Word): Entity | undefined {
    const { text, parent } = word;
    const { view } = this;
    const twin = this.declarations()
      .get(text)
      ?.find((each) => each.parent === parent && view.isRead(each));
    if (twin) return view.entityAt(twin);
    return parent || isTemplateParameter(word) ? undefined : view.names.global(text);
  }

  /** What a declaration seems to be of. */
  private guessed(word: Word): Entity {
    const { view } = this;
    const { text, previous, next, parent, directive } = word;
    const first =
      directive || isTemplateParameter(word)
        ? word
        : (this.declarations()
            .get(text)
            ?.find((each) => each.parent === parent) ?? word);
    const isParameter = directive || (parent?.text === "(" && parent.previous?.text !== "for");
    const kind = isParameter
      ? "parameter"
      : (KINDS_AFTER.get(previous?.text ?? "") ?? (next?.text === "(" ? "function" : "variable"));
    const type = directive ? undefined : view.names.recorder.typeWordOf(word);
    const shape = (): Shape | undefined =>
      next?.text === "[" ? undefined : view.shapeEndingAt(type);
    return {
      name: text,
      kind,
      position: view.positionOf(first.start),
      shape,
      code: () => declaringLine(view.text, word.start),
    };
  }

  private macroBefore(name: string, offset: number): Entity | undefined {
    const { names } = this.view;
    const position = names
      .macros()
      .get(name)
      ?.filter((each) => this.precedes(each, offset))
      .at(-1);
    return position === undefined ? undefined : names.macro(position);
  }

  /** Whether the compiler read a position before it read an offset of this file. */
  private precedes(position: Position, offset: number): boolean {
    const { names, files } = this.view;
    for (let at = names.written(position); at !== NOWHERE;) {
      const file = names.fileOf(at);
      const limit = file === files[0] ? this.view.positionOf(offset) : this.includers.get(file);
      if (limit !== undefined) return at < limit;
      at = names.written(file.includedAt);
    }
    return true;
  }
}
