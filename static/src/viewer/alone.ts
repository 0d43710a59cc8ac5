// The viewer as a page of its own: an item's URL opened directly, or a share link.

import { cueOf } from "./cue";
import { type Side, stepLink, Viewer } from "./viewer";

/** Takes over the viewer that the hub rendered. */
export function enhance(article: HTMLElement): void {
  const back = article.querySelector<HTMLAnchorElement>(".viewer-leave")?.href;
  const viewer: Viewer = new Viewer(article.parentElement as HTMLElement, {
    // Each item's page names its neighbours in the event.
    beside: async (id: string, side: Side) => {
      const page = id === (article.dataset.id ?? "") ? article : await viewer.pages.peek(id);
      return (page && stepLink(page, side)?.dataset.id) || undefined;
    },
    close: () => back && location.assign(back),
    leaveWithItem: true,
  });
  viewer.adopt(article, cueOf(location.href, false));

  // After a reload with the viewer open over a list, the list's entry in the history belongs to this document.
  const folder = (path: string) => path.split("/")[1];
  const own = folder(location.pathname);
  window.addEventListener("popstate", () => folder(location.pathname) !== own && location.reload());
}
