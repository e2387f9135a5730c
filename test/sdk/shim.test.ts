import { test } from "uvu";
import { declareProofs } from "../shim/proofs";

// The one pass of its own is the check that modules/ stays in flash.
declareProofs(test, "test/run-sdk.ts", "moddable", 1);

test.run();
