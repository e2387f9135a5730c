// Written by `npm run tables`. Do not edit.

/** By a name's first letter: each name, its semicolon and its characters, between spaces. */
export const ENTITIES: ReadonlyMap<string, string> = Object.freeze(
  new Map([
    [
      "A",
      " Aacute;Á Abreve;Ă Acirc;Â Acy;А AElig;Æ Afr;𝔄 Agrave;À Alpha;Α Amacr;Ā AMP;& And;⩓ Aogon;Ą Aopf;𝔸 ApplyFunction;\u{2061} Aring;Å Ascr;𝒜 Assign;≔ Atilde;Ã Auml;Ä ",
    ],
    [
      "a",
      " aacute;á abreve;ă ac;∾ acd;∿ acE;∾\u{333} acirc;â acute;´ acy;а aelig;æ af;\u{2061} afr;𝔞 agrave;à alefsym;ℵ aleph;ℵ alpha;α amacr;ā amalg;⨿ amp;& and;∧ andand;⩕ andd;⩜ andslope;⩘ andv;⩚ ang;∠ ange;⦤ angle;∠ angmsd;∡ angmsdaa;⦨ angmsdab;⦩ angmsdac;⦪ angmsdad;⦫ angmsdae;⦬ angmsdaf;⦭ angmsdag;⦮ angmsdah;⦯ angrt;∟ angrtvb;⊾ angrtvbd;⦝ angsph;∢ angst;Å angzarr;⍼ aogon;ą aopf;𝕒 ap;≈ apacir;⩯ apE;⩰ ape;≊ apid;≋ apos;' approx;≈ approxeq;≊ aring;å ascr;𝒶 ast;* asymp;≈ asympeq;≍ atilde;ã auml;ä awconint;∳ awint;⨑ ",
    ],
    [
      "b",
      " backcong;≌ backepsilon;϶ backprime;‵ backsim;∽ backsimeq;⋍ barvee;⊽ barwed;⌅ barwedge;⌅ bbrk;⎵ bbrktbrk;⎶ bcong;≌ bcy;б bdquo;„ becaus;∵ because;∵ bemptyv;⦰ bepsi;϶ bernou;ℬ beta;β beth;ℶ between;≬ bfr;𝔟 bigcap;⋂ bigcirc;◯ bigcup;⋃ bigodot;⨀ bigoplus;⨁ bigotimes;⨂ bigsqcup;⨆ bigstar;★ bigtriangledown;▽ bigtriangleup;△ biguplus;⨄ bigvee;⋁ bigwedge;⋀ bkarow;⤍ blacklozenge;⧫ blacksquare;▪ blacktriangle;▴ blacktriangledown;▾ blacktriangleleft;◂ blacktriangleright;▸ blank;␣ blk12;▒ blk14;░ blk34;▓ block;█ bne;=\u{20e5} bnequiv;≡\u{20e5} bNot;⫭ bnot;⌐ bopf;𝕓 bot;⊥ bottom;⊥ bowtie;⋈ boxbox;⧉ boxDL;╗ boxDl;╖ boxdL;╕ boxdl;┐ boxDR;╔ boxDr;╓ boxdR;╒ boxdr;┌ boxH;═ boxh;─ boxHD;╦ boxHd;╤ boxhD;╥ boxhd;┬ boxHU;╩ boxHu;╧ boxhU;╨ boxhu;┴ boxminus;⊟ boxplus;⊞ boxtimes;⊠ boxUL;╝ boxUl;╜ boxuL;╛ boxul;┘ boxUR;╚ boxUr;╙ boxuR;╘ boxur;└ boxV;║ boxv;│ boxVH;╬ boxVh;╫ boxvH;╪ boxvh;┼ boxVL;╣ boxVl;╢ boxvL;╡ boxvl;┤ boxVR;╠ boxVr;╟ boxvR;╞ boxvr;├ bprime;‵ breve;˘ brvbar;¦ bscr;𝒷 bsemi;⁏ bsim;∽ bsime;⋍ bsol;\\ bsolb;⧅ bsolhsub;⟈ bull;• bullet;• bump;≎ bumpE;⪮ bumpe;≏ bumpeq;≏ ",
    ],
    ["B", " Backslash;∖ Barv;⫧ Barwed;⌆ Bcy;Б Because;∵ Bernoullis;ℬ Beta;Β Bfr;𝔅 Bopf;𝔹 Breve;˘ Bscr;ℬ Bumpeq;≎ "],
    [
      "C",
      " Cacute;Ć Cap;⋒ CapitalDifferentialD;ⅅ Cayleys;ℭ Ccaron;Č Ccedil;Ç Ccirc;Ĉ Cconint;∰ Cdot;Ċ Cedilla;¸ CenterDot;· Cfr;ℭ CHcy;Ч Chi;Χ CircleDot;⊙ CircleMinus;⊖ CirclePlus;⊕ CircleTimes;⊗ ClockwiseContourIntegral;∲ CloseCurlyDoubleQuote;” CloseCurlyQuote;’ Colon;∷ Colone;⩴ Congruent;≡ Conint;∯ ContourIntegral;∮ Copf;ℂ Coproduct;∐ COPY;© CounterClockwiseContourIntegral;∳ Cross;⨯ Cscr;𝒞 Cup;⋓ CupCap;≍ ",
    ],
    [
      "c",
      " cacute;ć cap;∩ capand;⩄ capbrcup;⩉ capcap;⩋ capcup;⩇ capdot;⩀ caps;∩\u{fe00} caret;⁁ caron;ˇ ccaps;⩍ ccaron;č ccedil;ç ccirc;ĉ ccups;⩌ ccupssm;⩐ cdot;ċ cedil;¸ cemptyv;⦲ cent;¢ centerdot;· cfr;𝔠 chcy;ч check;✓ checkmark;✓ chi;χ cir;○ circ;ˆ circeq;≗ circlearrowleft;↺ circlearrowright;↻ circledast;⊛ circledcirc;⊚ circleddash;⊝ circledR;® circledS;Ⓢ cirE;⧃ cire;≗ cirfnint;⨐ cirmid;⫯ cirscir;⧂ clubs;♣ clubsuit;♣ colon;: colone;≔ coloneq;≔ comma;, commat;@ comp;∁ compfn;∘ complement;∁ complexes;ℂ cong;≅ congdot;⩭ conint;∮ copf;𝕔 coprod;∐ copy;© copysr;℗ crarr;↵ cross;✗ cscr;𝒸 csub;⫏ csube;⫑ csup;⫐ csupe;⫒ ctdot;⋯ cudarrl;⤸ cudarrr;⤵ cuepr;⋞ cuesc;⋟ cularr;↶ cularrp;⤽ cup;∪ cupbrcap;⩈ cupcap;⩆ cupcup;⩊ cupdot;⊍ cupor;⩅ cups;∪\u{fe00} curarr;↷ curarrm;⤼ curlyeqprec;⋞ curlyeqsucc;⋟ curlyvee;⋎ curlywedge;⋏ curren;¤ curvearrowleft;↶ curvearrowright;↷ cuvee;⋎ cuwed;⋏ cwconint;∲ cwint;∱ cylcty;⌭ ",
    ],
    [
      "D",
      " Dagger;‡ Darr;↡ Dashv;⫤ Dcaron;Ď Dcy;Д DD;ⅅ DDotrahd;⤑ Del;∇ Delta;Δ Dfr;𝔇 DiacriticalAcute;´ DiacriticalDot;˙ DiacriticalDoubleAcute;˝ DiacriticalGrave;` DiacriticalTilde;˜ Diamond;⋄ DifferentialD;ⅆ DJcy;Ђ Dopf;𝔻 Dot;¨ DotDot;\u{20dc} DotEqual;≐ DoubleContourIntegral;∯ DoubleDot;¨ DoubleDownArrow;⇓ DoubleLeftArrow;⇐ DoubleLeftRightArrow;⇔ DoubleLeftTee;⫤ DoubleLongLeftArrow;⟸ DoubleLongLeftRightArrow;⟺ DoubleLongRightArrow;⟹ DoubleRightArrow;⇒ DoubleRightTee;⊨ DoubleUpArrow;⇑ DoubleUpDownArrow;⇕ DoubleVerticalBar;∥ DownArrow;↓ Downarrow;⇓ DownArrowBar;⤓ DownArrowUpArrow;⇵ DownBreve;\u{311} DownLeftRightVector;⥐ DownLeftTeeVector;⥞ DownLeftVector;↽ DownLeftVectorBar;⥖ DownRightTeeVector;⥟ DownRightVector;⇁ DownRightVectorBar;⥗ DownTee;⊤ DownTeeArrow;↧ Dscr;𝒟 DScy;Ѕ Dstrok;Đ DZcy;Џ ",
    ],
    [
      "d",
      " dagger;† daleth;ℸ dArr;⇓ darr;↓ dash;‐ dashv;⊣ dbkarow;⤏ dblac;˝ dcaron;ď dcy;д dd;ⅆ ddagger;‡ ddarr;⇊ ddotseq;⩷ deg;° delta;δ demptyv;⦱ dfisht;⥿ dfr;𝔡 dHar;⥥ dharl;⇃ dharr;⇂ diam;⋄ diamond;⋄ diamondsuit;♦ diams;♦ die;¨ digamma;ϝ disin;⋲ div;÷ divide;÷ divideontimes;⋇ divonx;⋇ djcy;ђ dlcorn;⌞ dlcrop;⌍ dollar;$ dopf;𝕕 dot;˙ doteq;≐ doteqdot;≑ dotminus;∸ dotplus;∔ dotsquare;⊡ doublebarwedge;⌆ downarrow;↓ downdownarrows;⇊ downharpoonleft;⇃ downharpoonright;⇂ drbkarow;⤐ drcorn;⌟ drcrop;⌌ dscr;𝒹 dscy;ѕ dsol;⧶ dstrok;đ dtdot;⋱ dtri;▿ dtrif;▾ duarr;⇵ duhar;⥯ dwangle;⦦ dzcy;џ dzigrarr;⟿ ",
    ],
    [
      "E",
      " Eacute;É Ecaron;Ě Ecirc;Ê Ecy;Э Edot;Ė Efr;𝔈 Egrave;È Element;∈ Emacr;Ē EmptySmallSquare;◻ EmptyVerySmallSquare;▫ ENG;Ŋ Eogon;Ę Eopf;𝔼 Epsilon;Ε Equal;⩵ EqualTilde;≂ Equilibrium;⇌ Escr;ℰ Esim;⩳ Eta;Η ETH;Ð Euml;Ë Exists;∃ ExponentialE;ⅇ ",
    ],
    [
      "e",
      " eacute;é easter;⩮ ecaron;ě ecir;≖ ecirc;ê ecolon;≕ ecy;э eDDot;⩷ eDot;≑ edot;ė ee;ⅇ efDot;≒ efr;𝔢 eg;⪚ egrave;è egs;⪖ egsdot;⪘ el;⪙ elinters;⏧ ell;ℓ els;⪕ elsdot;⪗ emacr;ē empty;∅ emptyset;∅ emptyv;∅ emsp13;\u{2004} emsp14;\u{2005} emsp;\u{2003} eng;ŋ ensp;\u{2002} eogon;ę eopf;𝕖 epar;⋕ eparsl;⧣ eplus;⩱ epsi;ε epsilon;ε epsiv;ϵ eqcirc;≖ eqcolon;≕ eqsim;≂ eqslantgtr;⪖ eqslantless;⪕ equals;= equest;≟ equiv;≡ equivDD;⩸ eqvparsl;⧥ erarr;⥱ erDot;≓ escr;ℯ esdot;≐ esim;≂ eta;η eth;ð euml;ë euro;€ excl;! exist;∃ expectation;ℰ exponentiale;ⅇ ",
    ],
    [
      "f",
      " fallingdotseq;≒ fcy;ф female;♀ ffilig;ﬃ fflig;ﬀ ffllig;ﬄ ffr;𝔣 filig;ﬁ fjlig;fj flat;♭ fllig;ﬂ fltns;▱ fnof;ƒ fopf;𝕗 forall;∀ fork;⋔ forkv;⫙ fpartint;⨍ frac12;½ frac13;⅓ frac14;¼ frac15;⅕ frac16;⅙ frac18;⅛ frac23;⅔ frac25;⅖ frac34;¾ frac35;⅗ frac38;⅜ frac45;⅘ frac56;⅚ frac58;⅝ frac78;⅞ frasl;⁄ frown;⌢ fscr;𝒻 ",
    ],
    ["F", " Fcy;Ф Ffr;𝔉 FilledSmallSquare;◼ FilledVerySmallSquare;▪ Fopf;𝔽 ForAll;∀ Fouriertrf;ℱ Fscr;ℱ "],
    [
      "g",
      " gacute;ǵ gamma;γ gammad;ϝ gap;⪆ gbreve;ğ gcirc;ĝ gcy;г gdot;ġ gE;≧ ge;≥ gEl;⪌ gel;⋛ geq;≥ geqq;≧ geqslant;⩾ ges;⩾ gescc;⪩ gesdot;⪀ gesdoto;⪂ gesdotol;⪄ gesl;⋛\u{fe00} gesles;⪔ gfr;𝔤 gg;≫ ggg;⋙ gimel;ℷ gjcy;ѓ gl;≷ gla;⪥ glE;⪒ glj;⪤ gnap;⪊ gnapprox;⪊ gnE;≩ gne;⪈ gneq;⪈ gneqq;≩ gnsim;⋧ gopf;𝕘 grave;` gscr;ℊ gsim;≳ gsime;⪎ gsiml;⪐ gt;> gtcc;⪧ gtcir;⩺ gtdot;⋗ gtlPar;⦕ gtquest;⩼ gtrapprox;⪆ gtrarr;⥸ gtrdot;⋗ gtreqless;⋛ gtreqqless;⪌ gtrless;≷ gtrsim;≳ gvertneqq;≩\u{fe00} gvnE;≩\u{fe00} ",
    ],
    [
      "G",
      " Gamma;Γ Gammad;Ϝ Gbreve;Ğ Gcedil;Ģ Gcirc;Ĝ Gcy;Г Gdot;Ġ Gfr;𝔊 Gg;⋙ GJcy;Ѓ Gopf;𝔾 GreaterEqual;≥ GreaterEqualLess;⋛ GreaterFullEqual;≧ GreaterGreater;⪢ GreaterLess;≷ GreaterSlantEqual;⩾ GreaterTilde;≳ Gscr;𝒢 GT;> Gt;≫ ",
    ],
    [
      "H",
      " Hacek;ˇ HARDcy;Ъ Hat;^ Hcirc;Ĥ Hfr;ℌ HilbertSpace;ℋ Hopf;ℍ HorizontalLine;─ Hscr;ℋ Hstrok;Ħ HumpDownHump;≎ HumpEqual;≏ ",
    ],
    [
      "h",
      " hairsp;\u{200a} half;½ hamilt;ℋ hardcy;ъ hArr;⇔ harr;↔ harrcir;⥈ harrw;↭ hbar;ℏ hcirc;ĥ hearts;♥ heartsuit;♥ hellip;… hercon;⊹ hfr;𝔥 hksearow;⤥ hkswarow;⤦ hoarr;⇿ homtht;∻ hookleftarrow;↩ hookrightarrow;↪ hopf;𝕙 horbar;― hscr;𝒽 hslash;ℏ hstrok;ħ hybull;⁃ hyphen;‐ ",
    ],
    [
      "I",
      " Iacute;Í Icirc;Î Icy;И Idot;İ IEcy;Е Ifr;ℑ Igrave;Ì IJlig;Ĳ Im;ℑ Imacr;Ī ImaginaryI;ⅈ Implies;⇒ Int;∬ Integral;∫ Intersection;⋂ InvisibleComma;\u{2063} InvisibleTimes;\u{2062} IOcy;Ё Iogon;Į Iopf;𝕀 Iota;Ι Iscr;ℐ Itilde;Ĩ Iukcy;І Iuml;Ï ",
    ],
    [
      "i",
      " iacute;í ic;\u{2063} icirc;î icy;и iecy;е iexcl;¡ iff;⇔ ifr;𝔦 igrave;ì ii;ⅈ iiiint;⨌ iiint;∭ iinfin;⧜ iiota;℩ ijlig;ĳ imacr;ī image;ℑ imagline;ℐ imagpart;ℑ imath;ı imof;⊷ imped;Ƶ in;∈ incare;℅ infin;∞ infintie;⧝ inodot;ı int;∫ intcal;⊺ integers;ℤ intercal;⊺ intlarhk;⨗ intprod;⨼ iocy;ё iogon;į iopf;𝕚 iota;ι iprod;⨼ iquest;¿ iscr;𝒾 isin;∈ isindot;⋵ isinE;⋹ isins;⋴ isinsv;⋳ isinv;∈ it;\u{2062} itilde;ĩ iukcy;і iuml;ï ",
    ],
    ["J", " Jcirc;Ĵ Jcy;Й Jfr;𝔍 Jopf;𝕁 Jscr;𝒥 Jsercy;Ј Jukcy;Є "],
    ["j", " jcirc;ĵ jcy;й jfr;𝔧 jmath;ȷ jopf;𝕛 jscr;𝒿 jsercy;ј jukcy;є "],
    ["K", " Kappa;Κ Kcedil;Ķ Kcy;К Kfr;𝔎 KHcy;Х KJcy;Ќ Kopf;𝕂 Kscr;𝒦 "],
    ["k", " kappa;κ kappav;ϰ kcedil;ķ kcy;к kfr;𝔨 kgreen;ĸ khcy;х kjcy;ќ kopf;𝕜 kscr;𝓀 "],
    [
      "l",
      " lAarr;⇚ lacute;ĺ laemptyv;⦴ lagran;ℒ lambda;λ lang;⟨ langd;⦑ langle;⟨ lap;⪅ laquo;« lArr;⇐ larr;← larrb;⇤ larrbfs;⤟ larrfs;⤝ larrhk;↩ larrlp;↫ larrpl;⤹ larrsim;⥳ larrtl;↢ lat;⪫ lAtail;⤛ latail;⤙ late;⪭ lates;⪭\u{fe00} lBarr;⤎ lbarr;⤌ lbbrk;❲ lbrace;{ lbrack;[ lbrke;⦋ lbrksld;⦏ lbrkslu;⦍ lcaron;ľ lcedil;ļ lceil;⌈ lcub;{ lcy;л ldca;⤶ ldquo;“ ldquor;„ ldrdhar;⥧ ldrushar;⥋ ldsh;↲ lE;≦ le;≤ leftarrow;← leftarrowtail;↢ leftharpoondown;↽ leftharpoonup;↼ leftleftarrows;⇇ leftrightarrow;↔ leftrightarrows;⇆ leftrightharpoons;⇋ leftrightsquigarrow;↭ leftthreetimes;⋋ lEg;⪋ leg;⋚ leq;≤ leqq;≦ leqslant;⩽ les;⩽ lescc;⪨ lesdot;⩿ lesdoto;⪁ lesdotor;⪃ lesg;⋚\u{fe00} lesges;⪓ lessapprox;⪅ lessdot;⋖ lesseqgtr;⋚ lesseqqgtr;⪋ lessgtr;≶ lesssim;≲ lfisht;⥼ lfloor;⌊ lfr;𝔩 lg;≶ lgE;⪑ lHar;⥢ lhard;↽ lharu;↼ lharul;⥪ lhblk;▄ ljcy;љ ll;≪ llarr;⇇ llcorner;⌞ llhard;⥫ lltri;◺ lmidot;ŀ lmoust;⎰ lmoustache;⎰ lnap;⪉ lnapprox;⪉ lnE;≨ lne;⪇ lneq;⪇ lneqq;≨ lnsim;⋦ loang;⟬ loarr;⇽ lobrk;⟦ longleftarrow;⟵ longleftrightarrow;⟷ longmapsto;⟼ longrightarrow;⟶ looparrowleft;↫ looparrowright;↬ lopar;⦅ lopf;𝕝 loplus;⨭ lotimes;⨴ lowast;∗ lowbar;_ loz;◊ lozenge;◊ lozf;⧫ lpar;( lparlt;⦓ lrarr;⇆ lrcorner;⌟ lrhar;⇋ lrhard;⥭ lrm;\u{200e} lrtri;⊿ lsaquo;‹ lscr;𝓁 lsh;↰ lsim;≲ lsime;⪍ lsimg;⪏ lsqb;[ lsquo;‘ lsquor;‚ lstrok;ł lt;< ltcc;⪦ ltcir;⩹ ltdot;⋖ lthree;⋋ ltimes;⋉ ltlarr;⥶ ltquest;⩻ ltri;◃ ltrie;⊴ ltrif;◂ ltrPar;⦖ lurdshar;⥊ luruhar;⥦ lvertneqq;≨\u{fe00} lvnE;≨\u{fe00} ",
    ],
    [
      "L",
      " Lacute;Ĺ Lambda;Λ Lang;⟪ Laplacetrf;ℒ Larr;↞ Lcaron;Ľ Lcedil;Ļ Lcy;Л LeftAngleBracket;⟨ LeftArrow;← Leftarrow;⇐ LeftArrowBar;⇤ LeftArrowRightArrow;⇆ LeftCeiling;⌈ LeftDoubleBracket;⟦ LeftDownTeeVector;⥡ LeftDownVector;⇃ LeftDownVectorBar;⥙ LeftFloor;⌊ LeftRightArrow;↔ Leftrightarrow;⇔ LeftRightVector;⥎ LeftTee;⊣ LeftTeeArrow;↤ LeftTeeVector;⥚ LeftTriangle;⊲ LeftTriangleBar;⧏ LeftTriangleEqual;⊴ LeftUpDownVector;⥑ LeftUpTeeVector;⥠ LeftUpVector;↿ LeftUpVectorBar;⥘ LeftVector;↼ LeftVectorBar;⥒ LessEqualGreater;⋚ LessFullEqual;≦ LessGreater;≶ LessLess;⪡ LessSlantEqual;⩽ LessTilde;≲ Lfr;𝔏 LJcy;Љ Ll;⋘ Lleftarrow;⇚ Lmidot;Ŀ LongLeftArrow;⟵ Longleftarrow;⟸ LongLeftRightArrow;⟷ Longleftrightarrow;⟺ LongRightArrow;⟶ Longrightarrow;⟹ Lopf;𝕃 LowerLeftArrow;↙ LowerRightArrow;↘ Lscr;ℒ Lsh;↰ Lstrok;Ł LT;< Lt;≪ ",
    ],
    [
      "m",
      " macr;¯ male;♂ malt;✠ maltese;✠ map;↦ mapsto;↦ mapstodown;↧ mapstoleft;↤ mapstoup;↥ marker;▮ mcomma;⨩ mcy;м mdash;— mDDot;∺ measuredangle;∡ mfr;𝔪 mho;℧ micro;µ mid;∣ midast;* midcir;⫰ middot;· minus;− minusb;⊟ minusd;∸ minusdu;⨪ mlcp;⫛ mldr;… mnplus;∓ models;⊧ mopf;𝕞 mp;∓ mscr;𝓂 mstpos;∾ mu;μ multimap;⊸ mumap;⊸ ",
    ],
    ["M", " Map;⤅ Mcy;М MediumSpace;\u{205f} Mellintrf;ℳ Mfr;𝔐 MinusPlus;∓ Mopf;𝕄 Mscr;ℳ Mu;Μ "],
    [
      "n",
      " nabla;∇ nacute;ń nang;∠\u{20d2} nap;≉ napE;⩰\u{338} napid;≋\u{338} napos;ŉ napprox;≉ natur;♮ natural;♮ naturals;ℕ nbsp;\u{a0} nbump;≎\u{338} nbumpe;≏\u{338} ncap;⩃ ncaron;ň ncedil;ņ ncong;≇ ncongdot;⩭\u{338} ncup;⩂ ncy;н ndash;– ne;≠ nearhk;⤤ neArr;⇗ nearr;↗ nearrow;↗ nedot;≐\u{338} nequiv;≢ nesear;⤨ nesim;≂\u{338} nexist;∄ nexists;∄ nfr;𝔫 ngE;≧\u{338} nge;≱ ngeq;≱ ngeqq;≧\u{338} ngeqslant;⩾\u{338} nges;⩾\u{338} nGg;⋙\u{338} ngsim;≵ nGt;≫\u{20d2} ngt;≯ ngtr;≯ nGtv;≫\u{338} nhArr;⇎ nharr;↮ nhpar;⫲ ni;∋ nis;⋼ nisd;⋺ niv;∋ njcy;њ nlArr;⇍ nlarr;↚ nldr;‥ nlE;≦\u{338} nle;≰ nLeftarrow;⇍ nleftarrow;↚ nLeftrightarrow;⇎ nleftrightarrow;↮ nleq;≰ nleqq;≦\u{338} nleqslant;⩽\u{338} nles;⩽\u{338} nless;≮ nLl;⋘\u{338} nlsim;≴ nLt;≪\u{20d2} nlt;≮ nltri;⋪ nltrie;⋬ nLtv;≪\u{338} nmid;∤ nopf;𝕟 not;¬ notin;∉ notindot;⋵\u{338} notinE;⋹\u{338} notinva;∉ notinvb;⋷ notinvc;⋶ notni;∌ notniva;∌ notnivb;⋾ notnivc;⋽ npar;∦ nparallel;∦ nparsl;⫽\u{20e5} npart;∂\u{338} npolint;⨔ npr;⊀ nprcue;⋠ npre;⪯\u{338} nprec;⊀ npreceq;⪯\u{338} nrArr;⇏ nrarr;↛ nrarrc;⤳\u{338} nrarrw;↝\u{338} nRightarrow;⇏ nrightarrow;↛ nrtri;⋫ nrtrie;⋭ nsc;⊁ nsccue;⋡ nsce;⪰\u{338} nscr;𝓃 nshortmid;∤ nshortparallel;∦ nsim;≁ nsime;≄ nsimeq;≄ nsmid;∤ nspar;∦ nsqsube;⋢ nsqsupe;⋣ nsub;⊄ nsubE;⫅\u{338} nsube;⊈ nsubset;⊂\u{20d2} nsubseteq;⊈ nsubseteqq;⫅\u{338} nsucc;⊁ nsucceq;⪰\u{338} nsup;⊅ nsupE;⫆\u{338} nsupe;⊉ nsupset;⊃\u{20d2} nsupseteq;⊉ nsupseteqq;⫆\u{338} ntgl;≹ ntilde;ñ ntlg;≸ ntriangleleft;⋪ ntrianglelefteq;⋬ ntriangleright;⋫ ntrianglerighteq;⋭ nu;ν num;# numero;№ numsp;\u{2007} nvap;≍\u{20d2} nVDash;⊯ nVdash;⊮ nvDash;⊭ nvdash;⊬ nvge;≥\u{20d2} nvgt;>\u{20d2} nvHarr;⤄ nvinfin;⧞ nvlArr;⤂ nvle;≤\u{20d2} nvlt;<\u{20d2} nvltrie;⊴\u{20d2} nvrArr;⤃ nvrtrie;⊵\u{20d2} nvsim;∼\u{20d2} nwarhk;⤣ nwArr;⇖ nwarr;↖ nwarrow;↖ nwnear;⤧ ",
    ],
    [
      "N",
      " Nacute;Ń Ncaron;Ň Ncedil;Ņ Ncy;Н NegativeMediumSpace;\u{200b} NegativeThickSpace;\u{200b} NegativeThinSpace;\u{200b} NegativeVeryThinSpace;\u{200b} NestedGreaterGreater;≫ NestedLessLess;≪ NewLine;\n Nfr;𝔑 NJcy;Њ NoBreak;\u{2060} NonBreakingSpace;\u{a0} Nopf;ℕ Not;⫬ NotCongruent;≢ NotCupCap;≭ NotDoubleVerticalBar;∦ NotElement;∉ NotEqual;≠ NotEqualTilde;≂\u{338} NotExists;∄ NotGreater;≯ NotGreaterEqual;≱ NotGreaterFullEqual;≧\u{338} NotGreaterGreater;≫\u{338} NotGreaterLess;≹ NotGreaterSlantEqual;⩾\u{338} NotGreaterTilde;≵ NotHumpDownHump;≎\u{338} NotHumpEqual;≏\u{338} NotLeftTriangle;⋪ NotLeftTriangleBar;⧏\u{338} NotLeftTriangleEqual;⋬ NotLess;≮ NotLessEqual;≰ NotLessGreater;≸ NotLessLess;≪\u{338} NotLessSlantEqual;⩽\u{338} NotLessTilde;≴ NotNestedGreaterGreater;⪢\u{338} NotNestedLessLess;⪡\u{338} NotPrecedes;⊀ NotPrecedesEqual;⪯\u{338} NotPrecedesSlantEqual;⋠ NotReverseElement;∌ NotRightTriangle;⋫ NotRightTriangleBar;⧐\u{338} NotRightTriangleEqual;⋭ NotSquareSubset;⊏\u{338} NotSquareSubsetEqual;⋢ NotSquareSuperset;⊐\u{338} NotSquareSupersetEqual;⋣ NotSubset;⊂\u{20d2} NotSubsetEqual;⊈ NotSucceeds;⊁ NotSucceedsEqual;⪰\u{338} NotSucceedsSlantEqual;⋡ NotSucceedsTilde;≿\u{338} NotSuperset;⊃\u{20d2} NotSupersetEqual;⊉ NotTilde;≁ NotTildeEqual;≄ NotTildeFullEqual;≇ NotTildeTilde;≉ NotVerticalBar;∤ Nscr;𝒩 Ntilde;Ñ Nu;Ν ",
    ],
    [
      "O",
      " Oacute;Ó Ocirc;Ô Ocy;О Odblac;Ő OElig;Œ Ofr;𝔒 Ograve;Ò Omacr;Ō Omega;Ω Omicron;Ο Oopf;𝕆 OpenCurlyDoubleQuote;“ OpenCurlyQuote;‘ Or;⩔ Oscr;𝒪 Oslash;Ø Otilde;Õ Otimes;⨷ Ouml;Ö OverBar;‾ OverBrace;⏞ OverBracket;⎴ OverParenthesis;⏜ ",
    ],
    [
      "o",
      " oacute;ó oast;⊛ ocir;⊚ ocirc;ô ocy;о odash;⊝ odblac;ő odiv;⨸ odot;⊙ odsold;⦼ oelig;œ ofcir;⦿ ofr;𝔬 ogon;˛ ograve;ò ogt;⧁ ohbar;⦵ ohm;Ω oint;∮ olarr;↺ olcir;⦾ olcross;⦻ oline;‾ olt;⧀ omacr;ō omega;ω omicron;ο omid;⦶ ominus;⊖ oopf;𝕠 opar;⦷ operp;⦹ oplus;⊕ or;∨ orarr;↻ ord;⩝ order;ℴ orderof;ℴ ordf;ª ordm;º origof;⊶ oror;⩖ orslope;⩗ orv;⩛ oS;Ⓢ oscr;ℴ oslash;ø osol;⊘ otilde;õ otimes;⊗ otimesas;⨶ ouml;ö ovbar;⌽ ",
    ],
    [
      "p",
      " par;∥ para;¶ parallel;∥ parsim;⫳ parsl;⫽ part;∂ pcy;п percnt;% period;. permil;‰ perp;⊥ pertenk;‱ pfr;𝔭 phi;φ phiv;ϕ phmmat;ℳ phone;☎ pi;π pitchfork;⋔ piv;ϖ planck;ℏ planckh;ℎ plankv;ℏ plus;+ plusacir;⨣ plusb;⊞ pluscir;⨢ plusdo;∔ plusdu;⨥ pluse;⩲ plusmn;± plussim;⨦ plustwo;⨧ pm;± pointint;⨕ popf;𝕡 pound;£ pr;≺ prap;⪷ prcue;≼ prE;⪳ pre;⪯ prec;≺ precapprox;⪷ preccurlyeq;≼ preceq;⪯ precnapprox;⪹ precneqq;⪵ precnsim;⋨ precsim;≾ prime;′ primes;ℙ prnap;⪹ prnE;⪵ prnsim;⋨ prod;∏ profalar;⌮ profline;⌒ profsurf;⌓ prop;∝ propto;∝ prsim;≾ prurel;⊰ pscr;𝓅 psi;ψ puncsp;\u{2008} ",
    ],
    [
      "P",
      " PartialD;∂ Pcy;П Pfr;𝔓 Phi;Φ Pi;Π PlusMinus;± Poincareplane;ℌ Popf;ℙ Pr;⪻ Precedes;≺ PrecedesEqual;⪯ PrecedesSlantEqual;≼ PrecedesTilde;≾ Prime;″ Product;∏ Proportion;∷ Proportional;∝ Pscr;𝒫 Psi;Ψ ",
    ],
    ["Q", ' Qfr;𝔔 Qopf;ℚ Qscr;𝒬 QUOT;" '],
    ["q", ' qfr;𝔮 qint;⨌ qopf;𝕢 qprime;⁗ qscr;𝓆 quaternions;ℍ quatint;⨖ quest;? questeq;≟ quot;" '],
    [
      "r",
      " rAarr;⇛ race;∽\u{331} racute;ŕ radic;√ raemptyv;⦳ rang;⟩ rangd;⦒ range;⦥ rangle;⟩ raquo;» rArr;⇒ rarr;→ rarrap;⥵ rarrb;⇥ rarrbfs;⤠ rarrc;⤳ rarrfs;⤞ rarrhk;↪ rarrlp;↬ rarrpl;⥅ rarrsim;⥴ rarrtl;↣ rarrw;↝ rAtail;⤜ ratail;⤚ ratio;∶ rationals;ℚ rBarr;⤏ rbarr;⤍ rbbrk;❳ rbrace;} rbrack;] rbrke;⦌ rbrksld;⦎ rbrkslu;⦐ rcaron;ř rcedil;ŗ rceil;⌉ rcub;} rcy;р rdca;⤷ rdldhar;⥩ rdquo;” rdquor;” rdsh;↳ real;ℜ realine;ℛ realpart;ℜ reals;ℝ rect;▭ reg;® rfisht;⥽ rfloor;⌋ rfr;𝔯 rHar;⥤ rhard;⇁ rharu;⇀ rharul;⥬ rho;ρ rhov;ϱ rightarrow;→ rightarrowtail;↣ rightharpoondown;⇁ rightharpoonup;⇀ rightleftarrows;⇄ rightleftharpoons;⇌ rightrightarrows;⇉ rightsquigarrow;↝ rightthreetimes;⋌ ring;˚ risingdotseq;≓ rlarr;⇄ rlhar;⇌ rlm;\u{200f} rmoust;⎱ rmoustache;⎱ rnmid;⫮ roang;⟭ roarr;⇾ robrk;⟧ ropar;⦆ ropf;𝕣 roplus;⨮ rotimes;⨵ rpar;) rpargt;⦔ rppolint;⨒ rrarr;⇉ rsaquo;› rscr;𝓇 rsh;↱ rsqb;] rsquo;’ rsquor;’ rthree;⋌ rtimes;⋊ rtri;▹ rtrie;⊵ rtrif;▸ rtriltri;⧎ ruluhar;⥨ rx;℞ ",
    ],
    [
      "R",
      " Racute;Ŕ Rang;⟫ Rarr;↠ Rarrtl;⤖ RBarr;⤐ Rcaron;Ř Rcedil;Ŗ Rcy;Р Re;ℜ REG;® ReverseElement;∋ ReverseEquilibrium;⇋ ReverseUpEquilibrium;⥯ Rfr;ℜ Rho;Ρ RightAngleBracket;⟩ RightArrow;→ Rightarrow;⇒ RightArrowBar;⇥ RightArrowLeftArrow;⇄ RightCeiling;⌉ RightDoubleBracket;⟧ RightDownTeeVector;⥝ RightDownVector;⇂ RightDownVectorBar;⥕ RightFloor;⌋ RightTee;⊢ RightTeeArrow;↦ RightTeeVector;⥛ RightTriangle;⊳ RightTriangleBar;⧐ RightTriangleEqual;⊵ RightUpDownVector;⥏ RightUpTeeVector;⥜ RightUpVector;↾ RightUpVectorBar;⥔ RightVector;⇀ RightVectorBar;⥓ Ropf;ℝ RoundImplies;⥰ Rrightarrow;⇛ Rscr;ℛ Rsh;↱ RuleDelayed;⧴ ",
    ],
    [
      "S",
      " Sacute;Ś Sc;⪼ Scaron;Š Scedil;Ş Scirc;Ŝ Scy;С Sfr;𝔖 SHCHcy;Щ SHcy;Ш ShortDownArrow;↓ ShortLeftArrow;← ShortRightArrow;→ ShortUpArrow;↑ Sigma;Σ SmallCircle;∘ SOFTcy;Ь Sopf;𝕊 Sqrt;√ Square;□ SquareIntersection;⊓ SquareSubset;⊏ SquareSubsetEqual;⊑ SquareSuperset;⊐ SquareSupersetEqual;⊒ SquareUnion;⊔ Sscr;𝒮 Star;⋆ Sub;⋐ Subset;⋐ SubsetEqual;⊆ Succeeds;≻ SucceedsEqual;⪰ SucceedsSlantEqual;≽ SucceedsTilde;≿ SuchThat;∋ Sum;∑ Sup;⋑ Superset;⊃ SupersetEqual;⊇ Supset;⋑ ",
    ],
    [
      "s",
      " sacute;ś sbquo;‚ sc;≻ scap;⪸ scaron;š sccue;≽ scE;⪴ sce;⪰ scedil;ş scirc;ŝ scnap;⪺ scnE;⪶ scnsim;⋩ scpolint;⨓ scsim;≿ scy;с sdot;⋅ sdotb;⊡ sdote;⩦ searhk;⤥ seArr;⇘ searr;↘ searrow;↘ sect;§ semi;; seswar;⤩ setminus;∖ setmn;∖ sext;✶ sfr;𝔰 sfrown;⌢ sharp;♯ shchcy;щ shcy;ш shortmid;∣ shortparallel;∥ shy;\u{ad} sigma;σ sigmaf;ς sigmav;ς sim;∼ simdot;⩪ sime;≃ simeq;≃ simg;⪞ simgE;⪠ siml;⪝ simlE;⪟ simne;≆ simplus;⨤ simrarr;⥲ slarr;← smallsetminus;∖ smashp;⨳ smeparsl;⧤ smid;∣ smile;⌣ smt;⪪ smte;⪬ smtes;⪬\u{fe00} softcy;ь sol;/ solb;⧄ solbar;⌿ sopf;𝕤 spades;♠ spadesuit;♠ spar;∥ sqcap;⊓ sqcaps;⊓\u{fe00} sqcup;⊔ sqcups;⊔\u{fe00} sqsub;⊏ sqsube;⊑ sqsubset;⊏ sqsubseteq;⊑ sqsup;⊐ sqsupe;⊒ sqsupset;⊐ sqsupseteq;⊒ squ;□ square;□ squarf;▪ squf;▪ srarr;→ sscr;𝓈 ssetmn;∖ ssmile;⌣ sstarf;⋆ star;☆ starf;★ straightepsilon;ϵ straightphi;ϕ strns;¯ sub;⊂ subdot;⪽ subE;⫅ sube;⊆ subedot;⫃ submult;⫁ subnE;⫋ subne;⊊ subplus;⪿ subrarr;⥹ subset;⊂ subseteq;⊆ subseteqq;⫅ subsetneq;⊊ subsetneqq;⫋ subsim;⫇ subsub;⫕ subsup;⫓ succ;≻ succapprox;⪸ succcurlyeq;≽ succeq;⪰ succnapprox;⪺ succneqq;⪶ succnsim;⋩ succsim;≿ sum;∑ sung;♪ sup1;¹ sup2;² sup3;³ sup;⊃ supdot;⪾ supdsub;⫘ supE;⫆ supe;⊇ supedot;⫄ suphsol;⟉ suphsub;⫗ suplarr;⥻ supmult;⫂ supnE;⫌ supne;⊋ supplus;⫀ supset;⊃ supseteq;⊇ supseteqq;⫆ supsetneq;⊋ supsetneqq;⫌ supsim;⫈ supsub;⫔ supsup;⫖ swarhk;⤦ swArr;⇙ swarr;↙ swarrow;↙ swnwar;⤪ szlig;ß ",
    ],
    [
      "T",
      " Tab;\t Tau;Τ Tcaron;Ť Tcedil;Ţ Tcy;Т Tfr;𝔗 Therefore;∴ Theta;Θ ThickSpace;\u{205f}\u{200a} ThinSpace;\u{2009} THORN;Þ Tilde;∼ TildeEqual;≃ TildeFullEqual;≅ TildeTilde;≈ Topf;𝕋 TRADE;™ TripleDot;\u{20db} Tscr;𝒯 TScy;Ц TSHcy;Ћ Tstrok;Ŧ ",
    ],
    [
      "t",
      " target;⌖ tau;τ tbrk;⎴ tcaron;ť tcedil;ţ tcy;т tdot;\u{20db} telrec;⌕ tfr;𝔱 there4;∴ therefore;∴ theta;θ thetasym;ϑ thetav;ϑ thickapprox;≈ thicksim;∼ thinsp;\u{2009} thkap;≈ thksim;∼ thorn;þ tilde;˜ times;× timesb;⊠ timesbar;⨱ timesd;⨰ tint;∭ toea;⤨ top;⊤ topbot;⌶ topcir;⫱ topf;𝕥 topfork;⫚ tosa;⤩ tprime;‴ trade;™ triangle;▵ triangledown;▿ triangleleft;◃ trianglelefteq;⊴ triangleq;≜ triangleright;▹ trianglerighteq;⊵ tridot;◬ trie;≜ triminus;⨺ triplus;⨹ trisb;⧍ tritime;⨻ trpezium;⏢ tscr;𝓉 tscy;ц tshcy;ћ tstrok;ŧ twixt;≬ twoheadleftarrow;↞ twoheadrightarrow;↠ ",
    ],
    [
      "U",
      " Uacute;Ú Uarr;↟ Uarrocir;⥉ Ubrcy;Ў Ubreve;Ŭ Ucirc;Û Ucy;У Udblac;Ű Ufr;𝔘 Ugrave;Ù Umacr;Ū UnderBar;_ UnderBrace;⏟ UnderBracket;⎵ UnderParenthesis;⏝ Union;⋃ UnionPlus;⊎ Uogon;Ų Uopf;𝕌 UpArrow;↑ Uparrow;⇑ UpArrowBar;⤒ UpArrowDownArrow;⇅ UpDownArrow;↕ Updownarrow;⇕ UpEquilibrium;⥮ UpperLeftArrow;↖ UpperRightArrow;↗ Upsi;ϒ Upsilon;Υ UpTee;⊥ UpTeeArrow;↥ Uring;Ů Uscr;𝒰 Utilde;Ũ Uuml;Ü ",
    ],
    [
      "u",
      " uacute;ú uArr;⇑ uarr;↑ ubrcy;ў ubreve;ŭ ucirc;û ucy;у udarr;⇅ udblac;ű udhar;⥮ ufisht;⥾ ufr;𝔲 ugrave;ù uHar;⥣ uharl;↿ uharr;↾ uhblk;▀ ulcorn;⌜ ulcorner;⌜ ulcrop;⌏ ultri;◸ umacr;ū uml;¨ uogon;ų uopf;𝕦 uparrow;↑ updownarrow;↕ upharpoonleft;↿ upharpoonright;↾ uplus;⊎ upsi;υ upsih;ϒ upsilon;υ upuparrows;⇈ urcorn;⌝ urcorner;⌝ urcrop;⌎ uring;ů urtri;◹ uscr;𝓊 utdot;⋰ utilde;ũ utri;▵ utrif;▴ uuarr;⇈ uuml;ü uwangle;⦧ ",
    ],
    [
      "v",
      " vangrt;⦜ varepsilon;ϵ varkappa;ϰ varnothing;∅ varphi;ϕ varpi;ϖ varpropto;∝ vArr;⇕ varr;↕ varrho;ϱ varsigma;ς varsubsetneq;⊊\u{fe00} varsubsetneqq;⫋\u{fe00} varsupsetneq;⊋\u{fe00} varsupsetneqq;⫌\u{fe00} vartheta;ϑ vartriangleleft;⊲ vartriangleright;⊳ vBar;⫨ vBarv;⫩ vcy;в vDash;⊨ vdash;⊢ vee;∨ veebar;⊻ veeeq;≚ vellip;⋮ verbar;| vert;| vfr;𝔳 vltri;⊲ vnsub;⊂\u{20d2} vnsup;⊃\u{20d2} vopf;𝕧 vprop;∝ vrtri;⊳ vscr;𝓋 vsubnE;⫋\u{fe00} vsubne;⊊\u{fe00} vsupnE;⫌\u{fe00} vsupne;⊋\u{fe00} vzigzag;⦚ ",
    ],
    [
      "V",
      " Vbar;⫫ Vcy;В VDash;⊫ Vdash;⊩ Vdashl;⫦ Vee;⋁ Verbar;‖ Vert;‖ VerticalBar;∣ VerticalLine;| VerticalSeparator;❘ VerticalTilde;≀ VeryThinSpace;\u{200a} Vfr;𝔙 Vopf;𝕍 Vscr;𝒱 Vvdash;⊪ ",
    ],
    ["W", " Wcirc;Ŵ Wedge;⋀ Wfr;𝔚 Wopf;𝕎 Wscr;𝒲 "],
    ["w", " wcirc;ŵ wedbar;⩟ wedge;∧ wedgeq;≙ weierp;℘ wfr;𝔴 wopf;𝕨 wp;℘ wr;≀ wreath;≀ wscr;𝓌 "],
    [
      "x",
      " xcap;⋂ xcirc;◯ xcup;⋃ xdtri;▽ xfr;𝔵 xhArr;⟺ xharr;⟷ xi;ξ xlArr;⟸ xlarr;⟵ xmap;⟼ xnis;⋻ xodot;⨀ xopf;𝕩 xoplus;⨁ xotime;⨂ xrArr;⟹ xrarr;⟶ xscr;𝓍 xsqcup;⨆ xuplus;⨄ xutri;△ xvee;⋁ xwedge;⋀ ",
    ],
    ["X", " Xfr;𝔛 Xi;Ξ Xopf;𝕏 Xscr;𝒳 "],
    ["Y", " Yacute;Ý YAcy;Я Ycirc;Ŷ Ycy;Ы Yfr;𝔜 YIcy;Ї Yopf;𝕐 Yscr;𝒴 YUcy;Ю Yuml;Ÿ "],
    ["y", " yacute;ý yacy;я ycirc;ŷ ycy;ы yen;¥ yfr;𝔶 yicy;ї yopf;𝕪 yscr;𝓎 yucy;ю yuml;ÿ "],
    ["Z", " Zacute;Ź Zcaron;Ž Zcy;З Zdot;Ż ZeroWidthSpace;\u{200b} Zeta;Ζ Zfr;ℨ ZHcy;Ж Zopf;ℤ Zscr;𝒵 "],
    [
      "z",
      " zacute;ź zcaron;ž zcy;з zdot;ż zeetrf;ℨ zeta;ζ zfr;𝔷 zhcy;ж zigrarr;⇝ zopf;𝕫 zscr;𝓏 zwj;\u{200d} zwnj;\u{200c} ",
    ],
  ]),
);
