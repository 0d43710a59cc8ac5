import type { Grid } from "./grid";
import { find } from "./page";
import type { Results } from "./results";

/** Remembers which tiles are picked for a zip, since most of their checkboxes do not exist. */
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
      if ((await results.atLeast(this.most)) && this.active) this.set(results.ids(), true);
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
    const [at, before] = [ids.indexOf(box.value), through ? ids.indexOf(this.last) : -1];
    this.set(before < 0 ? [box.value] : ids.slice(Math.min(at, before), Math.max(at, before) + 1), box.checked);
    this.last = box.value;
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
    for (const box of within.querySelectorAll("input")) box.checked = this.picked.has(box.value);
  }
}
