// All that lies beyond the chip's radio: an access point, DNS, time and servers. It is memory only, and opens no socket.
import type { EventEmitter } from "node:events";
import { PUBLIC_ADDRESS } from "../../../support/fake-host";
import type { Emulator } from "../emulator";
import { ToChip } from "../messages";
import { Connection } from "./connection";
import * as packets from "./packets";
import { type Endpoint, FLAG, PROTOCOL, type Segment } from "./packets";
import { answerDns, answerSntp } from "./services";

export const WIFI = { ssid: "rig", password: "no radio here" };

const LEASE = { address: "192.168.4.2", mask: "255.255.255.0", router: "192.168.4.1" };
const JOIN_MS = 500;
const SCAN_MS = 2500;
const ROUND_TRIP_MS = 2;
const [DNS_PORT, NTP_PORT] = [53, 123];
const SSID_BYTES = 32;

export interface AccessPoint {
  readonly ssid: string | Uint8Array;
  readonly rssi: number;
  readonly secured: boolean;
}

export class Network {
  /** What a scan finds beside the rig's own access point. None of them can be joined. */
  neighbours: AccessPoint[] = [];
  /** Fixed answers; any other name has `PUBLIC_ADDRESS`. `undefined` is a name that does not exist. */
  readonly names = new Map<string, string | undefined>();
  /** What the time server says at boot. Without one it is silent. */
  bootTimeMs: number | undefined = Date.now();
  /** Each connection that the chip has asked for. */
  readonly dialled: Endpoint[] = [];
  private readonly servers = new Map<number, (connection: Connection) => void>();
  private readonly connections = new Map<string, Connection>();
  private isInRange = true;

  constructor(private readonly chip: Pick<Emulator, "clock" | "send">) {}

  /** Takes connections to `port` of every address. `server` is a function, or a server of Node's that does not listen. */
  serve(port: number, server: EventEmitter | ((connection: Connection) => void)) {
    this.servers.set(port, typeof server === "function" ? server : (socket) => server.emit("connection", socket));
  }

  /** Takes over what the chip had around it before it restarted. Its connections are gone. */
  continueFrom(before: Network) {
    for (const connection of before.connections.values()) connection.vanish();
    for (const [name, address] of before.names) this.names.set(name, address);
    for (const [port, server] of before.servers) this.servers.set(port, server);
    this.bootTimeMs = before.bootTimeMs && before.bootTimeMs + before.chip.clock.now;
    this.isInRange = before.isInRange;
    this.neighbours = before.neighbours;
  }

  loseWifi() {
    this.isInRange = false;
    this.chip.send(ToChip.LinkLost);
    for (const connection of this.connections.values()) connection.vanish();
  }

  restoreWifi() {
    this.isInRange = true;
  }

  onJoin(content: Buffer) {
    const [ssid, password] = [content.subarray(0, SSID_BYTES), content.subarray(SSID_BYTES)].map(
      (field) => String(field).split("\0")[0],
    );
    this.chip.clock.after(JOIN_MS, () => {
      if (!this.isInRange || ssid !== WIFI.ssid || password !== WIFI.password) return this.chip.send(ToChip.LinkLost);
      this.chip.send(ToChip.Joined, Buffer.concat(Object.values(LEASE).map(packets.addressBytes)));
    });
  }

  onScan() {
    this.chip.clock.after(SCAN_MS, () => {
      const own = this.isInRange ? [{ ssid: WIFI.ssid, rssi: -50, secured: true }] : [];
      for (const { ssid, rssi, secured } of [...own, ...this.neighbours]) {
        const name = Buffer.concat([Buffer.from(ssid)], SSID_BYTES);
        this.chip.send(ToChip.Found, Buffer.concat([name, Buffer.of(rssi, Number(secured))]));
      }
      this.chip.send(ToChip.ScanDone);
    });
  }

  onPacket(packet: Buffer) {
    const { protocol, from, to, payload } = packets.readPacket(packet);
    if (protocol === PROTOCOL.udp) this.onDatagram(from, to, packets.readDatagram(payload));
    if (protocol === PROTOCOL.tcp) this.onSegment(from, to, packets.readSegment(payload));
  }

  private onDatagram(chip: Endpoint, server: Endpoint, data: Buffer) {
    const answer = (reply: Buffer) => this.deliver(packets.datagramPacket(server, chip, reply));
    if (server.port === DNS_PORT && server.address === LEASE.router)
      answer(answerDns(data, (name) => (this.names.has(name) ? this.names.get(name) : PUBLIC_ADDRESS)));
    if (server.port === NTP_PORT && this.bootTimeMs) answer(answerSntp(data, this.bootTimeMs + this.chip.clock.now));
  }

  private onSegment(chip: Endpoint, server: Endpoint, segment: Segment) {
    const key = `${chip.port} ${server.address}:${server.port}`;
    const known = this.connections.get(key);
    if (known) return known.receive(segment);
    if (segment.flags & FLAG.reset) return;

    const transmit = (reply: Segment) => this.deliver(packets.segmentPacket(server, chip, reply));
    const isSyn = Boolean(segment.flags & FLAG.syn);
    if (isSyn) this.dialled.push(server);
    const accept = isSyn && this.servers.get(server.port);
    if (!accept) {
      const [sequence, acknowledged] = [segment.acknowledged, segment.sequence + 1];
      return transmit({ sequence, acknowledged, flags: FLAG.reset | FLAG.ack, window: 0, data: Buffer.alloc(0) });
    }
    const connection = new Connection(segment, this.chip.clock, transmit, () => this.connections.delete(key));
    this.connections.set(key, connection);
    accept(connection);
  }

  private deliver(packet: Buffer) {
    this.chip.clock.after(ROUND_TRIP_MS, () => this.isInRange && this.chip.send(ToChip.Packet, packet));
  }
}
