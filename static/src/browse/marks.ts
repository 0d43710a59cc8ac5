import { MINUTE } from "./clock";
import { find, type Page, swap } from "./page";

/** The least room between two flags, and between a stem and its flag's edge, in pixels. */
const GAP = 4;
const INSET = 8;
/** The room that a stem would like on either side for a flag of its own. */
const ELBOW = 48;

interface Flag {
  left: number;
  right: number;
}

/** Stands each moment over its time on the timeline. The hub lists them in the order in which they get room. */
export class Marks {
  private readonly root = find("#marks");
  private axis?: { start: number; length: number };
  private written = "";

  constructor() {
    window.addEventListener("resize", () => this.draw());
  }

  /** Shows a page's moments on an axis in Unix milliseconds, or without one as a row. */
  show(page: Page, axis: Marks["axis"]): void {
    const fresh = find("#marks", page.document);
    // The links that are shown have been placed, so they cannot be compared with the fresh ones.
    if (fresh.innerHTML !== this.written) {
      this.written = fresh.innerHTML;
      swap(page, "#marks");
    }
    this.axis = axis;
    this.draw();
  }

  private draw(): void {
    const { root, axis } = this;
    const links = [...root.querySelectorAll("a")];
    root.classList.toggle("placed", axis !== undefined);
    for (const link of links) link.className = "";
    if (!axis) return;
    const room = root.clientWidth;
    const stems = links.map((link) => (room * (Number(link.dataset.at) - axis.start)) / axis.length);
    const widths = links.map((link) => [link.offsetWidth, find("b", link).offsetWidth]);
    const taken: Flag[] = [];
    for (const [i, link] of links.entries()) {
      const stem = Math.min(Math.max(stems[i] ?? 0, 1), room - 1);
      const [whole, count] = (widths[i] ?? []).map((width) => place(stem, width, room, taken, stems.slice(i + 1)));
      // The axis goes by clocks, which a moment may have corrected. It may also leave out what was shot before the event.
      const outside = Math.abs(stem - (stems[i] ?? 0)) > INSET + (room * MINUTE) / axis.length;
      const flag = outside ? undefined : (whole ?? count);
      link.className = outside ? "outside" : whole ? "" : count ? "pin" : "stem";
      link.style.setProperty("--left", `${flag?.left ?? stem}px`);
      link.style.setProperty("--stem", `${stem - (flag?.left ?? stem)}px`);
      if (flag) taken.push(flag);
    }
  }
}

/** Finds room for a flag over its stem, where it least crowds the stems that have yet to get theirs. */
function place(stem: number, width: number, room: number, taken: Flag[], waiting: number[]): Flag | undefined {
  const crowding = ({ left, right }: Flag) =>
    waiting.reduce((sum, x) => sum + Math.max(0, ELBOW - Math.max(left - x, x - right, 0)), 0);
  const beside = taken.flatMap(({ left, right }) => [right + GAP, left - GAP - width]);
  return [stem - width / 2, stem - INSET, stem + INSET - width, ...beside]
    .map((left) => Math.max(0, Math.min(left, room - width)))
    .map((left) => ({ left, right: left + width }))
    .filter(({ left, right }) => left <= stem && stem <= right)
    .filter(({ left, right }) => taken.every((other) => right + GAP <= other.left || other.right + GAP <= left))
    .sort((a, b) => crowding(a) - crowding(b))[0];
}
