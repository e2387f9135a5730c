// The device's TLS client on Node: its primitives from node:crypto, and TCP in the shape of the port.
import { createCipheriv, createDecipheriv, createECDH, createHash, ECDH, randomBytes } from "node:crypto";
import * as net from "node:net";
import { bigEndian } from "../../../hosts/moddable/tls/bytes";
import { TlsConnection } from "../../../hosts/moddable/tls/connection";
import { decodePoint, encodePoint, invert } from "../../../hosts/moddable/tls/curves";
import type { Primitives } from "../../../hosts/moddable/tls/primitives";
import { visit } from "./visit";

/** Of two points that differ in x, as random ones do. */
function add({ prime }, p, q) {
  const mod = (value) => ((value % prime) + prime) % prime;
  const slope = mod(BigInt(q.y - p.y) * invert(mod(q.x - p.x), prime));
  const x = mod(slope * slope - p.x - q.x);
  return { x, y: mod(slope * (p.x - x) - p.y) };
}

/** Node gives only the x of a product. Of the two points with that x, k·P is the one that adds up to (k+1)·P. */
function multiply(curve, k, p) {
  const name = curve.size === 32 ? "prime256v1" : "secp384r1";
  const [x, nextX] = [k, k + 1n].map((scalar) => {
    const ecdh = createECDH(name);
    ecdh.setPrivateKey(bigEndian(scalar, curve.size));
    return ecdh.computeSecret(encodePoint(curve, p));
  });
  return [2, 3]
    .map((sign) => decodePoint(primitives, curve, ECDH.convertKey(Buffer.from([sign, ...x]), name) as Buffer))
    .find((point) => add(curve, point, p).x === primitives.toBigInt(nextX));
}

export const primitives: Primitives = {
  random: randomBytes,
  hash(name) {
    const hash = createHash(name);
    return { update: (bytes) => void hash.update(bytes), digest: () => hash.copy().digest() };
  },
  aesGcm(key) {
    const name = key.length === 16 ? "aes-128-gcm" : "aes-256-gcm";
    return {
      seal(nonce, header, text) {
        const cipher = createCipheriv(name, key, nonce).setAAD(header);
        text.set(Buffer.concat([cipher.update(text), cipher.final()]));
        return cipher.getAuthTag();
      },
      open(nonce, header, text, tag) {
        const cipher = createDecipheriv(name, key, nonce).setAAD(header).setAuthTag(tag);
        try {
          text.set(Buffer.concat([cipher.update(text), cipher.final()]));
          return true;
        } catch {
          return false;
        }
      },
    };
  },
  toBigInt: (bytes) => BigInt(`0x${Buffer.from(bytes).toString("hex")}`),
  fromBase64: (text) => Buffer.from(atob(text), "latin1"),
  multiply,
  multiplyTwo: (curve, k, p, l, q) => add(curve, multiply(curve, k, p), multiply(curve, l, q)),
};

export function startTimer(delayMs, callback) {
  const timer = setTimeout(callback, delayMs);
  return { close: () => clearTimeout(timer) };
}

/** Offers at most `step` bytes at a time in each direction, and throws at any breach of the port's contract. */
function connectTcp(owner, step) {
  const socket = net.connect({ port: owner.port, host: owner.address, noDelay: true });
  let [ready, room, isClosed] = [Buffer.alloc(0), 0, false];
  const offerRoom = () => isClosed || owner.onWritable((room = step));
  socket.on("connect", offerRoom).on("error", (error) => isClosed || owner.onError(error));
  socket.on("end", () => isClosed || owner.onError());
  socket.on("data", (bytes) => {
    for (let at = 0; at < bytes.length && !isClosed; at += step) {
      owner.onReadable((ready = bytes.subarray(at, at + step)).length);
      if (ready.length > 0 && !isClosed) throw new Error("bytes were left unread");
    }
  });
  return {
    read(into) {
      if (into.length > ready.length) throw new Error("read too much");
      ready = ready.subarray(ready.copy(into));
    },
    write(bytes) {
      if ((room -= bytes.length) < 0) throw new Error("wrote too much");
      socket.write(Buffer.from(bytes), offerRoom);
    },
    close() {
      isClosed = true;
      socket.end();
    },
  };
}

export function connectOnNode(options, { roots, now, step = 1536, using = primitives }) {
  const environment = { connect: (tcp) => connectTcp(tcp, step), now: () => now ?? Date.now(), startTimer };
  return new TlsConnection(options, environment, using, [{ name: "the owner's CA setting", read: () => roots }]);
}

export function runOnNode(job) {
  return visit((options) => connectOnNode(options, job), primitives.hash("SHA256"), { ...job, startTimer });
}
