/** Heap figures from portholeHeap.c. The SDK's instrumentation has none in a release build. */
export class Heap {
  /** The size of the largest string or buffer that the XS heap can take. Collects garbage unless it is `enough`. */
  static freeBytes(enough = 0x7fffffff): number {
    return native("xs_porthole_free_heap_bytes").call(this, enough);
  }

  /** Collects garbage, then gives the count of slots left. Each object, property and variable takes one or more. */
  static freeSlots(): number {
    return native("xs_porthole_free_slots").call(this);
  }

  /** What `name` would take for good if it became a property name; 0 if it is one already. */
  static newNameBytes(name: string): number {
    return native("xs_porthole_new_name_bytes").call(this, name);
  }

  /** What the property names that were made since boot take. */
  static usedNameBytes(): number {
    return native("xs_porthole_used_name_bytes").call(this);
  }

  /** The largest block that the system can allocate outside the XS heap; undefined on the desktop. */
  static freeSystemBytes(): number | undefined {
    return native("xs_porthole_free_system_bytes").call(this);
  }
}
