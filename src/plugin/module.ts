// The JavaScript that a shader's import gives.
import type { CompileResult, Reflection } from "../api/index.js";
import { allStages } from "../base/stage.js";
import type { Linked } from "../cli/programs.js";

/** A string literal that is also safe inside a page's `<script>`. */
const quoted = (text: string): string => JSON.stringify(text).replaceAll("<", "\\u003c");

const codeText = ({ code }: Pick<CompileResult, "code">): string =>
  typeof code === "string" ? quoted(code) : `/* @__PURE__ */ new Uint32Array([${code.join()}])`;

const reflectionText = (reflection: Reflection): string =>
  `/* @__PURE__ */ JSON.parse(${quoted(JSON.stringify(reflection))})`;

function programText(program: Linked, own: CompileResult): string {
  const stages = allStages().flatMap((stage) => {
    const result = program[stage];
    if (!result) return [];
    const fields =
      result === own
        ? "code, reflection"
        : `code: ${codeText(result)}, reflection: ${reflectionText(result.reflection)}`;
    return `  ${quoted(stage)}: { ${fields} },\n`;
  });
  return `export const program = {\n${stages.join("")}  reflection: ${reflectionText(program.reflection)},\n};\n`;
}

/** By this a second copy of the plugin knows to leave a module alone. */
export const MODULE_HEADER = "// Made by spirant.\n";

export const moduleOfCode = (result: Pick<CompileResult, "code">): string =>
  `${MODULE_HEADER}export const code = ${codeText(result)};\nexport default code;\n`;

export function moduleOf(result: CompileResult, program: Linked | undefined): string {
  return `${moduleOfCode(result)}export const reflection = ${reflectionText(result.reflection)};
${program ? programText(program, result) : ""}`;
}
