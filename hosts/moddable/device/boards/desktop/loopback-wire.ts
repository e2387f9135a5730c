import Listener from "embedded:io/socket/listener";
import TCP from "embedded:io/socket/tcp";
import type { Wire } from "porthole/moddable/device/line";
import { contain, startTimer } from "porthole/moddable/time";

const OPENING_BRACE = 0x7b;
const SPACE = 0x20;

interface Peer {
  readonly tcp: TCP;
  readable: number;
  writable: number;
}

/**
 * A TCP port in place of the serial port. The newest connection that opens with `{` has the console: an HTTP request,
 * from a tool call or a web page, never does. The SDK listens on every interface, so other machines are hung up on.
 */
export class LoopbackWire implements Wire {
  private owner?: Peer;
  private newcomer?: Peer;

  constructor(port: number) {
    const listener: Listener = new Listener({
      port,
      onReadable: (count) => {
        while (count-- > 0) contain(() => this.accept(listener.read() as TCP));
      },
    });
    trace(`porthole: the console is at 127.0.0.1:${listener.port}\n`);
  }

  read(into: Uint8Array): number {
    if (this.newcomer?.readable) return this.greet(this.newcomer, into);
    return this.owner ? readFrom(this.owner, into) : 0;
  }

  write(bytes: Uint8Array): number {
    const { owner } = this;
    if (!owner) return bytes.length;
    const count = Math.min(bytes.length, owner.writable);
    owner.writable -= count;
    if (count > 0) owner.tcp.write(bytes.subarray(0, count));
    return count;
  }

  private accept(from: TCP): void {
    if (from.remoteAddress !== "127.0.0.1") return from.close();
    const peer: Peer = {
      readable: 0,
      writable: 0,
      tcp: new TCP({
        from,
        onReadable: (count) => void (peer.readable = count),
        onWritable: (count) => void (peer.writable = count),
        onError: () => void startTimer(0, () => this.drop(peer)),
      }),
    };
    this.drop(this.newcomer);
    this.newcomer = peer;
  }

  private greet(peer: Peer, into: Uint8Array): number {
    const count = readFrom(peer, into);
    const first = into.subarray(0, count).find((byte) => byte > SPACE);
    if (first === OPENING_BRACE) {
      this.drop(this.owner);
      this.owner = peer;
      this.newcomer = undefined;
      return count;
    }
    if (first !== undefined) this.drop(peer);
    return 0;
  }

  private drop(peer: Peer | undefined): void {
    peer?.tcp.close();
    if (this.owner === peer) this.owner = undefined;
    if (this.newcomer === peer) this.newcomer = undefined;
  }
}

function readFrom(peer: Peer, into: Uint8Array): number {
  const count = Math.min(into.length, peer.readable);
  peer.readable -= count;
  if (count > 0) peer.tcp.read(into.subarray(0, count));
  return count;
}
