import type { Grid } from "./grid";
import type { Tile } from "./page";
import type { Results } from "./results";
import type { Search } from "./search";

/**
 * Fetches some of the grid's tiles again, and moves none. A stack keeps its
 * place when another item comes to its front. A tile whose item has stopped
 * matching the search, or has gone behind another tile, stays as a plain one.
 */
export async function renew(tiles: Tile[], search: Search, results: Results, grid: Grid): Promise<void> {
  const asOf = performance.now();
  let plain = tiles;
  if (search.stacked) {
    // A second item finds the stack if its front has gone.
    const ids = tiles.flatMap((tile) => tile.items.slice(0, 2));
    const page = await results.fetch(search.query({ stack: "true", stack_of: ids.join(), limit: ids.length }));
    if (!page) return;
    plain = tiles.filter((tile) => !restack(tile, page.tiles, grid.tiles));
  }
  if (plain.length === 0) return;
  const id = plain.map((tile) => tile.id).join();
  const page = await results.fetch(new URLSearchParams({ id, limit: `${plain.length}` }));
  for (const tile of page ? plain : []) {
    const html = page?.tiles.find((fresh) => fresh.id === tile.id)?.html ?? "";
    Object.assign(tile, { items: [tile.id], html, asOf });
  }
}

/** Puts in a tile's place the fresh one that succeeds it, and reports whether there is one. */
function restack(tile: Tile, fresh: Tile[], shown: Tile[]): boolean {
  const succeeds = (other: Tile) =>
    other.items.some((id) => tile.items.includes(id)) && !shown.some(({ id }) => id === other.id);
  const heir = fresh.find(({ id }) => id === tile.id) ?? fresh.find(succeeds);
  // It keeps its time, by which the grid's rows were laid out.
  if (heir) Object.assign(tile, heir, { start: tile.start });
  return heir !== undefined;
}
