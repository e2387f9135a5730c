import { test } from "uvu";
import { Session } from "../../simulator/session";
import { scratchFolder } from "../support/loopback";
import { hasModernMbedTls } from "../support/tls/library";
import { declarePinCases } from "../support/tls/pin-cases";
import { describeServers, SERVER_OPTIONS } from "../support/tls/other-servers";

let session;

test.before(async () => {
  session = await Session.start({ folder: scratchFolder(), engine: "moddable", ...SERVER_OPTIONS });
});
test.after(() => session?.close());

describeServers(test, (url) => session.request({ tool: "http_request", input: { url } }), hasModernMbedTls());

declarePinCases(test, "moddable");

test.run();
