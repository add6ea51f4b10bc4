// The flag for each option of the library. The library's own rules check the values.
import { optionRules, type Options } from "../api/compile-options.js";
import type { HlslShifts } from "../api/index.js";
import { APPROXIMATIONS } from "../base/approximations.js";
import { allStages } from "../base/stage.js";
import { EXECUTION_MODES } from "../lower/program/execution-modes.js";
import type { BindingPlace } from "../lower/program/place-bindings.js";
import { BINDING_KINDS } from "../lower/program/shift-bindings.js";
import { addApproximations } from "./approximations.js";
import { withRegisterShift } from "./register-shifts.js";
import { type Command, InvalidArgumentError, Option } from "commander";

interface OptionFlag {
  readonly option: keyof Options;
  /** In commander's notation. */
  readonly flag: string;
  readonly help: string;
  /** Makes the option's value from the flag's argument, and from its value so far if repeated. */
  readonly parse?: (argument: string, previous: never) => unknown;
  /** The option's value, for a flag with no argument. Default: true. */
  readonly value?: unknown;
}

const commaList = (argument: string): string[] => argument.split(",").filter(Boolean);

/** `NAME=VALUE`, or `NAME` for 1. */
function parseDefinition(argument: string): [name: string, value: string] {
  const match = /^([A-Za-z_]\w*(?:\([\w, ]*\))?)(?:=(.*))?$/s.exec(argument);
  if (!match) throw new InvalidArgumentError("It must be NAME or NAME=VALUE.");
  return [match[1], match[2] ?? "1"];
}

function addDefinition(argument: string, defines: Options["defines"]): Options["defines"] {
  const [name, value] = parseDefinition(argument);
  return { ...defines, [name]: value };
}

function addBindingShift(argument: string, shifts: unknown[] = []): unknown[] {
  const match = /^([a-z-]+)=(\d+)(?:@(\d+))?$/.exec(argument);
  if (!match) throw new InvalidArgumentError("It must be KIND=SHIFT or KIND=SHIFT@GROUP.");
  const [, kind, shift, group] = match;
  return [...shifts, { kind, shift: Number(shift), group: group && Number(group) }];
}

function addSpecialization(argument: string, values: Options["specializations"]): unknown {
  const match = /^(\w+)=(?:(true|false)|(-?\d+|0x[\da-f]+)|(-?\.?\d[\d.e+-]*))$/i.exec(argument);
  const [, key, truth, integer, float] = match ?? [];
  const number = Number(integer ?? float);
  const exact = integer && !Number.isSafeInteger(number) ? BigInt(integer) : number;
  const value = truth ? truth.toLowerCase() === "true" : exact;
  if (!key || Number.isNaN(value)) {
    throw new InvalidArgumentError("It must be a name or an id, then =, then a number or a bool.");
  }
  return { ...values, [key]: value };
}

function bindingPoint(argument: string): BindingPlace {
  const match = /^(\d+)@(\d+)$/.exec(argument);
  if (!match) throw new InvalidArgumentError("It must be BINDING@GROUP.");
  return { binding: Number(match[1]), group: Number(match[2]) };
}

function addBinding(argument: string, places: Options["bindings"]): Options["bindings"] {
  const match = /^([\w$]+)=(\d+@\d+)$/.exec(argument);
  if (!match) throw new InvalidArgumentError("It must be NAME=BINDING@GROUP.");
  return { ...places, [match[1]]: bindingPoint(match[2]) };
}

function addSemantic(argument: string, semantics: Options["hlslSemantics"]): unknown {
  const match = /^([\w$]+)=(\w+)$/.exec(argument);
  if (!match) throw new InvalidArgumentError("It must be NAME=SEMANTIC or LOCATION=SEMANTIC.");
  return { ...semantics, [match[1]]: match[2] };
}

