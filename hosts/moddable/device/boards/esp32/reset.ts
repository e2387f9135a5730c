/** Why the chip last started, in portholeReset.c. */
export function lastReset(): string {
  return native("xs_porthole_last_reset").call(undefined);
}

export function restartChip(): void {
  native("xs_porthole_restart").call(undefined);
}
