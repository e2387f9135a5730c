import type { SignedHost } from "../policy/policy";
import type { Porthole } from "../porthole";
import { StoredAuthenticator } from "./authenticator";
import { credentialsCommand } from "./command";
import { CREDENTIAL_KEYS, CredentialStore } from "./store";

export type { CredentialSpec } from "./credential";
export type { CredentialContext } from "./authenticator";
export type { CredentialStore };

/** From now on, requests get the stored secrets and responses lose them. Calling it again is harmless. */
export function useCredentials(porthole: Porthole): CredentialStore {
  const { ports, policy, client } = porthole;
  const authenticator =
    client.authenticator instanceof StoredAuthenticator ? client.authenticator : new StoredAuthenticator(porthole);
  client.authenticator = authenticator;
  policy.signedIn = () => {
    const hosts: SignedHost[] = [];
    for (const key of CREDENTIAL_KEYS) {
      const credential = authenticator.read(key)?.credential;
      if (credential && !credential.app) hosts.push({ ...credential.pattern, placeholder: credential.path });
    }
    return hosts;
  };
  const store = new CredentialStore(ports.settings, policy.namespace);
  porthole.commands.credentials = credentialsCommand(store);
  return store;
}
