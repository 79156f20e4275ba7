// The warning page's address, and the sites that the user chose to visit all the same.

import { isWeb, subjectOf } from "./ownership.js";

const WARNING = chrome.runtime.getURL("warning.html#");

export const warningFor = (url) => WARNING + encodeURIComponent(url);

/** The web address that a tab shows or is being warned of, if any. */
export function visited(tabUrl = "") {
  const url = tabUrl.startsWith(WARNING) ? decodeURIComponent(tabUrl.slice(WARNING.length)) : tabUrl;
  return isWeb(url) ? url : null;
}

// A pass is for one tab, so that it never crosses to or from a private window. It stays in memory.
const keyOf = (tabId, address) => `${tabId} ${subjectOf(address)}`;

export const givePass = (tabId, address) => chrome.storage.session.set({ [keyOf(tabId, address)]: true });

export async function hasPass(tabId, address) {
  const key = keyOf(tabId, address);
  return key in (await chrome.storage.session.get(key));
}

export const keepWayBack = (tabId, url) => chrome.storage.session.set({ [`${tabId} back`]: url });

export async function wayBack(tabId) {
  return Object.values(await chrome.storage.session.get(`${tabId} back`))[0];
}

export async function forget(tabId) {
  const keys = Object.keys(await chrome.storage.session.get());
  await chrome.storage.session.remove(keys.filter((key) => key.startsWith(`${tabId} `)));
}
