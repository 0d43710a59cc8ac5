import { Ground, toPoint } from "./ground";
import { loadStyle } from "./map";
import { distance, type Point } from "./projection";
import { PlanShape, plainPoint, RoundShape, type Shape } from "./shapes";

/** Puts a map beside the form of a venue's layout, on which to move what the form describes. */
export async function editLayout(form: HTMLFormElement): Promise<void> {
  await loadStyle();
  new Editor(form);
}

class Editor {
  private readonly ground: Ground;
  private readonly chooser: HTMLSelectElement;
  private readonly shapes: Shape[] = [];
  private chosen?: Shape;
  private unsaved = false;

  constructor(private readonly form: HTMLFormElement) {
    this.part(".layout-map").hidden = false;
    this.ground = new Ground(this.part("[data-map]"), "Give the venue a position, and its map appears here.");
    this.chooser = this.part("[data-choose]");
    for (const fields of form.querySelectorAll<HTMLElement>("[data-shape]")) this.add(fields);
    const first = this.shapes.find((shape) => shape instanceof PlanShape) ?? this.shapes.find((shape) => shape.area);
    if (first?.area) this.ground.show(first.area);
    this.choose(first ?? this.shapes[0]);

    this.chooser.addEventListener("change", () => this.choose(this.shapes[this.chooser.selectedIndex]));
    this.ground.onPick = (point) => this.choose(this.shapeAt(point) ?? this.chosen);
    this.offerSections();
    this.sendPictureAtOnce();
    form.addEventListener("submit", () => {
      this.unsaved = false;
    });
    window.addEventListener("beforeunload", (leaving) => this.unsaved && leaving.preventDefault());
  }

  private part<E extends HTMLElement>(selector: string): E {
    return this.form.querySelector(selector) as E;
  }

  private add(fields: HTMLElement): Shape {
    const shape = new (fields.dataset.shape === "plan" ? PlanShape : RoundShape)(this.ground, fields);
    const option = new Option(shape.name);
    this.shapes.push(shape);
    this.chooser.add(option);
    shape.draw(false);
    fields.addEventListener("focusin", () => this.choose(shape));
    fields.addEventListener("input", ({ target }) => {
      this.unsaved = true;
      document.querySelector(".saved")?.replaceChildren("Not saved yet.");
      option.text = shape.name;
      (target as HTMLInputElement).setCustomValidity("");
      shape.draw(shape === this.chosen);
    });
    fields.addEventListener("change", async ({ target }) => {
      const position = shape.input("at");
      if (position && target === position) await this.tidy(position);
      if (shape.area) this.ground.reveal(shape.area);
      shape.draw(shape === this.chosen);
    });
    return shape;
  }

  private choose(shape: Shape | undefined): void {
    if (!shape || shape === this.chosen) return;
    this.chosen?.draw(false);
    this.chosen?.fields.classList.remove("chosen");
    this.chosen = shape;
    this.chooser.selectedIndex = this.shapes.indexOf(shape);
    if (shape.area) this.ground.reveal(shape.area);
    shape.fields.classList.add("chosen");
    shape.draw(true);
  }

  /** Returns the smallest shape that holds a point. */
  private shapeAt(point: Point): Shape | undefined {
    const holding = this.shapes.filter(({ area }) => area && distance(area, point) <= area.radius);
    return holding.sort((a, b) => (a.area?.radius ?? 0) - (b.area?.radius ?? 0))[0];
  }

  /** Has the hub, which knows every way to write a position, rewrite one plainly. */
  private async tidy(input: HTMLInputElement): Promise<void> {
    const text = input.value;
    if (!text.trim() || plainPoint(text)) return;
    const request = { method: "POST", body: new URLSearchParams({ text }) };
    const answer = await fetch(`${this.form.action}/position`, request).catch(() => undefined);
    const words = (await answer?.text()) ?? "";
    if (input.value !== text) return;
    if (answer?.ok) input.value = words;
    else if (answer?.status === 400) input.setCustomValidity(words);
    input.reportValidity();
  }

  /** Swaps the form's one blank row for a button that adds any number. */
  private offerSections(): void {
    const [blank, button] = [this.part("[data-blank]"), this.part("[data-add]")];
    blank.remove();
    button.hidden = false;
    button.addEventListener("click", () => {
      const fields = blank.cloneNode(true) as HTMLElement;
      const index = this.form.querySelectorAll(".section-row").length;
      fields.querySelector("[hidden]")?.removeAttribute("hidden");
      button.before(fields);
      const shape = this.add(fields);
      shape.input("remove")?.setAttribute("value", `${index}`);
      if (this.ground.placed) {
        shape.write("at", toPoint(this.ground.map.getCenter()));
        shape.write("size", Math.ceil(this.ground.reach / 6));
      }
      shape.input("name")?.focus();
    });
  }

  /** Saves the form when a picture is chosen, so that the plan is there to be placed. */
  private sendPictureAtOnce(): void {
    const picker = this.part<HTMLInputElement>("[type=file]");
    const most = Number(picker.dataset.most);
    picker.addEventListener("change", () => {
      const size = picker.files?.[0]?.size ?? 0;
      picker.setCustomValidity(size > most ? `This picture is over ${most / 1e6} MB. Choose a smaller one.` : "");
      if (size > 0) this.form.requestSubmit();
    });
  }
}
