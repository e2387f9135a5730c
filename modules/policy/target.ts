import { parseHost, parsePort, splitPort } from "../base/url/host";
import { parseUrl } from "../base/url/url";
import type { Target } from "./match";

/** Reads a URL, `host` or `host:port`. */
export function parseTarget(text: string): Target {
  if (text.includes("://")) return parseUrl(text);
  const { host, port } = splitPort(text.trim());
  return { ...parseHost(host), port: port === undefined ? undefined : parsePort(port) };
}
