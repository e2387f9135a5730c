import Probe from "probe";

export default function main() {
  Probe.report(`{"startBytes":${Probe.liveBytes()}}`);
}
