import { test } from "uvu";
import { declareExitChecks } from "../support/exit-checks";

declareExitChecks(test, "moddable");

test.run();
