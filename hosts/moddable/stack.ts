// An overflow of XS's stack restarts the chip, and only on some inputs. So a stack that is too small is refused at the start.
import Modules from "modules";
import { STACK_SLOTS } from "porthole/base/memory/shares";

/** Throws if the manifest's `creation` has too small a stack for the parts that the app includes. */
export function requireStack(): void {
  const slots: number = native("xs_porthole_stack_slots").call(undefined);
  const hasReaders = Modules.has("porthole/groups/cap_web_fetch") || Modules.has("porthole/providers/index");
  const least = hasReaders ? STACK_SLOTS.reader : STACK_SLOTS.request;
  if (slots >= least) return;
  throw new RangeError(
    `Porthole needs a stack of ${least} slots${hasReaders ? " with web_fetch, read_file or the providers" : ""}, and this app has ${slots}. ` +
      `Set "stack" to ${least} or more in the manifest's "creation".`,
  );
}
