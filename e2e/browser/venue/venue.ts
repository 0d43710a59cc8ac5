import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { type Clip, minutesAgo, writeClip, writeLog } from "./clips";
import { Program } from "./program";

export const ADMIN_TOKEN = "the-organisers-credential";
export const ZONE = "Europe/Madrid";

export interface Event {
  id: string;
  code: string;
  join_url: string;
}

export interface Item {
  id: string;
  name: string;
  size: number;
  start: string;
  quality_source: string | null;
  available: boolean;
  copies: { rack: string }[];
}

/** A real hub, and the real agents that join it, with temporary data. */
export class Venue {
  url = "";
  private readonly root = mkdtempSync(join(tmpdir(), "hyraxtube-"));
  private readonly programs: Program[] = [];

  async open(venueNet: string): Promise<void> {
    const flags = ["--listen", "127.0.0.1:0", "--admin-token", ADMIN_TOKEN, "--venue-net", venueNet];
    const hub = this.run("hyraxtube", ["serve", "--data", this.folder("hub"), "--summarize-every", "1s", ...flags]);
    this.url = await hub.printed(/Guests:\s+(http:\S+)\s/);
  }

  /** Stops everything, and returns what it printed. */
  async close(): Promise<string> {
    await Promise.all(this.programs.map((program) => program.stop()));
    rmSync(this.root, { recursive: true });
    return this.programs.map((program) => program.output).join("\n");
  }

  folder(...path: string[]): string {
    const dir = join(this.root, ...path);
    mkdirSync(dir, { recursive: true });
    return dir;
  }

  createEvent(name = "Cup final", settings: object = {}): Promise<Event> {
    return this.api("/events", { name, zone: ZONE, start: minutesAgo(120), ...settings });
  }

  async items(event: Event): Promise<Item[]> {
    return (await this.api<{ items: Item[] }>(`/events/${event.id}/items`)).items;
  }

  /** Starts the agent of a guest, on the files and the state that it had before. */
  startAgent(event: Event, guest: string): Program {
    const folders = ["dir", "state", "sensors"].flatMap((flag) => [`--${flag}`, this.folder(guest, flag)]);
    return this.run("hyrax-agent", [
      "join",
      event.join_url,
      "--name",
      guest,
      "--listen",
      "127.0.0.1:0",
      "--yes",
      ...folders,
    ]);
  }

  /** Has a new agent publish clips, and waits until their sensor logs have rated them. */
  async publish(event: Event, guest: string, ...clips: Clip[]): Promise<Program> {
    for (const clip of clips) {
      writeClip(this.folder(guest, "dir"), clip);
      writeLog(this.folder(guest, "sensors"), clip);
    }
    const agent = this.startAgent(event, guest);
    const rated = async () => (await this.items(event)).filter((it) => it.quality_source === "accelerometer");
    await expect
      .poll(async () => (await rated()).map((it) => it.name))
      .toEqual(expect.arrayContaining(clips.map((clip) => clip.name)));
    return agent;
  }

  private run(name: string, args: string[]): Program {
    const program = new Program(name, args);
    this.programs.push(program);
    return program;
  }

  private async api<T>(path: string, body?: object): Promise<T> {
    const answer = await fetch(`${this.url}/api/v1${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${ADMIN_TOKEN}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    if (!answer.ok) throw new Error(`${path}: ${await answer.text()}`);
    return (await answer.json()) as T;
  }
}
