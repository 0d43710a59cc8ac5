// Items' pages. The hub renders the only markup of the viewer, and the script lifts it out.

import { Problem } from "../api";

/** How long a page that was fetched ahead may be shown, in milliseconds. */
const FRESH = 30_000;

/** Returns the viewer on the page that a request leads to, if it has one, or throws the page's Problem. */
export async function fetchViewer(url: string, init?: RequestInit): Promise<HTMLElement | undefined> {
  const answer = await fetch(url, init);
  // Such a document loads nothing, so a page can be held without costing its original.
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  const article = page.querySelector<HTMLElement>(".viewer");
  if (article) {
    article.dataset.title = page.title;
    holdBack(article.querySelector("picture"));
  } else if (!answer.ok) {
    const said = page.querySelector(".sentence, #problem")?.textContent;
    throw new Problem(answer.status, said ?? `the hub answered ${answer.status}`);
  }
  return article ?? undefined;
}

/** Keeps a full photo from loading until the stage asks for it, so that flicking past one costs only its preview. */
function holdBack(picture: HTMLElement | null): void {
  if (!picture) return;
  const template = picture.ownerDocument.createElement("template");
  picture.replaceWith(template);
  template.content.append(picture);
}

/** The pages of the item that is shown, and of those beside it. */
export class Pages {
  private readonly held = new Map<string, { at: number; article: Promise<HTMLElement | undefined> }>();

  /** Is get, for a page that may never be shown. */
  peek(id: string): Promise<HTMLElement | undefined> {
    return this.get(id).catch(() => undefined);
  }

  forget(id: string): void {
    this.held.delete(id);
  }

  get(id: string): Promise<HTMLElement | undefined> {
    for (const [other, { at }] of this.held) if (Date.now() - at > FRESH) this.held.delete(other);
    let page = this.held.get(id);
    if (!page) {
      page = { at: Date.now(), article: fetchViewer(`/items/${id}`) };
      page.article.catch(() => this.forget(id));
      this.held.set(id, page);
    }
    return page.article;
  }
}
