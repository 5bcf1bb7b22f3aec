// Who this tab is. The browser stores one token per user, and the URL names the tab's user
// (`?as=ana`), so that reloads, history entries and links opened in new tabs all keep it.
import { h, loadPreference, savePreference } from "./dom.js";

export const identity = { user: null, token: null };

const loadTokens = () => new Map(loadPreference("tokens", []));
export const listUsers = () => [...loadTokens().keys()];
export const formatUser = (user) => (user === "gold" ? "Manager" : user);
export const buildUserUrl = (user, hash) => `?${new URLSearchParams({ as: user })}${hash}`;

// Take the token from a personal link, or else that of the user whom the URL names.
export function selectIdentity() {
  const tokens = loadTokens();
  const linkToken = location.hash.match(/^#([\w-]{20,})$/)?.[1];
  const onlyUser = tokens.size === 1 ? listUsers()[0] : null;
  const user = new URLSearchParams(location.search).get("as") ?? onlyUser;
  if (linkToken) Object.assign(identity, { user: null, token: linkToken });
  else if (user !== identity.user || !identity.token)
    Object.assign(identity, { user, token: tokens.get(user) });
  return identity.token;
}

// Store the token that the server has accepted, and remove it from the URL.
export function rememberIdentity(user) {
  const isLink = identity.user === null;
  identity.user = user;
  if (isLink) savePreference("tokens", [...loadTokens().set(user, identity.token)]);
  history.replaceState(null, "", buildUserUrl(user, (!isLink && location.hash) || "#/"));
}

export function forgetIdentity() {
  savePreference(
    "tokens",
    [...loadTokens()].filter(([, token]) => token !== identity.token),
  );
  Object.assign(identity, { user: null, token: null });
}

export function createIdentityBadge({ layer }, managerLabel) {
  const isManager = layer === "gold";
  const label = isManager ? managerLabel : `Annotator: ${layer}`;
  return h(isManager ? "span.identity.manager" : "span.identity", {}, label);
}
