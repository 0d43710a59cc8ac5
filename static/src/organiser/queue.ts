// Reviewing without waiting for pages. A card is never changed or moved while it
// is on show, except by the organiser's own act: what they approve is what they saw.

import { fetchPage, renew, repeat } from "./fresh";

const cardsOf = (root: ParentNode) => [...root.querySelectorAll<HTMLElement>("[data-token]")];
const idOf = (token = "") => token.split(".")[0];
const tickOf = (card?: Element) => card?.querySelector<HTMLInputElement>("[name=item]");

class Queue {
  /** The requests, which go one at a time so that no answer is older than the last. */
  private turn = Promise.resolve();
  /** The items whose decisions have not been answered. */
  private readonly sent = new Set<string | undefined>();

  constructor(private readonly root: HTMLElement) {}

  submit(form: HTMLFormElement, button: HTMLButtonElement): void {
    const undoing = form.id !== "decide";
    const one = button.closest<HTMLElement>("[data-token]");
    const cards = undoing ? [] : one ? [one] : cardsOf(form).filter((card) => tickOf(card)?.checked);
    const body = new URLSearchParams([...new FormData(form)] as string[][]);
    if (button.name) body.append(button.name, button.value);
    const ids = cards.map((card) => idOf(card.dataset.token));
    for (const id of ids) this.sent.add(id);
    this.remove(cards);
    // What is left of the last result would undo an earlier decision than this.
    document.getElementById("result")?.replaceChildren();
    this.inTurn(async () => {
      try {
        const page = await fetchPage(location.href, "cards", { method: "POST", body }).finally(() => {
          for (const id of ids) this.sent.delete(id);
        });
        if (this.sent.size === 0 || page.querySelector("#result .bad")) renew("result", page);
        this.add(page, undoing);
      } catch (error) {
        this.say(`That may not have been saved: ${(error as Error).message}.`);
      }
    });
  }

  /** Adds what has arrived. If the hub is away, the next decision says so. */
  refresh(): Promise<void> {
    return this.inTurn(() =>
      fetchPage(location.href, "cards", { signal: AbortSignal.timeout(10_000) }).then(
        (page) => this.add(page, false),
        () => {},
      ),
    );
  }

  press(key: string): void {
    const cards = cardsOf(this.root);
    const at = cards.findIndex((card) => card.contains(document.activeElement));
    const card = cards[at];
    const step = { j: 1, arrowright: 1, k: -1, arrowleft: -1 }[key];
    if (key === "u") void this.inTurn(async () => this.root.querySelector<HTMLElement>("#result button")?.click());
    else if (!card) focus(cards[0]);
    else if (step) focus(cards[at + step]);
    else if (key === "x") tickOf(card)?.click();
    else card.querySelector<HTMLElement>(`[data-key="${key}"]`)?.click();
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.turn = this.turn.then(step);
    return this.turn;
  }

  private remove(cards: HTMLElement[]): void {
    const at = cardsOf(this.root).indexOf(cards[0] as HTMLElement);
    for (const card of cards) card.remove();
    const left = cardsOf(this.root);
    if (at >= 0) focus(left[at] ?? left.at(-1), true);
    const all = this.root.querySelector<HTMLInputElement>("[data-all] input");
    if (all) all.checked = false;
  }

  private add(page: Document, first: boolean): void {
    const known = new Set([...this.sent, ...cardsOf(this.root).map((card) => idOf(card.dataset.token))]);
    const fresh = cardsOf(page).filter((card) => !known.has(idOf(card.dataset.token)));
    document.getElementById("cards")?.[first ? "prepend" : "append"](...fresh);
    if (first) focus(fresh[0]);
    renew("queues", page);
    renew("more", page);
  }

  private say(text: string): void {
    const note = Object.assign(document.createElement("p"), { className: "note bad", textContent: text });
    document.getElementById("result")?.replaceChildren(note);
  }
}

function focus(card: HTMLElement | undefined, preventScroll = false): void {
  card?.querySelector("a")?.focus({ preventScroll: true });
  if (!preventScroll || card?.querySelector(":focus-visible")) card?.scrollIntoView({ block: "nearest" });
}

export function enhance(root: HTMLElement): void {
  const queue = new Queue(root);
  for (const scripted of root.querySelectorAll<HTMLElement>("[data-all], [data-keys]")) scripted.hidden = false;
  root.querySelector<HTMLInputElement>("[data-all] input")?.addEventListener("change", ({ target }) => {
    for (const card of cardsOf(root))
      Object.assign(tickOf(card) ?? {}, { checked: (target as HTMLInputElement).checked });
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    queue.submit(event.target as HTMLFormElement, event.submitter as HTMLButtonElement);
  });
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey || event.altKey || !/^([ahjkux]|arrow(left|right))$/.test(key)) return;
    event.preventDefault();
    // A key that is held down must not approve the whole queue.
    if (!event.repeat || !"ahux".includes(key)) queue.press(key);
  });
  void repeat(() => queue.refresh());
}
