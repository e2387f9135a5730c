// Imports run one way, type imports included. docs/architecture.md has both orders.
const FOLDERS = ["modules/", "nvs/", "hosts/", "simulator/", "cli/"];
const LAYERS = [
  "base/",
  "policy/",
  "call/",
  "files/",
  "net/",
  "read/",
  "porthole\\.ts",
  "groups/",
  "(credentials|limits|audit|notice|providers)/",
  "console/",
  "fleet/",
  "device/",
  "agent/",
  "index\\.ts",
].map((layer) => `modules/${layer}`);

/** Each of `order` may import only itself and those before it. */
function oneWay(order) {
  return order.slice(0, -1).map((path, at) => ({
    name: "no-upward-import",
    severity: "error",
    from: { path: `^${path}` },
    to: { path: order.slice(at + 1).map((later) => `^${later}`) },
  }));
}

module.exports = {
  forbidden: [
    { name: "no-cycle", severity: "error", from: { path: "^modules/" }, to: { circular: true } },
    ...oneWay(FOLDERS),
    {
      name: "no-upward-import",
      severity: "error",
      from: { path: FOLDERS.map((folder) => `^${folder}`) },
      to: { path: "^(test|bench|examples|scripts)/" },
    },
    ...oneWay(LAYERS),
    {
      name: "in-a-layer",
      comment: "A new folder needs its place in LAYERS.",
      severity: "error",
      from: {},
      to: { path: "^modules/", pathNot: LAYERS.map((layer) => `^${layer}`) },
    },
    {
      name: "portable",
      comment: "modules/ runs on every host, and reaches the outside only through base/ports.ts.",
      severity: "error",
      from: { path: "^modules/" },
      to: { pathNot: "^modules/" },
    },
  ],
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    doNotFollow: { path: "node_modules" },
    // The firmware is an app, like the examples, and tsconfig.json gives an app Node's `porthole/device`.
    exclude: { path: ["^simulator/.*/node_modules/", "^hosts/firmware/"] },
    skipAnalysisNotInRules: true,
  },
};
