import type { Command } from "commander";
import { reflect, type Reflection } from "../../api/index.js";
import { examples } from "../help.js";
import { includeResolver, searching } from "../includes.js";
import { optionsFrom } from "../option-flags.js";
import { writeOutput } from "../outputs.js";
import { siblingsOf, StageCompiler } from "../programs.js";
import { Projects } from "../project/index.js";
import { Reads } from "../reads.js";
import { addSourceFlags, forInput, settingsFor, type SourceFlags } from "../source-flags.js";

/** A stage has the locations and bindings that `compile` gives it, so it is linked as it is there. */
function reflectionOf(path: string, flags: SourceFlags, reads: Reads): Reflection {
  const given = optionsFrom(flags);
  const settings = settingsFor(path, given, flags, new Projects(reads));
  const options = forInput(path, settings.options);
  const input = reads.shader(path, options.from);
  const find = searching(settings.includeDirs);
  if (options.to || (!flags.alone && siblingsOf(path, reads).length > 0)) {
    const linking = flags.alone ? "alone" : "siblings";
    const targeted = options.to
      ? { ...options, to: options.to }
      : { ...options, to: "spirv" as const, approximate: true };
    const compiled = new StageCompiler().compile(
      { path, input, options: targeted, linking, find, given },
      reads,
    );
    if (options.to || compiled.program) return compiled.result.reflection;
  }
  return reflect(input, { ...options, include: includeResolver(find, reads, [path]) });
}

function run(path: string, flags: SourceFlags & { output?: string }): void {
  const reads = new Reads();
  const reflection = reflectionOf(path, flags, reads);
  writeOutput(flags.output, `${JSON.stringify(reflection, null, 2)}\n`, reads.files);
}

export function reflectCommand(program: Command): void {
  const command = program
    .command("reflect")
    .description("print a shader's entry points, resources and overrides as JSON")
    .argument("<input>", "a file; - reads standard input")
    .option("-o, --output <file>", "write the JSON here");
  addSourceFlags(command)
    .addHelpText(
      "after",
      examples({
        "reflect lit.frag": "the shader as it is written",
        "reflect lit.frag --to wgsl": "its WGSL, with split samplers and new names",
        "reflect lit.spv -o lit.json": "a SPIR-V module, into a file",
      }),
    )
    .action(run);
}
