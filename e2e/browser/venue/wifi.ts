import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { type Duplex, pipeline } from "node:stream";

/** A name for the hub under which, as on a real LAN, its pages are not a secure context. */
export const LAN_NAME = "hub.test";

/**
 * The network between a browser and everything else: a proxy on loopback that
 * counts the originals' bytes by where they came from, and can cut phones off.
 * The phones' own links to the hub do not pass through it.
 */
export class WiFi {
  hubPort = "";
  /** Bytes of originals that the hub sent. */
  fromHub = 0;
  /** Bytes that came from any other port, by port. */
  readonly fromPhones = new Map<string, number>();
  phoneRequests = 0;
  /** Phones fail, in the way that `failure` says, once they have sent this many bytes. */
  allowance = Number.POSITIVE_INFINITY;
  failure: "silence" | "reset" = "silence";

  private readonly server = createServer((req, res) => this.carry(req, res)).on("connect", (req, socket) =>
    this.tunnel(req, socket),
  );

  async listen(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  /** Carries a WebSocket, which a browser sends through a proxy by CONNECT, to the hub and nowhere else. */
  private tunnel({ url }: IncomingMessage, socket: Duplex): void {
    if (url !== `127.0.0.1:${this.hubPort}` && url !== `${LAN_NAME}:${this.hubPort}`) {
      socket.destroy();
      return;
    }
    const hub = connect(Number(this.hubPort), "127.0.0.1");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, hub, socket, () => hub.destroy());
  }

  private carry(req: IncomingMessage, res: ServerResponse): void {
    const { hostname, port, pathname, search } = new URL(req.url ?? "");
    if (hostname !== "127.0.0.1" && hostname !== LAN_NAME) {
      res.destroy();
      return;
    }
    const toPhone = port !== this.hubPort;
    const fail = () => this.failure === "reset" && res.destroy();
    if (toPhone) this.phoneRequests++;
    if (toPhone && this.allowance <= 0) {
      fail();
      return;
    }
    const target = { host: "127.0.0.1", port, path: pathname + search, method: req.method, headers: req.headers };
    const onward = request(target, (answer) => {
      res.writeHead(answer.statusCode ?? 502, answer.rawHeaders);
      answer.on("error", () => res.destroy()).pipe(res);
      answer.on("data", ({ length }: Buffer) => {
        if (toPhone) {
          this.fromPhones.set(port, (this.fromPhones.get(port) ?? 0) + length);
          this.allowance -= length;
          if (this.allowance > 0) return;
          answer.unpipe(res).pause();
          fail();
        } else if (pathname.endsWith("/content")) {
          this.fromHub += length;
        }
      });
    });
    req.pipe(onward).on("error", () => res.destroy());
    res.on("close", () => onward.destroy());
  }
}
