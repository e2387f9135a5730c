import { Failure, quote } from "../base/failure";
import { deepFreeze } from "../base/freeze";
import type { FileWriter, Ports } from "../base/ports";
import type { Call } from "../call/call";
import type { ApprovalRequest, Oversight } from "../call/oversight";
import { approveReplacing, recordChange } from "./file-change";
import { PendingFile, storageFailure } from "./pending-file";
import { restoreSpare } from "./spare";
import type { Wear } from "./wear";

const NOWHERE: FileWriter = deepFreeze({ write() {}, flush() {}, close() {} });

export interface SaveOptions {
  /** The file is cut at this size. */
  readonly limit?: number;
  /** The content can be fetched twice, so it may be tried without writing. The caller has to ask `passTrial`. */
  readonly isRepeatable?: boolean;
  /** With false, a file at the path is `DestinationExists`. */
  readonly mayReplace?: boolean;
  /** Replacing the file needs no further approval. */
  readonly isApproved?: boolean;
  /** What `approve` is told beside the path, where the content is known ahead. */
  readonly question?: () => Partial<ApprovalRequest>;
}

/** A file that a call saves. It replaces another only with approval, and its failures count as wear. It ends with the call. */
export class CallFile extends PendingFile {
  private isApproved: boolean;
  /** The content is counted and dropped. */
  private isTrial = false;
  /** The size with which the content came whole in a trial. */
  private triedSize?: number;
  /** The flash has been written to, and no file has come of that yet. */
  private isUnfinished = false;

  constructor(
    private readonly porthole: { readonly ports: Ports; readonly oversight: Oversight; readonly wear: Wear },
    private readonly call: Call,
    path: string,
    private readonly options: SaveOptions,
  ) {
    super(porthole.ports, path, options.limit);
    this.isApproved = !!options.isApproved;
    this.wouldReplace();
    call.hold(this);
  }

  /** Asks now if a file is there, so that a refusal comes before a request with `laterWrites` is sent. */
  approveAhead(laterWrites = 0): Promise<void> | undefined {
    if (this.isApproved || !this.wouldReplace()) return undefined;
    const { oversight } = this.porthole;
    const question = oversight.approver && this.options.question?.();
    const asking = approveReplacing(oversight, this.call, this.path, laterWrites, question);
    return asking.then(() => void (this.isApproved = true));
  }

  override open(length?: number): void {
    super.open(length);
    const { wear } = this.porthole;
    const size = length === undefined ? this.triedSize : Math.min(length, this.limit);
    this.isTrial = !!this.options.isRepeatable && this.triedSize === undefined && wear.isStrained;
    if (size !== undefined || !this.isTrial) wear.admit(size);
  }

  /** Call when the content is whole. True if that was a trial, so it has to be fetched again. Throws if that cannot help. */
  passTrial(): boolean {
    if (!this.isTrial) return false;
    this.porthole.wear.admit((this.triedSize = this.size));
    this.open();
    return true;
  }

  /** Puts the file in its place, and says whether it replaced one. */
  async save(): Promise<boolean> {
    // A file may have appeared during the transfer. If none has, nothing may run between this look and the commit.
    const asking = this.approveAhead();
    if (asking) await asking;
    this.call.check();
    const replaces = this.wouldReplace();
    this.commit();
    this.isUnfinished = false;
    if (replaces) recordChange(this.porthole.oversight, this.call, this.path);
    return replaces;
  }

  override close(): void {
    const { overflowSize } = this;
    super.close();
    if (this.isUnfinished) this.porthole.wear.addFailure(overflowSize);
    this.isUnfinished = false;
  }

  protected override create(): FileWriter {
    if (this.isTrial) return NOWHERE;
    this.isUnfinished = true;
    restoreSpare(this.porthole.ports.files);
    return super.create();
  }

  private wouldReplace(): boolean {
    try {
      if (this.porthole.ports.files.stat(this.path)?.isFolder !== false) return false;
    } catch (error) {
      throw storageFailure(error);
    }
    if (this.options.mayReplace !== false) return true;
    const message = `${quote(this.path)} exists already.`;
    throw new Failure("DestinationExists", message, "Choose another path, or set overwrite.");
  }
}
