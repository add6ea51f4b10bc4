// The SPIR-V front end. It takes a module that the validator has passed, reads it in one trip, and
// structurizes each function as it ends, which leaves no phis. What no pass knows is carried in the IR
// as it is, so that new extensions survive the optimizer. So is debug information, if it is asked for.
import type { Sources } from "../../base/sources.js";
import type { Stage } from "../../base/stage.js";
import { undecorate } from "../../ir/annotations.js";
import { Module } from "../../ir/module.js";
import { type Type, TypeKind, withoutArrays } from "../../ir/types.js";
import { Decoder } from "../../spirv/binary/decoder.js";
import type { BinaryModule } from "../../spirv/binary/module.js";
import {
  AddressingModel,
  Capability,
  Decoration,
  Op,
  SourceLanguage,
} from "../../spirv/grammar/enums.generated.js";
import { ConstantReader } from "./constants.js";
import { DebugReader } from "./debug.js";
import { Decorations } from "./decorations.js";
import { readEntryPoints, selectEntryPoint } from "./entry-points.js";
import { FunctionReader, isNonSemantic } from "./functions.js";
import { recoverIdioms } from "./idioms.js";
import { Symbols } from "./symbols.js";
import { TypeReader } from "./types.js";

export interface ReadOptions {
  /** Default: all of them. */
  readonly entryPoint?: string;
  /** Chooses among entry points of the same name. */
  readonly stage?: Stage;
  /** Gives the code the shapes that a source language would have. */
  readonly isForText?: boolean;
  /** Where the module came from, if its debug information is to be kept. */
  readonly debugSources?: Sources;
}

export interface ReadResult {
  readonly module: Module;
  /** What OpSource says that the module was compiled from. */
  readonly language: SourceLanguage;
  readonly languageVersion: number;
}

/** Access decorations say nothing about such a handle, and valid SPIR-V has none on it. */
const isOnlyRead = ({ kind, image }: Type): boolean =>
  kind === TypeKind.AccelerationStructure || (kind === TypeKind.Image && !image?.storage);

class ModuleReader {
  readonly module = new Module();
  language: SourceLanguage = SourceLanguage.Unknown;
  languageVersion = 0;

  private readonly decoder: Decoder;
  private readonly symbols: Symbols;
  private readonly decorations: Decorations;
  private readonly types: TypeReader;
  private readonly constants: ConstantReader;
  private readonly debug: DebugReader;
  private readonly functions: FunctionReader;
  private readonly entryOffsets: number[] = [];

  constructor(binary: BinaryModule, { isForText = false, debugSources }: ReadOptions) {
    this.decoder = new Decoder(binary);
    this.symbols = new Symbols(this.module, this.decoder);
    this.decorations = new Decorations(this.symbols);
    this.types = new TypeReader(this.symbols, this.decorations);
    this.constants = new ConstantReader(this.symbols, this.decorations, isForText);
    this.debug = new DebugReader(this.symbols, debugSources);
    this.functions = new FunctionReader(this.symbols, this.decorations, this.debug);
  }

  read(): void {
    const { decoder, symbols } = this;
    while (decoder.next()) {
      if (!this.decorations.read()) this.readInstruction();
    }
    this.decorations.resolveReferences();
    this.debug.finish();
    readEntryPoints(symbols, this.entryOffsets, this.constants.workgroupSize);
  }

  private readInstruction(): void {
    const { decoder, symbols, module } = this;
    switch (decoder.op) {
      case Op.Capability:
        if (decoder.word(0) === Capability.Kernel) symbols.unsupported("OpenCL's SPIR-V");
        module.capabilities.add(decoder.word(0));
        module.usesExtensions = true;
        break;
      case Op.Extension:
        module.extensions.add(decoder.string(0));
        break;
      case Op.ExtInstImport:
      case Op.String:
        symbols.values[decoder.resultId] = module.text(decoder.op, decoder.string(1));
        break;
      case Op.MemoryModel:
        this.readMemoryModel();
        break;
      case Op.EntryPoint:
      case Op.ExecutionMode:
      case Op.ExecutionModeId:
        this.entryOffsets.push(decoder.offset);
        break;
      case Op.Source:
        this.language = decoder.word(0);
        this.languageVersion = decoder.word(1);
        this.debug.readText();
        break;
      case Op.SourceContinued:
      case Op.Line:
      case Op.NoLine:
        this.debug.readText();
        break;
      case Op.Variable:
      case Op.UntypedVariableKHR:
        this.readVariable();
        break;
      case Op.Function:
        this.functions.read();
        break;
      case Op.Nop:
      case Op.SourceExtension:
      case Op.ModuleProcessed:
        break;
      default:
        this.readDeclaration();
    }
  }

  private readDeclaration(): void {
    const { decoder, symbols } = this;
    const { op, entry } = decoder;
    const isExtended = op === Op.ExtInst || op === Op.ExtInstWithForwardRefsKHR;
    if (this.debug.isAtNode) this.debug.readNode();
    if (isExtended && isNonSemantic(decoder)) return;
    if (entry.name.startsWith("Type")) this.types.read();
    else if (/^(Spec)?Constant|^Undef|^Poison/.test(entry.name)) this.constants.read();
    else symbols.unsupported(`Op${entry.name} outside a function`);
  }

  private readMemoryModel(): void {
    const { decoder } = this;
    const addressing: AddressingModel = decoder.word(0);
    if (addressing === AddressingModel.Physical32 || addressing === AddressingModel.Physical64) {
      this.symbols.unsupported("OpenCL's physical addressing");
    }
    this.module.memoryModel = decoder.word(1);
  }

  private readVariable(): void {
    const { decoder, symbols, module } = this;
    const type = symbols.type(decoder.typeId);
    const variable = module.create(Op.Variable, type, symbols.operands(3), decoder.position);
    this.decorations.describe(decoder.resultId, variable);
    if (isOnlyRead(withoutArrays(type.element))) {
      undecorate(variable, Decoration.NonWritable);
      undecorate(variable, Decoration.NonReadable);
    }
    module.globals.push(variable);
    symbols.values[decoder.resultId] = variable;
  }
}

export function readSpirv(binary: BinaryModule, options: ReadOptions = {}): ReadResult {
  const { entryPoint, stage, isForText } = options;
  const reader = new ModuleReader(binary, options);
  reader.read();
  const { module, language, languageVersion } = reader;
  if (entryPoint !== undefined) selectEntryPoint(module, entryPoint, stage);
  if (isForText) for (const fn of module.functions) recoverIdioms(module, fn);
  return { module, language, languageVersion };
}
