// Only type-checked, as an app of the installed package. Each expected error proves that a type is not `any`.
import type { WebFetchOptions } from "porthole/groups/cap_web_fetch";
import { defineTool, type Files, Porthole, type Socket, type Tool } from "porthole/index";
import { createPorts, type HostOptions } from "porthole/moddable/host";

export type Named = [WebFetchOptions, Files, Socket, Tool, HostOptions];

const porthole = new Porthole({ ports: createPorts() });

porthole.addTool(
  defineTool({
    name: "set_led",
    description: "Switch a light.",
    input: {
      type: "object",
      properties: {
        on: { type: "boolean" },
        colour: { type: "string", enum: ["red", "green"], default: "red" },
        steps: { type: "array", items: { type: "object", properties: { ms: { type: "integer" } }, required: ["ms"] } },
      },
      required: ["on"],
    },
    run(input) {
      const checked: { on: boolean; colour: "red" | "green"; steps?: { ms: number }[] } = input;
      // @ts-expect-error It may be absent.
      const count: number = input.steps.length;
      // @ts-expect-error The schema has no such field.
      return { checked, count, off: input.off };
    },
  }),
);

export async function read(): Promise<string | undefined> {
  const address = await porthole.registry.call("dns_lookup", {});
  if (address.code) return address.hint.trim();
  const page = await porthole.registry.call("http_request", { url: address.addresses[0] });
  // @ts-expect-error It is text.
  const wrong: number | undefined = page.body;
  return wrong ? page.error : page.body;
}
