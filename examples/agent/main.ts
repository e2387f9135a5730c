// The agent as a Moddable app. All its settings are in NVS, so one image serves every owner.
import { startDevice } from "porthole/device";
import { startAgent } from "./agent";

export default function main(): void {
  startAgent(startDevice);
}
