import { test } from "uvu";
import { declareFaultCases } from "../support/fault-cases";

declareFaultCases(test, "moddable");

test.run();
