/** Each name is followed by its character, the most frequent first. Fixed-width spaces are read as plain ones. */
const NAMED =
  "&amp;&&nbsp; &quot;\"&lt;<&gt;>&apos;'&rsquo;’&lsquo;‘&ldquo;“&rdquo;”&mdash;—&ndash;–&hellip;…&AElig;Æ&Aacute;Á" +
  "&Acirc;Â&Agrave;À&Alpha;Α&Aring;Å&Atilde;Ã&Auml;Ä&Beta;Β&Ccedil;Ç&Chi;Χ&Dagger;‡&Delta;Δ&ETH;Ð&Eacute;É&Ecirc;Ê" +
  "&Egrave;È&Epsilon;Ε&Eta;Η&Euml;Ë&Gamma;Γ&Iacute;Í&Icirc;Î&Igrave;Ì&Iota;Ι&Iuml;Ï&Kappa;Κ&Lambda;Λ&Mu;Μ&Ntilde;Ñ" +
  "&Nu;Ν&OElig;Œ&Oacute;Ó&Ocirc;Ô&Ograve;Ò&Omega;Ω&Omicron;Ο&Oslash;Ø&Otilde;Õ&Ouml;Ö&Phi;Φ&Pi;Π&Prime;″&Psi;Ψ" +
  "&Rho;Ρ&Scaron;Š&Sigma;Σ&THORN;Þ&Tau;Τ&Theta;Θ&Uacute;Ú&Ucirc;Û&Ugrave;Ù&Upsilon;Υ&Uuml;Ü&Xi;Ξ&Yacute;Ý&Yuml;Ÿ" +
  "&Zeta;Ζ&aacute;á&acirc;â&acute;´&aelig;æ&agrave;à&alpha;α&and;∧&ang;∠&aring;å&asymp;≈&atilde;ã&auml;ä&bdquo;„" +
  "&beta;β&brvbar;¦&bull;•&cap;∩&ccedil;ç&cedil;¸&cent;¢&chi;χ&circ;ˆ&clubs;♣&cong;≅&copy;©&cup;∪&curren;¤&dArr;⇓" +
  "&dagger;†&darr;↓&deg;°&delta;δ&diams;♦&divide;÷&eacute;é&ecirc;ê&egrave;è&empty;∅&emsp; &ensp; &epsilon;ε" +
  "&equiv;≡&eta;η&eth;ð&euml;ë&euro;€&exist;∃&fnof;ƒ&forall;∀&frac12;½&frac14;¼&frac34;¾&frasl;⁄&gamma;γ&ge;≥" +
  "&hArr;⇔&harr;↔&hearts;♥&iacute;í&icirc;î&iexcl;¡&igrave;ì&infin;∞&int;∫&iota;ι&iquest;¿&isin;∈&iuml;ï&kappa;κ" +
  "&lArr;⇐&lambda;λ&lang;⟨&laquo;«&larr;←&le;≤&lowast;∗&loz;◊&lrm;\u200e&lsaquo;‹&macr;¯&micro;µ&middot;·&minus;−" +
  "&mu;μ&nabla;∇&ne;≠&ni;∋&not;¬&notin;∉&ntilde;ñ&nu;ν&oacute;ó&ocirc;ô&oelig;œ&ograve;ò&omega;ω&omicron;ο&oplus;⊕" +
  "&or;∨&ordf;ª&ordm;º&oslash;ø&otilde;õ&otimes;⊗&ouml;ö&para;¶&part;∂&permil;‰&perp;⊥&phi;φ&pi;π&plusmn;±&pound;£" +
  "&prime;′&prod;∏&prop;∝&psi;ψ&rArr;⇒&radic;√&rang;⟩&raquo;»&rarr;→&reg;®&rho;ρ&rlm;\u200f&rsaquo;›&sbquo;‚" +
  "&scaron;š&sdot;⋅&sect;§&shy;\u00ad&sigma;σ&sigmaf;ς&sim;∼&spades;♠&sub;⊂&sube;⊆&sum;∑&sup;⊃&sup1;¹&sup2;²&sup3;³" +
  "&supe;⊇&szlig;ß&tau;τ&there4;∴&theta;θ&thinsp; &thorn;þ&tilde;˜&times;×&trade;™&uArr;⇑&uacute;ú&uarr;↑&ucirc;û" +
  "&ugrave;ù&uml;¨&upsilon;υ&uuml;ü&xi;ξ&yacute;ý&yen;¥&yuml;ÿ&zeta;ζ&zwj;\u200d&zwnj;\u200c&AMP;&&LT;<&GT;>" +
  '&QUOT;"&COPY;©&REG;®&check;✓&cross;✗&star;☆&starf;★&phone;☎&hyphen;‐&dash;‐&num;#&dollar;$&percnt;%&lpar;(' +
  "&rpar;)&ast;*&plus;+&comma;,&period;.&sol;/&colon;:&semi;;&equals;=&quest;?&excl;!&commat;@&lsqb;[&rsqb;]" +
  "&lbrack;[&rbrack;]&bsol;\\&lowbar;_&grave;`&lcub;{&rcub;}&lbrace;{&rbrace;}&vert;|&Zcaron;Ž&zcaron;ž&Ccaron;Č" +
  "&ccaron;č&Rcaron;Ř&rcaron;ř&ecaron;ě&Lstrok;Ł&lstrok;ł&aogon;ą&eogon;ę&cacute;ć&nacute;ń&sacute;ś&zacute;ź" +
  "&zdot;ż&gbreve;ğ&scedil;ş&imath;ı&odblac;ő&udblac;ű&numero;№&approx;≈&leq;≤&geq;≥";

