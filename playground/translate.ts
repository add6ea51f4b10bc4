// From the page's state to what it shows.
import { decode } from "@jridgewell/sourcemap-codec";
import {
  compile,
  type CompileOptions,
  type Diagnostic,
  disassemble,
  type Reflection,
  type SourceMap,
} from "../src/api/index.js";
import { include } from "./examples.js";
import type { State } from "./state.js";

export const FILE_NAME = "shader";

export interface Link {
  readonly sourceLine: number;
  readonly outputLine: number;
}

export interface Translation {
  readonly text: string;
  readonly milliseconds: number;
  readonly warnings: Diagnostic[];
  readonly reflection: Reflection;
  readonly links: Link[];
}

export function optionsOf({ from, stage, dialect, optimize }: State): Omit<CompileOptions, "to"> {
  return {
    from,
    stage: from === "glsl" || from === "hlsl" ? stage : undefined,
    dialect: from === "glsl" && dialect !== "auto" ? dialect : undefined,
    optimize,
    fileName: FILE_NAME,
    include,
  };
}

function linksInMap(map: SourceMap | undefined): Link[] {
  if (!map) return [];
  return decode(map.mappings).flatMap((segments, index) =>
    segments.flatMap((segment) =>
      segment.length !== 1 && map.sources[segment[1]] === FILE_NAME
        ? [{ sourceLine: segment[2] + 1, outputLine: index + 1 }]
        : [],
    ),
  );
}

/**
 * SPIR-V has its map in `OpLine`s, which would double the text. So a second compile supplies them,
 * and the two modules' instructions are paired from the end.
 */
function linksInSpirv(state: State, text: string): Link[] {
  const { code } = compile(state.source, { ...optionsOf(state), to: "spirv", debug: true });
  const assembly = disassemble(code, { rawIds: true, indent: false });
  const file = new RegExp(`^(%\\d+) = OpString "${FILE_NAME}"`, "m").exec(assembly)?.[1];
  const sourceLines: number[] = [];
  let current = 0;
  for (const line of assembly.slice(assembly.search(/^%\d+ = OpFunction /m)).split("\n")) {
    const [opcode, id, number] = line.split(" ");
    if (opcode === "OpLine" || opcode === "OpNoLine") current = id === file ? Number(number) : 0;
    else if (line) sourceLines.push(current);
  }
  const first = text.trimEnd().split("\n").length - sourceLines.length + 1;
  return sourceLines
    .map((sourceLine, i) => ({ sourceLine, outputLine: first + i }))
    .filter(({ sourceLine }) => sourceLine > 0);
}

/** Throws a ShaderError for a bad shader. */
export function translate(state: State): Translation {
  const to = state.to === "listing" ? "spirv" : state.to;
  const start = performance.now();
  const result = compile(state.source, { ...optionsOf(state), to });
  const milliseconds = performance.now() - start;

  const { code, warnings, reflection } = result;
  const dialect = state.to === "listing" ? "glslang" : "spirv-dis";
  const text = typeof code === "string" ? code : disassemble(code, { dialect });
  const links = to === "spirv" ? linksInSpirv(state, text) : linksInMap(result.sourceMap);
  return { text, milliseconds, warnings, reflection, links };
}
