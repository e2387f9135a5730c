// One request to an OAuth 2 token endpoint: RFC 6749, sections 4.4 and 6. No message here quotes the reply.
import type { Call } from "../capability/call";
import { Failure } from "../capability/failure";
import type { Client } from "../http/client";
import { bytesReader, type Header } from "../http/request";
import { readerOver } from "../json/reader";
import { bufferBytes, ByteBuffer } from "../memory/buffer";
import type { Sink } from "../ports";
import { base64InPlace, base64Length } from "../text/base64";
import { decodeUtf8, encodeUtf8 } from "../text/utf8";
import { parseUrl } from "../url/url";
import { type Credential, isToken } from "./credential";
import { Mask } from "./mask";

export const MAX_ACCESS_CHARS = 4096;

export interface Grant {
  readonly accessToken?: string;
  readonly refreshToken?: string;
  readonly seconds?: number;
  /** Why there is no `accessToken`. */
  readonly failure?: Failure;
}

/** A reply may carry an ID token too. */
const MAX_REPLY_BYTES = 12288;
const MEMBERS = /^(access_token|refresh_token|expires_in|token_type|error)$/;
const ERROR_CODE = /^[a-z_]{1,40}$/;
/** What servers say when they want the client's secret in the other place. */
const WRONG_PLACE = /^(|invalid_client|invalid_request|unauthorized_client)$/;

export function signInFailed(host: string, cause: string, retryable = false): Failure {
  const hint = retryable ? "Try later." : "Only the device's owner can fix this. Retrying will not help.";
  return new Failure("SignInFailed", `The device could not sign in to ${host}: ${cause}`, hint, retryable);
}

function formOf({ client_id = "", secret, scope, refresh_token }: Credential, hasClient: boolean): Uint8Array {
  let form = refresh_token ? `refresh_token&refresh_token=${encodeURIComponent(refresh_token)}` : "client_credentials";
  if (scope) form += `&scope=${scope.split(",").map(encodeURIComponent).join("+")}`;
  if (hasClient) form += `&client_id=${encodeURIComponent(client_id)}&client_secret=${encodeURIComponent(secret)}`;
  return encodeUtf8(`grant_type=${form}`);
}

function basicOf({ client_id = "", secret }: Credential): Header {
  const pair = encodeUtf8(`${encodeURIComponent(client_id)}:${encodeURIComponent(secret)}`);
  const buffer = new Uint8Array(base64Length(pair.length));
  buffer.set(pair);
  return ["Authorization", `Basic ${decodeUtf8(base64InPlace(buffer, pair.length))}`];
}

/** Those of `MEMBERS` that are text or numbers, as far as the reply is JSON. */
function membersOf(reply: ByteBuffer): Record<string, string | undefined> {
  const members: Record<string, string> = {};
  const reader = readerOver(reply);
  try {
    if (reader.next() !== "object") return members;
    while (reader.next() === "name") {
      const name = reader.text();
      reader.finishValue("name");
      const token = reader.next();
      if (MEMBERS.test(name) && (token === "string" || token === "number")) {
        let text = reader.text();
        while (reader.isPartial && text.length <= MAX_ACCESS_CHARS && reader.next()) text += reader.text();
        members[name] = text;
      }
      reader.finishValue(token);
    }
  } catch {
    // What is missing says enough.
  }
  return members;
}

function grantOf(credential: Credential, status: number, members: Record<string, string | undefined>): Grant {
  const { access_token: accessToken, refresh_token, expires_in, token_type = "bearer", error = "" } = members;
  const refreshToken = status === 200 && isToken(refresh_token) ? refresh_token : undefined;
  let cause;
  if (status !== 200 || error) {
    const code = new Mask([credential.secret, credential.refresh_token ?? ""]).text(error);
    cause = `the token server answered ${status}${ERROR_CODE.test(code) ? ` (${code})` : ""}.`;
  } else if (token_type.toLowerCase() !== "bearer" || !isToken(accessToken, MAX_ACCESS_CHARS)) {
    cause = `the token server's reply has no bearer token of up to ${MAX_ACCESS_CHARS} characters.`;
  }
  if (cause) return { refreshToken, failure: signInFailed(credential.host, cause, status === 429 || status >= 500) };
  return { accessToken, refreshToken, seconds: Number(expires_in) > 0 ? Number(expires_in) : undefined };
}

/** The client's secret goes as HTTP Basic, which every server must take, and then in the form, which some want. */
export function requestToken(client: Client, call: Call, credential: Credential, isInForm = false): Promise<Grant> {
  const form = formOf(credential, isInForm);
  const request = {
    url: parseUrl(credential.oauth as string),
    method: "POST",
    // If the server has used the refresh token up, its answer is lost whether we ask again or not.
    repeatable: true,
    headers: [["Accept", "application/json"] as Header, ...(isInForm ? [] : [basicOf(credential)])],
    body: { length: form.length, type: "application/x-www-form-urlencoded", open: () => bytesReader(form) },
  };
  const reply = new ByteBuffer(call.lease, MAX_REPLY_BYTES);
  const receive = (): Sink => ({ write: (bytes) => reply.write(bytes) });
  return client
    .fetch(call, request, { isSignIn: true, followRedirects: false, reserve: bufferBytes(MAX_REPLY_BYTES), receive })
    .then(({ head: { status } }) => {
      const members = membersOf(reply);
      reply.close();
      const isRefused = (status === 400 || status === 401) && WRONG_PLACE.test(members.error ?? "");
      return isRefused && !isInForm
        ? requestToken(client, call, credential, true)
        : grantOf(credential, status, members);
    });
}
