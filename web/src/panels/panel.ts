/** One of the page's three parts. */
export interface Panel {
  /** The address's keys when the user comes to it from another part. */
  readonly opening: Record<string, string>;
  /** Shows what the address says, and runs it. */
  open(): void;
  close?(): void;
}
