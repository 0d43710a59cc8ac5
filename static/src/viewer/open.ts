// The way in to the viewer, for a page that lists items.

/** The items that the viewer steps through. */
export interface Source {
  /** The ids known so far, in the order of the page. */
  ids: () => string[];
  /** Makes more ids known, if there are any. */
  more: () => Promise<void>;
}

/** Shows an item over the page. */
export function openViewer(_source: Source, id: string): void {
  location.assign(`/items/${id}`);
}
