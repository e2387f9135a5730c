import { start } from "porthole/firmware/firmware";

// The SDK calls the default export at boot, so this module can be preloaded too.
export default start;
