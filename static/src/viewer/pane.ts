// One of the angles that play side by side.

import { Player } from "../player";
import type { Conductor, Rest, Voice } from "./conductor";
import { offerLighter } from "./lighter";
import { Notes } from "./notes";
import type { Angle } from "./strip";

export class Pane {
  readonly button: HTMLElement;
  /** It has none until its page has come. */
  voice?: Voice & { media: HTMLVideoElement };
  private readonly life = new AbortController();

  constructor(
    readonly angle: Angle,
    readonly root: HTMLElement,
    private readonly conductor: Conductor,
  ) {
    this.button = root.querySelector("button") as HTMLElement;
    root.dataset.id = angle.id;
    root.querySelector("bdi")?.append(angle.link.querySelector("bdi")?.textContent ?? "");
    if (angle.aligned) root.querySelector("[data-clock]")?.remove();
  }

  /** Takes the player from the angle's own page, where the hub has said how best to get it. */
  fill(page: HTMLElement | undefined): void {
    if (this.life.signal.aborted) return;
    const notes = new Notes(this.root);
    const video = page?.querySelector<HTMLVideoElement>(".stage > video");
    if (!video) {
      notes.show("unreachable");
      return;
    }
    const media = document.importNode(video);
    media.controls = false;
    this.root.prepend(media);
    const player = new Player(media, notes, this.life.signal);
    // The pane has no room for the button, but the viewer's choice and the stalls still have their say.
    const lighter = page?.querySelector<HTMLElement>("[data-low]");
    if (lighter) offerLighter(document.importNode(lighter), media, player, this.life.signal);
    this.voice = { media, offset: this.angle.offset, length: this.angle.length };
    this.conductor.add(this.voice);
    player.cue(this.conductor.placeOf(this.voice));
  }

  /** Its picture's width over its height. */
  get shape(): number {
    const preview = this.angle.link.querySelector("img");
    const { videoWidth = 0, videoHeight = 0 } = this.voice?.media ?? {};
    return videoWidth / videoHeight || (preview && preview.naturalWidth / preview.naturalHeight) || 16 / 9;
  }

  draw(): void {
    const { conductor, voice } = this;
    const rest = voice ? conductor.restOf(voice) : "behind";
    const words: Record<Rest, string> = {
      early: `Starts in ${Math.ceil(this.angle.offset - conductor.time)} s`,
      over: "Ended",
      behind: voice?.media.played.length ? "Catching up…" : "Loading…",
      failed: "",
    };
    const note = this.root.querySelector("[data-wait]") as HTMLElement;
    const text = rest && !this.root.querySelector("[data-note]:not([hidden])") ? words[rest] : "";
    if (note.textContent !== text) note.textContent = text;
    note.hidden = !text;
    this.root.dataset.rest = rest ?? "";
    this.button.ariaPressed = String(voice !== undefined && voice === conductor.heard);
  }

  end(): void {
    if (this.voice) this.conductor.remove(this.voice);
    this.life.abort();
    this.root.remove();
  }
}
