import type { Item, Problem } from "../api";
import { type Bookmark, cancel } from "./bookmark";
import type { Choices } from "./choices";
import { remember } from "./memory";
import { bytes, Row } from "./row";
import { transfer } from "./transfer";

/** What is remembered of a file across a reload. The file itself cannot be. */
export interface Note {
  key: string;
  name: string;
  size: number;
  kind: Item["kind"];
  picked: number;
  bookmark?: Bookmark;
  item?: string;
  unplaced?: boolean;
}

/** A file is missing when the page was reloaded before it was safe. */
export type State = "ready" | "queued" | "sending" | "safe" | "refused" | "missing";

/** One file of the upload page, from when it is picked until it is safe. */
export class Entry {
  readonly row: Row;
  state: State = "missing";
  sent = 0;
  /** Why it is not moving, while it is being sent. */
  delay = "";
  private file?: File;
  private choices?: Choices;
  private sending?: AbortController;

  constructor(
    readonly note: Note,
    private readonly changed: () => void,
    private readonly removed: () => void,
  ) {
    this.row = new Row(note.name, note.kind);
    if (note.item) this.showSafe("Safe");
    else this.showMissing(0);
  }

  pick(file: File): void {
    this.file = file;
    this.become("ready", { Remove: () => this.remove() });
    this.row.say("plain", `Ready · ${bytes(file.size)}`);
  }

  holds({ name, size, lastModified }: File): boolean {
    return this.file?.name === name && this.file.size === size && this.file.lastModified === lastModified;
  }

  enqueue(choices = this.choices): void {
    this.choices = choices;
    remember(this.note.key, this.note);
    this.become("queued", { Cancel: () => this.remove() });
    this.row.say("plain", `Waiting its turn · ${bytes(this.note.size)}`);
  }

  async send(event: string): Promise<void> {
    const { note, row } = this;
    this.sending = new AbortController();
    const { signal } = this.sending;
    const show = (sent: number, delay: string) => {
      [this.sent, this.delay] = [sent, delay];
      row.say(delay ? "warn" : "busy", delay || `${bytes(sent)} of ${bytes(note.size)}`, sent / note.size);
      this.changed();
    };
    this.state = "sending";
    show(this.sent, "");
    try {
      const { item, repeated } = await transfer({
        file: this.file as File,
        metadata: { event, filename: note.name, ...this.choices },
        bookmark: note.bookmark,
        signal,
        onBookmark(bookmark) {
          // What was safe under this name says nothing of a new upload.
          const item = bookmark.path === note.bookmark?.path ? note.item : undefined;
          remember(note.key, Object.assign(note, { bookmark, item }));
        },
        onProgress: (sent) => show(sent, ""),
        onWait: (why) => show(this.sent, why),
      });
      this.arrive(item, repeated || item.id === note.item);
    } catch (error) {
      if (signal.aborted) return;
      this.showRefused(error as Problem);
    }
  }

  arrive(item: Item, repeated: boolean): void {
    this.file = undefined;
    remember(this.note.key, Object.assign(this.note, { item: item.id, unplaced: item.lat === null }));
    this.showSafe(repeated ? "Already here" : "Safe");
  }

  placed(): void {
    remember(this.note.key, Object.assign(this.note, { unplaced: false }));
  }

  showMissing(sent: number): void {
    this.sent = sent;
    this.become("missing", { Remove: () => this.remove() });
    const { size } = this.note;
    if (sent) this.row.say("warn", `Pick again to go on from ${Math.floor((100 * sent) / size)}%`, sent / size);
    else this.row.say("warn", "Pick again");
  }

  /** Takes the file off the list, and ends its upload unless it is safe. */
  remove(): void {
    this.sending?.abort();
    if (this.note.bookmark && !this.note.item) cancel(this.note.bookmark);
    remember(this.note.key, undefined);
    this.row.element.remove();
    this.removed();
  }

  private showRefused({ status, message }: Problem): void {
    const hopeless = status === 413 || status === 422;
    if (hopeless) remember(this.note.key, undefined);
    this.become("refused", { ...(!hopeless && { "Try again": () => this.enqueue() }), Remove: () => this.remove() });
    this.row.say("bad", message.replace(`${this.note.name}: `, ""));
  }

  private showSafe(words: string): void {
    this.sent = this.note.size;
    this.become("safe", {});
    this.row.say("good", words);
    this.row.link(this.note.item as string);
  }

  private become(state: State, actions: Record<string, () => void>): void {
    [this.state, this.delay] = [state, ""];
    this.row.offer(actions);
    this.changed();
  }
}
