// The names of a whole shader, and the places that its positions stand for.
import { lazy } from "../../base/lazy.js";
import {
  lastAtMost,
  NOWHERE,
  type Position,
  type SourceFile,
  type Sources,
} from "../../base/sources.js";
import type { Place, Signature } from "../interface.js";
import { type Entity, signatureOf } from "../languages/entity.js";
import type { Recorder } from "../languages/recorder.js";
import { lineEnd } from "../text/phrases.js";

const MACRO_HEAD = /(\w*)(?:\(([^)]*)\))?/y;

export class Names {
  readonly globals = lazy(() => this.recorder.globals());
  readonly builtIns = lazy(() => this.recorder.builtIns());
  /** The position of each definition. */
  readonly macros = lazy(() => {
    const macros = new Map<string, Position[]>();
    for (const position of this.recorder.macros) {
      const [, name] = this.macroHead(position);
      macros.set(name, [...(macros.get(name) ?? []), position]);
    }
    return macros;
  });

  private readonly described = new Map<string, Entity>();

  constructor(
    readonly recorder: Recorder,
    readonly sources: Sources,
  ) {
    recorder.finish();
  }

  global(name: string): Entity | undefined {
    const declaration = this.globals().get(name);
    return declaration && this.recorder.entityOf(declaration.thing, name);
  }

  builtIn(name: string): Entity | undefined {
    const kind = this.builtIns().get(name);
    if (kind && !this.described.has(name))
      this.described.set(name, this.recorder.builtIn(name, kind));
    return this.described.get(name);
  }

  macro(position: Position): Entity {
    const [, name, list] = this.macroHead(position);
    const { text, base } = this.fileOf(position);
    const code = (): string =>
      `#define ${text.slice(position - base, lineEnd(text, position - base)).trimEnd()}`;
    const signatures = (): Signature[] =>
      list === undefined ? [] : [signatureOf(name, list.match(/[^\s,\\]+/g) ?? [])];
    return { name, position, kind: "macro", code, signatures };
  }

  /** For a token out of a macro: the position that it has in the macro's body. */
  spelled(position: Position): Position {
    return position >= 0
      ? position
      : (this.sources.expansions(position)[0]?.spelledAt ?? this.written(position));
  }

  /** For a token out of a macro: the position of the outermost macro's use. */
  written(position: Position): Position {
    const location = position < 0 ? this.sources.locate(position) : undefined;
    return location ? location.source.base + location.offset : position;
  }

  /** The position must not be a macro's. */
  fileOf(position: Position): SourceFile {
    const { files } = this.sources;
    return files[lastAtMost(files, position, ({ base }) => base)];
  }

  /** Where its name is spelled out. A name that `##` made is nowhere, so it gives the macro's use. */
  placeOf({ name, position }: Entity): (Place & { readonly isSpelled: boolean }) | undefined {
    if (position === NOWHERE) return undefined;
    const spelled = this.spelled(position);
    const isSpelled = this.fileOf(spelled).text.startsWith(
      name,
      spelled - this.fileOf(spelled).base,
    );
    const shown = isSpelled ? spelled : this.written(position);
    const { name: fileName, base } = this.fileOf(shown);
    // What options and the compiler supply has a name in angle brackets.
    if (fileName.startsWith("<")) return undefined;
    return {
      fileName,
      start: shown - base,
      end: shown - base + (isSpelled ? name.length : 0),
      isSpelled,
    };
  }

  /** The same for one thing in every shader. A macro goes by its name, whichever line defines it. */
  keyOf(entity: Entity): string {
    const place = entity.kind === "macro" ? undefined : this.placeOf(entity);
    return `${entity.name} ${place ? `${place.start} ${place.fileName}` : entity.kind}`;
  }

  private macroHead(position: Position): string[] {
    const { text, base } = this.fileOf(position);
    MACRO_HEAD.lastIndex = position - base;
    return MACRO_HEAD.exec(text) as string[];
  }
}
