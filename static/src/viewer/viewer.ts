// The viewer: which item it shows, and how it gets to the next.

import { Problem } from "../api";
import { follow } from "../live";
import { mountAngles } from "./angles";
import type { Cue } from "./cue";
import { followCurve } from "./curve";
import { listenToGestures } from "./gestures";
import { listenToKeys } from "./keys";
import { fetchViewer, Pages } from "./pages";
import { listenToPanel, replacePanel, restorePanel } from "./panel";
import { mountStage } from "./stage";
import { say } from "./toast";

/** -1 for the previous item, and 1 for the next. */
export type Side = -1 | 1;

/** What a viewer needs from the page that it is on. */
export interface Surroundings {
  beside: (id: string, side: Side) => Promise<string | undefined>;
  close: () => void;
  /** Whether to close, rather than step on, when the item is deleted. */
  leaveWithItem?: boolean;
}

/** How often the hub is asked again for an item that cannot be had, in milliseconds. */
const POLL = 3000;

export function stepLink(article: HTMLElement, side: Side): HTMLAnchorElement | null {
  return article.querySelector(side < 0 ? "a[rel=prev]" : "a[rel=next]");
}

export class Viewer {
  /** The item that is shown, or on its way. A share link does not give it. */
  id = "";
  readonly pages = new Pages();
  private article?: HTMLElement;
  /** Ends all that belongs to the item on the stage: its timers, requests and connections. */
  private shown = new AbortController();
  private readonly life = new AbortController();
  private naming = 0;
  /** Where the item was asked to begin. */
  private cue?: Cue;

  constructor(
    readonly host: HTMLElement,
    readonly around: Surroundings,
  ) {
    host.tabIndex = -1;
    for (const listen of [listenToKeys, listenToGestures, listenToPanel]) listen(this, this.life.signal);
    followCurve(host, this.life.signal);
  }

  end(): void {
    clearTimeout(this.naming);
    this.shown.abort();
    this.life.abort();
  }

  /** Finds a part of the item that is shown. While another is on its way there are none. */
  find<E extends HTMLElement>(selector: string): E | undefined {
    return (!this.article?.ariaBusy && this.article?.querySelector<E>(selector)) || undefined;
  }

  /** Takes over a viewer that is already in the page. */
  adopt(article: HTMLElement, cue?: Cue): void {
    this.cue = cue;
    this.id = article.dataset.id ?? "";
    this.mount(article);
  }

  /** Moves to a neighbour, and reports whether there is one. */
  async step(side: Side): Promise<boolean> {
    const id = await this.around.beside(this.id, side);
    if (id && !this.life.signal.aborted) await this.show(id);
    return Boolean(id);
  }

  async show(id: string, cue?: Cue): Promise<void> {
    this.id = id;
    this.cue = cue;
    const { signal } = this.clearStage();
    // Safari throws after a hundred of these in ten seconds, which a held key can reach.
    clearTimeout(this.naming);
    this.naming = window.setTimeout(() => history.replaceState({ viewer: id }, "", `/items/${id}`), 100);

    if (this.article) this.article.ariaBusy = "true";
    (this.article?.querySelector(".stage") ?? this.host).replaceChildren(preview(id, "viewer-wait"));
    try {
      const article = await this.pages.get(id);
      if (article && !signal.aborted) this.mount(article);
    } catch (error) {
      if (signal.aborted) return;
      say(this.host, error, signal);
      const passing = !(error instanceof Problem) || error.status > 404;
      if (passing) setTimeout(() => signal.aborted || this.show(id, cue), POLL);
      if (!this.article) this.host.addEventListener("click", this.around.close, { signal });
    }
  }

  /**
   * Shows what the hub now says of the item, in a page that is given or fetched. The stage plays on,
   * unless it is to begin `anew` or what it holds has changed. `quietly` leaves alone a form that is half filled in.
   */
  async refresh({ page, anew, quietly }: { page?: HTMLElement; anew?: boolean; quietly?: boolean }): Promise<void> {
    const { signal } = this.shown;
    this.pages.forget(this.id);
    try {
      const article = page ?? (await fetchViewer(this.id ? `/items/${this.id}` : location.pathname, { signal }));
      if (!article || !this.article || signal.aborted) return;
      // Angles side by side play on, whatever becomes of one.
      const changed = article.dataset.stage !== this.article.dataset.stage && !this.find(".ensemble");
      if (anew || changed) this.mount(article);
      else if (!quietly) replacePanel(this.article, document.importNode(article, true));
    } catch (error) {
      if (!signal.aborted && error instanceof Problem && error.status === 404) await this.moveOn();
    }
  }

  private async moveOn(): Promise<void> {
    if (!this.id) location.reload();
    else if (this.around.leaveWithItem || !((await this.step(1)) || (await this.step(-1)))) this.around.close();
  }

  private clearStage(): AbortController {
    this.shown.abort();
    this.shown = new AbortController();
    return this.shown;
  }

  private mount(page: HTMLElement): void {
    const article = page.ownerDocument === document ? page : document.importNode(page, true);
    const { signal } = this.clearStage();
    const focused = this.host.querySelector<HTMLElement>(":focus")?.dataset.tool;
    this.article = article;
    if (article !== page) {
      this.host.replaceChildren(article);
      document.title = article.dataset.title ?? document.title;
      this.host.ariaLabel = document.title;
    }
    restorePanel(article);
    if (!mountAngles(this, article, this.cue, signal)) mountStage(article, signal, this.cue);
    this.cue &&= { ...this.cue, playing: false }; // a phone that returns later starts no sound
    if (article !== page) (this.find(`[data-tool="${focused}"]`) ?? this.host).focus({ preventScroll: true });
    this.keepCurrent(article, signal);
    for (const side of [-1, 1] as const) void this.prepare(article, side, signal);
  }

  /** Notices when the item's phone returns, and when the item is withdrawn. */
  private keepCurrent({ dataset }: HTMLElement, signal: AbortSignal): void {
    const away = () => this.find(".stage.away, [data-note=unreachable]:not([hidden])");
    const poll = setInterval(() => away() && !document.hidden && this.refresh({ quietly: true }), POLL);
    signal.addEventListener("abort", () => clearInterval(poll));
    if (!dataset.event) return;
    const unfollow = follow(dataset.event, (message) => {
      for (const id of message.type === "items" ? (message.removed ?? []) : []) {
        this.pages.forget(id);
        if (id === this.id) void this.refresh({ quietly: true });
      }
    });
    signal.addEventListener("abort", unfollow);
  }

  /** Fetches a neighbour's page and preview, and never its original. */
  private async prepare(article: HTMLElement, side: Side, signal: AbortSignal): Promise<void> {
    const link = stepLink(article, side);
    const id = link && (await this.around.beside(this.id, side));
    if (!link || signal.aborted) return;
    if (!id && link === document.activeElement) this.host.focus();
    link.hidden = !id;
    if (!id) return;
    link.href = `/items/${id}`;
    article.querySelector(".viewer-track")?.append(preview(id, side < 0 ? "viewer-previous" : "viewer-next"));
    void this.pages.peek(id);
  }
}

function preview(id: string, className: string): HTMLImageElement {
  const image = Object.assign(new Image(), { src: `/api/v1/items/${id}/thumbnail`, alt: "", className });
  image.addEventListener("error", () => image.remove());
  return image;
}
