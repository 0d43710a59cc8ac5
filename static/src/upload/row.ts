export type Tone = "plain" | "busy" | "good" | "warn" | "bad";

export function part<E extends HTMLElement = HTMLElement>(parent: ParentNode, selector: string): E {
  return parent.querySelector(selector) as E;
}

/** Writes a size as the hub's pages do. */
export function bytes(n: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(n, 1)) / 3));
  const value = n / 1000 ** power;
  return `${value.toFixed(power && value < 10 ? 1 : 0)} ${["B", "kB", "MB", "GB"][power]}`;
}

export function count(n: number, thing: string): string {
  return `${n} ${thing}${n === 1 ? "" : "s"}`;
}

/** One file in a list of uploads. */
export class Row {
  readonly element = part<HTMLTemplateElement>(document, "#upload-row").content.firstElementChild?.cloneNode(
    true,
  ) as HTMLElement;

  constructor(
    private readonly name: string,
    kind: string,
  ) {
    part(this.element, "bdi").textContent = name;
    part(this.element, ".preview use").setAttribute("href", `#i-${kind}`);
    part(this.element, "progress").setAttribute("aria-label", name);
  }

  /** Says how the file stands, with a bar if a fraction is given. */
  say(tone: Tone, words: string, fraction?: number): void {
    this.element.className = tone;
    part(this.element, "p").textContent = words;
    const bar = part<HTMLProgressElement>(this.element, "progress");
    bar.hidden = fraction === undefined;
    bar.value = fraction || 0;
  }

  /** Replaces the row's buttons with one for each label. */
  offer(actions: Record<string, () => void>): void {
    const buttons = Object.entries(actions).map(([label, act]) => {
      const button = Object.assign(document.createElement("button"), { className: "button quiet", textContent: label });
      button.setAttribute("aria-label", `${label}: ${this.name}`);
      button.addEventListener("click", act);
      return button;
    });
    part(this.element, ".actions").replaceChildren(...buttons);
  }

  /** Shows the item that the file became. */
  link(id: string): void {
    part<HTMLAnchorElement>(this.element, "a").href = `/items/${id}`;
    const picture = part<HTMLImageElement>(this.element, "img");
    picture.onerror = () => picture.toggleAttribute("hidden", true);
    picture.src = `/api/v1/items/${id}/thumbnail`;
    picture.hidden = false;
  }
}
