import { type Command, Option } from "commander";
import { disassemble } from "../../api/disassemble.js";
import { displayName, readBytes, STANDARD_STREAM } from "../files.js";
import { examples } from "../help.js";
import { writeOutput } from "../outputs.js";

interface Flags {
  readonly output?: string;
  readonly listing?: boolean;
  readonly rawId?: boolean;
  readonly header: boolean;
  readonly indent: boolean;
  readonly offsets?: boolean;
  readonly color?: boolean;
}

function run(path: string, flags: Flags): void {
  const { output = STANDARD_STREAM, header, indent, offsets } = flags;
  const isTerminal = output === STANDARD_STREAM && process.stdout.isTTY === true;
  const text = disassemble(readBytes(path), {
    dialect: flags.listing ? "glslang" : "spirv-dis",
    rawIds: flags.rawId,
    header,
    indent,
    offsets,
    color: flags.color ?? (isTerminal && process.stdout.hasColors()),
    fileName: displayName(path),
  });
  writeOutput(output, text, [path]);
}

export function disCommand(program: Command): void {
  const listing = new Option("--listing", "print it as glslang -H does, not as spirv-dis does");
  program
    .command("dis")
    .description("disassemble SPIR-V")
    .argument("<input>", "a binary module; - reads standard input")
    .option("-o, --output <file>", "where the text goes (default: standard output)")
    .addOption(listing.conflicts(["rawId", "indent", "offsets"]))
    .option("--raw-id", "show ids as numbers, not as friendly names")
    .option("--no-header", "leave out the header comments")
    .option("--no-indent", "do not line the opcodes up")
    .option("--offsets", "show each instruction's byte offset")
    .option("--color", "colour the text (default: on a terminal)")
    .option("--no-color", "never colour the text")
    .addHelpText(
      "after",
      examples({
        "dis lit.spv": "with friendly names",
        "dis lit.spv --raw-id -o lit.spvasm": "for 'as --preserve-numeric-ids'",
        "dis lit.spv --listing": "glslang's form",
      }),
    )
    .action(run);
}
