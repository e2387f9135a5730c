// Chains that a server might present. `refused` is the cause that the device must name; without it the device connects.
// The Node host's verdict is the same, except where `stricter` says why the device refuses what Node accepts.
import { createHash, generateKeyPairSync } from "node:crypto";
import {
  altNames,
  caFlag,
  der,
  ecKeys,
  extension,
  issueCa,
  issueLeaf,
  type Issued,
  keyUsage,
  nameConstraints,
  nameOf,
  notCa,
  purposes,
  rsaKeys,
  rsaKeysWithExponent,
} from "../certificates";

export interface ChainCase {
  title: string;
  chain: Issued[];
  roots: Issued[];
  host: string;
  /** The SHA-256, in hex, that the owner has pinned for the host. */
  pin?: string;
  /** Those that a server can speak with this leaf, oldest first. */
  versions: string[];
  refused?: RegExp;
  stricter?: string;
}

export const VERSIONS = ["TLSv1.2", "TLSv1.3"];
export const HOST = "api.example.test";

export const root = issueCa("Root");
export const middle = issueCa("Middle", { issuer: root });
export const leaf = issueLeaf(middle, [HOST]);

export const sha256Of = ({ der }: Issued) => createHash("sha256").update(der).digest("hex");

/** The elements inside a DER sequence, each whole. */
function partsOf(sequence: Buffer) {
  const headBytes = (bytes) => (bytes[1] < 0x80 ? 2 : 2 + (bytes[1] & 0x7f));
  const parts: Buffer[] = [];
  for (let rest = sequence.subarray(headBytes(sequence)); rest.length > 0; rest = rest.subarray(parts.at(-1).length)) {
    const head = headBytes(rest);
    parts.push(rest.subarray(0, head + (head === 2 ? rest[1] : rest.readUIntBE(2, head - 2))));
  }
  return parts;
}

export function subjectOf(certificate: Buffer) {
  const fields = partsOf(partsOf(certificate)[0]);
  return fields[fields[0][0] === 0xa0 ? 5 : 4];
}

/** Nobody here can sign for a public root. But a leaf that names one is refused in other words if it is trusted. */
export function claiming(certificate: Buffer) {
  return issueLeaf({ name: Buffer.concat(partsOf(subjectOf(certificate))), keys: rsaKeys() } as never, [HOST]);
}

export function longRsaChain() {
  const keys = rsaKeys(4096);
  const top = issueCa("Long 0", { keys });
  const chain = [top];
  for (let at = 1; at <= 5; at++) chain.unshift(issueCa(`Long ${at}`, { issuer: chain[0], keys, hash: "sha512" }));
  const names = Array.from({ length: 200 }, (_, at) => `host-${at}.elsewhere.example.test`);
  return { chain: [issueLeaf(chain[0], [...names, HOST], { keys }), ...chain], roots: [top] };
}

const unknown = (critical) => extension("1.3.6.1.4.1.99999.1", der(0x05), critical);
const withLeaf = (options, hosts = [HOST]) => ({ chain: [issueLeaf(middle, hosts, options), middle] });
const named = (...hosts) => withLeaf({}, hosts);
const constrained = (permitted, excluded = [], critical = false) => ({
  extensions: [caFlag(), nameConstraints(permitted, excluded, critical)],
});

/** Root, intermediate and leaf, each with its own options. */
function three(rootOptions, middleOptions = {}, leafOptions = {}, hosts = [HOST]) {
  const top = issueCa("Root", rootOptions);
  const ca = issueCa("Middle", { issuer: top, ...middleOptions });
  return { chain: [issueLeaf(ca, hosts, leafOptions), ca], roots: [top] };
}

function under(...cas) {
  const chain = [root];
  for (const [at, options] of cas.entries()) chain.unshift(issueCa(`CA ${at}`, { issuer: chain[0], ...options }));
  return { chain: [issueLeaf(chain[0], [HOST]), ...chain.slice(0, -1)] };
}

