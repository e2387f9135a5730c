import type { Call } from "./capability/call";
import type { Failure } from "./capability/failure";
import type { Connection } from "./http/connection";
import { type Gate, notApproved } from "./http/gate";
import type { Target } from "./policy/match";
import type { Address } from "./url/address";

/** The gate as version 0.1 had it, for tools that were written then. Each step uses what the last one left on the call. */
export class StepwiseGate {
  constructor(private readonly gate: Gate) {}

  admit(call: Call, target: Target, method?: string): void {
    this.gate.admit(call, target, method);
  }

  async resolve(call: Call): Promise<Address[]> {
    if (!call.admission) throw call.aborted ?? notApproved();
    return (await call.admission.resolve()).addresses;
  }

  connect(call: Call, mayReuse = false): Connection {
    if (!call.admission?.route) throw call.aborted ?? notApproved();
    return call.admission.route.connect(mayReuse);
  }

  keep(connection: Connection): void {
    this.gate.pool.keep(connection);
  }

  closeIdle(): void {
    this.gate.pool.close();
  }

  review(call: Call): void {
    call.admission?.review();
  }

  refuse(call: Call, failure: Failure): Failure {
    return this.gate.refuse(call, failure);
  }
}
