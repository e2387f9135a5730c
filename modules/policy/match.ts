import { type Address, ADDRESS_BITS, inRange } from "../base/url/address";
import type { Scheme } from "../base/url/url";
import { isPerhapsUnder, isSurelyUnder } from "./path";
import type { Pattern } from "./pattern";

/** What a call wants to reach. A port check has no scheme or path, and a lookup has no port either. */
export interface Target {
  readonly name: string;
  readonly address?: Address;
  readonly port?: number;
  readonly scheme?: Scheme;
  readonly path?: string;
}

export function isAnyHost(pattern: Pattern): boolean {
  return !pattern.name && !pattern.address;
}

function matchesHost(pattern: Pattern, name = "", address?: Address): boolean {
  if (pattern.address) return !!address && inRange(address, pattern.address, pattern.bits ?? ADDRESS_BITS);
  if (!pattern.name) return true;
  return name === pattern.name || (!!pattern.subdomains && name.endsWith(`.${pattern.name}`));
}

function agree<T>(a: T | undefined, b: T | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

/** `address` is the one that the target's name resolved to, if that is known. */
export function allows(pattern: Pattern, target: Target, address = target.address): boolean {
  return (
    matchesHost(pattern, target.name, address) &&
    agree(pattern.port, target.port) &&
    agree(pattern.scheme, target.scheme) &&
    (!pattern.path || target.path === undefined || isSurelyUnder(target.path, pattern.path))
  );
}

function isWebPort(port?: number): boolean {
  return port === 80 || port === 443;
}

/** A site usually serves the same paths under both schemes. Only a whole `http://` origin is blocked for its scheme. */
function blocksService({ scheme, port, path }: Pattern, target: Target): boolean {
  if (!scheme) return !port || port === target.port;
  if (scheme === "http" && !path) return port === target.port && target.scheme !== "https";
  return port === target.port || (isWebPort(port) && isWebPort(target.port));
}

export function blocks(pattern: Pattern, target: Target, address = target.address): boolean {
  return (
    matchesHost(pattern, target.name, address) &&
    blocksService(pattern, target) &&
    (!pattern.path || (target.path !== undefined && isPerhapsUnder(target.path, pattern.path)))
  );
}

export function coversHost(parent: Pattern, child: Pattern): boolean {
  return (
    matchesHost(parent, child.name, child.address) &&
    (child.bits ?? 0) >= (parent.bits ?? 0) &&
    (!child.subdomains || !parent.name || !!parent.subdomains)
  );
}

/** True when `parent` allows all that `child` does. */
export function covers(parent: Pattern, child: Pattern): boolean {
  return (
    coversHost(parent, child) &&
    (!parent.port || parent.port === child.port) &&
    (!parent.scheme || parent.scheme === child.scheme) &&
    isSurelyUnder(child.path ?? "", parent.path ?? "")
  );
}
