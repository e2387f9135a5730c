// What the owner learns of a call and decides about it: the audit, events, limits and approval.
import { asFailure, Failure, type FailureCode } from "../base/failure";
import { heapHasRoom, SHARES } from "../base/memory/shares";
import type { Ports } from "../base/ports";
import type { Measure, Meter } from "../policy/limits";
import type { Policy } from "../policy/policy";
import type { Audit, AuditEntry, AuditTarget } from "./audit";
import { type Call, type CallContext, notify } from "./call";
import { checkTimeout } from "./call-clock";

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
  /** The first 512 bytes of the body as text, with stored secrets masked. Empty for a stream, which can be read only once. */
  readonly bodyPreview: string;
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

export interface OversightOptions {
  /** Told of each call of a `notify` tool, when it ends, and of each refusal. */
  readonly onEvent?: EventListener;
  readonly approve?: Approver;
  /** How long `approve` may take to answer: five minutes unless given. The wait is outside the call's own deadline. */
  readonly approvalTimeoutMs?: number;
}

const DEFAULT_APPROVAL_MS = 300_000;
/** Of the model's calls, and again of the app's, so that the request that asks the owner is never the one too many. */
const MAX_AWAITING_APPROVAL = 16;
const NO_ANSWER = Symbol();

export function notApproved(
  what: string,
  hint = "Only the device's owner can approve it. Retrying will not help.",
): Failure {
  return new Failure("NotApproved", `${what} was not approved.`, hint);
}

export class Oversight {
  private readonly meters = new WeakMap<Call, Meter | undefined>();
  private awaitingApproval: Call[] = [];
  private readonly onEvent?: EventListener;
  readonly approver?: Approver;
  readonly approvalTimeoutMs: number;

  constructor(
    private readonly ports: Ports,
    private readonly policy: Policy,
    readonly audit: Audit,
    { onEvent, approve, approvalTimeoutMs = DEFAULT_APPROVAL_MS }: OversightOptions,
  ) {
    checkTimeout("approvalTimeoutMs", approvalTimeoutMs);
    this.onEvent = onEvent;
    this.approver = approve;
    this.approvalTimeoutMs = approvalTimeoutMs;
  }

  /** Audits and counts a call that stays on the device. The gate does the same for each request. */
  admitLocal(call: Call, writes: boolean, path?: string): void {
    this.audit.begin(call, { host: "", ...(path !== undefined && { path }) });
    if (this.policy.fault) throw this.refuse(call, this.policy.fault);
    this.count(call, writes, false);
  }

  /** Counts a call against its limits. A write is spent once it is approved, but is refused here if there is no room. */
  count(call: Call, writes: boolean, usesNetwork: boolean): void {
    if (!this.policy.limiter) return;
    this.enforce(call, () => {
      const meter = this.renewMeter(call);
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

  /**
   * The only place where `approve` is asked. Rejects with `refusal` unless it says yes, or the app has none.
   * Afterwards the call's meter has the limits that hold by then.
   */
  approve(call: Call, asked: Partial<ApprovalRequest>, refusal: () => Failure, beside?: AuditTarget): Promise<void> {
    const answer = this.ask(call, asked);
    const isPending = typeof answer === "object";
    return (isPending ? this.awaitAnswer(call, answer) : Promise.resolve(answer)).then((given) => {
      if (given === NO_ANSWER) throw this.refuse(call, this.unanswered(refusal()), beside);
      if (given !== true) throw this.refuse(call, refusal(), beside);
      if (isPending) this.enforce(call, () => this.renewMeter(call), beside);
      return call.resume();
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

  private ask(call: Call, asked: Partial<ApprovalRequest>): unknown {
    const { approver } = this;
    if (!approver) return true;
    call.check();
    this.requireRoomToWait(call);
    try {
      return approver(
        { tool: call.tool, method: "CALL", url: "", bodyBytes: 0, bodyPreview: "", ...asked },
        call.context,
      );
    } catch {
      return false;
    }
  }

  /** The call holds no place meanwhile, since the app may need the network to ask. */
  private awaitAnswer(call: Call, answer: unknown): Promise<unknown> {
    return call.wait("the owner's approval", (resolve) => {
      const end = (given: unknown = false): void => {
        if (!this.awaitingApproval.includes(call)) return;
        this.awaitingApproval = this.awaitingApproval.filter((it) => it !== call);
        timer.close();
        call.startClock();
        call.release(wait);
        resolve(given);
      };
      const timer = this.ports.startTimer(this.approvalTimeoutMs, () => end(NO_ANSWER));
      const wait = call.hold({ close: end });
      this.awaitingApproval.push(call);
      call.standAside();
      call.stopClock();
      Promise.resolve(answer).then(end, () => end());
    });
  }

  /** A model's calls have to leave the app the memory to send the question and to read the answer. */
  private requireRoomToWait(call: Call): void {
    const { ports } = this;
    const isApp = call.context.caller === "app";
    const others = this.awaitingApproval.filter((it) => (it.context.caller === "app") === isApp);
    if (!others.length) return;
    const heldBytes = others.reduce((sum, it) => sum + it.lease.used, 0);
    const leavesRoom = isApp || (heldBytes <= ports.limits.inputBytes && heapHasRoom(ports, SHARES.reader));
    if (leavesRoom && others.length < MAX_AWAITING_APPROVAL) return;
    const message = `No more than ${others.length} can wait for the owner's approval at once.`;
    throw new Failure("Busy", message, "Try again when the owner has answered.", true);
  }

  private unanswered({ message }: Failure): Failure {
    const cause = `${message} The owner did not answer within ${this.approvalTimeoutMs} ms.`;
    return new Failure("NotApproved", cause, "Do not repeat it unless you are asked to.");
  }

  private renewMeter(call: Call): Meter | undefined {
    const { caller, layer } = call.context;
    const meter = caller === "app" ? undefined : this.policy.limiter?.meterFor(layer);
    this.meters.set(call, meter);
    return meter;
  }

  private enforce(call: Call, limit: () => void, beside?: AuditTarget): void {
    try {
      limit();
    } catch (error) {
      throw this.refuse(call, asFailure(error), beside);
    }
  }
}
