// The viewer over a page that lists items. While it is open, the URL is the item's.

import type { Cue } from "./cue";
import { type Side, Viewer } from "./viewer";

/** The items that the viewer steps through. */
export interface Source {
  /** The ids known so far, in the order of the page. */
  ids: () => string[];
  /** Makes more ids known, if there are any. */
  more: () => Promise<void>;
  /** Brings an item's link into the page, when the viewer closes on it. */
  reveal?: (id: string) => void;
}

/** How near the end of the known ids more are asked for. */
const LOOKAHEAD = 5;

let lastSource: Source | undefined;
let dialog: HTMLDialogElement | undefined;

/** Shows an item over the page, until Escape or Back. */
export function openViewer(source: Source, id: string, cue?: Cue): void {
  if (dialog) return;
  history.pushState({ viewer: id }, "", `/items/${id}`);
  lastSource = source;
  cover(source, id, cue);
}

window.addEventListener("popstate", ({ state }) => {
  if (!state?.viewer) dialog?.close();
  else if (!lastSource) location.reload();
  else if (!dialog) cover(lastSource, state.viewer);
});

function cover(source: Source, id: string, cue?: Cue): void {
  const { title, activeElement: opener } = document;
  const host = document.createElement("dialog");
  host.className = "viewer-host";
  host.ariaLabel = "Viewer";
  document.body.append(host);
  host.showModal();
  dialog = host;

  const viewer = new Viewer(host, { beside: order(source), close: () => host.close() });
  host.addEventListener("close", () => {
    viewer.end();
    host.remove();
    dialog = undefined;
    if (history.state?.viewer) {
      // Going back restores the page's scroll position, which must not undo this.
      window.addEventListener("popstate", () => setTimeout(returnFocus), { once: true });
      history.back();
    } else {
      returnFocus();
    }
  });
  const returnFocus = () => {
    document.title = title;
    source.reveal?.(viewer.id);
    const link = document.querySelector(`main a[href="/items/${viewer.id}"]`) ?? opener;
    if (link instanceof HTMLElement) link.focus();
  };
  void viewer.show(id, cue);
}

function order(source: Source) {
  // An item can leave the list while it is shown. Its neighbours are then those that it had.
  let ids: string[] = [];
  const place = (id: string) => {
    const now = source.ids();
    if (now.includes(id)) ids = [...now];
    return ids.indexOf(id);
  };
  return async (id: string, side: Side) => {
    if (side > 0 && place(id) >= ids.length - LOOKAHEAD) {
      const more = source.more().catch(() => {}); // the list then ends here, and the next step asks again
      if (ids.at(-1) === id) await more;
    }
    const index = place(id);
    return index < 0 ? undefined : ids[index + side];
  };
}
