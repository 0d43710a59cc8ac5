import type { Choices } from "../upload/choices";
import { holdPage } from "../upload/hold";
import { PlaceOffer, type Unplaced } from "../upload/place";
import { part, Row } from "../upload/row";
import { measureSkew } from "./clock";
import { deliver, showRating } from "./deliver";
import { capture, type Footage, recover } from "./footage";
import type { Sensors } from "./sensors";
import { type Recording, shelf } from "./shelf";

/** The record page's list. It sees each recording through, from its first frame to its rating. */
export class Recordings {
  private readonly event: string;
  private readonly scope: string;
  private readonly places: PlaceOffer;
  private readonly unplaced: Unplaced[] = [];
  private unsafe = 0;

  constructor(private readonly page: HTMLElement) {
    this.event = page.dataset.event ?? "";
    this.scope = page.dataset.scope ?? "";
    this.places = new PlaceOffer(part(page, "#place-offer"), this.event);
  }

  /** Takes up the recordings that an earlier page left unsent. */
  async resume(): Promise<void> {
    for (const { id } of await shelf.list(this.scope).catch(() => [])) {
      alone(id, async () => {
        const recording = await shelf.get(id);
        if (recording) await this.follow(recording, recover(recording));
      });
    }
  }

  /** Starts a recorder. What it records is uploaded when it stops. */
  record(recorder: MediaRecorder, sensors: Sensors, choices: Choices): Promise<void> {
    const id = crypto.randomUUID();
    const name = `Recording ${new Date().toTimeString().slice(0, 8).replace(/:/g, ".")}`;
    const extension = recorder.mimeType.includes("mp4") ? "mp4" : "webm";
    const recording: Recording = { id, scope: this.scope, name: `${name}.${extension}`, choices, start: 0 };
    // Now, in case the device's clock is set before there is a network to upload on.
    measureSkew().then(
      (skew) => (recording.skew ??= skew),
      () => {},
    );
    const unkept = () => part(this.page, "#unkept").removeAttribute("hidden");
    return alone(id, () => this.follow(recording, capture(recording, recorder, sensors, unkept)));
  }

  private async follow(recording: Recording, coming: Promise<Footage>): Promise<void> {
    holdPage(++this.unsafe > 0);
    try {
      const footage = await coming;
      if (!footage.video.size) return await shelf.remove(recording.id);
      const row = new Row(recording.name, "video");
      const list = part(this.page, "#queue ul");
      list.prepend(row.element);
      this.showList();
      const item = await deliver(this.event, recording, footage, row);
      if (!item) return row.element.remove();
      if (item.lat === null) this.unplaced.push({ id: item.id, name: item.name, done() {} });
      this.places.show(this.unplaced);
      showRating(item, row);
    } finally {
      holdPage(--this.unsafe > 0);
      this.showList();
    }
  }

  private showList(): void {
    const empty = !part(this.page, "#queue li");
    part(this.page, "#queue").hidden = empty;
    part(this.page, "#outcomes").hidden = !empty;
  }
}

/** Runs work once no other tab has the recording, which may still be growing there. */
async function alone(id: string, work: () => Promise<void>): Promise<void> {
  await (navigator.locks ? navigator.locks.request(id, work) : work());
}
