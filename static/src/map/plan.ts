import * as L from "leaflet";
import { type Ground, toLatLng } from "./ground";
import type { Plan } from "./map";

/** The picture's width in pixels before it is scaled, whatever its file's. */
const unscaled = 1000;

/** The organiser's picture of the venue, lying under everything else. */
export class PlanPicture {
  private readonly image: HTMLImageElement;
  private plan?: Plan;

  constructor(private readonly ground: Ground) {
    this.image = L.DomUtil.create("img", "map-plan", ground.map.getPane("tilePane"));
    this.image.alt = "The plan of the venue";
    this.image.hidden = true;
    this.image.style.width = `${unscaled}px`;
    ground.map.on("zoom viewreset", () => this.draw());
  }

  set(plan: Plan | undefined): void {
    if (plan && plan.url !== this.plan?.url) this.image.src = plan.url;
    this.plan = plan;
    this.image.hidden = !plan;
    this.draw();
  }

  private draw(): void {
    if (!this.plan) return;
    const { x, y } = this.ground.map.latLngToLayerPoint(toLatLng(this.plan));
    const scale = (this.plan.width * this.ground.pixelsPerMetre) / unscaled;
    this.image.style.transform = `translate(${x}px, ${y}px) translate(-50%, -50%) rotate(${this.plan.rotation}deg) scale(${scale})`;
  }
}
