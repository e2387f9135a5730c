import type { Digest } from "porthole/ports";
import { primitives } from "../tls/native/primitives";

export default function sha256(): Digest {
  const { update, digest } = primitives.hash("SHA256");
  return { update, finish: digest };
}
