import { spawnSync } from "node:child_process";
import { constants, createHash, createPublicKey, privateEncrypt, X509Certificate } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Failure } from "../../../modules/base/failure";
import { findMbedTls } from "../../../simulator/engines/moddable/mbedtls";
import { sourcePath } from "../../../simulator/engines/sources";
import { altNames, caFlag, issueCa, issueLeaf, nameConstraints, notCa, rsaKeys } from "../../support/certificates";
import { scratchFolder } from "../../support/loopback";
import { claiming, HOST, subjectOf } from "../../support/tls/chains";
import { hasEngineHost, startEngineHost } from "../../support/tls/engine-host/engine";
import { firstFlight, replay } from "../../support/tls/replay";

const keys = rsaKeys();
const root = issueCa("Root", { keys });
const constraints = nameConstraints([HOST], ["b.test"], false);
const middle = issueCa("Middle", { issuer: root, keys, extensions: [caFlag(0), constraints] });
const leaf = issueLeaf(middle, [HOST]);

/** In the form of ESP-IDF's. */
function bundleOf(...roots) {
  const entries = roots.map(({ der, keys }) => {
    const parts = [subjectOf(der), keys.publicKey.export({ type: "spki", format: "der" })];
    return Buffer.concat([Buffer.from(Uint16Array.from(parts, ({ length }) => length).buffer), ...parts]);
  });
  const offsets = entries.map((_, at) => 4 * entries.length + Buffer.concat(entries.slice(0, at)).length);
  return Buffer.concat([Buffer.from(Uint32Array.from(offsets).buffer), ...entries]);
}

