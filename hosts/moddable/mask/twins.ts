// Puts the twins in C of the mask's loops in their place, while the linker preloads.
import { SecretScan } from "porthole/credentials/scan";

SecretScan.find = native("xs_porthole_secret_find");
SecretScan.jsonState = native("xs_porthole_secret_json_state");
