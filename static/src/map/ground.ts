import * as L from "leaflet";
import { type Circle, distance, offsetOf, type Point, pointAt } from "./projection";

export const toLatLng = ({ lat, lon }: Point) => L.latLng(lat, lon);

/** Six decimals are a tenth of a metre. */
export const toPoint = ({ lat, lng }: L.LatLng): Point => ({ lat: +lat.toFixed(6), lon: +lng.toFixed(6) });

/** Further than this from the origin, in metres, circles would look bent. */
const flat = 200_000;

/** A map with no tiles: a grid of squares, a bar as long as one of them, and north at the top. */
export class Ground {
  readonly map: L.Map;
  /** Called with where a tap landed, or with the map's middle on Enter. */
  onPick?: (point: Point) => void;
  private origin?: Point;
  /** What to show once the container has a size. */
  private awaited?: Circle;
  private thinning = 0;
  private readonly scale: HTMLElement;
  private readonly notice: HTMLElement;

  /** The notice stands in for the map until it is placed. */
  constructor(
    private readonly container: HTMLElement,
    notice: string,
  ) {
    container.classList.add("map");
    container.setAttribute("role", "group");
    container.setAttribute("aria-label", "Map. Arrow keys move it, plus and minus zoom, and Enter picks its middle.");
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.map = L.map(container, {
      crs: this.metres(),
      center: [0, 0],
      zoom: 0,
      minZoom: -14,
      maxZoom: 5,
      zoomSnap: 0,
      zoomAnimation: false,
      inertia: !still,
      attributionControl: false,
      doubleClickZoom: false,
      scrollWheelZoom: false,
    });
    this.scale = L.DomUtil.create("div", "map-scale", container);
    this.notice = L.DomUtil.create("p", "map-notice", container);
    this.notice.textContent = notice;

    this.map.on("move zoom viewreset resize", () => this.drawGrid());
    this.map.on("zoomend viewreset resize tooltipopen", () => {
      cancelAnimationFrame(this.thinning);
      this.thinning = requestAnimationFrame(() => this.thinLabels());
    });
    this.map.on("click", ({ latlng }) => this.pick(latlng));
    // A handle that is let go beside the pointer ends in a click on the map, which would be taken as a pick.
    let pressed: MouseEvent | undefined;
    container.addEventListener("pointerdown", (down) => (pressed = down), true);
    const unlessDragged = (click: MouseEvent) => {
      if (pressed && click.detail && Math.hypot(click.x - pressed.x, click.y - pressed.y) > 10) click.stopPropagation();
    };
    container.addEventListener("click", unlessDragged, true);
    // The wheel scrolls the page until the map is chosen.
    this.map.on("focus", () => this.map.scrollWheelZoom.enable());
    this.map.on("blur", () => this.map.scrollWheelZoom.disable());
    this.map.on("keydown", ({ originalEvent: { key, target } }) => {
      if (key === "Enter" && target === container) this.pick(this.map.getCenter());
    });
    const sizes = new ResizeObserver(() => {
      if (container.clientHeight === 0) return;
      this.map.invalidateSize();
      if (this.awaited) this.show(this.awaited);
    });
    sizes.observe(container);
    this.map.on("unload", () => sizes.disconnect());
  }

  get placed(): boolean {
    return this.origin !== undefined;
  }

  get pixelsPerMetre(): number {
    return 2 ** this.map.getZoom();
  }

  /** The radius, in metres, of the largest circle in view. */
  get reach(): number {
    const { x, y } = this.map.getSize();
    return Math.min(x, y) / 2 / this.pixelsPerMetre;
  }

  /** Fills the view with an area. */
  show(area: Circle): void {
    if (!this.origin || distance(this.origin, area) > flat) this.origin = { lat: area.lat, lon: area.lon };
    this.notice.hidden = true;
    const side = Math.min(this.container.clientWidth, this.container.clientHeight);
    this.awaited = side === 0 ? area : undefined;
    const zoom = Math.log2((0.43 * (side || 320)) / area.radius);
    this.map.setView(toLatLng(area), zoom, { animate: false });
    this.map.fire("viewreset"); // the origin may have moved under a view that has not
  }

  /** Shows an area if its middle is out of view. */
  reveal(area: Circle): void {
    const view = L.bounds([0, 0], this.map.getSize());
    const inView = this.placed && view.contains(this.map.latLngToContainerPoint(toLatLng(area)));
    if (!inView && !this.awaited) this.show(area);
  }

  private pick(at: L.LatLng): void {
    if (this.placed) this.onPick?.(toPoint(at));
  }

  /** At zoom 0 a pixel is a metre. */
  private metres(): L.CRS {
    const origin = () => this.origin ?? { lat: 0, lon: 0 };
    const projection = {
      project: ({ lat, lng }: L.LatLng) => L.point(offsetOf(origin(), { lat, lon: lng })),
      unproject: (offset: L.Point) => toLatLng(pointAt(origin(), offset)),
    };
    return L.Util.extend({}, L.CRS.Simple, { projection });
  }

  /** Hides each label that would lie over an earlier one, until the map is zoomed in. */
  private thinLabels(): void {
    const labels = [...this.container.querySelectorAll<HTMLElement>(".map-label")];
    const shown: L.Bounds[] = [];
    for (const [label, box] of labels.map((label) => [label, label.getBoundingClientRect()] as const)) {
      const bounds = L.bounds([box.left, box.top], [box.right, box.bottom]);
      const clear = !shown.some((other) => other.overlaps(bounds));
      if (clear) shown.push(bounds);
      label.style.visibility = clear ? "" : "hidden";
    }
  }

  private drawGrid(): void {
    const most = 120 / this.pixelsPerMetre;
    const power = 10 ** Math.floor(Math.log10(most));
    const step = power * ([5, 2].find((n) => n * power <= most) ?? 1);
    const side = step * this.pixelsPerMetre;
    const corner = this.map.layerPointToContainerPoint(this.map.getPixelOrigin().multiplyBy(-1));
    this.container.style.setProperty("--square", `${side}px`);
    this.container.style.backgroundPosition = `${corner.x % side}px ${corner.y % side}px`;
    this.scale.textContent = step < 1000 ? `${step} m` : `${step / 1000} km`;
  }
}
