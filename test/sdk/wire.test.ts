import { test } from "uvu";
import { startModdableEngine } from "../../simulator/engines/moddable/engine";
import { declareWireCases } from "../shim/wire";

declareWireCases(test, startModdableEngine);

test.run();
