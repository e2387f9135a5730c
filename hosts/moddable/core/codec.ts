// Lets `Codec` read and write XS's strings directly, from when the linker preloads.
import { Codec } from "porthole/base/text/codec";

Codec.decode = native("xs_porthole_codec_decode");
Codec.put = native("xs_porthole_codec_put");
