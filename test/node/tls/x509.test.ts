import { privateEncrypt, constants, createHash, X509Certificate } from "node:crypto";
import { rootCertificates } from "node:tls";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseCertificate, showName } from "../../../hosts/moddable/tls/x509/certificate";
import { validateChain } from "../../../hosts/moddable/tls/x509/chain";
import { hostName } from "../../../hosts/moddable/tls/x509/names";
import { keyOf, SCHEMES, verify } from "../../../hosts/moddable/tls/x509/signatures";
import { Failure } from "../../../modules/capability/failure";
import { altNames, caFlag, issueCa, issueLeaf, nameConstraints, notCa, rsaKeys } from "../../support/certificates";
import { HOST } from "../../support/tls/chains";
import { primitives } from "../../support/tls/on-node";

const keys = rsaKeys();
const root = issueCa("Root", { keys });
const middle = issueCa("Middle", { issuer: root, keys, extensions: [caFlag(0), nameConstraints([HOST], ["b.test"])] });
const leaf = issueLeaf(middle, [HOST]);

/** The cause of refusal, if any. Anything but a `Failure` is thrown on. */
function judge(chain, roots = [root.der]) {
  const sources = roots.map((bytes, at) => ({ name: `source ${at}`, read: () => bytes }));
  try {
    const steps = validateChain(primitives, chain, { host: hostName(HOST), now: Date.now(), roots: sources });
    for (let step = steps.next(); !step.done;) step = steps.next(step.value());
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
    fc.property(bytes, bytes, (names, constraints) => {
      const extensions = [caFlag(), overwritten(nameConstraints([HOST], ["b.test"]), constraints)];
      const ca = issueCa("Middle", { issuer: root, keys, extensions });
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
  const ca = issueCa("Middle", { issuer: root, extensions: [caFlag(), nameConstraints([HOST, ...many])] });
  assert.match(judge([issueLeaf(ca, [HOST, ...many]).der, ca.der])!, /too many name constraints/);
});

test("a source of roots may hold several, and a broken source does not spoil the others", () => {
  const several = Buffer.concat([issueCa("Other").der, root.der]);
  assert.is(judge([leaf.der, middle.der], [Buffer.from([0x30, 9]), several]), undefined);
});

test("an RSA signature with anything after the digest is refused", () => {
  const key = keyOf(primitives, parseCertificate(root.der));
  const scheme = SCHEMES.find(({ id }) => id === 0x0401)!;
  const text = Buffer.from("text");
  const info = `3031300d060960864801650304020105000420${createHash("sha256").update(text).digest("hex")}`;
  const signed = (hex) =>
    privateEncrypt({ key: keys.privateKey, padding: constants.RSA_PKCS1_PADDING }, Buffer.from(hex, "hex"));
  assert.ok(verify(primitives, key, scheme, text, signed(info)));
  assert.not(verify(primitives, key, scheme, text, signed(`${info}00`)));
});

test("every root that Node ships is read as Node reads it, and its signature holds", () => {
  let verified = 0;
  for (const pem of rootCertificates) {
    const theirs = new X509Certificate(pem);
    const ours = parseCertificate(theirs.raw);
    const expected = [Date.parse(theirs.validFrom), Date.parse(theirs.validTo), theirs.ca, undefined];
    assert.equal([ours.notBefore, ours.notAfter, ours.isCa, ours.unknownCritical], expected, showName(ours.subject));
    const scheme = SCHEMES.find(({ oid }) => oid === ours.algorithm);
    if (!scheme || theirs.publicKey.asymmetricKeyDetails?.namedCurve === "secp521r1") continue;
    assert.ok(verify(primitives, keyOf(primitives, ours), scheme, ours.signed, ours.signature), showName(ours.subject));
    verified++;
  }
  assert.ok(verified > 50);
});

test.run();
