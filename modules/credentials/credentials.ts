import type { Porthole } from "../porthole";
import { StoredSigner } from "./signer";
import { CredentialStore, usable } from "./store";

export type { CredentialSpec } from "./credential";
export type { CredentialContext } from "./signer";
export type { CredentialStore };

/** From now on, requests get the stored secrets and responses lose them. Calling it again is harmless. */
export function useCredentials(porthole: Porthole): CredentialStore {
  const { ports, policy, client } = porthole;
  const signer = client.signer instanceof StoredSigner ? client.signer : new StoredSigner(porthole);
  client.signer = signer;
  policy.signedIn = () =>
    usable(signer.read()).flatMap(({ app, pattern, path }) => (app ? [] : { ...pattern, placeholder: path }));
  return new CredentialStore(ports.settings, policy.namespace);
}
