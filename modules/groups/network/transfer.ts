import { asFailure, Failure } from "../../base/failure";
import type { Closable, Digest } from "../../base/ports";
import type { Need, Pipe, Stage } from "../../base/stage";
import type { Url } from "../../base/url/url";
import type { Call } from "../../call/call";
import type { CallFile } from "../../files/call-file";
import { isEmptyFile } from "../../files/pending-file";
import type { Response } from "../../net/http/client";
import { isPassingStatus } from "../../net/http/response-head";
import type { Porthole } from "../../porthole";
import { type BodyStart, timeoutHint } from "../pace";
import { lengthIfRest, requestForRest, type Version, VERSION_HEADERS, versionOf } from "./version";

export const MAX_ATTEMPTS = 24;
/** Attempts in a row that get no further than an earlier one did. */
export const MAX_FRUITLESS_ATTEMPTS = 6;
/** Doubles after each fruitless attempt, which gives Wi-Fi some 8 seconds to come back. */
const FIRST_PAUSE_MS = 250;
/** A lost link is silent: nothing closes the connection. */
export const STALL_MS = 10000;

function failed(message: string, hint: string, retryable = false): Failure {
  return new Failure("DownloadFailed", message, hint, retryable);
}

/** Fills a file from a URL, over as many connections as it takes, with one version's bytes alone. */
export class Transfer implements Stage {
  private digest?: Digest;
  /** What the file holds the start of, if the rest can be asked for. */
  private version?: Version;
  /** The whole length, when the last response gave only a range. */
  private rangeOf?: number;
  private start?: BodyStart;
  private isReceiving = false;
  private stallTimer?: Closable;

  constructor(
    private readonly porthole: Porthole,
    private readonly call: Call,
    private readonly file: CallFile,
    private readonly maxBytes: number,
  ) {}

  /** Resolves to the SHA-256 of the complete file. */
  async run(url: Url): Promise<Uint8Array> {
    const { call, file } = this;
    let furthest = 0;
    for (let attempts = 1, fruitless = 0; ; attempts++) {
      let failure = failed("The server did not send the rest of the file.", "Try again.");
      try {
        if (await this.attempt(url)) return this.takeDigest() as Uint8Array;
      } catch (error) {
        failure = asFailure(error);
        this.requirePassing(failure, attempts);
      }
      const cause = failure.message;
      this.porthole.audit.update(call, { code: failure.code });
      fruitless = file.size > furthest ? 0 : fruitless + 1;
      furthest = Math.max(furthest, file.size);
      if (attempts === MAX_ATTEMPTS || fruitless === MAX_FRUITLESS_ATTEMPTS) {
        throw failed(`The download was given up after ${attempts} attempts. ${cause}`, "Try again later.", true);
      }
      call.step(`${cause} Trying again.`);
      if (fruitless) await this.pause(FIRST_PAUSE_MS << (fruitless - 1));
    }
  }

  step(input: Pipe): Need {
    const bytes = input.take();
    if (!bytes) return "input";
    if (this.file.size + bytes.length > this.maxBytes) throw this.tooLarge();
    this.digest?.update(bytes);
    return this.file.write(bytes) ? "input" : "done";
  }

  /** One response has ended. */
  close(): void {
    this.stallTimer?.close();
  }

  timeoutHint(): string | undefined {
    return timeoutHint(this.start, this.file.size, this.call.elapsedMs);
  }

  /** A host may hold something for a digest until it is finished. */
  takeDigest(): Uint8Array | undefined {
    const { digest } = this;
    this.digest = undefined;
    return digest?.finish();
  }

  /** True when the file is complete. */
  private async attempt(url: Url): Promise<boolean> {
    const { file } = this;
    const version = file.size ? this.version : undefined;
    const request = version ? requestForRest(version, file.size) : { url, method: "GET", headers: [] };
    const receive = (response: Response): Stage[] | undefined => this.receive(response, version);
    this.isReceiving = false;
    const approveSave = (): Promise<void> | undefined => file.approveAhead();
    const options = {
      headers: VERSION_HEADERS,
      verbatim: true,
      file,
      approveSave,
      resumedAt: () => file.size,
      receive,
    };
    const { status } = (await this.porthole.client.fetch(this.call, request, options)).head;
    if (!file.size && !isEmptyFile(status)) {
      throw failed(`The server answered with status ${status} and no content. Nothing was saved.`, "Check the URL.");
    }
    const whole = this.rangeOf ?? file.size;
    // The next attempt starts over, from the URL that was asked for.
    if (!this.isReceiving || file.size > whole) this.version = undefined;
    return this.isReceiving && file.size === whole;
  }

  private receive(response: Response, resumed?: Version): Stage[] | undefined {
    const { file } = this;
    const { status } = response.head;
    const isWhole = status < 300 && status !== 206;
    if (!isWhole && !resumed) {
      const mayPass = isPassingStatus(status);
      throw failed(`The server answered with status ${status}.`, mayPass ? "Try later." : "Check the URL.", mayPass);
    }
    this.rangeOf = resumed && status === 206 ? lengthIfRest(response, resumed, file.size) : undefined;
    if (!isWhole && this.rangeOf === undefined) return undefined;
    if ((this.rangeOf ?? response.length ?? 0) > this.maxBytes) throw this.tooLarge();
    if (isWhole) {
      this.start = { atMs: this.call.elapsedMs, length: response.length };
      file.open(response.length);
      this.takeDigest();
      this.digest = this.porthole.ports.sha256?.();
      this.version = versionOf(response);
    }
    this.isReceiving = true;
    this.watch(file.size);
    return [this];
  }

  private watch(size: number): void {
    this.stallTimer = this.porthole.ports.startTimer(STALL_MS, () => {
      if (this.file.size > size) return this.watch(this.file.size);
      this.call.interrupt(new Failure("RequestFailed", "The server fell silent.", "Try again.", true));
    });
  }

  /** Throws unless trying again may help. A host that was never reached is not waited for. */
  private requirePassing(failure: Failure, attempts: number): void {
    const { code, message, hint, retryable } = failure;
    if (this.call.aborted) throw this.call.aborted;
    if (code === "RateLimited") throw failure;
    if (code === "RequestFailed" && !retryable) throw failed(message, hint);
    if (!retryable || code === "DownloadFailed" || (attempts === 1 && code !== "RequestFailed" && !this.isReceiving)) {
      throw failure;
    }
  }

  private pause(delayMs: number): Promise<void> {
    const { call, porthole } = this;
    return call.wait("the connection to come back", (resolve) =>
      call.hold(porthole.ports.startTimer(delayMs, resolve)),
    );
  }

  private tooLarge(): Failure {
    return failed(
      `The file is over max_file_bytes, which is ${this.maxBytes}.`,
      "Raise it, or fetch something smaller.",
    );
  }
}
