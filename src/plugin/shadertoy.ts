// Compiles a file as one of Shadertoy's tabs.
import { linkShadertoy } from "../api/index.js";
import { includeResolver } from "../cli/includes.js";
import type { Compiled, Request } from "../cli/programs.js";
import type { Reads } from "../cli/reads.js";
import { UsageError } from "../cli/status.js";
import type { PluginOptions } from "./options.js";

export function compileTab(
  { common: name, ...tab }: NonNullable<PluginOptions["shadertoy"]>,
  { path, input, options, find }: Omit<Request, "linking">,
  reads: Reads,
): Compiled {
  const include = includeResolver(find, reads, [path]);
  const common = name === undefined ? undefined : include(name, path, { system: false });
  if (name !== undefined && !common) throw new UsageError(`cannot find the Common tab '${name}'`);
  const program = linkShadertoy(input as string, { ...options, ...tab, common, include });
  return { result: program.fragment, program };
}
