// What stands in the way of seeing an item. The hub renders each note, hidden.

import { Problem } from "../api";

export type Note = "loading" | "converting" | "unplayable" | "unreachable";

export class Notes {
  constructor(private readonly article: HTMLElement) {}

  /** Shows one note, or none. */
  show(shown?: Note): void {
    for (const note of this.article.querySelectorAll<HTMLElement>("[data-note]")) {
      note.hidden = note.dataset.note !== shown;
    }
  }

  /** Shows why there is no rendition: the hub cannot convert the item, or it cannot be had. */
  explain(error: unknown): void {
    this.show(error instanceof Problem && [422, 501].includes(error.status) ? "unplayable" : "unreachable");
  }

  /** Shows how far a rendition is, from 0 to 1. */
  progress(part: number): void {
    this.show("converting");
    const bar = this.article.querySelector<HTMLProgressElement>("[data-note=converting] progress");
    if (part > 0) bar?.setAttribute("value", String(part));
    else bar?.removeAttribute("value");
  }
}
