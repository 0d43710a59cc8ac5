import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Clip, writeClip } from "./clips";
import { ADMIN_TOKEN, type Event, type Venue } from "./venue";

/** The organiser of an event, who fills and changes it through the API while a page watches. */
export class Gallery {
  constructor(
    private readonly venue: Venue,
    readonly event: Event,
  ) {}

  async send(method: string, path: string, body?: object): Promise<{ id: string }> {
    const answer = await fetch(`${this.venue.url}/api/v1${path}`, {
      method,
      headers: {
        authorization: `Bearer ${ADMIN_TOKEN}`,
        ...(body instanceof FormData ? {} : { "content-type": "application/json" }),
      },
      body: body instanceof FormData ? body : JSON.stringify(body),
    });
    if (!answer.ok) throw new Error(`${path}: ${await answer.text()}`);
    return JSON.parse((await answer.text()) || "{}");
  }

  /** Uploads a file, and returns its id. */
  async upload(path: string): Promise<string> {
    const form = new FormData();
    form.append("file", new Blob([readFileSync(path)]), basename(path));
    return (await this.send("POST", `/events/${this.event.id}/items`, form)).id;
  }

  /** Uploads a short clip, with its name as its caption, and returns its id. */
  async add(clip: Clip): Promise<string> {
    const id = await this.upload(writeClip(this.venue.folder("files"), { seconds: 1, ...clip }));
    await this.send("PATCH", `/items/${id}`, { caption: clip.name });
    return id;
  }

  /** Adds copies of an item, each shot a little before the last. */
  async multiply(id: string, copies: number): Promise<void> {
    const flags = ["-catalog", join(this.venue.folder("hub"), "catalog.db"), "-item", id, "-copies", `${copies}`];
    execFileSync("go", ["run", "./multiply", ...flags], { cwd: import.meta.dirname });
    await this.send("PATCH", `/items/${id}`, { caption: "the model" }); // a write of its own makes the hub notice them
  }
}
