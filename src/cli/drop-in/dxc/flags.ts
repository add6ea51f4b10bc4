import type { Options } from "../../../api/compile-options.js";
import type { HlslLayout, HlslShifts } from "../../../api/index.js";
import type { ExecutionModeName } from "../../../lower/program/execution-modes.js";
import type { BindingPlace } from "../../../lower/program/place-bindings.js";
import { MAX_BOUND, type Target } from "../../../spirv/version.js";
import { withRegisterShift } from "../../register-shifts.js";
import { UsageError } from "../../status.js";
import {
  alreadySo,
  type Arguments,
  choose,
  type FlagAction,
  type FlagTable,
  noEffect,
  wholeNumber,
} from "../arguments.js";
import { cName, CompilerSettings } from "../compiler.js";
import { goalOfPasses } from "../passes.js";
import { MESSAGE_FORMATS, WarningRules } from "./messages.js";
import { parseProfile, type Profile } from "./profiles.js";
import { registerName } from "./registers.js";

export class DxcSettings extends CompilerSettings {
  readonly inputs: string[] = [];
  /** Warnings about the command line. */
  readonly remarks: string[] = [];
  readonly warnings = new WarningRules();
  /** The SPIR-V extensions that may be used. Without any, all may. */
  readonly extensions: string[] = [];
  /** From -fvk-bind-register, by `registerName`. */
  readonly registers = new Map<string, BindingPlace>();
  shiftsOpenBindings = false;
  makesSpirv = false;
  exportsFunctions = true;
  profile: Profile | undefined;
  entryPoint = "main";
  outputEntryPoint: string | undefined;
  maxBound = MAX_BOUND;

  header: string | undefined;
  variableName: string | undefined;
  listing: string | undefined;
  messageFile: string | undefined;
  messageFormat = MESSAGE_FORMATS.clang;
  onlyPreprocesses = false;
  preprocessed: string | undefined;
  /** What follows -P. If there is another input, it names the output, as for FXC. */
  afterPreprocessFlag: string | undefined;
  dependencies: "print" | "write" | undefined;
  depfile: string | undefined;

  constructor() {
    super();
    Object.assign(this.options, { optimize: "speed", target: "vulkan1.0" } satisfies Options);
  }

  /** Sets an option that two flags may contradict each other on. */
  agreeOn<Key extends keyof Options>(key: Key, value: Options[Key], flags: string): void {
    if ((this.options[key] ?? value) !== value)
      throw new UsageError(`Cannot specify ${flags} together`);
    this.options[key] = value;
  }

  addMode(name: ExecutionModeName): void {
    this.options.executionModes = [...(this.options.executionModes ?? []), name];
  }
}

type Action = FlagAction<DxcSettings>;

const TARGET_NAMES: Record<string, Target> = {
  "vulkan1.0": "vulkan1.0",
  "vulkan1.1": "vulkan1.1",
  "vulkan1.1spirv1.4": "vulkan1.1spv1.4",
  "vulkan1.2": "vulkan1.2",
  "vulkan1.3": "vulkan1.3",
  "vulkan1.4": "vulkan1.4",
  "universal1.5": "spv1.5",
};

const DEBUG_LEVELS: Record<string, Options["debug"]> = {
  file: true,
  source: true,
  line: true,
  tool: false,
  rich: "source",
  "rich-with-source": "source",
  vulkan: "source",
  "vulkan-with-source": "source",
};

const DENORMAL_MODES = {
  any: undefined,
  preserve: "preserve-denormals",
  ftz: "flush-denormals",
} as const;

const readPlace = (binding: string, rest: Arguments): BindingPlace => ({
  binding: wholeNumber(binding),
  group: wholeNumber(rest.takeValue()),
});

const binding =
  (name: string): Action =>
  ({ options }, first, rest) =>
    (options.bindings = { ...options.bindings, [name]: readPlace(first, rest) });

const shifting =
  (letter: keyof HlslShifts): Action =>
  ({ options }, shift, rest) => {
    const space = rest.takeValue();
    const number = space === "all" ? undefined : wholeNumber(space);
    options.registerShifts = withRegisterShift(
      options.registerShifts,
      letter,
      wholeNumber(shift),
      number,
    );
  };

