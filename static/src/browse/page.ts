// Copies of the browse page, from which the script takes tiles and other parts.

/** One item of the grid. Only those near the screen are elements. */
export interface Tile {
  id: string;
  /** When it was shot, in Unix milliseconds. */
  readonly start: number;
  /** The items that it stands for: itself, and the rest of its stack. */
  items: string[];
  /** As the hub wrote it; empty once the item has been removed. */
  html: string;
  /** When the hub was asked for that, by performance.now. */
  asOf: number;
}

export interface Page {
  document: Document;
  tiles: Tile[];
  total: number;
  /** The cursor of the next page. */
  next: string | null;
}

/** Returns an element that the template is known to have. */
export function find<E extends Element = HTMLElement>(selector: string, within: ParentNode = document): E {
  const element = within.querySelector<E>(selector);
  if (!element) throw new Error(`the page lacks ${selector}`);
  return element;
}

export function readPage(from: Document, asOf: number): Page {
  const next = from.querySelector("[rel=next]")?.getAttribute("href");
  return {
    document: from,
    tiles: [...from.querySelectorAll<HTMLElement>("#grid > li")].map((li) => ({
      id: li.dataset.id ?? "",
      start: Number(li.dataset.start),
      items: find<HTMLInputElement>(".pick", li).value.split(","),
      html: li.outerHTML,
      asOf,
    })),
    total: Number(find("#total", from).dataset.total),
    next: next ? new URL(next, location.href).searchParams.get("cursor") : null,
  };
}

/** Fetches the page at a URL. A search that the hub refuses is a page too, whose form says why. */
export async function fetchPage(url: string, signal: AbortSignal): Promise<Page> {
  const asOf = performance.now();
  const answer = await fetch(url, { signal });
  if (!answer.ok && answer.status !== 400) throw new Error(`the hub answered ${answer.status}`);
  return readPage(new DOMParser().parseFromString(await answer.text(), "text/html"), asOf);
}

/** Gives elements the content that they have in another copy of the page, and keeps the focus among them. */
export function swap(page: Page, ...selectors: string[]): void {
  for (const selector of selectors) {
    const [shown, fresh] = [find(selector), find(selector, page.document)];
    if (shown.innerHTML === fresh.innerHTML) continue;
    const focused = [...shown.children].indexOf(document.activeElement as Element);
    shown.replaceChildren(...fresh.cloneNode(true).childNodes);
    (shown.children[focused] as HTMLElement | undefined)?.focus({ preventScroll: true });
  }
}
