import Net from "net";

/** Asks the system's resolver. `onAnswer` is called once, and must not throw. */
export function lookUp(name: string, onAnswer: (address?: string) => void): void {
  Net.resolve(name, (_name, address) => onAnswer(address));
}
