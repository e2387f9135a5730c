// Parsers with one fault each, which the fuzzer must find.
const base = { samples: ["one two three"], refusals: [] };
const kept = [];

export const TARGETS = {
  throws: { ...base, parse: (bytes) => bytes.includes(0xff) && undefined.length },
  spins: {
    ...base,
    parse(bytes) {
      while (bytes.includes(0xff));
    },
  },
  waits: { ...base, parse: (bytes) => bytes.includes(0xff) && new Promise(() => {}) },
  buffers: { ...base, stream: (pieces) => Array.from(pieces, (piece) => piece.slice()) },
  leaks: { ...base, parse: () => kept.push(new Uint8Array(8192)) },
};