/** Each kind of key that is refused, and what it is refused as. A host may be unable to read it at all. */
function refusedKeys(): [string, Issued["keys"], string][] {
  const unreadable = "cannot be read|could not be read";
  return [
    ["a 512-bit RSA key", rsaKeys(512), "has a 512-bit key"],
    ["a 1016-bit RSA key", rsaKeys(1016), "has a 1016-bit key"],
    ["a 1024-bit RSA key", rsaKeys(1024), "has a 1024-bit key"],
    ["a 2040-bit RSA key", rsaKeys(2040), "has a 2040-bit key"],
    ["a 4104-bit RSA key", rsaKeys(4104), `has a 4104-bit key|${unreadable}`],
    ["an RSA exponent of 1", rsaKeysWithExponent(1n), `has a 2048-bit key|${unreadable}`],
    ["an RSA exponent of 65 bits", rsaKeysWithExponent(2n ** 64n + 13n), "has a 2048-bit key"],
    ["a P-224 key", ecKeys("P-224"), `has a 224-bit key|${unreadable}`],
    ["a secp256k1 key", ecKeys("secp256k1"), `has a 256-bit key|${unreadable}`],
    ["a Brainpool key", ecKeys("brainpoolP256r1"), `has a 256-bit key|${unreadable}`],
  ];
}

/** The shapes that servers send under roots which Mozilla has retired: RSA-2048, signed by themselves with SHA-1. */
function addRetiredRoots(add) {
  const [keys, newKeys] = [rsaKeys(2048, "", 3), rsaKeys()];
  const retired = issueCa("Retired", { keys, hash: "sha1" });
  const successor = issueCa("Successor", { keys: newKeys });
  const crossed = issueCa("Successor", { issuer: retired, keys: newKeys, hash: "sha384" });
  const below = (issuer) => {
    const ca = issueCa("Issuing", { issuer });
    return [issueLeaf(ca, [HOST]), ca];
  };
  const sectigo = [...below(successor), crossed];
  add("a root cross-signed by a retired one, as Sectigo's", { chain: sectigo, roots: [successor] });
  add("the same with the retired root sent too, as Starfield's", { chain: [...sectigo, retired], roots: [successor] });
  add("the same with the retired root alone trusted", { chain: [...sectigo, retired], roots: [retired] });
  const amazon = [leaf, middle, issueCa("Root", { issuer: successor, keys: root.keys }), crossed];
  add("two cross-signed roots in a row, as Amazon's", { chain: amazon });
  add("the same with the second alone trusted", { chain: amazon, roots: [successor] });
  const transit = issueCa("Transit", { issuer: retired, keys: ecKeys("P-384") });
  const cloudflare = [...below(transit), transit, retired];
  add("a chain that only a retired root vouches for, as Cloudflare's", { chain: cloudflare, roots: [retired] });
  add("the same without that root", { chain: cloudflare, roots: [successor] }, /ends at "Retired"/);
  const weak = issueCa("Weak", { keys: rsaKeys(1024), hash: "sha1" });
  const underWeak = [leaf, middle, issueCa("Root", { issuer: weak, keys: root.keys, hash: "sha1" }), weak];
  add("a root cross-signed by a weak one that is sent too", { chain: underWeak });
  add("the same with the weak one alone trusted", { chain: underWeak, roots: [weak] }, /"Weak" has a 1024-bit key/);
}

/** Each certificate names its issuer as `written`, and the issuers have the name `held`. */
function renamed(held: (role: string) => Buffer, written: (role: string) => Buffer) {
  const top = issueCa(held("Root"));
  const ca = issueCa(held("Middle"), { issuer: { name: written("Root"), keys: top.keys } });
  return { chain: [issueLeaf({ ...ca, name: written("Middle") }, [HOST]), ca], roots: [top] };
}

