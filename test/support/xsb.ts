const ATOM_HEADER_BYTES = 8;

/** An .xsb file is atoms in an atom. `CODE` is the bytecode, and `SYMB` its names. */
export function atomsOf(xsb: Buffer) {
  const found = new Map<string, Buffer>();
  for (let at = ATOM_HEADER_BYTES; at < xsb.length; at += xsb.readUInt32BE(at)) {
    const type = xsb.toString("latin1", at + 4, at + ATOM_HEADER_BYTES);
    found.set(type, xsb.subarray(at + ATOM_HEADER_BYTES, at + xsb.readUInt32BE(at)));
  }
  return found;
}