function addRegisterShift(argument: string, shifts: Options["registerShifts"]): unknown {
  const match = /^([btsu])=(\d+)(?:@(\d+))?$/.exec(argument);
  if (!match) throw new InvalidArgumentError("It must be LETTER=N or LETTER=N@SPACE.");
  const [, letter, shift, space] = match;
  return withRegisterShift(
    shifts,
    letter as keyof HlslShifts,
    Number(shift),
    space ? Number(space) : undefined,
  );
}

function addStorageFormat(argument: string, formats: Options["storageFormats"]): unknown {
  const match = /^(\w+)=(\w+)$/.exec(argument);
  if (!match) throw new InvalidArgumentError("It must be NAME=FORMAT.");
  return { ...formats, [match[1]]: match[2] };
}

function addMslBinding(argument: string, all: Options["mslBindings"]): unknown {
  const match = /^([\w$]+|\d+@\d+)=(buffer|texture|sampler):(\d+)$/.exec(argument);
  if (!match)
    throw new InvalidArgumentError("It must be NAME=TABLE:INDEX or BINDING@GROUP=TABLE:INDEX.");
  const [, key, table, index] = match;
  return { ...all, [key]: { ...all?.[key], [table]: Number(index) } };
}

function addArraySize(argument: string, sizes: Options["arraySizes"]): unknown {
  const match = /^(\w+)=(\d+)$/.exec(argument);
  if (!match) throw new InvalidArgumentError("It must be NAME=SIZE.");
  return { ...sizes, [match[1]]: Number(match[2]) };
}

