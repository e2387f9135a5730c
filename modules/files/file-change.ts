import { asFailure, Failure, quote } from "../base/failure";
import type { AuditEntry } from "../call/audit";
import type { Call } from "../call/call";
import type { Porthole } from "../porthole";

/** A call replaces or removes a stored file on its way. That is a write: it is approved, counted and audited. */
export class FileChange {
  constructor(
    private readonly porthole: Porthole,
    private readonly call: Call,
    private readonly path: string,
  ) {}

  /** The owner is not asked unless the limits have room for this write, and for the `laterWrites` that it depends on. */
  async approveReplacing(laterWrites = 0): Promise<void> {
    const { call, path } = this;
    this.enforce(() => call.meter?.require("writes", 1 + laterWrites));
    const asked = { tool: call.tool, method: "CALL", url: "", bodyBytes: 0, input: { path }, replaces: path };
    if (!(await this.porthole.client.isApproved(call, asked))) {
      const hint = call.mayHaveWritten
        ? "The server may have acted on the request. Check before you send it again."
        : "Save to another path. Only the device's owner can approve replacing this file.";
      throw this.refuse(new Failure("NotApproved", `Replacing ${quote(path)} was not approved.`, hint));
    }
    // The policy may have changed during the wait.
    call.admission?.review();
    call.check();
    this.enforce(() => call.meter?.spend("writes", 1));
  }

  /** For a removal, which cannot wait for an answer. It is refused if there is an owner to ask. */
  spendUnasked(): void {
    if (this.porthole.client.approve) {
      const message = `Removing ${quote(this.path)} needs approval, and the tool is not defined with writes.`;
      throw this.refuse(new Failure("NotApproved", message, "Tell the device's owner. Retrying will not help."));
    }
    this.enforce(() => this.call.meter?.spend("writes", 1));
  }

  /** The change has been made. */
  record(): void {
    this.porthole.audit.complete(this.call, this.addEntry());
  }

  private enforce(limit: () => void): void {
    try {
      limit();
    } catch (error) {
      throw this.refuse(asFailure(error));
    }
  }

  private refuse(failure: Failure): Failure {
    const entry = this.addEntry();
    this.porthole.client.gate.refuse(this.call, failure, entry);
    this.porthole.audit.complete(this.call, entry);
    return failure;
  }

  /** An entry beside the call's own, which goes on describing its request. */
  private addEntry(): AuditEntry {
    const { call, porthole } = this;
    const path = call.shown(`/${this.path}`);
    return porthole.audit.add({
      time: porthole.ports.now(),
      tool: call.tool,
      host: "",
      path,
      decision: "allowed",
      bytes: 0,
    });
  }
}
