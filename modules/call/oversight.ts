// What the owner learns of a call and decides about it: the audit, events, limits and approval.
import { asFailure, Failure, type FailureCode } from "../base/failure";
import type { Measure, Meter } from "../policy/limits";
import type { Policy } from "../policy/policy";
import type { Audit, AuditEntry, AuditTarget } from "./audit";
import { type Call, type CallContext, notify } from "./call";

export type PortholeEvent =
  | (Partial<AuditEntry> & { readonly type: "call"; readonly tool: string; readonly code?: FailureCode })
  | (AuditEntry & { readonly type: "refusal"; readonly reason: string });

export type EventListener = (event: PortholeEvent, context: CallContext) => void;

export interface ApprovalRequest {
  readonly tool: string;
  /** `CALL`, with an empty `url`, for a call of a tool that `writes`, and for replacing a file. */
  readonly method: string;
  readonly url: string;
  /** `Infinity` for a stream, whose length is not known. */
  readonly bodyBytes: number;
  /** With `CALL`: the tool's checked input, or `{path}` for replacing a file. */
  readonly input?: object;
  /** The path of the stored file that the call would replace. */
  readonly replaces?: string;
}

/**
 * Asked before each POST, PUT, PATCH or DELETE is sent, before a tool that `writes` runs, and before a call replaces a
 * stored file. Anything but `true` refuses it.
 */
export type Approver = (request: ApprovalRequest, context: CallContext) => boolean | Promise<boolean>;

export function notApproved(
  what: string,
  hint = "Only the device's owner can approve it. Retrying will not help.",
): Failure {
  return new Failure("NotApproved", `${what} was not approved.`, hint);
}

export class Oversight {
  private readonly meters = new WeakMap<Call, Meter | undefined>();

  constructor(
    private readonly policy: Policy,
    readonly audit: Audit,
    private readonly onEvent?: EventListener,
    readonly approver?: Approver,
  ) {}

  /** Audits and counts a call that stays on the device. The gate does the same for each request. */
  admitLocal(call: Call, writes: boolean, path?: string): void {
    this.audit.begin(call, { host: "", ...(path !== undefined && { path }) });
    this.count(call, writes, false);
  }

  /** Counts a call against its limits. A write is spent once it is approved, but is refused here if there is no room. */
  count(call: Call, writes: boolean, usesNetwork: boolean): void {
    const { limiter } = this.policy;
    if (!limiter || call.context.caller === "app") return;
    this.enforce(call, () => {
      const meter = limiter.meterFor(call.context.layer);
      this.meters.set(call, meter);
      if (writes) meter?.require("writes", 1);
      if (usesNetwork) meter?.require("sent_bytes", 1);
      if (usesNetwork) meter?.require("received_bytes", 1);
      meter?.spend("calls", 1);
    });
  }

  /** Undefined if no limit holds for the call. */
  meterOf(call: Call): Meter | undefined {
    return this.meters.get(call);
  }

  /** Refuses the call if a limit has no room for `amount`. Nothing is spent. */
  require(call: Call, measure: Measure, amount: number, beside?: AuditTarget): void {
    this.enforce(call, () => this.meterOf(call)?.require(measure, amount), beside);
  }

  spendWrite(call: Call, beside?: AuditTarget): void {
    this.enforce(call, () => this.meterOf(call)?.spend("writes", 1), beside);
  }

  /** The only place where `approve` is asked. Rejects with `refusal` unless it says yes, or the app has none. */
  approve(call: Call, asked: Partial<ApprovalRequest>, refusal: () => Failure, beside?: AuditTarget): Promise<void> {
    const { approver } = this;
    const request = { tool: call.tool, method: "CALL", url: "", bodyBytes: 0, ...asked };
    const answer = call.wait<unknown>("the owner's approval", (resolve) => {
      new Promise((given) => given(!approver || approver(request, call.context))).then(resolve, () => resolve(false));
    });
    return answer.then((given) => {
      if (given !== true) throw this.refuse(call, refusal(), beside);
    });
  }

  /**
   * Audits and announces a refusal, and gives the failure to throw. With `beside`, the refusal gets an entry of its own,
   * and the call's entry goes on describing its request.
   */
  refuse(call: Call, failure: Failure, beside?: AuditTarget): Failure {
    const outcome = { decision: "refused", code: failure.code } as const;
    const entry = beside ? this.audit.add(call, { ...beside, ...outcome }) : this.audit.update(call, outcome);
    if (entry) notify(this.onEvent, { type: "refusal", ...entry, reason: call.shown(failure.message) }, call.context);
    return failure;
  }

  /** Completes the call's entry and counts, and gives the app its event. */
  end(call: Call, code: FailureCode | undefined, isAnnounced: boolean): void {
    this.meterOf(call)?.close();
    const entry = this.audit.end(call, code);
    if (isAnnounced) notify(this.onEvent, { type: "call", ...entry, tool: call.tool, code }, call.context);
  }

  private enforce(call: Call, limit: () => void, beside?: AuditTarget): void {
    try {
      limit();
    } catch (error) {
      throw this.refuse(call, asFailure(error), beside);
    }
  }
}
