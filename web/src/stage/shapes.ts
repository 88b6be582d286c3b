/** The outline of each kind, as `hordekeep render` draws them. */

/** Its corners, the turn to the first, and how far out the even and the odd ones lie. */
type Outline = [corners: number, first: number, even: number, odd: number];

/** The first is as good as round. Further kinds use them again. */
export const OUTLINES: Outline[] = [
  [40, 0, 1, 1],
  [3, 0.75, 1.45, 1.45],
  [4, 0.125, 1.25, 1.25],
  [4, 0, 1.3, 1.3],
  [8, 0, 1.5, 0.65],
  [3, 0.25, 1.45, 1.45],
  [8, 0.125, 1.5, 0.65],
  [10, 0.75, 1.45, 0.7],
  [5, 0.75, 1.15, 1.15],
  [12, 0.25, 1.35, 0.8],
];

/** A CSS `clip-path` of a kind's outline. */
export function clipPath(kind: number): string {
  const [corners, first, even, odd] = OUTLINES[kind % OUTLINES.length] ?? [0, 0, 0, 0];
  const points = Array.from({ length: corners }, (_, index) => {
    const [angle, reach] = [2 * Math.PI * (first + index / corners), 36 * (index % 2 ? odd : even)];
    return `${50 + reach * Math.cos(angle)}% ${50 + reach * Math.sin(angle)}%`;
  });
  return `polygon(${points.join()})`;
}