function addIssuerNames(add) {
  const spelt = (O, type?) => (CN) => nameOf({ O, CN }, type);
  for (const type of ["PrintableString", "IA5String"])
    add(`issuers named in ${type} for UTF8String`, renamed(spelt("Our Unit"), spelt("Our Unit", type)));
  add("issuers named in UTF8String for PrintableString", renamed(spelt("Ours", "PrintableString"), spelt("Ours")));
  for (const type of ["T61String", "BMPString", "UniversalString"])
    add(`issuers with an accent named in ${type}`, renamed(spelt("Café"), spelt("Café", type)));
  add("issuers with a Japanese name in BMPString", renamed(spelt("認証局"), spelt("認証局", "BMPString")));
  add("issuers named in other capitals and spacing", renamed(spelt("Our Unit"), spelt(" OUR  unit ")));
  for (const [title, written] of Object.entries({
    "a space less": spelt("OurCafé"),
    "another accent": spelt("Our Cafè", "BMPString"),
    "a letter more": spelt("Our Cafés"),
    "a part more": (CN) => nameOf({ O: "Our Café", CN, OU: "More" }),
    "a part less": () => nameOf({ O: "Our Café" }),
    "another attribute": (CN) => nameOf({ OU: "Our Café", CN }),
  }))
    add(`issuers named with ${title}`, renamed(spelt("Our Café"), written), /ends at/);
}

