// Puts the loops' twins in C in their place, while the linker preloads.
import { Codec } from "porthole/base/text/codec";
import { Scan } from "porthole/base/text/scan";

Scan.find = native("xs_porthole_scan_find");
Scan.lineEnd = native("xs_porthole_scan_line_end");
Scan.asciiEnd = native("xs_porthole_scan_ascii_end");
Scan.utf8End = native("xs_porthole_scan_utf8_end");
Scan.sameLength = native("xs_porthole_scan_same_length");
Scan.copy = native("xs_porthole_scan_copy");
Scan.widen = native("xs_porthole_scan_widen");
Codec.decode = native("xs_porthole_codec_decode");
Codec.put = native("xs_porthole_codec_put");
