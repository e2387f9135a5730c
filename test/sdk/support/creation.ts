import { readFileSync } from "node:fs";
import { ESP32_CREATION } from "../../../simulator/engines/moddable/creation";
import { sourcePath } from "../../../simulator/engines/sources";

const { stack } = JSON.parse(readFileSync(sourcePath("hosts/moddable/creation.json"), "utf8")).platforms.esp32.creation;

/** A stock ESP32's heap, with no more stack than the library asks for. */
export const LEAST_STACK_CREATION = { ...ESP32_CREATION, stack };
