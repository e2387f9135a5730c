// Puts the JSON scanner's twin in C in its place, while the linker preloads.
import { JsonScanner } from "porthole/base/json/scanner";

JsonScanner.prototype.scan = native("xs_porthole_json_scan");
