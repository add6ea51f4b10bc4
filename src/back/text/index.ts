// The toolkit of the text back ends. Each of them is a `TextTarget` record, a list of passes and a
// printer.
//
// `passes` takes any valid module, and each pass leaves IR that is nearer to text, or refuses what
// the target lacks at the user's position. By the end of a back end's list, every instruction has
// an operator, a function or a statement. `print` then decides which values print inline, recovers
// `for` and `+=`, and gives out names. It changes nothing, so a printer can run a second time, with
// marks, if the source map is read.
import { Instruction } from "../../ir/instruction.js";
import { describeModule } from "../../reflect/index.js";
import type { Reflection, Requirements } from "../../reflect/reflection.js";
import type { BuiltIn } from "../../spirv/grammar/enums.generated.js";
import type { TextContext } from "./context.js";
import type { Analysis } from "./print/analysis.js";
import { squeeze } from "./print/minify.js";
import {
  anyMark,
  type Marker,
  type SourceMap,
  sourceMapOf,
  withMarks,
  withoutMarks,
} from "./print/source-map.js";

export interface TextOutput {
  readonly code: string;
  readonly sourceMap: () => SourceMap;
  readonly reflection: () => Reflection;
}

export interface Printer {
  readonly print: (mark: Marker) => string;
  readonly builtInName: (builtIn: BuiltIn) => string | undefined;
  readonly requirements?: (reflection: Reflection) => Requirements;
  /** For what the host finds by another name than its variable's. */
  readonly hostName?: (declared: Instruction) => string | undefined;
}

function recordNames(
  { module, changes, carriers }: TextContext,
  { names }: Analysis,
  { hostName }: Printer,
): void {
  const entries = module.entryPoints.map(({ fn }) => fn);
  for (const declared of [...module.globals, ...module.specializations, ...entries])
    changes.outputNames.set(declared, hostName?.(declared) ?? names.of(declared) ?? declared.name);
  for (const [varying, carrier] of carriers) {
    changes.outputNames.set(
      varying,
      carrier instanceof Instruction
        ? names.of(carrier)
        : names.ofMember(carrier.struct, carrier.index),
    );
  }
}

/** For a module that its back end has lowered and analysed. */
export function textOutput(context: TextContext, analysis: Analysis, printer: Printer): TextOutput {
  const { module, options, changes, diagnostics } = context;
  const commenting = options.comments && !options.minify && options.extras?.withComments;
  const text = (mark: Marker): string => {
    if (options.minify) return squeeze(printer.print(mark));
    return commenting
      ? commenting(printer.print(mark), diagnostics.sources, options.fileName)
      : printer.print(mark);
  };

  return {
    code: commenting ? text(withMarks).replace(anyMark(), "") : text(withoutMarks),
    sourceMap: () => sourceMapOf(text(withMarks), diagnostics.sources),
    reflection() {
      recordNames(context, analysis, printer);
      const reflection = describeModule(module, printer.builtInName, changes);
      if (printer.requirements) reflection.requirements = printer.requirements(reflection);
      return reflection;
    },
  };
}
