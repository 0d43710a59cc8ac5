// Zooming in on a photo.

const MAX_SCALE = 8;

export interface Point {
  x: number;
  y: number;
}

const zooms = new WeakMap<Element, Zoom>();

/** Returns the zoom of a stage that has one. */
export function zoomOf(stage: Element | undefined): Zoom | undefined {
  return stage && zooms.get(stage);
}

export class Zoom {
  private scale = 1;
  /** How far the photo's centre is from the stage's, in pixels. */
  private offset: Point = { x: 0, y: 0 };

  constructor(
    private readonly stage: HTMLElement,
    private readonly photo: HTMLElement,
    private readonly onZoom: () => void,
  ) {
    zooms.set(stage, this);
  }

  get zoomed(): boolean {
    return this.scale > 1;
  }

  /** Multiplies the scale, and keeps still what is under a point of the window. */
  by(factor: number, at?: Point): void {
    const box = this.stage.getBoundingClientRect();
    const x = at ? at.x - box.left - box.width / 2 : 0;
    const y = at ? at.y - box.top - box.height / 2 : 0;
    const scale = Math.min(MAX_SCALE, Math.max(1, this.scale * factor));
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan({ x: (this.offset.x - x) * growth, y: (this.offset.y - y) * growth });
    if (this.zoomed) this.onZoom();
  }

  /** Moves the photo, but no edge of it further in than the stage's. */
  pan(by: Point): void {
    const { clientWidth: width, clientHeight: height } = this.stage;
    const picture = this.photo.querySelector("img");
    const shape = picture?.naturalWidth ? picture.naturalWidth / picture.naturalHeight : width / height;
    const within = (offset: number, fitted: number, room: number) => {
      const slack = Math.max(0, (Math.min(fitted, room) * this.scale - room) / 2);
      return Math.min(slack, Math.max(-slack, offset));
    };
    const x = within(this.offset.x + by.x, height * shape, width);
    const y = within(this.offset.y + by.y, width / shape, height);
    this.offset = { x, y };
    this.photo.style.transform = `translate(${x}px, ${y}px) scale(${this.scale})`;
    this.stage.classList.toggle("zoomed", this.zoomed);
  }
}
