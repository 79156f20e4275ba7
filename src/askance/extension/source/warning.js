import { leastAddress } from "./lib/matching.js";
import { $, action, lookUp } from "./lib/page.js";
import { givePass, visited, wayBack } from "./lib/passes.js";
import { settings } from "./lib/server.js";
import { VERDICTS, showBadge } from "./lib/verdicts.js";

const REASONS = {
  list: "It is on a list of scams, phishing and malware that your Askance server follows.",
  notes: "Several people independently report fraud.",
};
const LOOP_MS = 15_000;

const url = visited(location.href);
const [tab, { server }, { address, found }] = await Promise.all([
  chrome.tabs.getCurrent(),
  settings(),
  lookUp(url),
]);

/** Leaves for the last page that was not warned of, or else for a blank one. */
async function goBack() {
  const last = await wayBack(tab.id);
  // A page that sends its visitors straight on to the scam is no way out.
  const isLoop = sessionStorage.wentBackTo === last && Date.now() - sessionStorage.wentBackAt < LOOP_MS;
  Object.assign(sessionStorage, { wentBackTo: last, wentBackAt: Date.now() });
  location.replace(last && !isLoop ? last : "about:blank");
}

async function goOn() {
  if (address) await givePass(tab.id, found?.against ?? address);
  if (url) location.replace(url);
}

$("back").onclick = action(goBack);
$("onward").onclick = action(goOn);
addEventListener("hashchange", () => location.reload());
if (address) {
  const site = leastAddress(address, found);
  $("site").textContent = site.replace(/^https:\/\/|\/$/g, "");
  $("why").textContent = REASONS[found?.by] ?? "It was on the warning list when you came to it.";
  $("evidence").href = `${server}/site?${new URLSearchParams({ site })}`;
}
showBadge(tab.id, VERDICTS["likely-scam"]);
