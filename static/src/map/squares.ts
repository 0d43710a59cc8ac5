import * as L from "leaflet";
import { type Ground, toLatLng } from "./ground";
import type { Square } from "./map";

/** Shaded squares, between the plan and the markers. */
export class Squares {
  private readonly group: L.LayerGroup;

  constructor({ map }: Ground) {
    this.group = L.layerGroup().addTo(map);
  }

  set(squares: Square[]): void {
    this.group.clearLayers();
    for (const { southWest, northEast, shade, label } of squares) {
      const square = L.rectangle(L.latLngBounds(toLatLng(southWest), toLatLng(northEast)), {
        className: `map-square shade-${shade}`,
      });
      const text = document.createElement("span");
      text.textContent = label;
      square.bindTooltip(text).addTo(this.group).bringToBack();
    }
  }
}
