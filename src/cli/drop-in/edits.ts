// The passes of spirv-opt that change a few declarations. They work on the module's text, which has
// a line for each instruction and the same ids.
import { assemble, type BinaryInput, disassemble } from "../../api/index.js";
import { UsageError } from "../status.js";

/** A string may span lines, and may itself look like an instruction. */
const INSTRUCTION = /(?:[^"\n]|"(?:[^"\\]|\\[^])*")+/g;

function edited(module: BinaryInput, edit: (lines: string[]) => string[]): Uint32Array {
  const text = disassemble(module, { rawIds: true, indent: false });
  return assemble(edit(text.match(INSTRUCTION) ?? []).join("\n"), { preserveNumericIds: true });
}

const REFLECTION =
  /^Op(Member)?Decorate\w* %\d+ (\d+ )?(UserSemantic|UserTypeGOOGLE|CounterBuffer)\b/;
const THEIR_EXTENSIONS =
  /^OpExtension "SPV_(KHR_non_semantic_info|GOOGLE_(hlsl_functionality1|user_type))"/;

/** Drops the non-semantic instruction sets, and what DXC's -fspv-reflect adds. */
export const stripNonSemantic = (module: BinaryInput): Uint32Array =>
  edited(module, (lines) => {
    const dropped = new Set<string | undefined>();
    for (const line of lines) {
      const [id, , op, typeOrName, set] = line.split(" ", 5);
      if (op === "OpExtInstImport" && typeOrName.startsWith('"NonSemantic.')) dropped.add(id);
      else if (op?.startsWith("OpExtInst") && dropped.has(set)) dropped.add(id);
    }
    const subjectOf = (line: string): string | undefined =>
      /^(?:OpName |OpDecorate )?(%\d+)/.exec(line)?.[1];
    return lines.filter(
      (line) =>
        !dropped.has(subjectOf(line)) && !REFLECTION.test(line) && !THEIR_EXTENSIONS.test(line),
    );
  });

/** `pairs` is like "0:16 3:true". An id that the module lacks is passed over. */
export function setDefaults(module: BinaryInput, pairs: string): Uint32Array {
  const given = new Map(
    (pairs.match(/\S+/g) ?? []).map((pair) => {
      const [, specId, value] = /^(\d+):([\w.+-]+)$/.exec(pair) ?? [];
      if (!specId) throw new UsageError(`'${pair}' is not an id, a colon and a value`);
      return [Number(specId), value];
    }),
  );
  const values = new Map<string, string | undefined>();
  function withDefault(line: string): string {
    const [, target, specId] = /^OpDecorate (%\d+) SpecId (\d+)/.exec(line) ?? [];
    if (target) values.set(target, given.get(Number(specId)));
    const [, id, truth, type] = /^(%\d+) = OpSpecConstant(True|False)? (%\d+)/.exec(line) ?? [];
    const value = values.get(id);
    if (value === undefined) return line;
    if (!truth) return `${id} = OpSpecConstant ${type} ${value}`;
    if (value !== "true" && value !== "false")
      throw new UsageError(`'${value}' is not true or false`);
    return `${id} = OpSpecConstant${value === "true" ? "True" : "False"} ${type}`;
  }
  return edited(module, (lines) => lines.map(withDefault));
}

export const switchSet = (module: BinaryInput, from: number, to: number): Uint32Array =>
  edited(module, (lines) =>
    lines.map((line) =>
      line.replace(new RegExp(`(?<=^OpDecorate %\\d+ DescriptorSet )${from}$`), `${to}`),
    ),
  );
