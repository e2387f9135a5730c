import { test } from "uvu";
import { hasNginx } from "../support/debian-servers";
import { declareNginxCases } from "../support/nginx-cases";

if (hasNginx()) declareNginxCases(test, "moddable");

test.run();