/** What browsers make of the numbers 128 to 159. */
const WINDOWS_1252 = "€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";

export const MAX_ENTITY = 32;

export function decodeEntities(text: string): string {
  let decoded = "";
  for (let at = text.indexOf("&"); at >= 0; at = text.indexOf("&")) {
    const ahead = text.slice(at + 1, at + MAX_ENTITY);
    let length = ahead.indexOf(";") + 1;
    let character = length > 1 ? lookUp(ahead.slice(0, length - 1)) : undefined;
    if (character === undefined) {
      length = nameLength(ahead);
      character = withoutSemicolon(ahead.slice(0, length), ahead[length]);
    }
    decoded += text.slice(0, at) + (character ?? "&");
    text = text.slice(at + 1 + (character === undefined ? 0 : length));
  }
  return decoded ? decoded + text : text;
}

function lookUp(name: string): string | undefined {
  if (name[0] === "#") return nameLength(name) === name.length ? numbered(Number(`0${name.slice(1)}`)) : undefined;
  const at = !name || name.includes("&") ? -1 : NAMED.indexOf(`&${name};`);
  return at < 0 ? undefined : NAMED[at + name.length + 2];
}

/** Old pages leave the semicolon off numbers and Latin-1 names, but `&copy=1` is part of a query. */
function withoutSemicolon(name: string, next: string | undefined): string | undefined {
  if (name[0] === "#") return lookUp(name);
  const character = next === "=" ? undefined : lookUp(name);
  return character && (character >= "\xa0" ? character <= "\xff" : ' &<>"'.includes(character)) ? character : undefined;
}

/** How much of the text is a name or a number; 0 for a `#` without digits. */
function nameLength(text: string): number {
  const lower = text.toLowerCase();
  const start = lower.startsWith("#x") ? 2 : lower[0] === "#" ? 1 : 0;
  const lastLetter = start === 0 ? "z" : start === 2 ? "f" : "";
  let end = start;
  for (let c = lower[end]; (c >= "0" && c <= "9") || (c >= "a" && c <= lastLetter);) c = lower[++end];
  return end > start ? end : 0;
}

function numbered(code: number): string {
  if (code === 9 || code === 10) return String.fromCharCode(code);
  if (code === 12 || code === 13 || code === 0xa0) return " ";
  if (code >= 0x80 && code < 0xa0) return WINDOWS_1252[code - 0x80];
  const invalid = code < 32 || code === 127 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff);
  return invalid ? "\ufffd" : String.fromCodePoint(code);
}
