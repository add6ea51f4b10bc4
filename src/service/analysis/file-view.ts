// One file of an analysed shader: what each of its words means. The compiler's answer comes first.
// For a word that it did not read, in a broken line or an inactive one, scopes.ts has the next best.
import { lazy } from "../../base/lazy.js";
import type { Position, SourceFile } from "../../base/sources.js";
import type { Span } from "../interface.js";
import type { Entity, Shape } from "../languages/entity.js";
import { Change } from "../text/changes.js";
import { calleeOf, lineEnd, lineStart } from "../text/phrases.js";
import { type Word, Words } from "../text/words.js";
import type { Analysis } from "./analysis.js";
import type { Names } from "./names.js";
import { Scopes } from "./scopes.js";

/** The members and indices in a row that are followed back to their variable. */
const MAX_CHAIN = 100;

/** The directives in which a name can only be a macro's. */
const ABOUT_MACROS = ["if", "ifdef", "ifndef", "elif", "undef"];

export const isAboutMacros = ({ directive }: Word): boolean =>
  ABOUT_MACROS.includes(directive?.next?.text ?? "");
export const isInDefine = ({ directive }: Word): boolean => directive?.next?.text === "define";
export const isDefinedName = (word: Word): boolean =>
  isInDefine(word) && word.directive?.next?.next === word;

export class FileView {
  readonly words: Words;
  /** One for each time that the file was included. */
  readonly files: readonly SourceFile[];
  readonly scopes = lazy(() => new Scopes(this));
  /** By offset. */
  readonly declared = lazy(() => this.findDeclarations());
  /** By offset. A word in a macro's body has one for each expansion. */
  private readonly used = lazy(() => this.findUses());
  private readonly selected = lazy(() => this.findSelections());
  private readonly entities = new Map<Word, Entity | undefined>();
  private readonly definesMacros: boolean;
  private readonly hasTemplates: boolean;
  private depth = 0;

  constructor(
    readonly analysis: Analysis,
    readonly names: Names,
    readonly fileName: string,
    readonly text: string,
    /** Set if the analysis is of an earlier text. The words that changed count as unread. */
    private readonly change?: Change,
  ) {
    const files = names.sources.files.filter(({ name }) => name === fileName);
    this.files = files.length > 0 ? files : [names.sources.addText(fileName, text)];
    this.definesMacros = text.includes("define");
    this.hasTemplates = text.includes("template");
    this.words = new Words(text, analysis.shader.language === "wgsl", this.inactiveRegions());
  }

  positionOf(offset: number): Position {
    return this.files[0].base + (this.change?.toOld(offset) ?? offset);
  }

  entityAt(word: Word): Entity | undefined {
    if (word.isName && !this.entities.has(word) && this.depth < MAX_CHAIN) {
      // Looking for a word's meaning can lead back to it.
      this.entities.set(word, undefined);
      this.depth++;
      this.entities.set(word, this.resolve(word));
      this.depth--;
    }
    return this.entities.get(word);
  }

  /** They differ only in a macro's body or argument, or in a template, which are read for each use. */
  entitiesAt(word: Word): Entity[] {
    const { recorder } = this.names;
    const all = [
      ...(this.used().get(word.start) ?? []).map((thing) => recorder.entityOf(thing, word.text)),
      ...(this.selected().get(word.start) ?? []).map((type) =>
        recorder.shapeOf(type).member(word.text),
      ),
    ];
    return [this.entityAt(word), ...all].filter((entity) => entity !== undefined);
  }

  /** Whether the compiler said what the word means. */
  isRead({ start }: Word): boolean {
    return this.declared().has(start) || this.used().has(start) || this.selected().has(start);
  }

  isDeclaration(word: Word): boolean {
    if (this.declared().has(word.start) || isDefinedName(word)) return true;
    return !this.isRead(word) && this.names.recorder.seemsDeclared(word);
  }

  /** Of the value before a dot. */
  shapeBefore(dot: Word): Shape | undefined {
    const type = dot.next && this.selected().get(dot.next.start)?.[0];
    return type ? this.names.recorder.shapeOf(type) : this.shapeEndingAt(dot.previous);
  }

