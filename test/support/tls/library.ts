import { existsSync } from "node:fs";
import { join } from "node:path";
import { findMbedTls } from "../../../simulator/engines/moddable/mbedtls";

/** False for Mbed TLS 2.28, which has no TLS 1.3 and cannot join a message that spans records. */
export const hasModernMbedTls = () => existsSync(join(findMbedTls().prefix ?? "", "include/mbedtls/build_info.h"));
