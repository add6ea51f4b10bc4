import { basename } from "node:path";
import { UsageError } from "../status.js";
import { writeStandardError, writeStandardOutput } from "../streams.js";
import type { DropIn } from "./drop-in.js";
import { dxc } from "./dxc/index.js";
import { glslang } from "./glslang.js";
import { glslc } from "./glslc.js";
import { spirvCross } from "./spirv-cross.js";
import { spirvLink } from "./spirv-link.js";
import { spirvOpt } from "./spirv-opt.js";
import { spirvRemap } from "./spirv-remap.js";
import { spirvAs, spirvDis, spirvVal } from "./spirv-tools.js";
import manifest from "../../../package.json" with { type: "json" };

export const DROP_INS = new Map<string, DropIn>([
  ["glslang", glslang],
  ["glslangValidator", glslang],
  ["glslc", glslc],
  ["dxc", dxc],
  ["spirv-as", spirvAs],
  ["spirv-dis", spirvDis],
  ["spirv-val", spirvVal],
  ["spirv-opt", spirvOpt],
  ["spirv-link", spirvLink],
  ["spirv-remap", spirvRemap],
  ["spirv-cross", spirvCross],
]);

function help(name: string, { summary, flags }: DropIn): string {
  const lines = flags.filter((flag) => flag !== "X").map((flag) => `  ${flag}\n`);
  return (
    `Usage: spirant ${name} [option]... [file]...\n\nSpirant's stand-in to ${summary}.\n` +
    `These options mean what they do in the original, where X is a value. Others are refused.\n\n` +
    lines.join("")
  );
}

const versions = (name: string, { version }: DropIn): string =>
  `${version ? `${version}\n` : ""}spirant ${manifest.version}, standing in for ${name}\n`;

async function run(name: string, dropIn: DropIn, args: readonly string[]): Promise<number> {
  try {
    const helpFlags = ["-h", "--help", ...(dropIn.helpFlags ?? [])];
    const own = dropIn.flags.includes("--version X") ? [] : ["--version"];
    const versionFlags = [...own, ...(dropIn.versionFlags ?? [])];
    if (helpFlags.some((flag) => args.includes(flag))) writeStandardOutput(help(name, dropIn));
    else if (versionFlags.some((flag) => args.includes(flag)))
      writeStandardOutput(versions(name, dropIn));
    else return await dropIn.run(args);
    return 0;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    writeStandardError(`${dropIn.complaint(error.message)}\n`);
    return dropIn.usageStatus ?? 1;
  }
}

/**
 * Runs the stand-in that the first argument names, or else the executable's own name: a build
 * that wants the path of one program can be given a link. Gives its status, if there is one.
 */
export function runDropIn(
  executable: string,
  args: readonly string[],
): Promise<number> | undefined {
  const linkName = basename(executable);
  const [name, ...rest] = DROP_INS.has(linkName) ? [linkName, ...args] : args;
  const dropIn = DROP_INS.get(name);
  return dropIn && run(name, dropIn, rest);
}
