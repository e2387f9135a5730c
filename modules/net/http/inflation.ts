import { Failure, quote } from "../../base/failure";
import { type Lease, noMemory } from "../../base/memory/budget";
import type { Ports } from "../../base/ports";
import type { Fuel, Need, Pipe, Stage } from "../../base/stage";

const INFLATED = /^(gzip|x-gzip|deflate)$/;

/** The host's decoder for a content coding. It is charged to the lease, and made, when the first bytes come. */
export class Inflation implements Stage {
  private readonly open: () => Stage;
  private decoder: Stage | undefined = undefined;
  private chargedBytes = 0;

  constructor(
    { inflate }: Ports,
    private readonly lease: Lease,
    coding: string,
  ) {
    if (!inflate || !INFLATED.test(coding)) {
      const message = `The server sent a body encoded as ${quote(coding)}, which this device cannot decode.`;
      throw new Failure("RequestFailed", message, "Use another source.");
    }
    this.open = () => inflate(coding === "deflate" ? coding : "gzip");
  }

  step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    if (!this.decoder) {
      const { inflateBytes } = this.lease.budget.memory;
      if (!this.lease.charge(inflateBytes)) throw noMemory("gzip");
      this.chargedBytes = inflateBytes;
      this.decoder = this.open();
    }
    return this.decoder.step(input, output, fuel);
  }

  close(): void {
    this.decoder?.close?.();
    this.lease.refund(this.chargedBytes);
  }
}
