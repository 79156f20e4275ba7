// Keeps the list fresh, and looks up each page that a tab goes to.

import { isWeb } from "./lib/ownership.js";
import { forget, hasPass, keepWayBack, warningFor } from "./lib/passes.js";
import { UNCHECKED, VERDICTS, showBadge } from "./lib/verdicts.js";
import { hasList, lookUp, refresh } from "./lib/warnings.js";

const REFRESH_MINUTES = 30;
const latest = new Map(); // Each tab's last URL, since a look-up may outlast its page.

async function guard({ tabId, frameId, url }) {
  if (frameId !== 0) return;
  latest.set(tabId, url);
  if (!isWeb(url)) return;
  const { address, found, isUnsure } = await lookUp(url);
  const mustWarn = found && !(await hasPass(tabId, found.against ?? address));
  if (latest.get(tabId) !== url) return;
  if (mustWarn) {
    latest.delete(tabId);
    await chrome.tabs.update(tabId, { url: warningFor(url) }).catch(() => {}); // It may have closed.
  } else if (found || isUnsure) {
    await showBadge(tabId, found ? VERDICTS["likely-scam"] : UNCHECKED);
  }
}

/** Keeps the way back. History will not do: the scam's own page may have got into it. */
async function arrive(navigation) {
  const { tabId, frameId, url } = navigation;
  await guard(navigation);
  if (frameId === 0 && isWeb(url) && !(await lookUp(url)).found) await keepWayBack(tabId, url);
}

// Downloads go by the clock, so that their timing says nothing of browsing.
function start() {
  chrome.alarms.create("refresh", { periodInMinutes: REFRESH_MINUTES });
  return refresh();
}

chrome.runtime.onInstalled.addListener(start);
chrome.runtime.onStartup.addListener(start);
chrome.alarms.onAlarm.addListener(refresh);
// Neither event comes to a private window's worker, or to one that is switched back on.
Promise.all([chrome.alarms.get("refresh"), hasList()]).then((both) => both.every(Boolean) || start());
chrome.runtime.onMessage.addListener(({ url }, _, reply) => {
  lookUp(url).then(reply);
  return true;
});
chrome.tabs.onRemoved.addListener((tabId) => {
  latest.delete(tabId);
  forget(tabId);
});
chrome.webNavigation.onBeforeNavigate.addListener(guard);
chrome.webNavigation.onCommitted.addListener(arrive); // Only here does a redirect's end show.
chrome.webNavigation.onHistoryStateUpdated.addListener(arrive);
