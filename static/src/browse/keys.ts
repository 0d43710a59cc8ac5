import type { Grid } from "./grid";

/** Moves the focus to a tile: to its checkbox while that shows, and otherwise to its link. */
export function focusTile(grid: Grid, index: number): void {
  const li = grid.reach(index);
  const box = li?.querySelector("input");
  const target = box?.offsetParent ? box : li?.querySelector("a");
  target?.focus({ preventScroll: true });
  target?.scrollIntoView({ block: "nearest" });
}

/** Lets the arrow keys, Home and End move among the tiles. */
export function steerByKeys(grid: Grid): void {
  grid.list.addEventListener("keydown", (press) => {
    if (press.altKey || press.ctrlKey || press.metaKey) return;
    const id = (press.target as Element).closest("li")?.dataset.id;
    const at = grid.tiles.findIndex((tile) => tile.id === id);
    const row = grid.rowOf(at);
    const inRow = (other: number) => {
      const [from, to] = [grid.rows[row], grid.rows[other]];
      return from && to ? Math.min(to.first + at - from.first, to.end - 1) : at;
    };
    const moves: Record<string, [to: number, onward: number]> = {
      ArrowLeft: [at - 1, -1],
      ArrowRight: [at + 1, 1],
      ArrowUp: [inRow(row - 1), -1],
      ArrowDown: [inRow(row + 1), 1],
      Home: [0, 1],
      End: [grid.tiles.length - 1, -1],
    };
    const move = moves[press.key];
    if (!move) return;
    press.preventDefault();
    let [to, onward] = move;
    while (grid.tiles[to]?.html === "") to += onward;
    if (grid.tiles[to]) focusTile(grid, to);
  });
}
