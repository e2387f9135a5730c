// What https costs on the emulated core, against Mbed TLS alone.
import { X509Certificate } from "node:crypto";
import { ToChip, words } from "../../test/chip/rig/messages";
import { https } from "../../test/chip/rig/servers";
import { issueCa, issueLeaf, rsaKeys } from "../../test/support/certificates";
import { HOST } from "../exchanges";
import { type Figure, KB, type Options } from "../figure";
import { skipJob } from "./jobs";
import { Session } from "./session";
import { against, count, longestTurn } from "./speed";

const TARGET = 1.15;
const MORE_KB = 256;

export async function* secure(options: Options): AsyncGenerator<Figure> {
  const root = issueCa("Root", { keys: rsaKeys(4096) });
  const middle = issueCa("Middle", { issuer: root, keys: rsaKeys() });
  const leaf = issueLeaf(middle, [HOST], { keys: rsaKeys(2048, "other") });
  // One cipher and one curve, so that both sides do the same cryptography.
  const tls = { cert: leaf.pem + middle.pem, key: leaf.keyPem, ciphers: "TLS_AES_128_GCM_SHA256", ecdhCurve: "X25519" };
  const open = (): Promise<Session> => Session.open(options, { tls, roots: [root] });

  const ours = async (kb: number, isSecure: boolean) =>
    (await open()).call(
      `${kb} KB over ${isSecure ? "https" : "http"}`,
      skipJob(kb * KB, isSecure ? { url: https() } : {}),
    );

  async function bare(kb: number, isSecure: boolean) {
    const session = await open();
    const { device } = session;
    const replyBytes = session.prepare(skipJob(kb * KB));
    return session.measure(`the same, bare`, () => {
      device.ask(
        ToChip.BareTls,
        Buffer.concat([words(replyBytes), isSecure ? new X509Certificate(root.pem).raw : Buffer.alloc(0)]),
      );
      return device.until("connection", () => device.network.dialled.length > 0);
    });
  }

  /** What one more KB costs over https, less what it costs over http. */
  async function perKb(run: typeof ours): Promise<number> {
    const more = async (isSecure: boolean) =>
      (await run(1 + MORE_KB, isSecure)).instructions - (await run(1, isSecure)).instructions;
    return ((await more(true)) - (await more(false))) / MORE_KB;
  }

  const first = await ours(1, true);
  yield against(
    "First https call, RSA chain, against bare Mbed TLS",
    first.instructions,
    (await bare(1, true)).instructions,
    TARGET,
  );
  yield { ...longestTurn(first), target: undefined, note: `a public-key step, of ${count(first.instructions)}` };
  yield against("Each KB after it, over http's, likewise", await perKb(ours), await perKb(bare), TARGET);
}
