// `xfb_buffer`, `xfb_offset`, `xfb_stride` and `stream`.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { decorate } from "../../../ir/annotations.js";
import { Layout, roundUp, SCALAR } from "../../../ir/layout.js";
import { type Member, type Type, withoutArrays } from "../../../ir/types.js";
import { Decoration, ExecutionMode, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { Variable } from "../../shared/tree.js";
import { GPU_SHADER_5 } from "../language/features.js";
import type { Feedback } from "../state/extensions.js";
import type { Shader } from "../state/shader.js";
import type { StageLayout } from "../state/stage-layout.js";
import type { LayoutList } from "../syntax/qualifiers.js";

class FeedbackBuffer {
  declaredStride: number | undefined = undefined;
  end = 0;
  alignment = 1;
}

export class TransformFeedback implements Feedback {
  private defaultBuffer = 0;
  private defaultStream = 0;
  private buffers: Map<number, FeedbackBuffer> | undefined = undefined;

  constructor(
    private readonly shader: Shader,
    private readonly stageLayout: StageLayout,
  ) {}

  setDefaults(layout: LayoutList): void {
    if (!this.isPossible()) return;
    this.defaultBuffer = this.takeBuffer(layout);
    this.defaultStream = this.takeStream(layout);
  }

  capture(variable: Variable, layout: LayoutList, memberLayouts?: readonly LayoutList[]): void {
    if (variable.storage !== StorageClass.Output || !this.isPossible()) return;
    const stream = this.takeStream(layout);
    if (stream > 0) decorate(variable, Decoration.Stream, stream);
    const index = this.takeBuffer(layout);
    const offset = layout.value("xfb_offset");
    const isCaptured = memberLayouts
      ? this.placeMembers(withoutArrays(variable.type).members, memberLayouts, index, offset)
      : offset !== undefined;
    if (!isCaptured) return;
    if (offset !== undefined && !memberLayouts) {
      this.place(index, variable.type, offset, variable.position);
      decorate(variable, Decoration.Offset, offset);
    }
    this.addToBuffer(variable, index);
  }

  private addToBuffer(variable: Variable, index: number): void {
    const buffer = this.buffer(index);
    decorate(variable, Decoration.XfbBuffer, index);
    this.stageLayout.addMode(ExecutionMode.Xfb);
    this.shader.deferred.push(() => {
      const stride = buffer.declaredStride ?? roundUp(buffer.end, buffer.alignment);
      if (stride < buffer.end) {
        fail(
          "bad-layout",
          `xfb_stride is ${stride}, and ${buffer.end} are used`,
          variable.position,
        );
      }
      decorate(variable, Decoration.XfbStride, stride);
    });
  }

  private isPossible(): boolean {
    return this.shader.stage !== "fragment" && this.shader.stage !== "mesh";
  }

  /** If the block has an offset, all its members are captured, one after another. */
  private placeMembers(
    members: readonly Member[],
    layouts: readonly LayoutList[],
    index: number,
    blockOffset: number | undefined,
  ): boolean {
    let next = blockOffset;
    let isCaptured = false;
    members.forEach((member, i) => {
      this.takeStream(layouts[i]);
      const own = layouts[i].take("xfb_buffer");
      if (own && own.value !== index) {
        fail("bad-layout", "a member must be in its block's xfb_buffer", own.position);
      }
      this.takeStride(layouts[i], index);
      const following =
        next === undefined ? undefined : roundUp(next, this.extent(member.type).alignment);
      const offset = layouts[i].value("xfb_offset") ?? following;
      if (offset === undefined) return;
      member.offset = offset;
      const end = this.place(index, member.type, offset, member.position);
      if (next !== undefined) next = end;
      isCaptured = true;
    });
    return isCaptured;
  }

  private extent(type: Type): { size: number; alignment: number } {
    return new Layout(this.shader.module, SCALAR).place(type);
  }

  private place(index: number, type: Type, offset: number, position: Position): number {
    const { size, alignment } = this.extent(type);
    if (offset % alignment !== 0) {
      fail("bad-layout", `this xfb_offset must be a multiple of ${alignment}`, position);
    }
    const buffer = this.buffer(index);
    buffer.end = Math.max(buffer.end, offset + size);
    buffer.alignment = Math.max(buffer.alignment, alignment);
    return offset + size;
  }

  private buffer(index: number): FeedbackBuffer {
    let buffer = (this.buffers ??= new Map()).get(index);
    if (!buffer) this.buffers.set(index, (buffer = new FeedbackBuffer()));
    return buffer;
  }

  private takeStream(layout: LayoutList): number {
    const { shader } = this;
    const given = shader.stage === "geometry" ? layout.take("stream") : undefined;
    if (given && !shader.language.allows(GPU_SHADER_5))
      shader.tolerate(
        "not-available",
        `'stream' ${shader.language.whyNot(GPU_SHADER_5)}`,
        given.position,
      );
    return given?.value ?? this.defaultStream;
  }

  private takeBuffer(layout: LayoutList): number {
    const index = layout.value("xfb_buffer") ?? this.defaultBuffer;
    this.takeStride(layout, index);
    return index;
  }

  private takeStride(layout: LayoutList, index: number): void {
    const stride = layout.take("xfb_stride");
    if (!stride) return;
    const buffer = this.buffer(index);
    if ((buffer.declaredStride ??= stride.value) === stride.value) return;
    fail(
      "bad-layout",
      `buffer ${index} has an xfb_stride of ${buffer.declaredStride}`,
      stride.position,
    );
  }
}