  /** Of the operand that ends with a word, as far as its names tell. */
  shapeEndingAt(last: Word | undefined): Shape | undefined {
    let indices = 0;
    for (; last?.text === "]" && indices < MAX_CHAIN; indices++) last = last.partner?.previous;
    const name = last?.text === ")" && last.partner ? calleeOf(last.partner) : last;
    let shape = name && this.entityAt(name)?.shape?.();
    while (indices-- > 0) shape = shape?.element();
    return shape;
  }

  /** What can follow `::`. */
  namesAfter({ previous }: Word): Entity[] {
    const name = previous?.text === ">" ? calleeOf(previous.next as Word) : previous;
    return (name && this.entityAt(name)?.inner?.()) ?? [];
  }

  private resolve(word: Word): Entity | undefined {
    const { recorder } = this.names;
    const { text, start, previous, directive } = word;
    const thing = this.declared().get(start) ?? this.used().get(start)?.[0];
    const recorded = thing && recorder.entityOf(thing, text);
    const isMember = previous?.text === ".";
    // A template's parameter is declared anew at each use of the template.
    const parameter =
      recorded && this.hasTemplates ? this.scopes().templateParameterAt(word) : undefined;
    if (parameter && !isMember) return parameter;
    // A method of the language's can have the name of one of its functions.
    if (recorded && !(isMember && recorded.kind === "function" && !recorded.position))
      return recorded;
    if (isDefinedName(word)) return this.scopes().macroDefinedAt(word);
    if (directive && (previous === directive || !(isInDefine(word) || isAboutMacros(word))))
      return undefined;
    const macro = this.selected().has(start) ? undefined : this.scopes().macroNamed(word);
    if (macro || isAboutMacros(word)) return macro;
    if (isMember) return this.shapeBefore(previous)?.member(text);
    if (previous && !directive && recorder.fixedWordsAfter(previous)) return undefined;
    if (previous?.text === "::" && previous.previous?.isName)
      return this.namesAfter(previous).find(({ name }) => name === text);
    return this.scopes().entityNamed(word);
  }

  /** -1 for a position in another file. */
  private offsetOf(position: Position): number {
    if (position < 0 && !this.definesMacros) return -1;
    const spelled = this.names.spelled(position);
    for (const { base, text } of this.files)
      if (spelled >= base && spelled <= base + text.length)
        return this.change?.toNew(spelled - base) ?? spelled - base;
    return -1;
  }

  private findDeclarations(): Map<number, object> {
    const things = new Map<number, object>();
    for (const { name, position, thing } of this.names.recorder.declarations) {
      const offset = this.offsetOf(position);
      const word = offset < 0 ? undefined : this.words.from(offset);
      if (word?.start === offset && word.text === name) things.set(offset, thing);
    }
    return things;
  }

  private findUses(): Map<number, object[]> {
    const { recorder } = this.names;
    const { positions, things } = recorder.uses;
    const best = new Map<Position, object>();
    positions.forEach((position, i) => {
      if (this.offsetOf(position) < 0) return;
      const earlier = best.get(position);
      if (!earlier || !recorder.saysLess(things[i], earlier)) best.set(position, things[i]);
    });
    return this.byOffset([...best.keys()], [...best.values()]);
  }

  private findSelections(): Map<number, object[]> {
    const { positions, things } = this.names.recorder.selections;
    return this.byOffset(positions, things);
  }

  private byOffset(
    positions: readonly Position[],
    things: readonly object[],
  ): Map<number, object[]> {
    const found = new Map<number, object[]>();
    positions.forEach((position, i) => {
      const offset = this.offsetOf(position);
      if (offset < 0) return;
      const list = found.get(offset);
      if (!list) found.set(offset, [things[i]]);
      else if (list.at(-1) !== things[i]) list.push(things[i]);
    });
    return found;
  }

  /** Of the first time that the file was read: at the second, its guard leaves it all out. */
  private inactiveRegions(): Span[] {
    const { text } = this;
    const [first] = this.files;
    const offsetOf = (position: Position): number =>
      this.names.fileOf(position) === first ? this.offsetOf(position) : -1;
    return this.names.recorder.inactive
      .map((positions) => positions.map(offsetOf))
      .filter(([from]) => from >= 0)
      .map(([from, to]) => {
        const end = lineEnd(text, from);
        return { start: end + (text.startsWith("\r\n", end) ? 2 : 1), end: lineStart(text, to) };
      })
      .filter(({ start, end }) => start < end);
  }
}
