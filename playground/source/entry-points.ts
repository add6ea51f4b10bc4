// Lists a source's entry points from its text alone, so that the list is there while it has errors.
import type { Stage } from "../../src/api/index.js";
import type { State } from "../state/state.js";

export interface EntryPoint {
  readonly name: string;
  /** None for a function of HLSL that shows no sign of being one. */
  readonly stage: Stage | undefined;
}

export const withoutComments = (source: string): string =>
  source.replace(/\/\/.*|\/\*[^]*?(?:\*\/|$)/g, " ");

/** The value of the first sign that the text has. */
export const firstMatch = <T>(
  signs: readonly (readonly [RegExp, T])[],
  text: string,
): T | undefined => signs.find(([sign]) => sign.test(text))?.[1];

/** In a function's attributes and signature, or in an execution model of SPIR-V. */
const STAGE_NAMES: [RegExp, Stage][] = [
  [/^(vertex)/i, "vertex"],
  [/^(pixel|fragment)/i, "fragment"],
  [/^(gl)?compute/i, "compute"],
  [/^geometry/i, "geometry"],
  [/^(hull|tessellationcontrol)/i, "tess-control"],
  [/^(domain|tessellationevaluation)/i, "tess-evaluation"],
  [/^(amplification|task)/i, "task"],
  [/^mesh/i, "mesh"],
  [/^raygeneration/i, "ray-generation"],
  [/^intersection/i, "intersection"],
  [/^anyhit/i, "any-hit"],
  [/^closesthit/i, "closest-hit"],
  [/^miss/i, "miss"],
  [/^callable/i, "callable"],
];

const HLSL_ATTRIBUTES: [RegExp, Stage][] = [
  [/\bpatchconstantfunc\b/i, "tess-control"],
  [/\[\s*domain\b/i, "tess-evaluation"],
  [/\bmaxvertexcount\b/i, "geometry"],
  [/\boutputtopology\b/i, "mesh"],
  [/\bnumthreads\b[^]*\bDispatchMesh\b/i, "task"],
  [/\bnumthreads\b/i, "compute"],
];

const HLSL_OUTPUTS: [RegExp, Stage][] = [
  [/:\s*SV_(Target|Depth)/i, "fragment"],
  [/:\s*SV_Position/i, "vertex"],
];

/** For a function whose outputs tell nothing: its name, and then its attributes and inputs. */
const HLSL_HINTS: [RegExp, Stage][] = [
  [/^(VS|[vV]ert|vs_?[mM])|^\w*(VS|_vs) /, "vertex"],
  [/^(PS|[fF]rag|ps_?[mM])|^\w*(PS|_ps) /, "fragment"],
  [/:\s*SV_(DispatchThreadID|Group)/i, "compute"],
  [/:\s*SV_Position|earlydepthstencil/i, "fragment"],
  [/:\s*(SV_VertexID|POSITION)/i, "vertex"],
];

/** Each block at the top level, with the text that leads up to it. */
function blocksOf(code: string): { head: string; body: string }[] {
  const blocks = [];
  let [depth, start, open] = [0, 0, 0];
  for (const { 0: mark, index } of code.matchAll(/[{};]/g)) {
    if (mark === "{" && depth++ === 0) open = index;
    if (mark === "}" && depth > 0 && --depth === 0)
      blocks.push({ head: code.slice(start, open), body: code.slice(open, index) });
    if (mark !== "{" && depth === 0) start = index + 1;
  }
  return blocks;
}

function hlslFunctions(code: string): EntryPoint[] {
  const blocks = blocksOf(code.replace(/^[ \t]*#(?:.*\\\r?\n)*.*/gm, ""));
  const structs = new Map(
    blocks.map(({ head, body }) => [/\bstruct\s+(\w+)/.exec(head)?.[1], body]),
  );
  const called = new Set(blocks.flatMap(({ body }) => body.match(/\b\w+(?=\s*\()/g) ?? []));
  return blocks.flatMap(({ head, body }) => {
    const signature = /(\w+)>?\s+(\w+)\s*\(([^]*)\)([^)]*)$/.exec(
      head.replace(/\[[^\]]*\]+/g, " "),
    );
    if (!signature || /\b[ct]buffer\b|=\s*$/.test(head)) return [];
    const [, result, name, parameters, semantic] = signature;
    const withStructs = (text: string): string =>
      text.replace(/\w+/g, (word) => structs.get(word) ?? word);
    const outputs = [result, semantic, ...(parameters.match(/\b(?:in)?out\b[^,]*/g) ?? [])].join(
      " ",
    );
    const bySignature =
      firstMatch(HLSL_OUTPUTS, withStructs(outputs)) ??
      firstMatch(HLSL_HINTS, `${name} ${withStructs(head)}`);
    const stage =
      firstMatch(STAGE_NAMES, /\bshader\s*\(\s*"(\w+)"/.exec(head)?.[1] ?? "") ??
      firstMatch(HLSL_ATTRIBUTES, head + body) ??
      (called.has(name) ? undefined : bySignature);
    return [{ name, stage }];
  });
}

function findAll({ from, source }: Pick<State, "from" | "source">): EntryPoint[] {
  const listed = (text: string, pattern: RegExp): EntryPoint[] =>
    Array.from(text.matchAll(pattern), ([, stage, name]) => ({
      name,
      stage: firstMatch(STAGE_NAMES, stage),
    }));
  if (from === "spirv") return listed(source, /^[ \t]*(?:Op)?EntryPoint\s+(\w+)\s+\S+\s+"(.*?)"/gm);
  const code = withoutComments(source);
  if (from === "wgsl")
    return listed(code, /@\s*(vertex|fragment|compute)\b[^{;]*?\bfn\s+(\p{XID_Continue}+)/gu);
  return from === "hlsl" ? hlslFunctions(code) : [];
}

/** A file may hold nothing but macros and an `#include`. */
export const withIncludes = (source: string, files: State["files"] = {}): string =>
  [source, ...(source.includes("include") ? Object.values(files) : [])].join("\n");

let last: { from: string; source: string; entryPoints: EntryPoint[] } | undefined;

/** Those with a stage come first. GLSL has none but `main`. */
export function entryPointsOf(state: Pick<State, "from" | "source" | "files">): EntryPoint[] {
  const { from } = state;
  const source = withIncludes(state.source, state.files);
  if (last?.source !== source || last.from !== from) {
    const all = findAll({ from, source });
    const ordered = [...all.filter(({ stage }) => stage), ...all.filter(({ stage }) => !stage)];
    last = { from, source, entryPoints: ordered };
  }
  return last.entryPoints;
}

/** WGSL and SPIR-V go in and come out as modules, which hold any number of entry points. */
export const takesAll = ({ from, to }: State): boolean =>
  (from === "wgsl" || from === "spirv") && ["wgsl", "spirv", "listing"].includes(to);

/** None for a whole module. One that the source has lost gives way to the likeliest. */
export function chosenEntryPoint(state: State): EntryPoint | undefined {
  const all = entryPointsOf(state);
  const named = (wanted?: string): EntryPoint[] => all.filter(({ name }) => name === wanted);
  const ofStage = (entries: EntryPoint[]): EntryPoint | undefined =>
    entries.find(({ stage }) => stage === state.stage);
  const wanted = named(state.entryPoint);
  if (wanted.length > 0 || takesAll(state)) return ofStage(wanted) ?? wanted[0];
  return (state.from === "hlsl" ? named("main")[0] : undefined) ?? ofStage(all) ?? all[0];
}
