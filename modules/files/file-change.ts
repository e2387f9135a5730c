// A call that replaces or removes a stored file on its way makes a write of its own: it is approved, counted and audited.
import { Failure, quote } from "../base/failure";
import type { AuditTarget } from "../call/audit";
import { type Call, MAY_HAVE_WRITTEN } from "../call/call";
import { type ApprovalRequest, notApproved, type Oversight } from "../call/oversight";

function targetOf(call: Call, path: string): AuditTarget {
  return { host: "", path: call.shown(`/${path}`) };
}

/** The owner is not asked unless the limits have room for this write, and for the `laterWrites` that it depends on. */
export async function approveReplacing(
  oversight: Oversight,
  call: Call,
  path: string,
  laterWrites: number,
  question?: Partial<ApprovalRequest>,
): Promise<void> {
  const target = targetOf(call, path);
  const hint = "Save to another path. Only the device's owner can approve replacing this file.";
  const refusal = (): Failure => notApproved(`Replacing ${quote(path)}`, call.mayHaveWritten ? MAY_HAVE_WRITTEN : hint);
  oversight.require(call, "writes", 1 + laterWrites, target);
  await oversight.approve(call, { input: { path }, replaces: path, ...question }, refusal, target);
  call.check();
  oversight.spendWrite(call, target);
}

/** A removal cannot wait for an answer, so it is refused if there is an owner to ask. */
export function spendRemoval(oversight: Oversight, call: Call, path: string): void {
  const target = targetOf(call, path);
  if (!oversight.approver) return oversight.spendWrite(call, target);
  const message = `Removing ${quote(path)} needs approval, and the tool is not defined with writes.`;
  const hint = "Tell the device's owner. Retrying will not help.";
  throw oversight.refuse(call, new Failure("NotApproved", message, hint), target);
}

export function recordChange({ audit }: Oversight, call: Call, path: string): void {
  audit.add(call, targetOf(call, path));
}