function describeCertificates(host) {
  /** The cause of refusal, if any. Anything but a `Failure` is thrown on. */
  function judge(chain, { resource, bundle, pem }: Record<string, Buffer> = { resource: root.der }) {
    host.setRoots("resource", resource);
    host.setRoots("bundle", bundle);
    try {
      replay(host, firstFlight(chain), HOST, pem?.toString());
    } catch (error) {
      if (error instanceof Failure) return error.message;
      throw error;
    }
  }

  test("a chain with any one byte changed, or cut anywhere, is refused by name", () => {
    const chain = [leaf.der, middle.der];
    assert.is(judge(chain), undefined);
    for (const [which, bytes] of chain.entries())
      for (let at = 0; at < bytes.length; at++) {
        const changed = (mask) => Buffer.from(bytes).fill(bytes[at] ^ mask, at, at + 1);
        for (const damaged of [changed(0x01), changed(0x80), bytes.subarray(0, at)])
          assert.type(judge(chain.with(which, damaged)), "string", `certificate ${which}, byte ${at}`);
      }
  });

  test("arbitrary names and constraints, well signed, never raise anything but a failure", () => {
    const bytes = fc.array(fc.constantFrom(0, 1, 2, 4, 0x2a, 0x2e, 0x30, 0x31, 0x81, 0x82, 0x87, 0xa0, 0xa1, 0xa4), {
      maxLength: 12,
    });
    const overwritten = (extension, tail) =>
      Buffer.concat([extension.subarray(0, extension.length - tail.length), Buffer.from(tail)]);
    const verdicts = new Set();
    fc.assert(
      fc.property(bytes, bytes, (names, tail) => {
        const ca = issueCa("Middle", { issuer: root, keys, extensions: [caFlag(), overwritten(constraints, tail)] });
        const end = issueLeaf(ca, [], { keys, extensions: [overwritten(altNames(HOST, HOST), names)] });
        verdicts.add(typeof judge([end.der, ca.der]));
      }),
      { seed: 3, numRuns: 150 },
    );
    assert.equal([...verdicts].sort(), ["string", "undefined"]);
  });

  test("an extension that is there twice is malformed", () => {
    assert.match(judge([issueLeaf(root, [], { extensions: [altNames(HOST), notCa(), caFlag()] }).der])!, /malformed/);
  });

  test("the work on name constraints is bounded", () => {
    const many = Array.from({ length: 40 }, (_, at) => `n${at}.${HOST}`);
    const ca = issueCa("Middle", { issuer: root, extensions: [caFlag(), nameConstraints([HOST, ...many], [], false)] });
    assert.match(judge([issueLeaf(ca, [HOST, ...many]).der, ca.der])!, /too many name constraints/);
  });

  test("an RSA key whose exponent would take seconds to use is refused unused", () => {
    const { n } = keys.publicKey.export({ format: "jwk" });
    const e = Buffer.alloc(200, 0xff).toString("base64url");
    const publicKey = createPublicKey({ key: { kty: "RSA", n, e }, format: "jwk" });
    const slow = issueCa("Middle", { issuer: root, keys: { ...keys, publicKey } });
    assert.match(judge([leaf.der, slow.der])!, /"Middle" has a 2048-bit key that is not accepted.* short exponent/);
  });

  test("a source of roots may hold several, and a broken source does not spoil the others", () => {
    const resource = Buffer.concat([issueCa("Other").der, root.der]);
    assert.is(judge([leaf.der, middle.der], { pem: Buffer.from("0\t"), resource }), undefined);
    assert.match(judge([leaf.der, middle.der], { resource: resource.subarray(0, -1) })!, /in a resource could not be/);
  });

  test("a root in ESP-IDF's bundle vouches for what it signed, beside the owner's roots and under a cross-signature", () => {
    const [other, namesake] = [issueCa("Other"), issueCa("Root")];
    const bundle = bundleOf(other, namesake, root);
    const crossed = issueCa("Root", { issuer: issueCa("Retired"), keys });
    assert.is(judge([leaf.der, middle.der, crossed.der], { bundle }), undefined);
    assert.is(judge([leaf.der, middle.der], { bundle: bundleOf(other), resource: root.der }), undefined);
    assert.match(judge([leaf.der, middle.der], { bundle: bundleOf(namesake) })!, /"Middle" was not signed by "Root"/);
    assert.match(judge([issueLeaf(root, [HOST], { from: -9, until: -1 }).der], { bundle })!, /"Leaf" expired/);
    assert.match(judge([issueLeaf(root, [HOST], { hash: "sha1" }).der], { bundle })!, /weak hash/);
  });

  test("a bundle that is cut anywhere is never read past its end", () => {
    const bundle = bundleOf(issueCa("Other"), root);
    for (let size = 0; size < bundle.length; size++)
      assert.match(judge([leaf.der, middle.der], { bundle: bundle.subarray(0, size) })!, /not a trusted root/);
  });

  test("an RSA signature with anything after the digest is refused", () => {
    const { der } = issueLeaf(root, [HOST]);
    const signed = der.subarray(4, 8 + der.readUInt16BE(6));
    const info = `3031300d060960864801650304020105000420${createHash("sha256").update(signed).digest("hex")}`;
    const withSignature = (hex) => {
      const key = { key: keys.privateKey, padding: constants.RSA_PKCS1_PADDING };
      return Buffer.concat([der.subarray(0, -256), privateEncrypt(key, Buffer.from(hex, "hex"))]);
    };
    assert.is(judge([withSignature(info)]), undefined);
    assert.match(judge([withSignature(`${info}00`)])!, /was not signed by/);
  });

  test("every root that Node ships is found by its name, and gets as far as the signature", () => {
    const roots = rootCertificates.map((pem) => new X509Certificate(pem));
    const resource = Buffer.concat(roots.map(({ raw }) => raw));
    for (const { raw, subject, validTo } of roots) {
      const cause = Date.parse(validTo) < Date.now() ? /expired/ : /"Leaf" was not signed by/;
      assert.match(judge([claiming(raw).der], { resource })!, cause, subject);
    }
    assert.ok(roots.length > 100);
  });
}

if (hasEngineHost("the device's reading of certificates")) {
  const host = startEngineHost();
  describeCertificates(host);
  test("with a Mbed TLS that has date checks off, the binding does not compile", () => {
    const config = join(scratchFolder(), "config.h");
    const source = sourcePath("hosts/moddable/tls/core/portholeTlsChain.c");
    const flags = ["MBEDTLS", "TF_PSA_CRYPTO"].map((part) => `-D${part}_USER_CONFIG_FILE="${config}"`);
    function compileWith(text) {
      writeFileSync(config, text);
      return spawnSync("cc", [
        "-fsyntax-only",
        "-DPORTHOLE_MBEDTLS",
        `-I${findMbedTls().prefix}/include`,
        ...flags,
        source,
      ]);
    }
    assert.is(compileWith("").status, 0);
    assert.match(String(compileWith("#undef MBEDTLS_HAVE_TIME_DATE\n").stderr), /error.*would accept an expired/);
  });
  test("none of that leaked", host.stop);
}

test.run();
