// Where the grid's rows lie. Nothing here touches the page.

import { type Clock, MINUTE, wholeMinute } from "./clock";
import type { Tile } from "./page";

/** The tiles from first up to end, under one heading. */
export interface Group {
  first: number;
  end: number;
}

export interface Row extends Group {
  /** Of its tiles. The first row of a group has the heading above that. */
  top: number;
  group: Group;
}

/** Splits tiles, latest first, at the lulls in the action, but never so often that most rows are half empty. */
export function groupByTime(tiles: Tile[], columns: number, clock: Clock): Group[] {
  const groups: Group[] = [];
  let later = 0;
  for (const [i, { start }] of tiles.entries()) {
    const group = groups[groups.length - 1];
    const [size, lull] = [i - (group?.first ?? 0), later - start];
    if (
      !group ||
      clock.day(start) !== clock.day(later) ||
      lull >= 60 * MINUTE ||
      (size >= Math.min(columns, 4) && lull >= 3 * MINUTE) ||
      (size >= 48 && size % columns === 0 && wholeMinute(start) !== wholeMinute(tiles[group.first]?.start ?? 0))
    ) {
      groups.push({ first: i, end: i + 1 });
    } else {
      group.end++;
    }
    later = start;
  }
  return groups;
}

export function stack(groups: Group[], columns: number, rowHeight: number, headingHeight: number): Row[] {
  const rows: Row[] = [];
  let top = 0;
  for (const group of groups) {
    top += headingHeight;
    for (let first = group.first; first < group.end; first += columns, top += rowHeight) {
      rows.push({ first, end: Math.min(first + columns, group.end), top, group });
    }
  }
  return rows;
}

/** Returns the index of the first row that passes a test which all later ones pass too, or the number of rows. */
export function firstRow(rows: Row[], passes: (row: Row) => boolean): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(rows[middle] as Row)) high = middle;
    else low = middle + 1;
  }
  return low;
}
