// Inputs that are nearly right, for each of the project's parsers.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  assemble,
  compile,
  type CompileOptions,
  disassemble,
  optimize,
  remap,
  ShaderError,
} from "../../src/api/index.js";
import { LANGUAGES, randomProgram } from "../programs/generator.js";
import { ROOT } from "../support/command.js";
import { seeded } from "../support/random.js";

type Sample = { input: string | Uint32Array; options: Omit<CompileOptions, "to"> };

const EXAMPLES = join(ROOT, "examples");

export const includeExample = (name: string, from: string) => {
  const fileName = join(from, "..", name);
  try {
    return { fileName, source: readFileSync(fileName, "utf8") };
  } catch {
    return undefined;
  }
};

export const examples = (): Sample[] =>
  readdirSync(EXAMPLES)
    .filter((name) => name.includes("."))
    .map((name) => ({
      input: readFileSync(join(EXAMPLES, name), "utf8"),
      options: {
        from: name.endsWith(".spvasm")
          ? "spirv"
          : (LANGUAGES.find((language) => name.endsWith(language)) ?? "glsl"),
        fileName: join(EXAMPLES, name),
        dialect: name.includes("shadertoy") ? "shadertoy" : undefined,
        include: includeExample,
      },
    }));

const EXTENSIONS = join(ROOT, "test/glsl/extensions");

/** A shader for each family of GLSL's extensions. */
export const extensionShaders = () =>
  readdirSync(EXTENSIONS).map((fileName) => ({
    input: readFileSync(join(EXTENSIONS, fileName), "utf8"),
    options: { from: "glsl", fileName, target: "vulkan1.3" } as const,
  }));

function sources(): Sample[] {
  const generated = [1, 2, 3].flatMap((seed) =>
    LANGUAGES.map((from): Sample => ({
      input: randomProgram(seed).source(from),
      options: { from, stage: "compute" },
    })),
  );
  const translated = examples()
    .filter(({ options }) => !options.fileName.endsWith(".rgen"))
    .map(({ input, options }): Sample => ({
      input: compile(input, { ...options, to: "wgsl" }).code,
      options: { from: "wgsl" },
    }));
  return [...examples(), ...generated, ...translated];
}

/** By parser. */
export function samples(): Record<string, Sample[]> {
  const all = sources();
  const modules = all.map(({ input, options }) => compile(input, { ...options, to: "spirv" }).code);
  const asSpirv = (print) =>
    modules.map((words): Sample => ({ input: print(words), options: { from: "spirv" } }));
  return {
    ...Object.fromEntries(
      LANGUAGES.map((language) => [
        language,
        all.filter(({ options }) => options.from === language),
      ]),
    ),
    "glsl with extensions": extensionShaders().map(({ input, options }) => ({
      input: input.replace(/\/\/.*/g, ""),
      options,
    })),
    assembly: asSpirv((words) => disassemble(words)),
    listing: asSpirv((words) => disassemble(words, { dialect: "glslang" })),
    binary: asSpirv((words) => words),
  };
}

const ODD_WORDS = [0, 1, 2, 3, 4, 16, 32, 0xffff, 0x7fffffff, 0xffffffff];
const ODD_TOKENS = [
  "0",
  "-1",
  "1e40",
  "4294967295",
  "65536",
  "[]",
  "[2]",
  "()",
  "{}",
  ".x",
  ".xyzw",
  "#",
  "\\",
  '"',
  "/*",
  "é",
  "__proto__",
];

function mutateText(text: string, below): string {
  const tokens = text.match(/\w+|\s+|[^]/g);
  const pick = (kind = /\S/) => {
    let at = below(tokens.length);
    for (let tries = 0; tries < 500 && !kind.test(tokens[at]); tries++) at = below(tokens.length);
    return at;
  };
  const swapAmong = (kind: RegExp) => () => (tokens[pick(kind)] = tokens[pick(kind)]);
  const edits = [
    swapAmong(/^[a-z_]/i),
    swapAmong(/^[a-z_]/i),
    swapAmong(/^\d/),
    swapAmong(/^[-+*/<>&|^%=!]/),
    () => tokens.splice(pick(), 1 + below(3)),
    () => (tokens[pick()] += ODD_TOKENS[below(ODD_TOKENS.length)]),
    () => (tokens[pick(/^\d/)] = ODD_TOKENS[below(5)]),
    () => tokens.splice(pick(/\n/), 0, ...tokens.slice(pick(/\n/)).slice(0, 1 + below(24))),
  ];
  for (let count = 1 + below(2); count > 0; count--) edits[below(edits.length)]();
  return tokens.join("");
}

function mutateWords(original: Uint32Array, below): Uint32Array {
  const words = original.slice(0, below(20) === 0 ? below(original.length) : undefined);
  const at = below(words.length);
  words[at] = [
    words[at] + 1,
    words[at] - 1,
    words[below(words.length)],
    ODD_WORDS[below(ODD_WORDS.length)],
    below(words[3]),
  ][below(5)];
  return words;
}

export function mutant(all: Sample[], seed: number): Sample {
  const below = seeded(seed);
  const { input, options } = all[below(all.length)];
  return {
    input: typeof input === "string" ? mutateText(input, below) : mutateWords(input, below),
    options,
  };
}

/** Undefined if it is refused properly. Any other exception gets through. */
function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof ShaderError) return undefined;
    throw error;
  }
}

/** Sends an input down every route, and gives what came out. */
export function outputsOf({ input, options }: Sample, optimizes: boolean) {
  if (options.from === "spirv") {
    const words = typeof input === "string" ? unlessRefused(() => assemble(input)) : input;
    for (const tool of words ? [disassemble, remap, optimize] : [])
      unlessRefused(() => tool(words));
  }
  const translate = (to, more = {}) =>
    unlessRefused(() => {
      const { code, reflection } = compile(input, { ...options, ...more, to, optimize: optimizes });
      return reflection && code;
    });
  const spirv = translate("spirv") as Uint32Array | undefined;
  return (
    spirv && {
      spirv,
      wgsl: translate("wgsl") as string | undefined,
      glsl: translate("glsl") as string | undefined,
      essl: translate("essl"),
      msl: translate("msl"),
      essl100: translate("essl", { esslVersion: "100" }),
      opengl: translate("glsl", { glslVersion: "430", looseUniforms: optimizes }),
      hlsl: translate("hlsl"),
    }
  );
}

/** `FUZZ=100000` runs many more. */
export const fuzzCount = (count: number) => Number(process.env.FUZZ ?? count);
