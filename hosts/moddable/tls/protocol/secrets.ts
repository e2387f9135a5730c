import { concat, fromAscii } from "../bytes";
import { digestOf, type Primitives } from "../primitives";
import type { Suite } from "./messages";
import { RecordCipher } from "./records";

const MASTER_SECRET_BYTES = 48;
const SALT_BYTES = 4;
const PROOF_BYTES = 12;

/** What TLS 1.2 derives from the shared secret (RFC 5246, sections 5, 6.3 and 7.4.9; RFC 7627). */
export class Secrets {
  private readonly master: Uint8Array;

  constructor(
    private readonly primitives: Primitives,
    private readonly suite: Suite,
    shared: Uint8Array,
    label: "master secret" | "extended master secret",
    seed: Uint8Array,
  ) {
    this.master = this.expand(shared, label, seed, MASTER_SECRET_BYTES);
  }

  ciphers(clientRandom: Uint8Array, serverRandom: Uint8Array): { client: RecordCipher; server: RecordCipher } {
    const size = this.suite.keyBytes;
    const block = this.expand(
      this.master,
      "key expansion",
      concat(serverRandom, clientRandom),
      2 * (size + SALT_BYTES),
    );
    const [client, server] = [0, 1].map((side) => {
      const key = block.subarray(side * size, (side + 1) * size);
      const saltAt = 2 * size + side * SALT_BYTES;
      return new RecordCipher(this.primitives.aesGcm(key), block.slice(saltAt, saltAt + SALT_BYTES));
    });
    return { client, server };
  }

  /** The content of a Finished message. */
  proof(side: "client" | "server", transcript: Uint8Array): Uint8Array {
    return this.expand(this.master, `${side} finished`, transcript, PROOF_BYTES);
  }

  private expand(secret: Uint8Array, label: string, seed: Uint8Array, length: number): Uint8Array {
    const hmac = this.hmac(secret);
    const labelled = concat(fromAscii(label), seed);
    let output: Uint8Array = new Uint8Array(0);
    for (let link = labelled; output.length < length;) {
      link = hmac(link);
      output = concat(output, hmac(concat(link, labelled)));
    }
    return output.subarray(0, length);
  }

  /** No secret here is longer than a block, so none is hashed first. */
  private hmac(secret: Uint8Array): (bytes: Uint8Array) => Uint8Array {
    const { primitives } = this;
    const { hash } = this.suite;
    const [inner, outer] = [0x36, 0x5c].map((pad) => {
      const block = new Uint8Array(hash === "SHA256" ? 64 : 128).fill(pad);
      for (let at = 0; at < secret.length; at++) block[at] ^= secret[at];
      return block;
    });
    return (bytes) => digestOf(primitives, hash, outer, digestOf(primitives, hash, inner, bytes));
  }
}
