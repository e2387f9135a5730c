/** The last ones hold what looks like escapes. */
const SECRETS = ["Zq7/mK2x9Lp4+Rt&v=", "87654321", "next line", "-_.~!*-_.~", "%25a\\u0041&amp;", "a<b>c\\\\n\\"];

export const env = { SECRETS: `\n${SECRETS.join("\n")}\n` };
export const maxLength = 300;
export const samples = SECRETS.flatMap((secret) => [
  `{"a":${JSON.stringify(JSON.stringify(secret))},"b":"${encodeURIComponent(secret)}"}\n`,
  ["", "a", "ab"].map((lead) => btoa(lead + secret).replace(/.{7}/, "$&\\n")).join(" "),
  secret.replace(/[^q]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`),
  secret.toUpperCase().replace(/(.)(.)/g, (_, a, b) => `&#${a.charCodeAt(0)};<i>${b}\0`),
]);