const layout =
  (rules: HlslLayout): Action =>
  (settings) =>
    settings.agreeOn("hlslLayout", rules, "two of the -fvk-use-…-layout flags");

function bindRegister({ registers }: DxcSettings, register: string, rest: Arguments): void {
  const [, letter, index] = /^([btsu])(\d+)$/i.exec(register) ?? [];
  if (!letter) throw new UsageError(`-fvk-bind-register: '${register}' is no register`);
  const name = registerName(letter.toLowerCase() + Number(index), wholeNumber(rest.takeValue()));
  registers.set(name, readPlace(rest.takeValue(), rest));
}

function setEdition({ options, remarks }: DxcSettings, year: string): void {
  const editions = { 2016: 2018, 2017: 2018, 2018: 2018, 2021: 2021 } as const;
  options.hlslVersion = choose("HLSL version", year, editions);
  if (year < "2018") remarks.push(`-HV ${year} is taken for 2018, the oldest edition in Spirant`);
}

function setMaxBound(settings: DxcSettings, digits: string): void {
  if (!/^[\da-f]+$/i.test(digits)) throw new UsageError("-fspv-max-id takes a hexadecimal number");
  settings.maxBound = parseInt(digits, 16);
}

/** For a flag that leaves the code as it is, but whose loss a program that reflects could notice. */
const lacking =
  (remark: string): Action =>
  ({ remarks }) =>
    remarks.push(remark);

