/** Asks lwIP, on lwIP's own task, in portholeDns.c. `onAnswer` is called once, in a later turn, and must not throw. */
export function lookUp(name: string, onAnswer: (address?: string) => void): void {
  native("xs_porthole_look_up").call(undefined, name, onAnswer);
}
