import { invalidInput } from "../base/failure";
import { isObject } from "../call/schema";
import type { CredentialSpec } from "./credential";
import type { CredentialStore } from "./store";

/** The owner's console command. It lists the credentials, after an `add` or a `remove` if one is given. */
export function credentialsCommand(store: CredentialStore): (request: Record<string, unknown>) => object {
  return (request) => {
    const { add, remove } = request;
    const count = Object.keys(request).length;
    if (count === 1 && (typeof add === "string" || isObject(add))) store.add(add as CredentialSpec | string);
    else if (count === 1 && typeof remove === "string") store.remove(remove);
    else if (count) {
      throw invalidInput(
        'This command takes "add", with a credential, or "remove", with its key or host.',
        'For example "add": {"host": "api.example.com", "secret": "..."}.',
      );
    }
    return { credentials: store.list() };
  };
}