const OPTION_FLAGS: readonly OptionFlag[] = [
  {
    option: "from",
    flag: "--from <language>",
    help: "glsl, hlsl, wgsl or spirv (default: from the input's suffix)",
  },
  {
    option: "to",
    flag: "--to <language>",
    help: "spirv, wgsl, glsl, essl, hlsl or msl (default: from the output's suffix)",
  },
  {
    option: "stage",
    flag: "-S, --stage <stage>",
    help: `${allStages().join(", ")} (default: from the input's suffix)`,
  },
  {
    option: "entryPoint",
    flag: "-e, --entry-point <name>",
    help: "the function to start from; for HLSL, may be repeated",
    parse: (name, earlier: Options["entryPoint"]) => (earlier ? [earlier, name].flat() : name),
  },
  {
    option: "dialect",
    flag: "--dialect <dialect>",
    help: "of GLSL input: vulkan, webgl, shadertoy or opengl",
  },
  {
    option: "target",
    flag: "--target <target>",
    help: "vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, or spv1.0 to spv1.6",
  },
  {
    option: "defines",
    flag: "-D, --define <name[=value]>",
    help: "define a macro; may be repeated",
    parse: addDefinition,
  },
  {
    option: "approximate",
    flag: "--approximate <names>",
    help: `allow these differences from the source, or "all": ${APPROXIMATIONS.join(", ")}`,
    parse: addApproximations,
  },
  {
    option: "explicitInterface",
    flag: "--explicit-interface",
    help: "refuse an unlinked stage that leaves a shared location or binding open",
  },
  { option: "fileName", flag: "--file-name <name>", help: "what to call standard input" },
  { option: "optimize", flag: "-O, --optimize", help: "optimize for speed" },
  { option: "optimize", flag: "--optimize-size", help: "optimize for size (-Os)", value: "size" },
  {
    option: "specializations",
    flag: "--specialize <name=value>",
    help: "freeze a specialization constant, given by name or id; may be repeated",
    parse: addSpecialization,
  },
  {
    option: "freezeSpecializations",
    flag: "--freeze-specializations",
    help: "freeze the other specialization constants at their defaults",
  },
  {
    option: "removeUnusedBindings",
    flag: "--remove-unused-bindings",
    help: "when optimizing, drop the resources that are not used",
  },
  { option: "debug", flag: "-g, --debug", help: "put the source and line numbers into SPIR-V" },
  {
    option: "debug",
    flag: "--debug-source",
    help: "put functions, scopes and variables into SPIR-V too, for a debugger",
    value: "source",
  },
  {
    option: "library",
    flag: "--library",
    help: "export functions from SPIR-V, with no need of an entry point",
  },
  { option: "strip", flag: "--strip", help: "leave names out of SPIR-V" },
  { option: "invertY", flag: "--invert-y", help: "negate the Y of the output position" },
  {
    option: "keepConventions",
    flag: "--keep-conventions <surface>",
    help: "keep the source API's depth range and Y direction, on a canvas or a texture",
  },
  { option: "minify", flag: "--minify", help: "leave spaces and long names out of text" },
  { option: "comments", flag: "--comments", help: "carry the source's comments over into text" },
  {
    option: "compatibility",
    flag: "--compatibility",
    help: "write WGSL for WebGPU's compatibility mode",
  },
  { option: "points", flag: "--points", help: "in WGSL, draw points of any size as quads" },
  {
    option: "arraySizes",
    flag: "--array-size <name=n>",
    help: "the size of an array of resources; may be repeated",
    parse: addArraySize,
  },
  {
    option: "clampAccesses",
    flag: "--unchecked",
    help: "leave out the added bounds checks of indices and texel coordinates",
    value: false,
  },
  {
    option: "samplerBindingOffset",
    flag: "--sampler-binding-offset <n>",
    help: "in WGSL, what a split sampler adds to its texture's binding (default: 256)",
    parse: Number,
  },
  {
    option: "pushConstants",
    flag: "--push-constants <binding@group>",
    help: "in WGSL and HLSL, where push constants go (default: 255@0)",
    parse: bindingPoint,
  },
  {
    option: "storageFormats",
    flag: "--storage-format <name=format>",
    help: "in WGSL, the format of a storage image; may be repeated",
    parse: addStorageFormat,
  },
  {
    option: "bindings",
    flag: "--bind <name=binding@group>",
    help: "put a resource at this place; may be repeated",
    parse: addBinding,
  },
  {
    option: "bindingShifts",
    flag: "--shift-bindings <kind=n[@group]>",
    help: `add n to the bindings of each ${BINDING_KINDS.join(", ")}; may be repeated`,
    parse: addBindingShift,
  },
  {
    option: "registerShifts",
    flag: "--shift-registers <letter=n[@space]>",
    help: "in HLSL, add n to the b, t, s or u registers; may be repeated",
    parse: addRegisterShift,
  },
  {
    option: "hlslLayout",
    flag: "--hlsl-layout <rules>",
    help: "of HLSL's buffers: vulkan, directx, opengl or scalar",
  },
  { option: "hlslRowMajor", flag: "--hlsl-row-major", help: "store HLSL's matrices row by row" },
  {
    option: "hlsl16BitTypes",
    flag: "--hlsl-16-bit",
    help: "make HLSL's half and min16 types 16 bits wide",
  },
  {
    option: "hlslVersion",
    flag: "--hlsl-version <year>",
    help: "of HLSL: 2018 or 2021 (default: 2021)",
    parse: Number,
  },
  { option: "shaderModel", flag: "--shader-model <n.m>", help: "of HLSL (default: 6.6)" },
  {
    option: "hlslVulkanAttributes",
    flag: "--hlsl-vulkan-attributes",
    help: "in HLSL output, add the [[vk::…]] attributes",
  },
  {
    option: "hlslByteBuffers",
    flag: "--hlsl-byte-buffers",
    help: "in HLSL output, make every storage buffer a ByteAddressBuffer",
  },
  {
    option: "hlslSemantics",
    flag: "--hlsl-semantic <name=semantic>",
    help: "in HLSL output, give the vertex attribute of this name or location a semantic (repeatable)",
    parse: addSemantic,
  },
  {
    option: "drawsFromZero",
    flag: "--draws-from-zero",
    help: "in HLSL output, take every draw's first vertex and instance to be 0",
  },
  {
    option: "patchSize",
    flag: "--patch-size <n>",
    help: "in HLSL output, the control points that a tessellation stage takes",
    parse: Number,
  },
  {
    option: "directxPositionW",
    flag: "--directx-position-w",
    help: "give an HLSL pixel shader Direct3D's SV_Position.w",
  },
  {
    option: "directxVertexId",
    flag: "--directx-vertex-id",
    help: "leave the base vertex out of HLSL's SV_VertexID",
  },
  {
    option: "directxInstanceId",
    flag: "--directx-instance-id",
    help: "leave the first instance out of HLSL's SV_InstanceID",
  },
  {
    option: "hlslUnknownFormats",
    flag: "--hlsl-unknown-formats",
    help: "declare HLSL's storage images without formats",
  },
  {
    option: "executionModes",
    flag: "--execution-modes <list>",
    help: `for HLSL, between commas: ${Object.keys(EXECUTION_MODES).join(", ")}`,
    parse: commaList,
  },
  { option: "nanClamp", flag: "--nan-clamp", help: "make GLSL's min, max and clamp ignore a NaN" },
  {
    option: "discard",
    flag: "--discard <effect>",
    help: "in SPIR-V: demote or terminate (default: demote from SPIR-V 1.6 on)",
  },
  {
    option: "glslVersion",
    flag: "--glsl-version <version>",
    help: "write GLSL for desktop OpenGL, from 330 to 460 (default: for Vulkan)",
  },
  {
    option: "esslVersion",
    flag: "--essl-version <version>",
    help: "the version of ESSL to write: 100, 300, 310 or 320 (default: 300)",
  },
  {
    option: "looseUniforms",
    flag: "--loose-uniforms",
    help: "for OpenGL, make plain uniforms of uniform blocks and push constants",
  },
  {
    option: "mslVersion",
    flag: "--msl-version <version>",
    help: "in MSL, the newest version that the output may need, from 2.1 to 4.0 (default: any)",
  },
  {
    option: "mslArgumentBuffers",
    flag: "--msl-argument-buffers",
    help: "in MSL, put the resources of each group in an argument buffer",
  },
  {
    option: "mslBindings",
    flag: "--msl-binding <name=table:index>",
    help: "in MSL, give a resource this index among the buffers, textures or samplers (repeatable)",
    parse: addMslBinding,
  },
  {
    option: "mslBufferSizes",
    flag: "--msl-buffer-sizes <index>",
    help: "in MSL, the buffer that holds the sizes of the others (default: 30)",
    parse: Number,
  },
  {
    option: "wgslFeatures",
    flag: "--wgsl-features <list>",
    help: "the optional WGSL language features that may be used, between commas",
    parse: commaList,
  },
];

