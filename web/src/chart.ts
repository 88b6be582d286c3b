/** The live chart of each phase's cost, against the frame budget. */

import { byId, context2d, element, fitPixels, setText, swatch } from "./dom";
import { TICK_MS } from "./protocol";

/** Those of the tool's report pages: one for each phase, and then one for the rest. */
const COLOURS = "#2088cc #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #e3d534 #6c7586".split(" ");
const CHARTED_TICKS = 180;
/** The figures are means of this many ticks, since a browser's clock is coarse. */
const AVERAGED_TICKS = 60;
const PERIOD_MS = 100;
/** The finest step of a browser's clock. */
const LEAST_MS = 0.1;

export class Chart {
  readonly #context = context2d(byId("chart"));
  readonly #cells: HTMLElement[] = [];
  #ticks: Float32Array[] = [];
  #timer = 0;

  constructor(phases: string[]) {
    for (const [index, name] of [...phases, "other"].entries()) {
      const cell = element("b");
      this.#cells.push(cell);
      byId("phases").append(element("li", {}, swatch(COLOURS[index] ?? ""), name, cell));
    }
  }

  reset(): void {
    this.#ticks = [];
    this.add([]);
  }

  add(ticks: Float32Array[]): void {
    this.#ticks = [...this.#ticks, ...ticks].slice(-CHARTED_TICKS);
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      this.#writeFigures();
      this.#draw();
    }, PERIOD_MS);
  }

  #writeFigures(): void {
    const recent = this.#ticks.slice(-AVERAGED_TICKS);
    let total = 0;
    for (const [phase, cell] of this.#cells.entries()) {
      const mean = sum(recent.map((tick) => tick[phase] ?? 0)) / (recent.length || 1);
      setText(cell, mean.toFixed(2));
      total += mean;
    }
    setText(byId("total"), `${total.toFixed(2)} ms`);
    setText(byId("share"), `${Math.round((100 * total) / TICK_MS)}% of a frame`);
    byId("share").classList.toggle("over", total > TICK_MS);
  }

  #draw(): void {
    const context = this.#context;
    const ratio = fitPixels(context.canvas);
    const { width, height } = context.canvas;
    const totals = this.#ticks.map((tick) => sum([...tick])).sort((a, b) => a - b);
    const quantile = (share: number): number => totals[Math.floor(share * totals.length)] ?? 0;
    // Spikes leave the chart, so that the usual tick can be read. A coarse clock makes that one 0.
    const tall = Math.min(quantile(0.95), 3 * quantile(0.5) || 1);
    const fullMs = roundUp(1.2 * Math.max(tall, LEAST_MS));
    const perMs = height / fullMs;
    context.clearRect(0, 0, width, height);
    for (const [index, tick] of this.#ticks.entries()) {
      const edge = (at: number): number => Math.round((at * width) / CHARTED_TICKS);
      let top = height;
      for (const [phase, ms] of tick.entries()) {
        top -= ms * perMs;
        context.fillStyle = COLOURS[phase] ?? "";
        context.fillRect(edge(index), top, edge(index + 1) - edge(index), ms * perMs + 0.5);
      }
    }
    if (fullMs > TICK_MS)
      this.#drawLine("16.7 ms, a frame at 60 Hz", height - TICK_MS * perMs, ratio);
    else this.#drawLine(`${fullMs / 2} ms`, height / 2, ratio);
  }

  #drawLine(text: string, at: number, ratio: number): void {
    const [context, y] = [this.#context, Math.round(at)];
    const label = [text, 8 * ratio, y - 6 * ratio] as const;
    context.font = `${12 * ratio}px system-ui, sans-serif`;
    [context.fillStyle, context.strokeStyle, context.lineWidth] = ["#e6e8ec", "#0e1015", 3 * ratio];
    context.fillRect(0, y, context.canvas.width, ratio);
    context.strokeText(...label);
    context.fillText(...label);
  }
}

/** The next round figure up, so that the scale does not change with every tick. */
function roundUp(ms: number): number {
  const decade = 10 ** Math.floor(Math.log10(ms));
  const step = [2, 3, 5].find((it) => it * decade >= ms) ?? 10;
  return Number((step * decade).toPrecision(1));
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
