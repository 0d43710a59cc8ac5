import type { Grid } from "./grid";
import { find, type Tile } from "./page";
import type { Results } from "./results";

const itemsOf = (tiles: Tile[]) => tiles.flatMap((tile) => tile.items);

/** Remembers which items are picked for a zip, since most of their checkboxes do not exist. A stack is picked whole. */
export class Selection {
  private readonly mode = find<HTMLInputElement>("#selecting");
  private readonly form = find<HTMLFormElement>("#zip");
  private readonly most = Number(this.form.dataset.most);
  private readonly picked = new Set<string>();
  private last = "";

  constructor(
    private readonly results: Results,
    private readonly grid: Grid,
  ) {
    grid.onMount = (li) => this.tick(li);
    grid.list.addEventListener("click", ({ target, shiftKey }) => {
      if (target instanceof HTMLInputElement) this.pick(target, shiftKey);
    });
    this.mode.addEventListener("change", () => this.set([...this.picked], false));
    this.form.addEventListener("formdata", ({ formData }) => {
      formData.delete("item");
      for (const id of this.picked) formData.append("item", id);
    });

    const [all, stop] = this.form.querySelectorAll<HTMLElement>("[type=button]");
    for (const button of [all, stop]) button?.removeAttribute("hidden");
    all?.addEventListener("click", async () => {
      if ((await results.atLeast(this.most)) && this.active) this.set(itemsOf(results.tiles()), true);
    });
    stop?.addEventListener("click", () => this.mode.click());
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.active && this.mode.click());
    this.set([], false);
  }

  get active(): boolean {
    return this.mode.checked;
  }

  /** With `through`, it takes in all since the last that was picked. */
  private pick(box: HTMLInputElement, through: boolean): void {
    const ids = this.results.ids();
    const id = box.parentElement?.dataset.id ?? "";
    const at = ids.indexOf(id);
    const from = through && ids.includes(this.last) ? ids.indexOf(this.last) : at;
    this.set(itemsOf(this.results.tiles().slice(Math.min(at, from), Math.max(at, from) + 1)), box.checked);
    this.last = id;
  }

  /** Picks or drops items. */
  set(ids: string[], picked: boolean): void {
    for (const id of ids) {
      if (!picked) this.picked.delete(id);
      else if (this.picked.size < this.most) this.picked.add(id);
    }
    const { size } = this.picked;
    const limit = size === this.most ? ", the most in one zip" : "";
    find("output", this.form).textContent = size ? `${size.toLocaleString("en")} selected${limit}` : "Pick some";
    find<HTMLButtonElement>(".bright", this.form).disabled = size === 0;
    this.tick(this.grid.list);
  }

  private tick(within: HTMLElement): void {
    for (const box of within.querySelectorAll("input")) {
      box.checked = box.value.split(",").some((id) => this.picked.has(id));
    }
  }
}
