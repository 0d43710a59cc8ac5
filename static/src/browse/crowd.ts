import { api, Problem } from "../api";
import type { Point, VenueMap } from "../map/map";
import { find } from "./page";
import type { Search } from "./search";

/** Milliseconds between looks at a layer. Its figures change by the minute. */
const REFRESH = 30_000;

interface Figures {
  count: number;
  mean: number;
  min: number;
  max: number;
}

interface Crowd extends Figures {
  unit: string;
  cells: (Figures & { south_west: Point; north_east: Point })[];
}

/** The values at which each layer takes its next shade. They are fixed, so that times can be compared. */
const STEPS: Record<string, number[]> = {
  density: [10, 25, 50, 100],
  signal: [-60, -67, -75, -82],
  speed: [0.2, 0.5, 1, 1.5],
  jumping: [5, 15, 30, 50],
};

const figure = (n: number) => n.toLocaleString("en", { maximumFractionDigits: 1 }).replace("-", "−");
const measure = (n: number, unit = "") => `${figure(n)} ${unit}`.replace(" %", "%");

/** The crowd maps, as layers on the search's map. They follow its time, and sum up its circle. */
export class CrowdLayers {
  private readonly choice = find<HTMLSelectElement>("#crowd select");
  private readonly key = find("#crowd ul");
  private readonly summary = find("#crowd p");
  private asked = { query: "", at: 0 };
  private timer = 0;

  constructor(
    private readonly search: Search,
    private readonly eventID: string,
    private readonly redraw: () => void,
  ) {
    this.choice.addEventListener("change", redraw);
  }

  async show(map: VenueMap): Promise<void> {
    const sensor = this.choice.value;
    const [during, within] = [this.pick("from", "to", "last"), this.pick("lat", "lon", "radius")];
    const query = `sensor=${sensor}&${during}&${within}`;
    if (query === this.asked.query && performance.now() - this.asked.at < REFRESH / 2) return;
    this.asked = { query, at: performance.now() };
    clearTimeout(this.timer);
    if (!sensor) return this.draw(map, "");

    this.timer = window.setTimeout(this.redraw, REFRESH);
    const path = `/events/${this.eventID}/crowd?sensor=${sensor}&${during}`;
    try {
      const [all, part] = await Promise.all([
        api<Crowd>(path),
        within.has("radius") ? api<Crowd>(`${path}&${within}`) : undefined,
      ]);
      if (query === this.asked.query) this.draw(map, describe(part ?? all, part ? "In the circle" : "Overall"), all);
    } catch (error) {
      if (query === this.asked.query)
        this.draw(map, error instanceof Problem ? error.message : "The hub is not answering.");
    }
  }

  private pick(...names: string[]): URLSearchParams {
    return new URLSearchParams([...this.search.query()].filter(([name]) => names.includes(name)));
  }

  private draw(map: VenueMap, summary: string, crowd?: Crowd): void {
    const steps = STEPS[this.choice.value] ?? [];
    const sign = Math.sign(steps[0] ?? 1); // the darkest signal is the weakest
    map.setSquares(
      (crowd?.cells ?? []).map((cell) => ({
        southWest: cell.south_west,
        northEast: cell.north_east,
        shade: steps.filter((step) => sign * cell.mean >= sign * step).length,
        label: measure(cell.mean, crowd?.unit),
      })),
    );
    this.summary.textContent = summary;
    this.key.hidden = !crowd?.cells.length;
    for (const [shade, entry] of [...this.key.children].entries()) {
      entry.textContent = shade ? figure(steps[shade - 1] ?? 0) : "";
    }
  }
}

function describe({ count, mean, min, max, unit }: Crowd, where: string): string {
  if (!count) return `${where}, no square had readings from five phones in one minute of this time.`;
  return `${where}: ${measure(mean, unit)} on average, from ${figure(min)} to ${figure(max)}, in ${figure(count)} readings.`;
}
