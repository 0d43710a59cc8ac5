import { type Clock, wholeMinute } from "./clock";
import { firstRow, type Group, groupByTime, type Row, stack } from "./layout";
import { find, type Tile } from "./page";
import { Previews } from "./previews";

// The style's lengths, in pixels.
const GAP = 12;
const BYLINE = 42;
const HEADING = 32;

const REMOVED = `<li class="gap">Removed</li>`;

/** A tile, and how far below the top of the screen it is. */
export interface Place {
  id: string;
  index: number;
  offset: number;
}

/** Returns where a reader has scrolled to on the hub's own layout, while the script was on its way. */
export function placeWithoutScript(): Place | undefined {
  const tiles = [...document.querySelectorAll<HTMLElement>("#grid > li")];
  const index = tiles.findIndex((li) => li.getBoundingClientRect().bottom > 0);
  const li = tiles[index];
  return li && scrollY > 0 ? { id: li.dataset.id ?? "", index, offset: li.getBoundingClientRect().top } : undefined;
}

/** Shows any number of tiles, with elements only for those on and near the screen. */
export class Grid {
  tiles: Tile[] = [];
  rows: Row[] = [];
  /** Runs when other tiles may have come near the screen. */
  onDraw = () => {};
  onMount = (_li: HTMLElement) => {};

  private byTime = true;
  private width = 0;
  private tileWidth = 0;
  private rowHeight = 0;
  /** By the id of a tile, or of the first under a heading. */
  private mounted = new Map<string, { li: HTMLElement; html: string }>();
  private readonly previews = new Previews();
  private readonly now = find(".overhead .now");

  constructor(
    readonly list: HTMLElement,
    private readonly clock: Clock,
  ) {
    for (const li of list.querySelectorAll("li")) this.mounted.set(li.dataset.id ?? "", { li, html: li.outerHTML });
    this.now.addEventListener("click", () => scrollTo(0, 0));
    window.addEventListener("scroll", () => this.draw(), { passive: true });
    const resized = () => {
      const place = list.clientWidth !== this.width && this.place();
      this.show(this.tiles);
      if (place) this.goTo(place);
    };
    window.addEventListener("resize", resized);
    // A frame later, because laying out changes the size that is being watched.
    new ResizeObserver(() => list.clientWidth !== this.width && requestAnimationFrame(resized)).observe(list);
  }

  show(tiles: Tile[], byTime = this.byTime): void {
    [this.tiles, this.byTime, this.width] = [tiles, byTime, this.list.clientWidth];
    const columns = getComputedStyle(this.list).gridTemplateColumns.split(" ").length;
    this.tileWidth = (this.width + GAP) / columns - GAP;
    this.rowHeight = Math.round(this.tileWidth * 0.75) + BYLINE + GAP;
    const groups = byTime ? groupByTime(tiles, columns, this.clock) : [{ first: 0, end: tiles.length }];
    this.rows = stack(groups, columns, this.rowHeight, byTime ? HEADING : 0);
    const last = this.rows[this.rows.length - 1];
    this.list.style.height = `${last ? last.top + this.rowHeight : 0}px`;
    this.list.style.setProperty("--tile", `${this.tileWidth}px`);
    this.draw();
  }

  /** How far the top of the screen is below the top of the grid. */
  get scrolled(): number {
    return -this.list.getBoundingClientRect().top;
  }

  /** The screenfuls of the grid that lie below the screen. */
  get screensLeft(): number {
    return this.list.getBoundingClientRect().bottom / innerHeight - 1;
  }

  /** Returns the tiles on and near the screen. */
  near(): Tile[] {
    return this.rowsWithin(innerHeight / 2).flatMap((row) => this.tiles.slice(row.first, row.end));
  }

  /** Returns what is at the top of the screen, or nothing if that is above the grid. */
  place(): Place | undefined {
    const [row] = this.rowsWithin(0);
    if (!row || this.scrolled <= 0) return undefined;
    return { id: this.tiles[row.first]?.id ?? "", index: row.first, offset: row.top - this.scrolled };
  }

