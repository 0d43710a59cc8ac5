/** Keeps "select all" and the items' own boxes in step, and says how many are selected. */
export function countSelection(form: HTMLFormElement): void {
  const all = form.querySelector<HTMLInputElement>("[name=all]");
  const output = form.querySelector("output");
  if (!all || !output) return;
  const boxes = [...form.querySelectorAll<HTMLInputElement>("[name=item]")];
  const show = () => {
    const count = all.checked ? Number(all.dataset.count) : boxes.filter((box) => box.checked).length;
    output.value = `${count.toLocaleString("en")} selected`;
  };
  form.addEventListener("change", ({ target }) => {
    if (target === all) for (const box of boxes) box.checked = all.checked;
    else all.checked = false;
    show();
  });
  window.addEventListener("pageshow", show);
  show();
}
