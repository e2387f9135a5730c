// Writes tls-sample.json: a chain that holds for 25 years. Seeds replay only while that file stays the same.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { altNames, caFlag, issueCa, issueLeaf, keyUsage, nameConstraints, rsaKeys } from "../support/certificates";

const common = { keys: rsaKeys(), from: -3000, until: 25 * 365 };
const constrained = (critical) => ({
  ...common,
  extensions: [
    caFlag(1),
    keyUsage(0x06),
    nameConstraints(["a.test", "10.0.0.0/255.0.0.0"], ["x.a.test", "directory:Other"], critical),
    altNames("ca.a.test"),
  ],
});
const root = issueCa("Root", constrained(true));
const middle = issueCa("Unit/Middle", { issuer: root, ...constrained(false) });
const leaf = issueLeaf(middle, ["*.a.test", "10.0.0.1", "a.test"], common);
const sample = [leaf, middle, root].map((it) => it.der.toString("base64"));
writeFileSync(join(__dirname, "tls-sample.json"), `${JSON.stringify(sample, undefined, 2)}\n`);
