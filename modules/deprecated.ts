import type { Failure } from "./base/failure";
import type { Address } from "./base/url/address";
import type { Call } from "./call/call";
import type { Connection } from "./net/connection";
import { type Gate, notApproved } from "./net/gate";
import type { Target } from "./policy/match";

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