  goTo({ id, index, offset }: Place): void {
    const moved = this.tiles.findIndex((tile) => tile.id === id);
    const row = this.rows[this.rowOf(moved < 0 ? Math.min(index, this.tiles.length - 1) : moved)];
    const by = row ? row.top - offset - this.scrolled : 0;
    if (Math.abs(by) >= 1) scrollBy(0, by); // even a scroll by nothing would stop a fling
    this.draw();
  }

  rowOf(index: number): number {
    return firstRow(this.rows, (row) => row.end > index);
  }

  /** Returns a tile's element, and scrolls to it if it has none. */
  reach(index: number): HTMLElement | undefined {
    const id = this.tiles[index]?.id;
    if (!id) return undefined;
    if (!this.mounted.has(id)) this.goTo({ id, index, offset: innerHeight / 3 });
    return this.mounted.get(id)?.li;
  }

  draw(): void {
    const before = this.mounted;
    const focused = document.activeElement?.closest<HTMLElement>("#grid > li")?.dataset.id;
    const rows = new Set(this.rowsWithin(innerHeight / 2));
    // The tile with the focus stays, or the keyboard would lose its place.
    const kept = focused && this.rows[this.rowOf(this.tiles.findIndex((tile) => tile.id === focused))];
    if (kept) rows.add(kept);

    this.mounted = new Map();
    const mount = (key: string, html: string, left: number, top: number) => {
      const old = before.get(key);
      const li = old?.html === html ? old.li : this.build(html, old?.li);
      Object.assign(li.style, { left: `${left}px`, top: `${top}px` });
      this.mounted.set(key, { li, html });
    };
    for (const row of [...rows].sort((a, b) => a.top - b.top)) {
      for (const [column, tile] of this.tiles.slice(row.first, row.end).entries()) {
        if (this.byTime && row.first + column === row.group.first) {
          mount(`above ${tile.id}`, `<li class="when"><h3>${this.label(row.group)}</h3></li>`, 0, row.top - HEADING);
        }
        mount(tile.id, tile.html || REMOVED, column * (this.tileWidth + GAP), row.top);
      }
    }
    for (const [key, { li }] of before) {
      if (this.mounted.get(key)?.li === li) continue;
      for (const img of li.querySelectorAll("img")) this.previews.drop(img);
      li.remove();
    }
    // The order of the elements is that of the Tab key.
    let next = this.list.firstElementChild;
    for (const { li } of this.mounted.values()) {
      if (li === next) next = li.nextElementSibling;
      else this.list.insertBefore(li, next);
    }
    if (focused && document.activeElement === document.body) {
      this.mounted.get(focused)?.li.querySelector("a")?.focus({ preventScroll: true });
    }

    const [top] = this.rowsWithin(0);
    this.now.hidden = this.scrolled < this.rowHeight;
    find("bdi", this.now).textContent = top && this.byTime ? this.label(top.group) : "";
    this.previews.start();
    this.onDraw();
  }

  private rowsWithin(margin: number): Row[] {
    const top = this.scrolled;
    return this.rows.slice(
      firstRow(this.rows, (row) => row.top + this.rowHeight > top - margin),
      firstRow(this.rows, (row) => row.top > Math.max(top, 0) + innerHeight + margin),
    );
  }

  private label({ first, end }: Group): string {
    const minute = (index: number) => wholeMinute(this.tiles[index]?.start ?? 0);
    return this.clock.span(minute(end - 1), minute(first));
  }

  /** Makes an element. It takes over the picture of the one that it replaces, which then does not flicker. */
  private build(html: string, old?: HTMLElement): HTMLElement {
    const template = document.createElement("template");
    template.innerHTML = html;
    const li = template.content.firstElementChild as HTMLElement;
    const [img, had] = [li.querySelector("img"), old?.querySelector("img")];
    if (img && had) img.replaceWith(had);
    else if (img) this.previews.add(img);
    this.onMount(li);
    return li;
  }
}
