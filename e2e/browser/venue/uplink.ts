import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A wire to the hub on loopback that counts what a browser sends, and can be cut. */
export class Uplink {
  /** Bytes that reached the hub. */
  sent = 0;
  /** The wire breaks, with every connection on it, when this many bytes have been sent. */
  limit = Number.POSITIVE_INFINITY;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((browser) => this.carry(browser));

  constructor(private readonly hubPort: number) {}

  get broken(): boolean {
    return this.sent >= this.limit;
  }

  async listen(): Promise<number> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return (this.server.address() as AddressInfo).port;
  }

  breakAfter(bytes: number): void {
    this.limit = this.sent + bytes;
  }

  mend(): void {
    this.limit = Number.POSITIVE_INFINITY;
  }

  close(): void {
    this.server.close();
    this.cut();
  }

  private cut(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  private carry(browser: Socket): void {
    const hub = connect(this.hubPort, "127.0.0.1");
    this.sockets.add(browser);
    hub.on("error", () => browser.destroy()).pipe(browser);
    browser.on("error", () => {});
    browser.on("close", () => this.sockets.delete(browser) && hub.end());
    browser.on("data", (data: Buffer) => {
      if (this.broken) return this.cut();
      this.sent += data.length;
      hub.write(data);
    });
  }
}
