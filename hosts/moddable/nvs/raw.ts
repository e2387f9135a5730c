import type { RawSettings } from "porthole/base/ports";

/** The default NVS partition, through portholeNvs.c. The SDK's store lists neither namespaces nor types. */
export const raw: RawSettings = Object.freeze({
  keyAt(index) {
    const found = native("xs_porthole_nvs_key_at").call(undefined, index);
    return found && { namespace: found[0], key: found[1], type: found[2], size: found[3] };
  },
  read: ({ namespace, key, type }, into) => native("xs_porthole_nvs_read").call(undefined, namespace, key, type, into),
  write: ({ namespace, key, type }, bytes) =>
    native("xs_porthole_nvs_write").call(undefined, namespace, key, type, bytes),
  erase: () => native("xs_porthole_nvs_erase").call(undefined),
} satisfies RawSettings);
