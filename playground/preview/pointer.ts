// Follows the mouse or a finger over the canvas.

export class Pointer {
  /** From 0 to 1, from the top left corner. None until there has been such an event. */
  private place: number[] | undefined;
  private dragged: number[] | undefined;
  private pressed: number[] | undefined;
  private isDown = false;
  private isNewPress = false;

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    const follow = (event: PointerEvent): void => {
      this.place = [event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight];
      if (event.type === "pointerdown") {
        canvas.setPointerCapture(event.pointerId);
        this.pressed = this.place;
        this.isDown = this.isNewPress = true;
      }
      if (this.isDown) this.dragged = this.place;
      onChange();
    };
    canvas.onpointerdown = canvas.onpointermove = follow;
    canvas.onlostpointercapture = () => {
      this.isDown = false;
      onChange();
    };
  }

  /** For one frame. As on Shadertoy, `z` is negative once the button is up, and `w` after one frame. */
  read(
    width: number,
    height: number,
    countsUpwards: boolean,
  ): { pointer: number[]; drag: number[] } {
    const inPixels = (place: number[] | undefined): number[] =>
      place ? [place[0] * width, (countsUpwards ? 1 - place[1] : place[1]) * height] : [0, 0];
    const [x, y] = inPixels(this.pressed);
    const drag = [...inPixels(this.dragged), this.isDown ? x : -x, this.isNewPress ? y : -y];
    this.isNewPress = false;
    return { pointer: inPixels(this.place), drag };
  }
}
