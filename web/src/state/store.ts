/**
 * The page's one state. The panels, the stage, the address and the storage all follow it, and keep
 * no choices of their own. A change that needs a new world counts only once the engine accepts it.
 */

import { type Engine, type Engines, Refusal } from "../engine";
import type { About, Ground } from "../protocol";
import { type Choices, NO_LOOK, type Part, pageOf, setupOf, type Work } from "./choices";
import { toLink } from "./packs";

export interface State {
  choices: Choices;
  /** The choices as they will be, if the world that is being set up is accepted. */
  asked: Choices | null;
  running: Running | null;
  isPaused: boolean;
  isMeasuring: boolean;
  /** What a tap or a drag on the picture does, in a scene that has tools. */
  tool: string;
  message: Message | null;
  /** The last files that were refused. They wait for a tileset or a flag that would mend them. */
  refused: { offer: Offer; refusal: Refusal } | null;
  /** Every text that can be brought back. */
  texts: Text[];
  hasStorageFailed: boolean;
}

export interface Running {
  engine: Engine;
  about: About;
  ground: Ground;
}

export interface Message {
  text: string;
  isError: boolean;
}

export type Text = Pick<Work, "draft" | "name"> & { text: string };
/** A level with its files, and the scenario if one came with them. */
export type Offer = Pick<Work, "pack" | "map" | "flags"> & Partial<Text>;
export type Change = (choices: Choices) => Choices;
/** A change is abandoned if the user leaves the page that it was for. */
type Outcome = "accepted" | "abandoned" | Refusal;

/** A scenario runs once the typing has paused for this long. */
const TYPING_MS = 600;

export class Store {
  readonly #engines: Engines;
  readonly #watchers: (() => void)[] = [];
  #state: State;
  /** What has been asked since the last world was accepted or refused. */
  #requests: { change: Change; settle(outcome: Outcome): void }[] = [];
  #loading: Engine | null = null;
  /** Whether the choices have changed since they were last tried. */
  #isUntried = false;
  #typing = 0;

  constructor(engines: Engines, choices: Choices) {
    this.#engines = engines;
    const idle = { asked: null, running: null, message: null, refused: null, texts: [] };
    this.#state = {
      choices,
      ...idle,
      isPaused: false,
      isMeasuring: false,
      tool: "Palisade",
      hasStorageFailed: false,
    };
  }

  get state(): Readonly<State> {
    return this.#state;
  }

  /** Calls `follow` now, and whenever one of the values that `select` lists has changed. */
  watch(select: (state: State) => unknown[], follow: (state: State) => void): void {
    let seen: unknown[] | undefined;
    const watcher = (): void => {
      const values = select(this.#state);
      if (seen?.every((value, at) => value === values[at])) return;
      seen = values;
      follow(this.#state);
    };
    this.#watchers.push(watcher);
    watcher();
  }

  set(changes: Partial<Omit<State, "choices" | "asked" | "running">>): void {
    this.#set(changes);
  }

  complain(text: string): void {
    this.#set({ message: { text, isError: true } });
  }

  /** Changes how the world is shown, which nothing can refuse. */
  look(changes: Partial<Choices["look"]>): void {
    const { choices } = this.#state;
    this.#set({ choices: { ...choices, look: { ...choices.look, ...changes } } });
  }

  /** A text is taken whether or not it runs, since it may be half written. */
  write(text: Pick<Text, "text"> | Text): void {
    const { choices } = this.#state;
    this.#isUntried = true;
    this.#set({ choices: { ...choices, work: { ...choices.work, ...text } } });
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.ask(), TYPING_MS);
  }

  /** Opens a part or a scene, unless it is open already. */
  turnTo(part: Part, learn = this.#state.choices.learn): void {
    const choices = { ...this.#state.choices, part, learn, look: NO_LOOK };
    if (pageOf(choices) !== pageOf(this.#state.choices)) this.open(choices);
  }

  /** Takes up these choices at once. If they are refused, nothing runs until they are mended. */
  open(choices: Choices, message: Message | null = null): void {
    this.#state.running?.engine.stop();
    this.#settle("abandoned");
    this.#isUntried = true;
    const isPaused = choices.look.ticks !== null;
    this.#set({ choices, asked: choices, running: null, isPaused, isMeasuring: false, message });
    void this.#load(message);
  }

  /** Sets up the world that follows from a change. If it is refused, the state stays as it was. */
  ask(change: Change = (choices) => choices): Promise<Outcome> {
    const outcome = new Promise<Outcome>((settle) => this.#requests.push({ change, settle }));
    void this.#load(null);
    return outcome;
  }

  /** Waits for the world that is being set up, if any. */
  settled(): Promise<Outcome> {
    if (!this.#state.asked) return Promise.resolve("accepted");
    return new Promise((settle) => this.#requests.push({ change: (it) => it, settle }));
  }

  /** Takes note that the running world has failed. */
  crash(error: Error): void {
    this.#state.running?.engine.stop();
    this.#set({ running: null, message: { text: error.message, isError: true } });
  }

  async #load(message: Message | null): Promise<void> {
    clearTimeout(this.#typing);
    this.#loading?.stop();
    const [engine, asked] = [this.#engines.start(), this.#changed()];
    this.#loading = engine;
    this.#set({ asked, isMeasuring: false });
    try {
      const { about, ground, used } = await engine.call("load", setupOf(asked));
      const carried = await toLink(asked.work.pack, used);
      if (this.#loading !== engine) return;
      this.#accept({ engine, about, ground }, { used, carried }, message);
    } catch (error) {
      if (this.#loading === engine) this.#refuse(explained(error as Error, asked.work), message);
    }
  }

  #accept(running: Running, reads: Pick<Work, "used" | "carried">, message: Message | null): void {
    // The changes are applied afresh, since the user may have typed or panned meanwhile.
    const choices = this.#changed();
    const work = choices.part === "own" ? { ...choices.work, ...reads } : choices.work;
    this.#state.running?.engine.stop();
    [this.#loading, this.#isUntried] = [null, false];
    this.#settle("accepted");
    this.#set({ choices: { ...choices, work }, asked: null, running, message });
  }

  #refuse(refusal: Refusal, earlier: Message | null): void {
    const isStillUntried = this.#isUntried && this.#changed() !== this.#state.choices;
    const message = { text: [earlier?.text, refusal.message].join("\n").trim(), isError: true };
    this.#loading?.stop();
    [this.#loading, this.#isUntried] = [null, false];
    this.#settle(refusal);
    this.#set({ asked: null, message });
    if (isStillUntried) void this.#load(message);
  }

  #changed(): Choices {
    return this.#requests.reduce((choices, { change }) => change(choices), this.#state.choices);
  }

  #settle(outcome: Outcome): void {
    for (const { settle } of this.#requests.splice(0)) settle(outcome);
  }

  #set(changes: Partial<State>): void {
    this.#state = { ...this.#state, ...changes };
    for (const watcher of this.#watchers) watcher();
  }
}

/** The choices that controls show, so that one does not spring back while its world is set up. */
export function shown({ asked, choices }: State): Choices {
  return asked ?? choices;
}

/** Where a link or the storage left files out, that is the cause to name. */
function explained(error: Error, { used, pack }: Work): Refusal {
  const refusal = error instanceof Refusal ? error : new Refusal(error.message);
  const absent = used.filter((path) => !pack.files.has(path));
  if (!refusal.reads.missing.some((path) => absent.some((it) => path.endsWith(it)))) return refusal;
  const text = `This was made on files that neither the link nor this browser holds. Drop ${absent.join(", ")} here.`;
  return new Refusal(text, refusal.reads);
}
