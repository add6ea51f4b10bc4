// From the page's state to the output that it shows.
import { decode } from "@jridgewell/sourcemap-codec";
import {
  compile,
  type CompileOptions,
  type Diagnostic,
  disassemble,
  type Reflection,
  type SourceMap,
} from "../src/api/index.js";
import { chosenEntryPoint } from "./source/entry-points.js";
import { includesOf } from "./source/files.js";
import { isShadertoy } from "./source/recognize.js";
import { chosenOptions } from "./state/settings.js";
import type { State } from "./state/state.js";

export const FILE_NAME = "shader";
const HEADER_WORDS = 5;

/** Lines count from 1. */
export interface Link {
  readonly sourceLine: number;
  readonly outputLine: number;
}

export interface Translation {
  readonly code: string | Uint32Array;
  readonly text: string;
  readonly milliseconds: number;
  readonly warnings: Diagnostic[];
  readonly reflection: Reflection;
  readonly links: Link[];
}

export function compileOptionsOf(state: State): CompileOptions {
  const { from, to, stage, dialect, optimize, source } = state;
  const entry = chosenEntryPoint(state);
  const guessed = from === "glsl" && isShadertoy(source) ? "shadertoy" : undefined;
  return {
    ...chosenOptions(state),
    from,
    to: to === "listing" ? "spirv" : to,
    stage: from === "glsl" || from === "hlsl" ? stage : entry?.stage,
    entryPoint: entry?.name,
    dialect: from === "glsl" && dialect !== "auto" ? dialect : guessed,
    optimize,
    fileName: FILE_NAME,
    include: includesOf(state),
  };
}

const lineIn = (map: SourceMap, [, file, line]: readonly number[]): number | undefined =>
  map.sources[file] === FILE_NAME ? line + 1 : undefined;

function linksInText(map: SourceMap): Link[] {
  return decode(map.mappings).flatMap((segments, index) =>
    segments.flatMap((segment) => {
      const sourceLine = lineIn(map, segment);
      return sourceLine ? [{ sourceLine, outputLine: index + 1 }] : [];
    }),
  );
}

/** The map goes by bytes. Instructions and lines are paired from the end, as strings can span lines. */
function linksInSpirv(map: SourceMap, words: Uint32Array, text: string): Link[] {
  const [segments = []] = decode(map.mappings);
  const sourceLines: (number | undefined)[] = [];
  for (let at = HEADER_WORDS, next = 0; at < words.length; at += words[at] >>> 16) {
    while (segments[next]?.[0] <= at * words.BYTES_PER_ELEMENT) next++;
    sourceLines.push(lineIn(map, segments[next - 1] ?? []));
  }
  const links: Link[] = [];
  const lines = text.trimEnd().split("\n");
  for (let outputLine = lines.length; outputLine > 0; outputLine--) {
    // The listing gives each case of a switch a line of its own.
    const isContinued = /^\s+case /.test(lines[outputLine - 1]);
    const sourceLine = isContinued ? sourceLines.at(-1) : sourceLines.pop();
    if (sourceLine) links.push({ sourceLine, outputLine });
  }
  return links;
}

/** Throws a ShaderError for a bad shader. */
export function translate(state: State): Translation {
  const options = compileOptionsOf(state);
  const start = performance.now();
  const result = compile(state.source, options);
  const milliseconds = performance.now() - start;

  const { code, warnings, reflection, sourceMap } = result;
  const dialect = state.to === "listing" ? "glslang" : "spirv-dis";
  const text = typeof code === "string" ? code : disassemble(code, { dialect });
  const links =
    typeof code === "string" ? linksInText(sourceMap) : linksInSpirv(sourceMap, code, text);
  return { code, text, milliseconds, warnings, reflection, links };
}
