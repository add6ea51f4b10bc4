import { Command, CommanderError } from "commander";
import { ShaderError } from "../../base/shader-error.js";
import { DROP_INS } from "../drop-in/index.js";
import { examples } from "../help.js";
import { printDiagnostics, printError } from "../report.js";
import { isSystemError, raiseStatus, Status, UsageError } from "../status.js";
import { writeStandardError, writeStandardOutput } from "../streams.js";
import { asCommand } from "./as.js";
import { checkCommand } from "./check.js";
import { compileCommand } from "./compile.js";
import { disCommand } from "./dis.js";
import { linkCommand } from "./link.js";
import { lspCommand } from "./lsp.js";
import { optCommand } from "./opt.js";
import { playgroundCommand } from "./playground.js";
import { reflectCommand } from "./reflect.js";
import { remapCommand } from "./remap.js";
import { valCommand } from "./val.js";
import { workerCommand } from "./worker.js";
import manifest from "../../../package.json" with { type: "json" };

/** Each adds one command. An action may throw a ShaderError or a UsageError. */
const COMMANDS: ((program: Command) => void)[] = [
  compileCommand,
  checkCommand,
  reflectCommand,
  asCommand,
  disCommand,
  valCommand,
  optCommand,
  linkCommand,
  remapCommand,
  workerCommand,
  lspCommand,
  playgroundCommand,
];

/** Spellings that other compilers have taught people, and that commander cannot declare. */
const ALIASES = new Map([["-Os", "--optimize-size"]]);

function createProgram(): Command {
  const program = new Command("spirant")
    .description("Compiles, translates and inspects shaders.")
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ writeOut: writeStandardOutput, writeErr: writeStandardError })
    .addHelpText(
      "after",
      examples({
        "compile lit.frag -o lit.spv": "GLSL to SPIR-V",
        "compile lit.frag --to wgsl": "GLSL to WGSL, on standard output",
        "compile shaders --out-dir build": "a folder, on every core",
        "compile --help": "the flags of one command",
      }),
    )
    .addHelpText(
      "after",
      `\nStand-ins for other tools, with their flags:\n  ${[...DROP_INS.keys()].join(", ")}`,
    );
  for (const addCommand of COMMANDS) addCommand(program);
  return program;
}

export async function runCommand(args: string[]): Promise<void> {
  let json = false;
  const program = createProgram().hook("preAction", (_, command) => {
    json = command.opts().json === true;
  });
  try {
    const spelled = args.map((arg) => ALIASES.get(arg) ?? arg);
    await program.parseAsync(spelled, { from: "user" }).catch((error: unknown) => {
      if (!(error instanceof ShaderError)) throw error;
      raiseStatus(Status.BadShader);
      printDiagnostics(error.diagnostics, { json });
    });
  } catch (error) {
    if (error instanceof CommanderError) {
      if (error.exitCode !== 0) raiseStatus(Status.BadCommandLine);
    } else if (error instanceof UsageError || isSystemError(error)) {
      printError(error.message);
      raiseStatus(Status.BadCommandLine);
    } else throw error;
  }
}
