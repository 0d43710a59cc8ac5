// The player: straight from the phone where that works, otherwise through the hub,
// and a rendition where the original will not do.

import { directFailedLately, watchDirect } from "./viewer/direct";
import type { Notes } from "./viewer/notes";
import { awaitRendition } from "./viewer/rendition";

/**
 * Takes over a video or audio element that has fetched nothing yet. Its src plays
 * everywhere. Its data may name better sources: `direct`, which can lead to the phone,
 * and `original`, for a browser that plays `type`.
 */
export class Player {
  /** The best source that the hub itself has for this browser. */
  private viaHub: string;
  private readonly rendition: string;
  private source: string;
  /** Ends the watch on the phone, while the source is the phone. */
  private trial?: AbortController;
  /** Ends the wait for a rendition, while there is one. */
  private converting?: AbortController;
  /** What the viewer wants. Chromium pauses on an error, so media.paused does not say. */
  private playing: boolean;
  /** Whether a place is to be shown even at rest. */
  private cued = false;

  constructor(
    private readonly media: HTMLMediaElement,
    private readonly notes: Notes,
    private readonly signal: AbortSignal,
  ) {
    const { direct, original, type = "", rendition = "" } = media.dataset;
    this.rendition = rendition;
    this.source = media.getAttribute("src")?.replace(/#.*/, "") ?? "";
    this.viaHub = original && media.canPlayType(type) ? original : this.source;
    this.playing = !media.paused;

    const on = (type: string, listener: () => unknown) => media.addEventListener(type, listener, { signal });
    on("play", () => {
      this.playing = true;
      const unmade = this.source === rendition && media.readyState === media.HAVE_NOTHING;
      if (unmade && !this.converting) void this.convert(rendition);
    });
    on("pause", () => {
      this.playing &&= media.error !== null;
    });
    // A browser without the video's codec plays the sound alone, and reports no error.
    on("loadedmetadata", () => media instanceof HTMLVideoElement && media.videoWidth === 0 && this.cannotDecode());
    on("error", () => this.failed());
    signal.addEventListener("abort", () => this.release());

    if (this.playing || this.viaHub === rendition) return;
    if (direct && !directFailedLately()) {
      this.trial = watchDirect(media, () => this.use(this.viaHub));
      this.source = direct;
    } else {
      this.source = this.viaHub;
    }
    media.src = this.source;
  }

  private get throughHub(): boolean {
    return !this.trial || this.trial.signal.aborted;
  }

  /** Goes to a second, and fetches what it takes to show it. */
  cue(at: number): void {
    this.cued = true;
    this.media.preload = "auto";
    this.media.currentTime = at;
    if (this.source === this.rendition) void this.convert(this.rendition);
  }

  /** Goes over to a rendition once it is made, and reports whether it did. Meanwhile the present source plays on. */
  async convert(url: string): Promise<boolean> {
    this.converting?.abort();
    const converting = new AbortController();
    this.converting = converting;
    try {
      await awaitRendition(url, this.notes, converting.signal);
      if (this.source !== url || this.media.readyState === this.media.HAVE_NOTHING) this.use(url);
      return true;
    } catch (error) {
      if (!converting.signal.aborted && url === this.rendition) this.notes.explain(error);
      return false;
    } finally {
      if (this.converting === converting) this.converting = undefined;
    }
  }

  /** Goes back from another rendition to the best source. */
  restore(): void {
    this.converting?.abort();
    if (this.viaHub === this.rendition) void this.convert(this.rendition);
    else if (this.throughHub && this.source !== this.viaHub) this.use(this.viaHub);
  }

  /** Changes the source, and carries on from the same place. */
  private use(source: string): void {
    const { media } = this;
    const { currentTime, playbackRate } = media;
    this.trial?.abort();
    this.notes.show();
    this.source = source;
    media.preload = this.playing || this.cued || currentTime > 0 ? "auto" : "none";
    media.src = source;
    media.currentTime = currentTime;
    media.playbackRate = playbackRate;
    if (this.playing) start(media);
  }

  private async failed(): Promise<void> {
    // The hub does not hold a request for as long as a rendition can take.
    if (!this.throughHub || (this.converting && this.source === this.rendition)) return;
    // The element gives one error for a file that it cannot get and one that it cannot decode.
    const { source, signal, media } = this;
    const answer = await fetch(source, { method: "HEAD", signal }).catch(() => undefined);
    if (signal.aborted || !media.error) return;
    if (answer?.ok && media.error.code !== MediaError.MEDIA_ERR_NETWORK) this.cannotDecode();
    else this.notes.show("unreachable");
  }

  private cannotDecode(): void {
    if (this.source.startsWith(this.rendition)) {
      this.notes.show("unplayable");
      return;
    }
    this.viaHub = this.rendition;
    this.use(this.rendition);
    void this.convert(this.rendition);
  }

  /** Frees the connection: a page has only six, and a removed element keeps its own. */
  private release(): void {
    this.trial?.abort();
    this.converting?.abort();
    this.media.removeAttribute("src");
    this.media.load();
  }
}

export function start(media: HTMLMediaElement): void {
  media.play().catch(() => {}); // an error has its own listener, and the controls remain
}
