// Setting in and out points on a preview. All times are seconds from the item's start.

import { find } from "../browse/page";
import { download, type Stretch } from "./excerpt";
import { pressed } from "./keys";

const STEP = 0.1;

function clamp(value: number, least: number, most: number): number {
  return Math.round(Math.min(Math.max(value, least), most) * 1000) / 1000;
}

export class Trimmer {
  private readonly video: HTMLVideoElement;
  private readonly sliders: Record<"playhead" | "in" | "out", HTMLInputElement>;
  private readonly shortest: number;
  private readonly longest: number;
  private duration = 0;
  /** What the preview holds, and the part of it that is chosen. */
  private window: Stretch = { item: "", in: 0, out: 0 };
  private points = { in: 0, out: 0 };
  private loading?: AbortController;

  constructor(
    private readonly dialog: HTMLDialogElement,
    private readonly event: string,
  ) {
    const slider = (name: string) => find<HTMLInputElement>(`[name=${name}]`, dialog);
    this.video = find("video", dialog);
    this.sliders = { playhead: slider("playhead"), in: slider("in"), out: slider("out") };
    [this.shortest, this.longest] = [Number(dialog.dataset.shortest), Number(dialog.dataset.longest)];

    dialog.addEventListener("input", ({ target }) => this.slide(target, (target as HTMLInputElement).valueAsNumber));
    dialog.addEventListener("keydown", (event) => this.onKey(event));
    dialog.addEventListener("submit", () => dialog.close());
    dialog.addEventListener("close", () => this.unload());
    dialog.addEventListener("click", ({ target }) => {
      const { press, widen, close } = (target as Element).closest("button")?.dataset ?? {};
      if (press) this.press(press);
      if (widen) this.widen(Number(widen));
      if (close !== undefined) dialog.close();
    });
    this.video.addEventListener("play", () => this.followPlay());
  }

  open(stretch: Stretch, duration: number, guest: string): void {
    [this.duration, this.points] = [duration, { in: stretch.in, out: stretch.out }];
    find("bdi", this.dialog).textContent = guest;
    find<HTMLInputElement>("[name=item]", this.dialog).value = stretch.item;
    this.dialog.showModal();
    void this.load(stretch);
  }

  private async load(window: Stretch): Promise<void> {
    this.unload();
    this.loading = new AbortController();
    const { signal } = this.loading;
    const say = (words: string) => {
      if (!signal.aborted) find("[role=status]", this.dialog).textContent = words;
    };
    this.window = window;
    for (const slider of Object.values(this.sliders)) Object.assign(slider, { min: window.in, max: window.out });
    const full = window.out - window.in >= this.longest;
    find<HTMLButtonElement>("[data-widen^='-']", this.dialog).disabled = full || window.in <= 0;
    find<HTMLButtonElement>("[data-widen='5']", this.dialog).disabled = full || window.out >= this.duration;
    this.seek(this.points.in);
    say("Fetching these seconds…");
    try {
      this.video.src = await download(this.event, window, signal, (why) => say(`Waiting: ${why}.`));
      this.seek(this.sliders.playhead.valueAsNumber);
      say("");
    } catch (error) {
      say(`No preview: ${(error as Error).message}.`);
    }
  }

  private unload(): void {
    this.loading?.abort();
    this.video.removeAttribute("src");
    this.video.load();
  }

  /** Has more seconds fetched: before the preview if by is negative, and otherwise after. */
  private widen(by: number): void {
    const w = this.window;
    if (by < 0) void this.load({ ...w, in: clamp(w.in + by, Math.max(0, w.out - this.longest), w.in) });
    else void this.load({ ...w, out: clamp(w.out + by, w.out, Math.min(this.duration, w.in + this.longest)) });
  }

  private onKey(event: KeyboardEvent): void {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const slider = Object.values(this.sliders).find((s) => s === event.target) ?? this.sliders.playhead;
    // A button that has the focus keeps its own keys.
    const onButton = event.target instanceof HTMLButtonElement && [" ", "Enter"].includes(event.key);
    if (direction) this.slide(slider, slider.valueAsNumber + direction * (event.shiftKey ? 1 : STEP));
    else if (onButton || !this.press(pressed(event))) return;
    event.preventDefault();
  }

  /** Returns whether the key means something. */
  private press(key: string): boolean {
    const at = this.sliders.playhead.valueAsNumber;
    if (key === "i") this.setPoint("in", at);
    else if (key === "o") this.setPoint("out", at);
    else if (key === " ") this.togglePlay(at);
    else if (key === "enter") find("[value=cue]", this.dialog).click();
    else return false;
    return true;
  }

  /** Moves a slider, and shows the picture that is there. */
  private slide(slider: EventTarget | null, to: number): void {
    const point = (["in", "out"] as const).find((name) => this.sliders[name] === slider);
    if (point) this.setPoint(point, to);
    this.video.pause();
    this.seek(point ? this.points[point] : to);
  }

  /** A point that is moved past the other pushes it along. */
  private setPoint(point: "in" | "out", to: number): void {
    const { window, points } = this;
    const gap = Math.min(this.shortest, window.out - window.in);
    if (point === "in") {
      points.in = clamp(to, window.in, window.out - gap);
      points.out = clamp(points.out, points.in + gap, window.out);
    } else {
      points.out = clamp(to, window.in + gap, window.out);
      points.in = clamp(points.in, window.in, points.out - gap);
    }
    this.draw(this.sliders.playhead.valueAsNumber);
  }

  private togglePlay(at: number): void {
    const { video, points } = this;
    if (!video.paused) {
      video.pause();
      return;
    }
    if (at < points.in || at > points.out - STEP) this.seek(points.in);
    video.play().catch(() => {}); // there is no preview yet, and the monitor says why
  }

  /** Moves the playhead with the picture, and stops at the out point. */
  private followPlay(): void {
    if (this.video.paused) return;
    const at = this.window.in + this.video.currentTime;
    if (at >= this.points.out) this.video.pause();
    this.draw(Math.min(at, this.points.out));
    requestAnimationFrame(() => this.followPlay());
  }

  private seek(to: number): void {
    const at = clamp(to, this.window.in, this.window.out);
    this.video.currentTime = at - this.window.in;
    this.draw(at);
  }

  private draw(playhead: number): void {
    const { window, points } = this;
    for (const [name, at] of Object.entries({ ...points, playhead }) as [keyof Trimmer["sliders"], number][]) {
      this.sliders[name].valueAsNumber = at;
      this.sliders[name].setAttribute("aria-valuetext", `${at.toFixed(1)} seconds`);
      this.dialog.style.setProperty(`--${name}`, `${(100 * (at - window.in)) / (window.out - window.in)}%`);
    }
    find("output", this.dialog).textContent = `${points.in.toFixed(1)} to ${points.out.toFixed(1)} s`;
  }
}
