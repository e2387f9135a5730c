import type { Coding } from "porthole/base/ports";
import type { Stage } from "porthole/base/stage";
import { GZIP_BLOCKS } from "porthole/moddable/memory";
import { Inflater } from "porthole/net/gzip/inflater";

export default function inflate(coding: Coding): Stage {
  return new Inflater(coding, GZIP_BLOCKS);
}
