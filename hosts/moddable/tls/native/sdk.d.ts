// The parts of the SDK that its own typings leave out.

declare module "crypt" {
  interface NativeDigest {
    write(bytes: Uint8Array): void;
    close(keepOpen?: boolean): ArrayBuffer;
  }
  interface NativeBlockCipher {
    encrypt(block: ArrayBuffer): ArrayBuffer;
  }
  interface NativeMode {
    setIV(counter: ArrayBuffer): void;
    decrypt(bytes: Uint8Array, into: Uint8Array): void;
  }
  const Crypt: {
    Digest: new (name: string) => NativeDigest;
    GHASH: new (key: ArrayBuffer, header: ArrayBuffer) => NativeDigest;
    BlockCipher: new (name: "AES", key: ArrayBuffer) => NativeBlockCipher;
    Mode: new (name: "CTR", cipher: NativeBlockCipher) => NativeMode;
  };
  export default Crypt;
}

declare module "ec" {
  export interface Jacobian {
    x: bigint;
    y: bigint;
    z: bigint;
  }
  /** Results have a `z` of 1, or of 0 at infinity. */
  export default class EC {
    constructor(a: bigint, b: bigint, prime: bigint);
    mul(p: Jacobian, k: bigint): Jacobian;
    mul2(p: Jacobian, k: bigint, q: Jacobian, l: bigint): Jacobian;
  }
}

/** Makes `Resource` iterable. */
declare module "ResourceIterator" {}
