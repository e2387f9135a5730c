import type { SignedHost } from "../policy/policy";
import type { Porthole } from "../porthole";
import { StoredSigner } from "./signer";
import { CredentialStore } from "./store";

export type { CredentialSpec } from "./credential";
export type { CredentialContext } from "./signer";
export type { CredentialStore };

/** From now on, requests get the stored secrets and responses lose them. Calling it again is harmless. */
export function useCredentials(porthole: Porthole): CredentialStore {
  const { ports, policy, client } = porthole;
  const signer = client.signer instanceof StoredSigner ? client.signer : new StoredSigner(porthole);
  client.signer = signer;
  policy.signedIn = () => {
    const hosts: SignedHost[] = [];
    signer.visit(({ credential }) => {
      if (credential && !credential.app) hosts.push({ ...credential.pattern, placeholder: credential.path });
    });
    return hosts;
  };
  return new CredentialStore(ports.settings, policy.namespace);
}
