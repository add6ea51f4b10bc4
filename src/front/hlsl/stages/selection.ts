// Decides which functions are entry points, and of which stages. That must be known before any code
// is checked, so it goes by the syntax.
import { fail } from "../../../base/diagnostics.js";
import { NOWHERE } from "../../../base/sources.js";
import { type Stage, stageOfFileName } from "../../../base/stage.js";
import type { PreprocessOptions } from "../../preprocess/language.js";
import { attributeChoice } from "../check/attributes.js";
import type { HlslOptions } from "../options.js";
import { type Attribute, type DeclarationSyntax, findAttribute, Syntax } from "../syntax/ast.js";

export interface EntryChoice {
  readonly name: string;
  readonly stage: Stage;
}

const SHADER_KINDS: Record<string, Stage> = {
  vertex: "vertex",
  hull: "tess-control",
  domain: "tess-evaluation",
  geometry: "geometry",
  pixel: "fragment",
  compute: "compute",
  amplification: "task",
  mesh: "mesh",
  raygeneration: "ray-generation",
  intersection: "intersection",
  anyhit: "any-hit",
  closesthit: "closest-hit",
  miss: "miss",
  callable: "callable",
};

/** The functions that have `[shader("…")]`, and `main` whether it has or not. */
function candidatesIn(
  declarations: readonly DeclarationSyntax[],
  found = new Map<string, Attribute | undefined>(),
): typeof found {
  for (const each of declarations) {
    if (each.kind === Syntax.Namespace) candidatesIn(each.members, found);
    if (each.kind !== Syntax.Function) continue;
    const { name, attributes } = each.head;
    const shader = findAttribute(attributes, "shader");
    if (shader || (name.text === "main" && !found.has("main"))) found.set(name.text, shader);
  }
  return found;
}

export function chooseEntries(
  declarations: readonly DeclarationSyntax[],
  { entryPoints, stage, fileName, isLibrary }: HlslOptions & PreprocessOptions,
  needsNoEntry: boolean,
): EntryChoice[] {
  const candidates = candidatesIn(declarations);
  const implied = stage ?? stageOfFileName(fileName);
  function markedStage(name: string): Stage | undefined {
    const shader = candidates.get(name);
    return shader && attributeChoice(shader, SHADER_KINDS);
  }
  function defaults(): string[] {
    if (implied && candidates.has("main")) return ["main"];
    const fits = (name: string): boolean =>
      stage ? markedStage(name) === stage : markedStage(name) !== undefined;
    const marked = [...candidates.keys()].filter(fits);
    return marked.length > 0 || isLibrary || needsNoEntry ? marked : ["main"];
  }
  const names = entryPoints ?? defaults();
  return names.map((name) => ({
    name,
    stage:
      (names.length === 1 ? stage : undefined) ??
      markedStage(name) ??
      implied ??
      fail("unknown-stage", `the stage of '${name}' is not known`, NOWHERE, {
        hint: 'give the stage, a file name such as lit.frag.hlsl, or [shader("pixel")]',
      }),
  }));
}
