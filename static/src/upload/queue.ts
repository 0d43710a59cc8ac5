import { api, type Item } from "../api";
import { inquire } from "./bookmark";
import { Entry, type Note, type State } from "./entry";
import { recall, remember } from "./memory";

/** A browser has six connections to the hub, and previews need some. */
const AT_ONCE = 3;
/** As long as the hub keeps an unfinished upload. */
const MEMORY = 72 * 3600_000;

function kindOf({ type, name }: File): Item["kind"] {
  if (type.startsWith("image/") || /\.hei[cf]$/i.test(name)) return "photo";
  return type.startsWith("audio/") ? "audio" : "video";
}

/** The files of the upload page. It sends a few at a time, photos first. */
export class Queue {
  entries: Entry[] = [];
  private readonly prefix: string;
  private serial = 0;
  private stale = false;

  /** It begins with the files that were on the page before a reload. */
  constructor(
    private readonly event: string,
    scope: string,
    private readonly onChange: () => void,
  ) {
    this.prefix = `upload ${scope} `;
    for (const note of recall<Note>(this.prefix)) {
      if (Date.now() - note.picked > MEMORY) remember(note.key, undefined);
      else this.catchUp(this.enter(note)).catch(() => {}); // it stays listed as one to pick again
    }
  }

  in(...states: State[]): Entry[] {
    return this.entries.filter((entry) => states.includes(entry.state));
  }

  /** Adds files, each in the place of its earlier self if it was picked before. */
  pick(files: File[]): void {
    const inHand = this.in("ready", "queued", "sending");
    const earlier = [...this.in("missing", "refused"), ...this.in("safe")];
    const photosFirst = (a: File, b: File) => Number(kindOf(b) === "photo") - Number(kindOf(a) === "photo");
    for (const file of files.sort(photosFirst)) {
      if (inHand.some((entry) => entry.holds(file))) continue;
      const { name, size } = file;
      const at = earlier.findIndex(({ note }) => note.name === name && note.size === size);
      const key = `${this.prefix}${Date.now()} ${String(this.serial++).padStart(6, "0")}`;
      const [again] = at < 0 ? [] : earlier.splice(at, 1);
      (again ?? this.enter({ key, name, size, kind: kindOf(file), picked: Date.now() })).pick(file);
    }
  }

  private enter(note: Note): Entry {
    const entry: Entry = new Entry(
      note,
      () => this.changed(),
      () => {
        this.entries = this.entries.filter((other) => other !== entry);
        this.changed();
      },
    );
    this.entries.push(entry);
    return entry;
  }

  /** Learns how far a file got. Its last piece may have arrived as the page went. */
  private async catchUp(entry: Entry): Promise<void> {
    if (entry.state !== "missing" || !entry.note.bookmark) return;
    const { sent, item } = await inquire(entry.note.bookmark);
    const arrived = item && (await api<Item>(`/items/${item}`));
    if (entry.state !== "missing") return;
    if (arrived) entry.arrive(arrived, false);
    else entry.showMissing(sent);
  }

  /** Acts once on any number of changes that come together. */
  private changed(): void {
    if (this.stale) return;
    this.stale = true;
    queueMicrotask(() => {
      this.sendMore();
      this.stale = false;
      this.onChange();
    });
  }

  private sendMore(): void {
    const isPhoto = (entry: Entry) => entry.note.kind === "photo";
    for (let sending = this.in("sending"); sending.length < AT_ONCE; sending = this.in("sending")) {
      // One place is kept from clips, for a photo that is picked later.
      const roomForClip = sending.filter((entry) => !isPhoto(entry)).length < AT_ONCE - 1;
      const queued = this.in("queued");
      const next = queued.find(isPhoto) ?? (roomForClip ? queued[0] : undefined);
      if (!next) return;
      next.send(this.event);
    }
  }
}