function toCommanderOption({ option, flag, help, parse }: OptionFlag): Option {
  const declared = new Option(flag, help);
  if (!declared.required) return declared;
  return declared.argParser((argument: string, previous: unknown) => {
    const value = parse ? parse(argument, previous as never) : argument;
    const { accepts, expected } = optionRules()[option];
    if (!accepts(value)) throw new InvalidArgumentError(`It must be ${expected}.`);
    return value;
  });
}

/** Gives a command the flags of the named options, or of all of them. */
export function addOptionFlags(command: Command, only?: readonly (keyof Options)[]): Command {
  for (const row of OPTION_FLAGS) {
    if (!only || only.includes(row.option)) command.addOption(toCommanderOption(row));
  }
  return command;
}

/** The flag that stands for one of the library's options. */
export const flagOf = (option: string): string | undefined =>
  OPTION_FLAGS.find((row) => row.option === option)?.flag.match(/--[\w-]+/)?.[0];

/** The library's options, from the flags that commander parsed. */
export function optionsFrom(flags: object): Options {
  const options: Record<string, unknown> = {};
  for (const { option, flag, value } of OPTION_FLAGS) {
    const given = (flags as Record<string, unknown>)[new Option(flag).attributeName()];
    if (given !== undefined) options[option] = value ?? given;
  }
  return options;
}
