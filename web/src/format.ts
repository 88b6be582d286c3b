import type { Colour } from "./protocol";

export function grouped(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function css(colour: Colour): string {
  return `rgb(${colour.join(" ")})`;
}