export const DXC_FLAGS: FlagTable<DxcSettings> = {
  X: (s, path) => s.inputs.push(path),
  "-spirv": (s) => (s.makesSpirv = true),
  "-T X, -TX": (s, name) => (s.profile = parseProfile(name)),
  "-E X, -EX": (s, name) => (s.entryPoint = name),
  "-D X, -DX": (s, definition) => s.define(definition, "1"),
  "-I X, -IX": (s, folder) => s.includeDirs.push(folder),
  "-HV X, -HVX": setEdition,
  "-enable-16bit-types": (s) => (s.options.hlsl16BitTypes = true),
  "-Zpr": (s) => s.agreeOn("hlslRowMajor", true, "/Zpr and /Zpc"),
  "-Zpc": (s) => s.agreeOn("hlslRowMajor", false, "/Zpr and /Zpc"),
  "-export-shaders-only": (s) => (s.exportsFunctions = false),
  "-default-linkage X": (_, name) => choose("-default-linkage", name, { internal: true }),
  "-Gis": (s) => s.addMode("preserve-special-floats"),
  "-denorm X, -denormX": (s, name) => {
    const mode = choose("-denorm", name.toLowerCase(), DENORMAL_MODES);
    if (mode) s.addMode(mode);
  },
  "--approximate X, --approximate=X": (s, names) => s.approximate(names),

  "-O0, -Od, -fcgl": (s) => (s.options.optimize = false),
  "-O1, -O2, -O3": (s) => (s.options.optimize = "speed"),
  "-Oconfig=X": (s, passes) => (s.options.optimize = goalOfPasses(passes.split(","))),
  "-Zi": (s) => (s.options.debug ||= true),
  "-fspv-debug=X": (s, name) => {
    const level = choose("-fspv-debug", name, DEBUG_LEVELS);
    if (level === true) s.options.debug ||= level;
    else if (level) s.options.debug = level;
  },

  "-Fo X, -FoX": (s, path) => (s.output = path),
  "-Fh X, -FhX": (s, path) => (s.header = path),
  "-Vn X, -VnX": (s, name) => (s.variableName = cName("-Vn", name)),
  "-Fc X, -FcX": (s, path) => (s.listing = path),
  "-Fe X, -FeX": (s, path) => (s.messageFile = path),
  "-P": (s, _, rest) => {
    s.onlyPreprocesses = true;
    s.afterPreprocessFlag = rest.peek();
  },
  "-Fi X, -FiX": (s, path) => (s.preprocessed = path),
  "-M": (s) => (s.dependencies ??= "print"),
  "-MD": (s) => (s.dependencies = "write"),
  "-MF X, -MFX": (s, path) => {
    s.dependencies = "write";
    s.depfile = path;
  },
  "-encoding X": (_, name) => choose("-encoding", name.toLowerCase(), { utf8: true }),

  "-fspv-target-env=X": (s, name) => (s.options.target = choose("target", name, TARGET_NAMES)),
  "-fspv-extension=X": (s, name) => s.extensions.push(name),
  "-fspv-entrypoint-name=X": (s, name) => (s.outputEntryPoint = name),
  "-fspv-max-id X": setMaxBound,
  "-fspv-enable-maximal-reconvergence": (s) => s.addMode("maximal-reconvergence"),
  "-fspv-use-unknown-image-format": (s) => (s.options.hlslUnknownFormats = true),
  "-fspv-preserve-bindings": (s) => {
    s.preservesBindings = true;
    s.remarks.push("-fspv-preserve-bindings keeps only the resources that the code mentions");
  },
  "-fspv-reflect": lacking(
    "-fspv-reflect is passed over: the module has no semantics or user types",
  ),
  "-fspv-preserve-interface, -fspv-use-emulated-heap, -fvk-stage-io-order=decl": alreadySo,
  "-fspv-reduce-load-size, -fspv-fix-func-call-arguments": noEffect,

  "-fvk-b-shift X": shifting("b"),
  "-fvk-t-shift X": shifting("t"),
  "-fvk-s-shift X": shifting("s"),
  "-fvk-u-shift X": shifting("u"),
  "-fvk-auto-shift-bindings": (s) => (s.shiftsOpenBindings = true),
  "-fvk-bind-register X, -vkbr X": bindRegister,
  "-fvk-bind-globals X": binding("$Globals"),
  "-fvk-bind-resource-heap X": binding("ResourceDescriptorHeap"),
  "-fvk-bind-sampler-heap X": binding("SamplerDescriptorHeap"),
  "-fvk-bind-counter-heap X": binding("ResourceDescriptorHeapCounter"),
  "-auto-binding-space X": (_, space) => choose("-auto-binding-space", space, { 0: true }),
  "-fvk-use-dx-layout": layout("directx"),
  "-fvk-use-gl-layout": layout("opengl"),
  "-fvk-use-scalar-layout": layout("scalar"),
  "-fvk-invert-y": (s) => (s.options.invertY = true),
  "-fvk-use-dx-position-w": (s) => (s.options.directxPositionW = true),
  "-fvk-support-nonzero-base-vertex": (s) => (s.options.directxVertexId = true),
  "-fvk-support-nonzero-base-instance": (s) => (s.options.directxInstanceId = true),

  // The first also reads -WX, as -W and the value "X".
  "-WX": (s, flag) => s.warnings.add(flag),
  "-no-warnings": (s) => (s.warnings.areHidden = true),
  "-fdiagnostics-format=X": (s, name) =>
    (s.messageFormat = choose("format", name, MESSAGE_FORMATS)),
  "-fdiagnostics-show-option, -fno-diagnostics-show-option, -fdiagnostics-color": noEffect,
  "-fdiagnostics-color=X, -ferror-limit=X, -Qunused-arguments, -nologo, -Cc, -Ni, -No, -Lx":
    noEffect,

  // These permit or hint, or else concern only DXIL.
  "-Vd, -Ges, -Gfa, -Gfp, -ffinite-math-only, -fno-finite-math-only": noEffect,
  "-all-resources-bound, -all_resources_bound, -res-may-alias, -res_may_alias": noEffect,
  "-pack-prefix-stable, -pack_prefix_stable, -pack-optimized, -pack_optimized": noEffect,
  "-Zs, -Zss, -Zsb, -Qembed_debug, -Qsource_in_debug_module": noEffect,
  "-Qstrip_debug, -Qstrip_priv, -Qstrip_rootsignature": noEffect,
  "-enable-payload-qualifiers, -disable-payload-qualifiers": noEffect,
  "-enable-lifetime-markers, -disable-lifetime-markers": noEffect,
  "-validator-version X, -select-validator X, -rootsig-define X, -force-rootsig-ver X": noEffect,
};
