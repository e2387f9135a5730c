import { Failure } from "../../base/failure";
import { originOf, parseUrl, type Url } from "../../base/url/url";
import type { Request } from "./request";
import { REDIRECTS, type ResponseHead } from "./response-head";

const ABOUT_THE_BODY = /^content-/i;
/** Any header could hold a secret, so only these follow a request to another origin. */
const HARMLESS = /^(accept|accept-language|content-type|content-language|range|if-range|user-agent)$/i;

/** `request`, aimed at a URL that its caller did not choose. */
export function requestTo(url: Url, request: Request): Request {
  const isSameOrigin = originOf(url) === originOf(request.url);
  return { ...request, url, headers: request.headers.filter(([name]) => isSameOrigin || HARMLESS.test(name)) };
}

/** The request that a response leads to, or undefined if it is no redirect. */
export function redirected(request: Request, { status, needed: { location } }: ResponseHead): Request | undefined {
  if (!location || !REDIRECTS.includes(status)) return undefined;
  let url;
  try {
    url = parseUrl(location, request.url);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(error.code, `The redirect cannot be followed: ${error.message}`, "Use another source.");
  }
  let { method, headers, body } = request;
  if (status === 303 ? method !== "HEAD" : status <= 302 && method === "POST") {
    method = "GET";
    body = undefined;
    headers = headers.filter(([name]) => !ABOUT_THE_BODY.test(name));
  }
  return requestTo(url, { url: request.url, method, headers, body });
}
