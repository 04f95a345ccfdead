// Put a sketch's marks on a canvas.
import { decoded } from "./keeping";
import type { Colour, Mark, Palette, Sketch } from "./types";

// Matplotlib's markers, as [corners, first corner's angle in turns, outer and inner radius].
const SHAPES: Record<string, [number, number, number, number?]> = {
  s: [4, 1 / 8, 1.25],
  "^": [3, 3 / 4, 1.35],
  v: [3, 1 / 4, 1.35],
  "<": [3, 1 / 2, 1.35],
  ">": [3, 0, 1.35],
  P: [8, 0, 1.5, 0.6],
  X: [8, 1 / 8, 1.5, 0.6],
  p: [5, 3 / 4, 1.15],
  h: [6, 1 / 4, 1.1],
  d: [4, 0, 1.1],
  D: [4, 0, 1.35],
  "*": [10, 3 / 4, 1.15, 0.48],
  halo: [10, 3 / 4, 1.15, 0.55],
};

export class Painter {
  private readonly pen: CanvasRenderingContext2D;
  private named = { ink: "", grey: "", paper: "" };
  private lift = ""; // the palette is made for white paper, and is lightened on dark
  private width = 0;
  private height = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly palette: Palette,
  ) {
    this.pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  }

  paint(sketch: Sketch, extra: Mark[]): void {
    const { canvas, pen } = this;
    const style = getComputedStyle(canvas);
    const named = (name: string) => style.getPropertyValue(`--lab-${name}`);
    this.named = { ink: named("ink"), grey: named("grey"), paper: named("paper") };
    this.lift = named("lift");
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const sharpness = canvas.closest(".slides") ? 2 : Math.min(devicePixelRatio, 2);
    const [width, height] = [this.width, this.height].map((side) => Math.round(side * sharpness));
    // Setting a size makes a new canvas, even if the size is the same.
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    pen.setTransform(sharpness, 0, 0, sharpness, 0, 0);
    pen.fillStyle = this.named.paper;
    pen.fillRect(0, 0, this.width, this.height);
    pen.font = `12.5px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    pen.lineJoin = pen.lineCap = "round";
    if (sketch.regions) this.regions(sketch.regions);
    for (const mark of [...sketch.marks, ...extra]) this.mark(mark);
  }

  private colour(colour: Colour): string {
    const { colours } = this.palette;
    if (typeof colour !== "number") return this.named[colour] ?? colour;
    return `color-mix(in srgb, ${colours.at(colour % colours.length)}, white ${this.lift})`;
  }

  private mark(mark: Mark): void {
    const { pen } = this;
    const at = mark.at.map((share, k) => (k % 2 ? (1 - share) * this.height : share * this.width));
    pen.strokeStyle = pen.fillStyle = this.colour(mark.colour);
    pen.beginPath();
    if (mark.kind === "dots") {
      this.dots(mark, at);
    } else if (mark.kind === "text") {
      pen.textAlign = mark.align;
      // In a narrow panel, an axis's number is squeezed: cut short, it would be another number.
      pen.fillText(mark.words, at[0], at[1], mark.align === "right" ? at[0] - 1 : undefined);
    } else if (mark.kind === "fill") {
      for (let k = 0; k < at.length; k += 2) pen.lineTo(at[k], at[k + 1]);
      pen.globalAlpha = mark.strength[0];
      pen.fill();
      pen.globalAlpha = 1;
    } else {
      for (let k = 0; k < at.length; k += 4) {
        pen.moveTo(at[k], at[k + 1]);
        pen.lineTo(at[k + 2], at[k + 3]);
      }
      pen.lineWidth = mark.width;
      pen.stroke();
    }
  }

  private dots(mark: Extract<Mark, { kind: "dots" }>, at: number[]): void {
    const { pen } = this;
    const { markers } = this.palette;
    const own = typeof mark.colour === "number" ? markers.at(mark.colour % markers.length) : "o";
    const shape = SHAPES[mark.shape ?? own ?? "o"];
    const ring = mark.shape === "ring";
    if (mark.shape === "*" || mark.shape === "D") pen.strokeStyle = this.named.ink;
    pen.lineWidth = mark.shape ? 1.3 : 0.8;
    for (let k = 0; k < at.length; k += 2) {
      pen.beginPath();
      if (shape) {
        const [corners, first, outer, inner = outer] = shape;
        for (let corner = 0; corner < corners; corner++) {
          const angle = 2 * Math.PI * (first + corner / corners);
          const reach = mark.size * (corner % 2 ? inner : outer);
          pen.lineTo(at[k] + reach * Math.cos(angle), at[k + 1] + reach * Math.sin(angle));
        }
        pen.closePath();
      } else {
        pen.arc(at[k], at[k + 1], mark.size, 0, 2 * Math.PI);
      }
      pen.globalAlpha = Math.max(0, mark.strength?.[k / 2] ?? mark.strength?.[0] ?? 1);
      if (!ring) pen.fill();
      pen.globalAlpha = 1;
      if (mark.shape || mark.strength) pen.stroke();
    }
  }

  private regions({ width, height, bytes }: NonNullable<Sketch["regions"]>): void {
    const pixels = decoded(bytes);
    const picture = new ImageData(width, height);
    const shades = this.palette.colours.map((hex) => Number.parseInt(hex.slice(1), 16));
    for (let k = 0; k < width * height; k++) {
      const shade = shades[pixels[2 * k] % shades.length];
      picture.data[4 * k] = shade >> 16;
      picture.data[4 * k + 1] = (shade >> 8) & 255;
      picture.data[4 * k + 2] = shade & 255;
      picture.data[4 * k + 3] = pixels[2 * k + 1];
    }
    const small = new OffscreenCanvas(width, height);
    small.getContext("2d")?.putImageData(picture, 0, 0);
    this.pen.drawImage(small, 0, 0, this.width, this.height);
  }
}
