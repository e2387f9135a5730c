import { test } from "uvu";
import { backupChecks } from "../support/backup-checks";

backupChecks(test, "moddable");

test.run();
