// Everything that is known about one shader while it is parsed. GLSL declares before it uses, so
// one pass parses, checks and builds the typed tree; the other files are functions over a `Unit`.
import type { Diagnostics } from "../../../base/diagnostics.js";
import type { Stage } from "../../../base/stage.js";
import { MemoryModel } from "../../../spirv/grammar/enums.generated.js";
import { type Directive, Token, type TokenList } from "../../preprocess/tokens.js";
import { type LoweringOptions, ProgramLowering } from "../../shared/lower/index.js";
import type { FunctionDefinition, Variable } from "../../shared/tree.js";
import type { Catalog } from "../language/catalog.js";
import { applyExtension, pragmaText } from "../language/directives.js";
import type { Language } from "../language/language.js";
import { type Binding, type CallEdge, Meaning, type UserFunction } from "../syntax/binding.js";
import { Cursor } from "../syntax/cursor.js";
import { Scopes } from "../syntax/scopes.js";
import { BufferLayouts } from "./buffer-layouts.js";
import type { Extensions, Feedback, Hooks } from "./extensions.js";
import { ImplicitArrays } from "./implicit-arrays.js";
import { LooseUniforms, type ProgramUniforms } from "./loose-uniforms.js";
import { type DefaultPrecisions, initialPrecisions } from "./precisions.js";
import { Shader } from "./shader.js";
import { StageLayout } from "./stage-layout.js";

/** The function whose body is being parsed. */
export interface FunctionState {
  readonly fn: UserFunction;
  loopDepth: number;
  switchDepth: number;
  statementNesting: number;
  hasReturn: boolean;
}

export class Unit extends Shader {
  readonly lowering: ProgramLowering;
  readonly isLibrary: boolean;
  readonly cursor: Cursor;
  readonly scopes: Scopes;
  /** Only a shader that names one of the catalog's extensions has them. */
  readonly hooks: Hooks | undefined;

  /** Those whose location or binding the source leaves open. */
  readonly assigned: Variable[] = [];
  /** In the order of their definitions. */
  readonly functions: UserFunction[] = [];
  /** What a library calls and does not define. */
  readonly imports: FunctionDefinition[] = [];
  /** The calls in the initializers of globals. */
  readonly initializerCalls: CallEdge[] = [];

  /** Of the specialization constants, by their ids. */
  readonly constantNames: (string | undefined)[] = [];
  /** The built-in variables and blocks that have been used or redeclared. */
  readonly builtIns = new Map<string, Binding>();
  readonly layouts: BufferLayouts;
  readonly implicitArrays: ImplicitArrays;
  readonly looseUniforms: LooseUniforms;
  readonly stageLayout: StageLayout;
  /** From the first of its qualifiers on. */
  feedback: Feedback | undefined = undefined;

  precisions: DefaultPrecisions;
  current: FunctionState | undefined = undefined;
  expressionNesting = 0;
  /** The undeclared words in code that was skipped after an error. */
  suspects: Set<number> | undefined = undefined;
  usesPrecise = false;
  usesNonUniform = false;
  hasAtomicsOnParameters = false;
  outputsAreInvariant = false;
  isOriginUpperLeft = false;

  private nextDirective = 0;

  constructor(
    tokens: TokenList,
    readonly directives: readonly Directive[],
    language: Language,
    readonly catalog: Catalog<Extensions>,
    stage: Stage,
    diagnostics: Diagnostics,
    programUniforms: ProgramUniforms,
    options: LoweringOptions,
  ) {
    super(language, stage, diagnostics);
    this.lowering = new ProgramLowering(this.module, options);
    this.isLibrary = options.isLibrary ?? false;
    language.setStage(stage);
    this.cursor = new Cursor(tokens);
    this.scopes = new Scopes(tokens.spellings, language, catalog, diagnostics.observer);
    this.hooks = catalog.rows?.hooks;
    this.precisions = initialPrecisions(language, stage);
    this.layouts = new BufferLayouts(this);
    this.implicitArrays = new ImplicitArrays(this);
    this.looseUniforms = new LooseUniforms(this, this.layouts, programUniforms);
    this.stageLayout = new StageLayout(this, catalog.rows);

    for (const directive of directives) {
      if (directive.name === "pragma") this.applyPragma(directive);
    }
    this.hooks?.start(this);
    diagnostics.observer?.started(this);
  }

  /** Of the token at the cursor. */
  meaning(): Meaning {
    const { cursor } = this;
    return cursor.kind === Token.Identifier
      ? this.scopes.lookUp(cursor.word).meaning
      : Meaning.None;
  }

  get usesMemoryModel(): boolean {
    return this.module.memoryModel === MemoryModel.Vulkan;
  }

  /** Applies the `#extension` lines that come before the cursor. */
  catchUpWithDirectives(): void {
    const { directives, cursor } = this;
    const first = this.nextDirective;
    while (
      this.nextDirective < directives.length &&
      directives[this.nextDirective].tokenIndex <= cursor.index
    ) {
      this.applyDirective(directives[this.nextDirective++]);
    }
    if (this.nextDirective > first && cursor.index > 0) this.scopes.forgetKeywords();
  }

  private applyDirective(directive: Directive): void {
    if (directive.name !== "extension") return;
    const { language, diagnostics } = this;
    if (directive.tokenIndex > 0 && language.allows("300es..300es & webgl")) {
      diagnostics.error("syntax-error", "#extension must come before any code", directive.position);
    }
    try {
      applyExtension(language, this.catalog, directive, diagnostics);
    } catch (caught) {
      diagnostics.report(caught);
    }
  }

  /** These apply to the whole shader, wherever they stand. */
  private applyPragma(directive: Directive): void {
    const { module } = this;
    const pragma = pragmaText(directive);
    if (pragma === "use_vulkan_memory_model") module.memoryModel = MemoryModel.Vulkan;
    if (pragma === "STDGLinvariant(all)") {
      this.outputsAreInvariant = true;
      if (this.language.dialect === "webgl" && this.language.allows("300es & fragment")) {
        const message = "a fragment shader cannot make all its outputs invariant";
        this.diagnostics.error("bad-qualifier", message, directive.position);
      }
    }
    if (pragma === "use_storage_buffer") {
      module.extensions.add("SPV_KHR_storage_buffer_storage_class");
    }
  }
}
