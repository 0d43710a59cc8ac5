/** Half of a browser's six connections, which leaves room for searches and for a clip. */
const AT_ONCE = 3;
/** Milliseconds between one request and the next on a connection: 75 a second in all, under a guest's limit. */
const SPACING = 40;
/** Pixels a millisecond, above which tiles pass before they could be seen. */
const FLUNG = 4;

/** Loads the grid's previews: those on the screen first, and none while it is flung. */
export class Previews {
  private readonly waiting = new Map<HTMLImageElement, { url: string; tries: number }>();
  private readonly loading = new Map<HTMLImageElement, () => void>();
  /** Those that the browser has, and will not ask the hub for. */
  private readonly had = new Set<string>();
  private busy = 0;
  private flung = false;

  constructor() {
    let [y, time, calm] = [scrollY, 0, 0];
    const note = ({ timeStamp }: Event) => {
      if (Math.abs(scrollY - y) > FLUNG * Math.min(timeStamp - time, 100)) {
        this.flung = true;
        clearTimeout(calm);
        calm = window.setTimeout(() => {
          this.flung = false;
          this.start();
        }, 120);
      }
      [y, time] = [scrollY, timeStamp];
    };
    window.addEventListener("scroll", note, { passive: true });
  }

  /** Takes charge of a picture that is not yet on the page. */
  add(img: HTMLImageElement): void {
    const url = img.getAttribute("src") ?? "";
    img.loading = "eager";
    if (this.had.has(url)) return;
    img.removeAttribute("src");
    img.classList.add("awaited"); // or it would look broken until it came
    this.waiting.set(img, { url, tries: 0 });
  }

  drop(img: HTMLImageElement): void {
    this.waiting.delete(img);
    this.loading.get(img)?.();
    img.removeAttribute("src"); // which ends its request
  }

  start(): void {
    if (this.flung || this.busy >= AT_ONCE) return;
    const rank = (img: HTMLImageElement) => {
      const { top, bottom } = img.getBoundingClientRect();
      return bottom < 0 ? innerHeight - top : top;
    };
    const next = [...this.waiting].map(([img, job]) => ({ img, job, rank: rank(img) })).sort((a, b) => a.rank - b.rank);
    for (const { img, job } of next.slice(0, AT_ONCE - this.busy)) this.load(img, job.url, job.tries);
  }

  private load(img: HTMLImageElement, url: string, tries: number): void {
    const began = performance.now();
    const done = () => {
      img.onload = img.onerror = null;
      img.classList.remove("awaited");
      this.loading.delete(img);
      const free = () => {
        this.busy--;
        this.start();
      };
      setTimeout(free, began + SPACING - performance.now());
    };
    img.onload = () => {
      this.had.add(url);
      done();
    };
    // A picture does not say whether it has failed for good.
    img.onerror = () => {
      done();
      const again = () => {
        if (img.isConnected) this.waiting.set(img, { url, tries: tries + 1 });
        this.start();
      };
      if (tries < 2) setTimeout(again, 3000 * 4 ** tries);
    };
    this.waiting.delete(img);
    this.loading.set(img, done);
    this.busy++;
    img.src = url;
  }
}
