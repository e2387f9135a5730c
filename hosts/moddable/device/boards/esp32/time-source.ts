import UDP from "embedded:io/socket/udp";
import type { Closable } from "porthole/base/ports";
import type { TimeSource } from "porthole/device/clock";
import { contain } from "porthole/moddable/time";
import Time from "time";

export const timeSource: TimeSource = Object.freeze({
  ask(address, port, request, onReply) {
    let open = true;
    const udp = new UDP({
      onReadable: (count) =>
        contain(() => {
          while (open && count-- > 0) {
            const packet = udp.read();
            if (packet?.address === address && packet.port === port) onReply(new Uint8Array(packet));
          }
        }),
    });
    function close(): void {
      open = false;
      // The SDK's typings leave `close` out.
      (udp as UDP & Closable).close();
    }
    try {
      udp.write(request, address, port);
    } catch (error) {
      close();
      throw error;
    }
    return { close };
  },
  setTime: (seconds) => Time.set(seconds),
} satisfies TimeSource);
