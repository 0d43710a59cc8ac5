import { api } from "../api";
import { openMap, type Point, type VenueMap } from "../map/map";
import { locate } from "../position";
import { count, part } from "./row";

/** An item that has no position. */
export interface Unplaced {
  id: string;
  name: string;
  /** Called once it has one. */
  done(): void;
}

/** The card that offers a position to the items that came without one. */
export class PlaceOffer {
  private readonly boxes = new Map<string, { item: Unplaced; box: HTMLInputElement }>();
  private readonly placed = new Set<string>();
  private map?: VenueMap;
  private pin?: Point;

  constructor(
    private readonly card: HTMLElement,
    private readonly event: string,
  ) {
    const section = part(card, "[data-lat]");
    section?.addEventListener("click", () => {
      this.attempt(() => this.give({ lat: Number(section.dataset.lat), lon: Number(section.dataset.lon) }));
    });
    // Over plain HTTP a browser always refuses to say where it is.
    part(card, "#place-here").hidden = !window.isSecureContext;
    part(card, "#place-here").addEventListener("click", () => this.attempt(async () => this.give(await locate())));
    part(card, "#place-pin")?.addEventListener("click", () => this.attempt(() => this.openMap()));
    part(card, "#place-pinned").addEventListener("click", () => this.attempt(() => this.give(this.pin as Point)));
  }

  show(items: Unplaced[]): void {
    const wanted = new Map(items.filter(({ id }) => !this.placed.has(id)).map((item) => [item.id, item]));
    for (const id of this.boxes.keys()) if (!wanted.has(id)) this.drop(id);
    for (const [id, item] of wanted) if (!this.boxes.has(id)) this.add(item);
    this.tally();
  }

  private add(item: Unplaced): void {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
    const label = document.createElement("label");
    label.append(box, Object.assign(document.createElement("bdi"), { textContent: item.name }));
    part(this.card, ".ticks").append(label);
    this.boxes.set(item.id, { item, box });
  }

  private drop(id: string): void {
    this.boxes.get(id)?.box.parentElement?.remove();
    this.boxes.delete(id);
  }

  private tally(): void {
    const n = this.boxes.size;
    const ways = this.card.querySelector(".chips > :not([hidden])");
    this.card.hidden = !ways || (!n && !this.placed.size);
    part(this.card, "#place-ask").hidden = !n;
    part(this.card, "summary").textContent = `${count(n, "file")} ${n === 1 ? "has" : "have"} no position`;
  }

  private async attempt(act: () => Promise<void>): Promise<void> {
    const outcome = part(this.card, "[role=status]");
    outcome.textContent = "One moment…";
    try {
      await act();
      outcome.textContent = this.placed.size ? `${count(this.placed.size, "file")} put on the map.` : "";
    } catch (error) {
      outcome.textContent = error instanceof TypeError ? "The hub cannot be reached." : (error as Error).message;
    }
    this.tally();
  }

  private async give({ lat, lon }: Point): Promise<void> {
    for (const { item } of [...this.boxes.values()].filter(({ box }) => box.checked)) {
      await api(`/items/${item.id}/place`, { method: "PUT", body: { lat, lon } }).catch((error) => {
        // One that was deleted or placed elsewhere meanwhile needs nothing more.
        if (error.status !== 404 && error.status !== 409) throw error;
      });
      item.done();
      this.placed.add(item.id);
      this.drop(item.id);
    }
  }

  private async openMap(): Promise<void> {
    part(this.card, "#place-map").hidden = false;
    this.map ??= await openMap(part(this.card, "#place-map > div"), this.event);
    this.map.setPin(this.pin ?? null, (point) => {
      this.pin = point;
      part<HTMLButtonElement>(this.card, "#place-pinned").disabled = false;
    });
  }
}
