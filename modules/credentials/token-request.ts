// One request to an OAuth 2 token endpoint: RFC 6749, sections 4.4 and 6. No message here quotes the reply.
import { Failure } from "../base/failure";
import type { ByteBuffer } from "../base/memory/buffer";
import type { FileReader } from "../base/ports";
import { SinkStage, type Stage } from "../base/stage";
import { base64InPlace, base64Length } from "../base/text/base64";
import { decodeUtf8, encodeUtf8 } from "../base/text/utf8";
import { parseUrl } from "../base/url/url";
import type { Call } from "../call/call";
import type { Client, Response } from "../net/http/client";
import type { Header } from "../net/http/request";
import { FORM_TYPE, formEncoded, joined } from "../net/http/source";
import { type Credential, isToken, refreshTokenRoom } from "./credential";
import { MAX_ACCESS_CHARS, MAX_REPLY_BYTES, replyBytes, TokenReply } from "./token-reply";

/** The time that a request has to be sent, and then again for its reply. */
export const TOKEN_REQUEST_MS = 60_000;

/** Its tokens are on the call's lease. */
export interface Grant {
  readonly accessToken?: ByteBuffer;
  readonly refreshToken?: ByteBuffer;
  readonly seconds?: number;
  /** Why there is no `accessToken`. */
  readonly failure?: Failure;
  /** The server may have replaced the refresh token with one that is not here. */
  readonly isLost?: boolean;
}

const ERROR_CODE = /^[a-z_]{1,40}$/;
/** What servers say when they want the client's secret in the other place. */
const WRONG_PLACE = /^(|invalid_client|invalid_request|unauthorized_client)$/;

export function signInFailed(host: string, cause: string, retryable = false): Failure {
  const hint = retryable ? "Try later." : "Only the device's owner can fix this. Retrying will not help.";
  return new Failure("SignInFailed", `The device could not sign in to ${host}: ${cause}`, hint, retryable);
}

function* formPieces(credential: Credential, hasClient: boolean): Generator<string> {
  const { client_id, secret, scope, resource, audience, refresh_token } = credential;
  const client = hasClient && { client_id, client_secret: secret };
  const fields = { refresh_token, scope: scope?.split(",").join(" "), resource, audience, ...client };
  yield `grant_type=${refresh_token ? "refresh_token" : "client_credentials"}`;
  for (const [name, value] of Object.entries(fields)) {
    if (!value) continue;
    yield `&${name}=`;
    yield* formEncoded([value]);
  }
}

// So that the linker leaves it in flash.
Object.freeze(formPieces.prototype);

function basicOf({ client_id = "", secret = "" }: Credential): Header {
  const pair = encodeUtf8(`${encodeURIComponent(client_id)}:${encodeURIComponent(secret)}`);
  const buffer = new Uint8Array(base64Length(pair.length));
  buffer.set(pair);
  return ["Authorization", `Basic ${decodeUtf8(base64InPlace(buffer, pair.length))}`];
}

function holdsToken(buffer: ByteBuffer): boolean {
  return buffer.length <= MAX_ACCESS_CHARS && isToken(buffer.text(), MAX_ACCESS_CHARS);
}

/** Why the refresh token that a reply of 200 may hold cannot take the place of the stored one. */
function lossIn({ tokens, isWhole }: TokenReply, credential: Credential): string | undefined {
  const room = refreshTokenRoom(credential);
  const token = tokens.refresh_token;
  if (!token) {
    if (isWhole || !tokens.access_token) return undefined;
    return `the token server's reply broke off or is over ${MAX_REPLY_BYTES} bytes, so a new refresh token may be lost.`;
  }
  if (token.length > room) {
    return `its new refresh token is longer than the ${room} characters that NVS has room for in this credential.`;
  }
  return holdsToken(token)
    ? undefined
    : "its new refresh token holds a space or is not printable ASCII, so it cannot be stored.";
}

function grantOf(credential: Credential, reply: TokenReply): Grant {
  const { status, tokens, words } = reply;
  const { expires_in, token_type = "bearer", error = "" } = words;
  const accessToken = tokens.access_token;
  const mayRotate = status === 200 && !!credential.refresh_token;
  const loss = mayRotate && lossIn(reply, credential);
  if (loss) return { isLost: true, failure: signInFailed(credential.host, loss) };
  const refreshToken = mayRotate ? tokens.refresh_token : undefined;
  let cause;
  if (status !== 200 || error) {
    const isEcho = (secret?: string): boolean =>
      !!secret && secret.length <= error.length && error.includes(secret.toLowerCase());
    const isShown = ERROR_CODE.test(error) && !isEcho(credential.secret) && !isEcho(credential.refresh_token);
    cause = `the token server answered ${status}${isShown ? ` (${error})` : ""}.`;
  } else if (token_type.toLowerCase() !== "bearer" || !accessToken || !holdsToken(accessToken)) {
    cause = `the token server's reply has no bearer token of up to ${MAX_ACCESS_CHARS} characters.`;
  }
  if (cause) return { refreshToken, failure: signInFailed(credential.host, cause, status === 429 || status >= 500) };
  return { accessToken, refreshToken, seconds: Number(expires_in) > 0 ? Number(expires_in) : undefined };
}

/**
 * The client's secret goes as HTTP Basic, which every server must take, and then in the form, which some want.
 * A public client only names itself, in the form.
 */
export function requestToken(
  client: Client,
  call: Call,
  credential: Credential,
  isInForm = !credential.secret,
): Promise<Grant> {
  const form = joined(() => formPieces(credential, isInForm));
  function open(): FileReader {
    // Once the server has the refresh token it may replace it, and then only this reply holds the new one.
    if (credential.refresh_token) call.commit(TOKEN_REQUEST_MS);
    return form.open();
  }
  const request = {
    url: parseUrl(credential.oauth as string),
    method: "POST",
    // If the server has used the refresh token up, its answer is lost whether we ask again or not.
    repeatable: true,
    headers: [["Accept", "application/json"] as Header, ...(isInForm ? [] : [basicOf(credential)])],
    body: { length: form.length, type: FORM_TYPE, open },
  };
  let reply: TokenReply | undefined;
  const receive = ({ head }: Response): Stage[] => [new SinkStage((reply = new TokenReply(head.status, call.lease)))];
  function judge(): Grant | Promise<Grant> {
    const { status, words } = reply as TokenReply;
    const isRefused = (status === 400 || status === 401) && WRONG_PLACE.test(words.error ?? "");
    if (isRefused && !isInForm) return requestToken(client, call, credential, true);
    return grantOf(credential, reply as TokenReply);
  }
  return client
    .fetch(call, request, { isSignIn: true, followRedirects: false, reserve: replyBytes(), receive })
    .then(judge, (error) => {
      // A reply that breaks off may have brought the new refresh token already.
      if (reply?.status === 200 && reply.tokens.refresh_token) return judge();
      throw error;
    });
}
