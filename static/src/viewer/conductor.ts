// Keeping several players at the same instant.
//
// One of them sets the pace and is left alone: the one that is heard, while it
// can. The others are muted, so their speed can be changed unnoticed.

/** A player, placed on the common time. All times here are in seconds. */
export interface Voice {
  readonly media: HTMLMediaElement;
  readonly offset: number;
  readonly length: number;
}

/** Why a voice is not showing the present instant. */
export type Rest = "early" | "over" | "behind" | "failed";

/** A voice that is further out than this cannot be brought in by its speed. */
const FAR = 0.4;
/** One that is nearer than this may set the pace. */
const NEAR = 0.12;
/** How long those that are ready wait for the rest, after a start or a seek. */
const GATHER = 1.5;
/** The furthest ahead that a voice is sent to wait for the others. */
const MAX_LEAP = 4;

const clamp = (n: number, low: number, high: number) => Math.min(Math.max(n, low), high);
const ready = ({ media }: Voice) => media.readyState >= media.HAVE_FUTURE_DATA && !media.seeking;
const seconds = () => performance.now() / 1000;

/** Returns the speed that makes up a drift in about half a second. It moves in steps, as a change can cost a frame. */
const speedFor = (drift: number) => 1 - Math.round(clamp(2 * drift, -0.3, 0.3) * 20) / 20;

export class Conductor {
  /** The voice that the viewer wants to hear. */
  chosen?: Voice;
  /** The voice that is heard. It stands in for the chosen one while that rests. */
  heard?: Voice;
  playing = false;

  /** For each voice: whether it was in step at the last beat, and how far ahead it is sent if it falls behind. */
  private readonly voices = new Map<Voice, { inStep: boolean; leap: number }>();
  private gatherUntil = 0;
  private beatAt = seconds();

  constructor(public time: number) {}

  get span(): { start: number; end: number } {
    const all = [...this.voices.keys()];
    return { start: Math.min(...all.map((v) => v.offset)), end: Math.max(...all.map((v) => v.offset + v.length)) };
  }

  add(voice: Voice): void {
    voice.media.muted = true;
    this.voices.set(voice, { inStep: false, leap: FAR });
  }

  remove(voice: Voice): void {
    this.voices.delete(voice);
  }

  /** Returns where a voice's player should be. */
  placeOf({ offset, length }: Voice): number {
    return clamp(this.time - offset, 0, length);
  }

  play(): void {
    if (this.voices.size > 0 && this.time >= this.span.end - FAR) this.seek(this.span.start);
    this.playing = true;
    this.gatherUntil = seconds() + GATHER;
    this.beat(); // within the tap, which is when a browser lets sound begin
  }

  pause(): void {
    this.beat();
    this.playing = false;
    this.seek(this.time); // so that the stills are of one instant
  }

  seek(time: number): void {
    this.time = time;
    this.gatherUntil = seconds() + GATHER;
    for (const [voice, state] of this.voices) {
      Object.assign(state, { inStep: false, leap: FAR });
      voice.media.pause();
      if (Math.abs(this.drift(voice)) > 0.01) voice.media.currentTime = this.placeOf(voice);
    }
  }

  restOf(voice: Voice): Rest | undefined {
    const left = voice.offset + voice.length - this.time;
    if (voice.media.error) return "failed";
    if (this.time < voice.offset) return "early";
    // A file can be a little shorter than it says.
    if (left <= 0 || (voice.media.ended && left < 1)) return "over";
    const shown = this.playing ? ready(voice) : voice.media.readyState >= voice.media.HAVE_CURRENT_DATA;
    return shown && Math.abs(this.drift(voice)) < FAR ? undefined : "behind";
  }

  /** Reads the time, and steers every voice towards it. It is to be called many times a second. */
  beat(): void {
    const elapsed = seconds() - this.beatAt;
    this.beatAt += elapsed;
    const all = [...this.voices.keys()];
    const preferred = [this.chosen, this.heard, ...all].filter((v): v is Voice => !!v && this.voices.has(v));
    const pace = preferred.find((v) => this.voices.get(v)?.inStep && ready(v) && !v.media.paused);
    if (pace) this.time = pace.offset + pace.media.currentTime;
    const due = all.filter((v) => (this.restOf(v) ?? "behind") === "behind");
    this.heard = pace ?? preferred.find((v) => due.includes(v));
    for (const voice of all) voice.media.muted = voice !== this.heard;
    if (!this.playing || all.length === 0) return;

    if (due.every(ready)) this.gatherUntil = 0;
    for (const [voice, state] of this.voices) {
      state.inStep = due.includes(voice) && ready(voice) && Math.abs(this.drift(voice)) < NEAR;
      if (state.inStep && pace) state.leap = FAR;
      if (!due.includes(voice) || (ready(voice) && seconds() < this.gatherUntil)) voice.media.pause();
      else this.steer(voice, state, pace);
    }
    if (due.length > 0) return;
    // Nobody filmed this instant, or their clips cannot be had.
    if (all.some((v) => this.restOf(v) === "early")) this.time += elapsed;
    else if (all.some((v) => this.restOf(v) === "over")) [this.time, this.playing] = [this.span.end, false];
  }

  private drift(voice: Voice): number {
    return voice.media.currentTime - this.placeOf(voice);
  }

  private steer(voice: Voice, state: { leap: number }, pace: Voice | undefined): void {
    const { media } = voice;
    const drift = this.drift(voice);
    if (!ready(voice) || voice === pace) {
      this.run(voice, 1); // some browsers load only what is playing
    } else if (!pace) {
      // The time stands still, so it must be met where it is.
      if (Math.abs(drift) < NEAR) this.run(voice, 1);
      else media.currentTime = this.placeOf(voice);
    } else if (drift < -FAR) {
      // By the time that it has the present, that would be past. Each failure sends it further ahead.
      state.leap = Math.min(2 * state.leap, MAX_LEAP);
      media.currentTime = this.placeOf(voice) + state.leap;
    } else if (drift > MAX_LEAP) {
      media.currentTime = this.placeOf(voice);
    } else if (drift > FAR || (media.paused && drift > 0.05)) {
      media.pause();
    } else {
      this.run(voice, speedFor(drift));
    }
  }

  private run({ media }: Voice, speed: number): void {
    if (media.playbackRate !== speed) media.playbackRate = speed;
    if (!media.paused || media.ended) return;
    // A browser that will not play sound unasked leaves it to the play button.
    media.play().catch((error: Error) => error.name === "NotAllowedError" && this.playing && this.pause());
  }
}