export function chainCases(): ChainCase[] {
  const cases: ChainCase[] = [];
  const add = (title, parts, refused?, stricter?) =>
    cases.push({
      title,
      chain: [leaf, middle],
      roots: [root],
      host: HOST,
      versions: VERSIONS,
      ...parts,
      refused,
      stricter,
    });
  const [rsa, otherRsa] = [{ keys: rsaKeys() }, { keys: rsaKeys(2048, "other") }];
  const p384 = (hash = "sha384") => ({ keys: ecKeys("P-384"), hash });

  add("a P-256 chain", {});
  add("a P-384 chain", three(p384(), p384(), p384()));
  add("an RSA chain", three(rsa, { ...otherRsa, hash: "sha384" }, rsa));
  add("RSA, P-384 and P-256 in one chain", three(rsa, p384("sha512"), { hash: "sha256" }));
  add("a hash longer than the curve", three({}, p384("sha384"), { hash: "sha512" }));
  add(
    "a chain signed with RSA-PSS",
    three({ ...rsa, isPss: true }, { ...otherRsa, isPss: true }, { ...rsa, isPss: true }),
  );
  add("an RSA exponent of 3", three({ keys: rsaKeys(2048, "", 3) }));
  add("seven RSA-4096 certificates and 200 names", longRsaChain());
  add("a leaf directly under the root", { chain: [issueLeaf(root, [HOST])] });
  add("a chain that includes its root", { chain: [leaf, middle, root] });
  const { chain: deep } = under({}, {}, {});
  add("a chain out of order", { chain: [deep[0], deep[3], deep[1], deep[2]] });
  add("an unrelated certificate in the chain", { chain: [leaf, issueCa("Stray", { keys: ecKeys("P-521") }), middle] });
  add("dates after 2049", withLeaf({ until: 12_000 }));
  add("a version 1 root that signed itself with SHA-1", three({ ...rsa, hash: "sha1", extensions: undefined }));
  add("the second of two trusted roots", { roots: [issueCa("Other"), root] });
  add("an intermediate that the owner trusts", { chain: [leaf], roots: [middle] });
  const own = issueLeaf(undefined, [HOST]);
  add("a self-signed leaf that the owner trusts", { chain: [own], roots: [own] });

  const old = issueCa("Old Root", { from: -20, until: -10 });
  const crossed = (issuer, options = {}) => issueCa("Root", { issuer, keys: root.keys, ...options });
  add("a root cross-signed by an unknown one", { chain: [leaf, middle, crossed(issueCa("Unknown"))] });
  add("a root cross-signed by an expired one", { chain: [leaf, middle, crossed(old)], roots: [old, root] });
  const elder = issueCa("Elder");
  add("an unknown root cross-signed by a trusted one", { chain: [leaf, middle, crossed(elder)], roots: [elder] });
  const lapsed = issueCa("Middle", { issuer: root, keys: middle.keys, from: -20, until: -10 });
  add("an expired copy of the intermediate before the good one", { chain: [leaf, lapsed, middle] });

  addRetiredRoots(add);
  addIssuerNames(add);

  const impostor = (name, keys = ecKeys()) => ({ name, keys }) as Issued;
  add(
    "a leaf that the intermediate did not sign",
    { chain: [issueLeaf(impostor("Middle"), [HOST]), middle] },
    /"Leaf" was not signed by "Middle"/,
  );
  add(
    "an RSA leaf that the intermediate did not sign",
    three(rsa, rsa, { issuer: impostor("Middle", otherRsa.keys) }),
    /"Leaf" was not signed by "Middle"/,
  );
  add(
    "an intermediate that the root did not sign",
    three({}, { issuer: impostor("Root") }),
    /"Middle" was not signed by "Root"/,
  );
  add("an unknown root", { roots: [issueCa("Other")] }, /ends at "Root", which is not a trusted root/);
  add("an unknown root sent with the chain", { chain: [leaf, middle, root], roots: [elder] }, /ends at "Root"/);
  add("a missing intermediate", { chain: [leaf] }, /ends at "Middle"/);
  add("a self-signed leaf", { chain: [own] }, /ends at "Leaf"/);
  add(
    "a self-signed leaf with the name of a trusted one",
    { chain: [issueLeaf(undefined, [HOST])], roots: [own] },
    /"Leaf" is named as an issuer, but is not a CA/,
  );
  const ring = ecKeys();
  const tangle = Array.from({ length: 13 }, () => issueCa("Ring", { keys: ring }));
  add("certificates that all sign each other", { chain: [issueLeaf(tangle[0], [HOST]), ...tangle] }, /too tangled/);

  add("an issuer that is a leaf", under({ extensions: [notCa(), altNames("other.test")] }), /"CA 0" .* not a CA/);
  add("an issuer with no CA flag", under({ extensions: [keyUsage(0x06)] }), /not a CA/);
  add("a version 1 intermediate", under({ extensions: undefined }), /not a CA/);
  add("a path length that is just enough", under({ extensions: [caFlag(1)] }, { extensions: [caFlag(0)] }));
  add("a path length that is exceeded", under({ extensions: [caFlag(0)] }, {}), /"CA 0" .* path length/);
  add("a root's path length that is exceeded", three({ extensions: [caFlag(0)] }), /"Root" .* path length/);

  add("an expired leaf", withLeaf({ from: -9, until: -1 }), /"Leaf" expired at \d{4}-/);
  add("a leaf that is not valid yet", withLeaf({ from: 1 }), /"Leaf" is not valid before/);
  add("an expired intermediate", { chain: [leaf, lapsed] }, /"Middle" expired/);
  add("an expired root", three({ from: -9, until: -1 }), /"Root" expired/);

  add("a name in capitals", named("API.Example.TEST"));
  add("a host with a trailing dot", { host: `${HOST}.` });
  add("a wildcard", named("*.example.test"));
  add("an address", { ...named("other.test", "192.168.4.9"), host: "192.168.4.9" });
  add("another name", named("other.test"), /is for "other.test", not for "api.example.test"/);
  add("a name that only ends alike", named(`x${HOST}`, "pi.example.test"), /not for/);
  add("a name with a NUL in it", named(`${HOST}\0.evil.test`), /"api.example.test\?.evil.test", not for/);
  add("a wildcard two labels up", { ...named("*.example.test"), host: `v1.${HOST}` }, /not for/);
  add("a wildcard for the bare domain", { ...named("*.example.test"), host: "example.test" }, /not for/);
  add("a wildcard for a top-level domain", { ...named("*.test"), host: "example.test" }, /not for/);
  add("a wildcard that is not the first label", named("api.*.test"), /not for/);
  add("a wildcard for an address", { ...named("*.168.4.9"), host: "192.168.4.9" }, /not for 192.168.4.9/);
  add("another address", { ...named("192.168.4.10"), host: "192.168.4.9" }, /is for 192.168.4.10, not for 192.168.4.9/);
  add(
    "the name on the intermediate alone",
    three({}, { extensions: [caFlag(), altNames(HOST)] }, {}, ["other.test"]),
    /not for/,
  );
  add("a wildcard for part of a label", named("a*.example.test"), /not for/);
  add("the name in the common name alone", withLeaf({ name: HOST, extensions: [notCa()] }), /no host name/);

  add("a leaf signed with SHA-1", withLeaf({ hash: "sha1" }), /"Leaf" is signed with a weak hash/);
  add("an intermediate signed with SHA-1", three(rsa, { hash: "sha1" }), /"Middle" is signed with a weak hash/);
  add("a leaf signed with MD5", three({}, rsa, { hash: "md5" }), /"Leaf" is signed with a weak hash/);
  add("a leaf with a 1024-bit key", withLeaf({ keys: rsaKeys(1024) }), /"Leaf" has a 1024-bit key/);
  const pinned = (...chain) => ({ chain, roots: [], pin: sha256Of(chain[0]) });
  for (const [title, keys, cause] of refusedKeys()) {
    add(`a root with ${title}`, three({ keys }), new RegExp(`"Root" ${cause}`));
    add(`an intermediate with ${title}`, three({}, { keys }), new RegExp(`"Middle" ${cause}`));
    // A server cannot shake hands with a key on a curve that the client did not offer.
    if (keys.publicKey.asymmetricKeyType !== "rsa") continue;
    const alone = issueLeaf(undefined, [HOST], { keys });
    const refusal = new RegExp(`"Leaf" ${cause}`);
    const { modulusLength: bits } = keys.publicKey.asymmetricKeyDetails;
    // TLS 1.3 signs with RSA-PSS, for which 512 bits are too few.
    const versions = bits > 512 ? VERSIONS : VERSIONS.slice(0, 1);
    const isEnoughForPin = bits >= 1024 && bits < 2048;
    add(`a trusted self-signed leaf with ${title}`, { chain: [alone], roots: [alone], versions }, refusal);
    add(`a pinned certificate with ${title}`, { ...pinned(alone), versions }, isEnoughForPin ? undefined : refusal);
  }
  add("an RSA exponent of 64 bits", three({ keys: rsaKeysWithExponent(2n ** 64n - 59n) }));
  add("a P-521 intermediate", three({}, { keys: ecKeys("P-521") }));

  const leafWith = (...more) => withLeaf({ extensions: [altNames(HOST), ...more] });
  add("an unknown extension", leafWith(unknown(false)));
  add("an unknown critical extension on the leaf", leafWith(unknown(true)), /critical extension/);
  add("an unknown critical extension on a CA", under({ extensions: [caFlag(), unknown(true)] }), /critical extension/);
  const strays = [
    issueCa("Stray", { extensions: [caFlag(), unknown(true)] }),
    issueCa("Edwards", { issuer: root, keys: generateKeyPairSync("ed25519") }),
  ];
  add("unrelated certificates that cannot be read", { chain: [leaf, ...strays, middle] });
  add("a leaf for clients only", leafWith(purposes("client")), /"Leaf" is not meant for TLS servers/);
  add("a CA for clients only", under({ extensions: [caFlag(), purposes("client")] }), /"CA 0" is not meant for TLS/);
  add(
    "a CA that may not sign certificates",
    under({ extensions: [caFlag(), keyUsage(0x80)] }),
    /"CA 0" has a key usage/,
  );
  add(
    "an RSA leaf that may not sign",
    withLeaf({ ...rsa, extensions: [altNames(HOST), keyUsage(0x20)] }),
    /"Leaf" has a key usage/,
  );

  const forbidden = /may not issue certificates for/;
  add("a permitted name", under(constrained(["other.test", "example.test"], ["www.example.test"])));
  add("a name that is not permitted", under(constrained(["other.test", "ample.test"])), forbidden);
  add("an excluded name", under(constrained([], [".example.test"])), forbidden);
  add("a root's name constraint", three(constrained(["other.test"], [], true)), forbidden);
  add("a name that a root's critical constraint permits", three(constrained([HOST], [], true)));
  const strict = under(constrained([HOST], [], true));
  add("a name that an intermediate's critical constraint permits", strict);
  add("the same intermediate, trusted and not sent", { chain: strict.chain.slice(0, 1), roots: strict.chain.slice(1) });
  add("a name that an intermediate's critical constraint forbids", under(constrained([], [HOST], true)), forbidden);
  const withRoot = ({ chain, roots }) => ({ chain: [...chain, ...roots], roots });
  add("a sent root whose critical constraint permits the name", withRoot(three(constrained([HOST], [], true))));
  add(
    "a sent root whose critical constraint forbids it",
    withRoot(three(constrained(["a.test"], [], true))),
    forbidden,
  );
  const bound = three(constrained(["a.test"], [], true));
  const unbound = issueCa("Root", { keys: bound.roots[0].keys });
  add("a sent copy of the root without its constraint", { ...bound, chain: [...bound.chain, unbound] }, forbidden);
  add(
    "a second name that is not permitted",
    three({}, constrained([HOST]), {}, [HOST, "other.test"]),
    /for "other.test"/,
  );
  add(
    "a wildcard over an excluded name",
    three({}, constrained([], [HOST]), {}, ["*.example.test"]),
    forbidden,
    "the host itself is excluded",
  );
  const address = (range) => ({ ...three({}, constrained([range]), {}, ["192.168.4.9"]), host: "192.168.4.9" });
  add("a permitted address", address("192.168.0.0/255.255.0.0"));
  add("an address that is not permitted", address("10.0.0.0/255.0.0.0"), forbidden);
  add("a permitted organisation", three({}, constrained(["directory:Ours"]), { name: "Ours/Leaf" }));
  add(
    "an organisation that is not permitted",
    three({}, constrained(["directory:Ours"]), { name: "Theirs/Leaf" }),
    forbidden,
  );
  const respelt = { name: nameOf({ O: "OURS", CN: "Leaf" }, "PrintableString") };
  add("a permitted organisation in another string type", three({}, constrained(["directory:Ours"]), respelt));
  add(
    "an excluded organisation in another string type",
    three({}, constrained([], ["directory:Ours"]), respelt),
    forbidden,
  );

  const bridge = issueLeaf(undefined, [], { name: "Bridge", extensions: undefined, from: -20, until: -10 });
  add("a self-signed certificate with no name", { chain: [bridge] }, new RegExp(`no host name.* ${sha256Of(bridge)}`));
  add("a pinned certificate with no name, chain or good dates", pinned(bridge));
  add("a pinned certificate for an address", { ...pinned(bridge), host: "192.168.4.9" });
  add("a pinned leaf with its chain", pinned(leaf, middle));
  add(
    "a pinned certificate with SHA-1 and a 1024-bit key",
    pinned(issueLeaf(undefined, [], { keys: rsaKeys(1024), hash: "sha1" })),
  );
  const unpinned = new RegExp(`"Leaf" is not the one that is pinned.* ${sha256Of(leaf)}`);
  add("a good chain for a host with another pin", { pin: sha256Of(bridge) }, unpinned);
  add("a pin on the intermediate", { pin: sha256Of(middle) }, unpinned);
  return cases;
}
