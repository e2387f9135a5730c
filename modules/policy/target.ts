import { parseHost, parsePort, splitPort } from "../url/host";
import { parseUrl } from "../url/url";
import type { Target } from "./match";

/** Reads a URL, `host` or `host:port`. */
export function parseTarget(text: string): Target {
  if (text.includes("://")) return parseUrl(text);
  const { host, port } = splitPort(text.trim());
  return { ...parseHost(host), port: port === undefined ? undefined : parsePort(port) };
}
