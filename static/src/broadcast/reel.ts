import { download, type Stretch } from "./excerpt";

export interface Cue extends Stretch {
  id: string;
  kind: "photo" | "video";
  guest: string;
  /** Seconds since it went on air, when the hub answered. */
  elapsed?: number;
}

export type Outcome = "finished" | "failed";

/** A cue in the browser's memory, which it plays without the network. */
export class Reel {
  /** Set once all of it is here, or it is known that it never will be. */
  loaded = false;
  readonly picture: HTMLVideoElement | HTMLImageElement;
  private readonly life = new AbortController();
  private broken = false;
  private shownAt = 0;
  private timer = 0;

  constructor(
    event: string,
    readonly cue: Cue,
    onLoad: () => void,
  ) {
    this.picture =
      cue.kind === "photo"
        ? Object.assign(new Image(), { alt: `Photo by ${cue.guest}` })
        : Object.assign(document.createElement("video"), { muted: true, playsInline: true, preload: "auto" });
    download(event, cue, this.life.signal)
      .then((url) => {
        this.picture.src = url;
        return this.picture instanceof HTMLImageElement ? this.picture.decode() : undefined;
      })
      .catch(() => {
        this.broken = true;
      })
      .then(() => {
        this.loaded = true;
        onLoad();
      });
  }

  /** Plays from some seconds in. onEnd is not called after discard. */
  play(from: number, onEnd: (outcome: Outcome) => void): void {
    const { picture, life } = this;
    const end = (outcome: Outcome) => () => life.signal.aborted || onEnd(outcome);
    if (this.broken) {
      queueMicrotask(end("failed"));
    } else if (picture instanceof HTMLImageElement) {
      this.shownAt = performance.now();
      this.timer = window.setTimeout(end("finished"), 1000 * (this.cue.out - this.cue.in - from));
    } else {
      Object.assign(picture, { onended: end("finished"), onerror: end("failed"), currentTime: from });
      picture.play().catch(end("failed"));
    }
  }

  /** Returns the seconds that have been on the screen. */
  played(): number {
    if (this.picture instanceof HTMLImageElement) return this.shownAt && (performance.now() - this.shownAt) / 1000;
    const { played } = this.picture;
    return played.length && played.end(played.length - 1) - played.start(0);
  }

  setSound(on: boolean): void {
    if (this.picture instanceof HTMLVideoElement) this.picture.muted = !on;
  }

  discard(): void {
    this.life.abort();
    clearTimeout(this.timer);
    this.picture.remove();
    this.picture.removeAttribute("src");
    if (this.picture instanceof HTMLVideoElement) this.picture.load(); // which frees its decoder
  }
}
