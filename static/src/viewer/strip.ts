// The strip of other angles beneath the stage. The hub renders all that overlap the item.

/** A clip, placed in seconds against the start of the item that is shown. */
export interface Angle {
  id: string;
  offset: number;
  length: number;
  /** Whether sound placed it, and not a clock. */
  aligned: boolean;
  /** Whether it is a video that can be had. */
  watchable: boolean;
  link: HTMLAnchorElement;
}

/** How long after a pointer's last move the strip keeps still, in milliseconds. */
const AIMING = 1000;

/** Clips that begin within so many seconds of an instant count as having it. */
const GRACE = 0.2;

export const covers = ({ offset, length }: Angle, time: number) => offset - GRACE <= time && time < offset + length;

/** Writes seconds as a player does. */
export function position(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${`${whole % 60}`.padStart(2, "0")}`;
}

export class Strip {
  readonly own: Angle;
  /** The best first. */
  others: Angle[];
  private aimedAt = Number.NEGATIVE_INFINITY;

  constructor(readonly root: HTMLElement) {
    const angles = [...root.querySelectorAll<HTMLAnchorElement>(".angle")].map((link) => ({
      id: link.dataset.id ?? "",
      offset: Number(link.dataset.offset),
      length: Number(link.dataset.length),
      aligned: "aligned" in link.dataset,
      watchable: "watchable" in link.dataset,
      link,
    }));
    [this.own, this.others] = [angles[0] as Angle, angles.slice(1)];
    root.addEventListener("pointermove", () => (this.aimedAt = performance.now()));
  }

  get all(): Angle[] {
    return [this.own, ...this.others];
  }

  /** Shows the angles that cover a time, and marks those that are on the screen. */
  show(time: number, chosen: Angle[], title = this.title(time)): void {
    const aiming = performance.now() - this.aimedAt < AIMING;
    for (const angle of this.all) {
      const { link } = angle;
      const offered = covers(angle, time) || chosen.includes(angle);
      link.ariaCurrent = chosen.includes(angle) ? "true" : null;
      link.classList.toggle("over", !offered);
      // Nothing moves from under a pointer, or takes the focus away with it.
      if (!aiming && !link.matches(":focus-visible")) link.parentElement?.toggleAttribute("hidden", !offered);
    }
    const heading = this.root.querySelector("h2");
    if (heading && heading.textContent !== title) heading.textContent = title;
  }

  /** Takes away angles that have been withdrawn, and returns them. */
  remove(ids: string[]): Angle[] {
    const gone = this.others.filter(({ id }) => ids.includes(id));
    for (const { link } of gone) link.parentElement?.remove();
    this.others = this.others.filter((angle) => !gone.includes(angle));
    return gone;
  }

  private title(time: number): string {
    const { length } = this.others.filter((angle) => covers(angle, time));
    if (length > 0) return `${length} other ${length === 1 ? "angle" : "angles"} of this instant`;
    const later = this.others.map(({ offset }) => offset).filter((offset) => offset > time);
    return later.length
      ? `Another angle from ${position(Math.ceil(Math.min(...later)))}`
      : "No other angle of this instant";
  }
}
